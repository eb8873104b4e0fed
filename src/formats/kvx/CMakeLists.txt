target_sources(cairn PRIVATE kvx.cpp)
