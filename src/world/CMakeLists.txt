target_sources(cairn PRIVATE
  brick_bytes.cpp
  brick_draft.cpp
  cell_bytes.cpp
  chunk.cpp
  chunk_draft.cpp
  column_draft.cpp
  column_reader.cpp
  crop.cpp
  derive_colors.cpp
  grid_view.cpp
  index.cpp
  index_pair.cpp
  neighbors.cpp
  node.cpp
  tier_counts.cpp
  world.cpp
  world_builder.cpp)
