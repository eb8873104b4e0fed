find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_executable(cairn_tests)
cairn_target_options(cairn_tests)
target_include_directories(cairn_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cairn_tests PRIVATE cairn fmt::fmt GTest::gmock_main nlohmann_json::nlohmann_json rapidcheck)
target_compile_definitions(cairn_tests PRIVATE
  CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CAIRN_PROGRAM="$<TARGET_FILE:cairn_cli>")
add_dependencies(cairn_tests cairn_cli)
# Test code compiles several times faster this way. Assertions in the library's headers stay on.
target_compile_options(cairn_tests PRIVATE -Og -UNDEBUG)
target_precompile_headers(cairn_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h> <fmt/format.h> <nlohmann/json.hpp>
  <filesystem> <random>)

add_subdirectory(support)
add_subdirectory(cli)
add_subdirectory(scene)
add_subdirectory(trace)
add_subdirectory(world)
add_subdirectory(lod)
add_subdirectory(store)
add_subdirectory(edit)
add_subdirectory(generate)
add_subdirectory(mesh)
add_subdirectory(formats)
add_subdirectory(blocks)
add_subdirectory(minecraft)

gtest_discover_tests(cairn_tests DISCOVERY_MODE PRE_TEST)
