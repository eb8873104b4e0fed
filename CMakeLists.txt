cmake_minimum_required(VERSION 3.25)
project(cairn VERSION 0.1.0 DESCRIPTION "A voxel world engine" LANGUAGES CXX)

option(CAIRN_BUILD_PROGRAMS "Build the cairn command" ${PROJECT_IS_TOP_LEVEL})
option(CAIRN_BUILD_TESTS "Build the tests" OFF)
option(CAIRN_BUILD_BENCHMARKS "Build the benchmarks, which need their peers installed" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/options.cmake)

add_subdirectory(src)
if(CAIRN_BUILD_PROGRAMS OR CAIRN_BUILD_TESTS)
  add_subdirectory(apps/cli)
endif()
if(CAIRN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
