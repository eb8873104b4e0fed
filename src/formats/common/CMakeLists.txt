target_link_libraries(cairn PRIVATE PkgConfig::spng PkgConfig::zlib)

target_sources(cairn PRIVATE
  as_voxels.cpp
  chunk_stack.cpp
  dense.cpp
  folder.cpp
  gzip.cpp
  gzip_stream.cpp
  images.cpp
  metadata_losses.cpp
  quantize.cpp
  shell.cpp
  shell_columns.cpp
  written_part.cpp)
