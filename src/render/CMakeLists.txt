target_sources(cairn PRIVATE
  debug_view.cpp
  frame_lamps.cpp
  renderer.cpp
  stage.cpp
  tile_kernel.cpp)
