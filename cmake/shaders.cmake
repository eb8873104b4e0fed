find_program(CAIRN_GLSLANG glslangValidator REQUIRED)
add_custom_target(cairn_shaders)

# Compiles each shader to a list of numbers in NAME.inc, which `target` can include. A shader can include the
# `*-glsl.hpp` headers that it shares with C++, by their paths under src.
function(cairn_shaders target)
  file(GLOB shared ${PROJECT_SOURCE_DIR}/src/gpu/shaders/*.glsl ${PROJECT_SOURCE_DIR}/src/*/*glsl.hpp)
  foreach(shader IN LISTS ARGN)
    cmake_path(GET shader FILENAME name)
    add_custom_command(OUTPUT ${name}.inc
      COMMAND ${CAIRN_GLSLANG} --quiet --target-env vulkan1.2 -I${PROJECT_SOURCE_DIR}/src -x -o ${name}.inc
        ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
      DEPENDS ${shader} ${shared})
    list(APPEND compiled ${name}.inc)
  endforeach()
  add_custom_target(${target}_shaders DEPENDS ${compiled})
  add_dependencies(${target} ${target}_shaders)
  add_dependencies(cairn_shaders ${target}_shaders)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
