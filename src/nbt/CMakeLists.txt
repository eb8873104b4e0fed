target_sources(cairn PRIVATE
  nbt.cpp
  nbt_value.cpp
  nbt_writer.cpp
  snbt.cpp)
