target_sources(cairn PRIVATE
  debug_view.cpp
  far_filter_kernel.cpp
  frame_lamps.cpp
  renderer.cpp
  stage.cpp
  tile_kernel.cpp)
