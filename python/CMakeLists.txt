# The Python package's extension module and its copy of the command. pip configures this, as pyproject.toml says.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(cairn_python NOMINSIZE NB_SUPPRESS_WARNINGS
  native/cells.cpp
  native/convert.cpp
  native/edits.cpp
  native/files.cpp
  native/job.cpp
  native/meshes.cpp
  native/module.cpp
  native/pictures.cpp
  native/rays.cpp
  native/scenes.cpp
  native/worlds.cpp)
cairn_target_options(cairn_python)
if(CAIRN_LINTING)
  # nanobind's own sources are not ours to check.
  set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
target_include_directories(cairn_python PRIVATE ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cairn_python PRIVATE cairn cairn_gpu)
target_compile_definitions(cairn_python PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
# Users build this with whichever nanobind, Python and compiler they have, so a new warning must not stop them.
set_target_properties(cairn_python PROPERTIES OUTPUT_NAME _core COMPILE_WARNING_AS_ERROR OFF)

# Only the loops over cells and rays are worth the compiler's time.
if(NOT CAIRN_LINTING)
  set_source_files_properties(native/cells.cpp native/rays.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O3)
endif()
target_compile_options(cairn_python PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

install(TARGETS cairn_python LIBRARY DESTINATION cairn COMPONENT python)
install(TARGETS cairn_cli RUNTIME DESTINATION cairn/bin COMPONENT python)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/build/viewer DESTINATION cairn/bin COMPONENT python OPTIONAL)
install(FILES _cairn_command.py DESTINATION . COMPONENT python)
