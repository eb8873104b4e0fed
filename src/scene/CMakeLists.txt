target_sources(cairn PRIVATE
  extraction.cpp
  flipbook.cpp
  lod_selector.cpp
  playing.cpp
  render_objects.cpp
  scene.cpp)
