target_sources(cairn PRIVATE
  daylight.cpp
  default_camera.cpp
  face_color.cpp
  frame_plan.cpp
  framing.cpp
  lighting.cpp
  object_bvh.cpp
  object_planner.cpp
  ray_generator.cpp
  residency.cpp
  shown_world.cpp
  slot_reader.cpp
  stored_lighting.cpp
  surface.cpp
  view_tree.cpp)
