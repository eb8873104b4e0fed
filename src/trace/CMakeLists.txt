target_sources(cairn PRIVATE
  face_look.cpp
  framing.cpp
  lens.cpp
  lighting.cpp
  object_planner.cpp
  object_tree.cpp
  pick.cpp
  renderer.cpp
  residency.cpp
  stage.cpp
  surface.cpp
  slot_reader.cpp
  tile_kernel.cpp
  view_tree.cpp)
