target_sources(cairn PRIVATE parallel.cpp srgb.cpp)
