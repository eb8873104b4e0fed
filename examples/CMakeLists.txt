# A project of its own, to copy: cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.25)
project(cairn_examples LANGUAGES CXX)

if(NOT TARGET cairn::cairn)
  find_package(cairn 0.1 REQUIRED)
endif()

foreach(name draw edit game generator lod_groups mesh shoot)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE cairn::cairn)
endforeach()
