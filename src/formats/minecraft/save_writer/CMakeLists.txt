target_sources(cairn PRIVATE
  biome_patch.cpp
  chunk_patch.cpp
  empty_chunk.cpp
  entity_removal.cpp
  new_level.cpp
  region_patch.cpp
  region_writer.cpp
  save_copy.cpp
  save_writer.cpp
  section_patch.cpp
  world_edits.cpp)
