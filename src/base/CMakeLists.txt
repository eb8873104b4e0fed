target_sources(cairn PRIVATE file.cpp parallel.cpp srgb.cpp)
