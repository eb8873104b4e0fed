find_package(embree 3 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_executable(cairn_bench
  ../tests/blocks/game_check.cpp
  ../tests/mesh/plain_mesher.cpp
  edit_bench.cpp
  embree_peer.cpp
  harness.cpp
  ladder_bench.cpp
  loading_bench.cpp
  lod_bench.cpp
  main.cpp
  mesh_bench.cpp
  minecraft_bench.cpp
  openvdb_peer.cpp
  render_bench.cpp
  store_bench.cpp
  terrain_bench.cpp
  voxelize_bench.cpp)
cairn_target_options(cairn_bench)
target_include_directories(cairn_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(cairn_bench PRIVATE
  CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CAIRN_PROGRAM="$<TARGET_FILE:cairn_cli>")
target_link_libraries(cairn_bench PRIVATE cairn embree fmt::fmt hwy::hwy Imath openvdb PkgConfig::deflate PkgConfig::xxhash)
add_dependencies(cairn_bench cairn_cli)
