find_package(Threads REQUIRED)
find_path(CAIRN_VOLK_DIR volk.c REQUIRED)
find_program(CAIRN_GLSLANG glslangValidator REQUIRED)

add_library(cairn_gpu STATIC)
add_library(cairn::gpu ALIAS cairn_gpu)
cairn_target_options(cairn_gpu)
target_include_directories(cairn_gpu PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(cairn_gpu SYSTEM PRIVATE ${CAIRN_VOLK_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cairn_gpu PUBLIC cairn PRIVATE fmt::fmt PkgConfig::storage Threads::Threads ${CMAKE_DL_LIBS})

target_sources(cairn_gpu PRIVATE
  cut_chooser.cpp
  device.cpp
  empty_boxes.cpp
  exposure.cpp
  free_list.cpp
  heap.cpp
  interest.cpp
  look_table.cpp
  ray_backend.cpp
  ray_chunk.cpp
  ray_tree.cpp
  renderer.cpp
  resident_cut.cpp
  resident_scene.cpp
  volk.cpp)

# Each shader becomes a list of numbers in NAME.inc, for the library to include.
file(GLOB shader_includes shaders/*.glsl)
foreach(shader IN ITEMS cast.comp)
  add_custom_command(OUTPUT ${shader}.inc
    COMMAND ${CAIRN_GLSLANG} --quiet --target-env vulkan1.2 -x -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}
    DEPENDS shaders/${shader} ${shader_includes})
  list(APPEND compiled_shaders ${shader}.inc)
endforeach()
add_custom_target(cairn_shaders DEPENDS ${compiled_shaders})
add_dependencies(cairn_gpu cairn_shaders)
