pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)
target_link_libraries(cairn PRIVATE PkgConfig::lz4)

target_sources(cairn PRIVATE
  biome_table.cpp
  chunk_reader.cpp
  chunk_record.cpp
  chunk_status.cpp
  legacy.cpp
  legacy_entities.cpp
  legacy_ids.cpp
  legacy_names.cpp
  level_file.cpp
  litematic.cpp
  mcedit.cpp
  metadata_reader.cpp
  numeric_section.cpp
  packed_tile.cpp
  palette.cpp
  region_file.cpp
  save_folder.cpp
  save_import.cpp
  save_layout.cpp
  save_plan.cpp
  save_reader.cpp
  save_registries.cpp
  save_stream.cpp
  schematic_blocks.cpp
  schematic_reader.cpp
  schematic_writer.cpp
  schematics.cpp
  section.cpp
  section_biomes.cpp
  sponge.cpp
  structure.cpp
  zipped_regions.cpp)
