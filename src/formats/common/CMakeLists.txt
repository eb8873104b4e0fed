pkg_check_modules(spng REQUIRED IMPORTED_TARGET GLOBAL spng)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET GLOBAL zlib)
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
