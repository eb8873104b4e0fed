find_package(nlohmann_json REQUIRED GLOBAL)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET GLOBAL spng)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET GLOBAL zlib)
target_link_libraries(cairn PRIVATE PkgConfig::spng PkgConfig::zlib nlohmann_json::nlohmann_json)

target_sources(cairn PRIVATE
  cairn_file.cpp
  chunk_stack.cpp
  dense.cpp
  folder.cpp
  foreign.cpp
  formats.cpp
  gzip.cpp
  gzip_stream.cpp
  images.cpp
  kv6.cpp
  kv6_writer.cpp
  kvx.cpp
  npy.cpp
  npy_header.cpp
  npy_values.cpp
  open.cpp
  quantize.cpp
  scene_file.cpp
  shell.cpp
  shell_columns.cpp
  slabs.cpp
  unpack.cpp
  vox.cpp
  vox_camera.cpp
  vox_file.cpp
  vox_materials.cpp
  vox_palette.cpp
  vox_scene.cpp
  vox_settings.cpp
  vox_writer.cpp
  vxl_writer.cpp
  written_part.cpp
  vxl.cpp)

add_subdirectory(meshes)
add_subdirectory(minecraft)
add_subdirectory(models)
add_subdirectory(quake)
