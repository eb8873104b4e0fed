pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)
target_link_libraries(cairn PRIVATE PkgConfig::lz4)

target_sources(cairn PRIVATE
  biomes.cpp
  chunk_reader.cpp
  chunk_record.cpp
  legacy.cpp
  nbt.cpp
  packed_tile.cpp
  palette.cpp
  region_file.cpp
  save_folder.cpp
  save_import.cpp
  save_plan.cpp
  save_reader.cpp
  save_stream.cpp
  schematic_writer.cpp
  schematics.cpp
  section.cpp)
