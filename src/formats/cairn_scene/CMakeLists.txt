target_sources(cairn PRIVATE scene_file.cpp)
