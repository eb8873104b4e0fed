target_sources(cairn PRIVATE
  debug_view.cpp
  face_look.cpp
  frame_plan.cpp
  framing.cpp
  lens.cpp
  lighting.cpp
  object_planner.cpp
  object_tree.cpp
  pick.cpp
  renderer.cpp
  residency.cpp
  shown_world.cpp
  stage.cpp
  surface.cpp
  slot_reader.cpp
  tile_kernel.cpp
  view_tree.cpp)
