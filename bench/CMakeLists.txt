find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(cairn_harness STATIC harness.cpp threads_bench.cpp tree_scene.cpp)
cairn_target_options(cairn_harness)
target_include_directories(cairn_harness PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(cairn_harness PUBLIC
  CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CAIRN_PROGRAM="$<TARGET_FILE:cairn_cli>")
target_link_libraries(cairn_harness PUBLIC cairn fmt::fmt PkgConfig::xxhash)

add_executable(cairn_gpu_bench gpu/gpu_bench.cpp gpu/naive_cubes.cpp)
cairn_target_options(cairn_gpu_bench)
cairn_shaders(cairn_gpu_bench gpu/naive.frag gpu/naive.vert)
target_include_directories(cairn_gpu_bench SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/src/gpu/volk)
target_link_libraries(cairn_gpu_bench PRIVATE cairn_gpu cairn_harness)

add_executable(cairn_horizon_frames release/horizon_frames.cpp)
cairn_target_options(cairn_horizon_frames)
target_link_libraries(cairn_horizon_frames PRIVATE cairn)

if(CAIRN_BUILD_EDITOR)
  add_executable(cairn_editor_bench editor/editor_bench.cpp)
  cairn_target_options(cairn_editor_bench)
  target_link_libraries(cairn_editor_bench PRIVATE cairn_editor_window cairn_harness)
endif()

pkg_check_modules(loaders REQUIRED IMPORTED_TARGET tinyobjloader)
add_executable(cairn_loaders_bench loaders/loaders_bench.cpp)
cairn_target_options(cairn_loaders_bench)
target_link_libraries(cairn_loaders_bench PRIVATE cairn_harness PkgConfig::loaders)

set(CAIRN_EMBREE_PREFIX "" CACHE PATH "Where Embree 4 is installed, for cairn_embree_bench")
if(CAIRN_EMBREE_PREFIX)
  add_subdirectory(embree)
endif()

add_executable(cairn_bench
  bedrock_copy.cpp
  cells_bench.cpp
  characters_bench.cpp
  delta_bench.cpp
  edit_bench.cpp
  flight_bench.cpp
  horizon_bench.cpp
  ladder_bench.cpp
  lamps_bench.cpp
  lod_bench.cpp
  main.cpp
  mesh_bench.cpp
  minecraft_bench.cpp
  openvdb_peer.cpp
  openvdb_store.cpp
  publish_bench.cpp
  scaling_bench.cpp
  shading_bench.cpp
  shard_bench.cpp
  store_bench.cpp
  terrain_bench.cpp
  voxelize_bench.cpp)
cairn_target_options(cairn_bench)
target_include_directories(cairn_bench PRIVATE .)
cairn_borrow_sources(cairn_bench ../tests/bedrock/made_bedrock.cpp ../tests/blocks/game_check.cpp
  ../tests/mesh/reference_mesher.cpp)
if(CAIRN_LINTING)
  target_include_directories(cairn_bench SYSTEM PRIVATE lint)
endif()
target_link_libraries(cairn_bench PRIVATE cairn_harness hwy::hwy Imath openvdb PkgConfig::deflate)
add_dependencies(cairn_bench cairn_cli)

add_executable(cairn_array_bench python/array_bench.cpp)
cairn_target_options(cairn_array_bench)
target_link_libraries(cairn_array_bench PRIVATE cairn)
