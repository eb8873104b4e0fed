target_sources(cairn PRIVATE nbt.cpp nbt_writer.cpp)
