target_sources(cairn PRIVATE nbt.cpp)
