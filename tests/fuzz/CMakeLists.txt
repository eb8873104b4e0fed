set(targets seeds.cpp site_targets.cpp targets.cpp workplace.cpp)
target_sources(cairn_tests PRIVATE ${targets} targets_test.cpp)
set(command_parsers ../../apps/cli/camera_options.cpp ../../apps/cli/marker_file.cpp ../../apps/cli/sequence.cpp)
cairn_borrow_sources(cairn_tests ${command_parsers})

# Only scripts/fuzz builds it, with Clang.
add_executable(cairn_fuzzer EXCLUDE_FROM_ALL main.cpp)
cairn_borrow_sources(cairn_fuzzer ${targets} ${command_parsers} ../bedrock/made_bedrock.cpp ../formats/files.cpp
  ../image/made_images.cpp ../minecraft/made_saves.cpp
  ../support/made_zip.cpp ../support/program.cpp ../support/run_posix.cpp
  ../support/temp_dir.cpp ../support/voxel_model.cpp ../voxelize/made_draco.cpp
  ../voxelize/made_map.cpp)
cairn_target_options(cairn_fuzzer)
target_include_directories(cairn_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(cairn_fuzzer PRIVATE CAIRN_PROGRAM="")
target_link_libraries(cairn_fuzzer PRIVATE cairn_editor_core GTest::gtest PkgConfig::deflate PkgConfig::draco
  PkgConfig::lz4 PkgConfig::zip)
target_link_options(cairn_fuzzer PRIVATE -fsanitize=fuzzer)
