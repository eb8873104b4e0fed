target_sources(cairn PRIVATE cairn_file.cpp)
