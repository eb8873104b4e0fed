target_sources(cairn PRIVATE
  debug_view.cpp
  renderer.cpp
  stage.cpp
  tile_kernel.cpp)
