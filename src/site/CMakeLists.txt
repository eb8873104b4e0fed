target_sources(cairn PRIVATE
  chunk_pack.cpp
  head.cpp
  look_coder.cpp
  modelled_chunks.cpp
  pack.cpp
  pack_source.cpp
  run_coder.cpp
  symbol_grid.cpp
  textures.cpp)
