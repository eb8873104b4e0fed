target_link_libraries(cairn PRIVATE PkgConfig::storage)

target_sources(cairn PRIVATE
  # The codec.
  chunk_cache.cpp
  chunk_decoder.cpp
  chunk_encoder.cpp
  material_names.cpp
  node_codec.cpp
  packer.cpp
  payload_codec.cpp
  state_codec.cpp
  # The cache.
  cached_source.cpp
  # The file.
  block_summary.cpp
  compact.cpp
  create_world.cpp
  endless_world.cpp
  database.cpp
  find_blocks.cpp
  journal.cpp
  ladder_writer.cpp
  new_world.cpp
  stored_history.cpp
  streamed_ladder.cpp
  tables.cpp
  tree_writer.cpp
  verify.cpp
  version1.cpp
  vfs.cpp
  world_file.cpp
  world_pool.cpp
  world_sink.cpp
  # Shards.
  merge.cpp
  part.cpp
  part_set.cpp
  shard_bounds.cpp
  # Snapshots for other processes.
  bookmark.cpp)
