target_sources(cairn PRIVATE tileset.cpp)
