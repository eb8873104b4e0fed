target_sources(cairn_tests PRIVATE hidden_test.cpp map_test.cpp packs_test.cpp publish_test.cpp sight_test.cpp update_test.cpp)

# What the browser's tests and benchmarks run natively. Only scripts/web builds them.
add_executable(cairn_web_samples EXCLUDE_FROM_ALL samples.cpp)
cairn_borrow_sources(cairn_web_samples ../minecraft/made_saves.cpp ../voxelize/made_map.cpp ../support/program.cpp
  ../support/run_posix.cpp ../support/temp_dir.cpp)
add_executable(cairn_narrow_frame EXCLUDE_FROM_ALL narrow_frame.cpp)
add_custom_target(cairn_web_tools DEPENDS cairn_cli cairn_narrow_frame cairn_web_samples)

# The browser's own C++, so that the linter sees it.
file(GLOB core CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/apps/web/core/*.cpp)
add_library(cairn_web_core OBJECT EXCLUDE_FROM_ALL ${core})

foreach(target cairn_web_samples cairn_narrow_frame cairn_web_core)
  cairn_target_options(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE cairn fmt::fmt nlohmann_json::nlohmann_json)
endforeach()
target_compile_definitions(cairn_web_samples PRIVATE CAIRN_PROGRAM="$<TARGET_FILE:cairn_cli>")
target_compile_options(cairn_web_samples PRIVATE -O0)
target_link_libraries(cairn_web_samples PRIVATE GTest::gtest PkgConfig::deflate PkgConfig::lz4)
target_link_libraries(cairn_narrow_frame PRIVATE hwy::hwy)
