target_sources(cairn PRIVATE extraction.cpp lod_selector.cpp render_objects.cpp scene.cpp)
