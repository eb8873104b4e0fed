target_sources(cairn PRIVATE
  block_collision.cpp
  character.cpp
  collider.cpp
  merged_boxes.cpp
  obstacles.cpp
  probe.cpp
  shape_table.cpp)
