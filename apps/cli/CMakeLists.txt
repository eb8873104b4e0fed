find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

# What the editor and the fuzzer share: the command line, the options for reading a world, and scripts.
add_library(cairn_options STATIC
  command_line.cpp
  interrupt.cpp
  json.cpp
  minecraft_options.cpp
  pack_options.cpp
  program.cpp
  progress_bar.cpp
  script.cpp
  step.cpp
  store_options.cpp
  text.cpp
  text_file.cpp
  values.cpp
  view_command.cpp
  voxelize_options.cpp)
cairn_target_options(cairn_options)
target_include_directories(cairn_options INTERFACE ${PROJECT_SOURCE_DIR}/apps)
target_compile_definitions(cairn_options PUBLIC CAIRN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cairn_options PUBLIC cairn CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)
# The work is all in the library, and CLI11 takes twice as long to compile at full optimisation.
target_compile_options(cairn_options PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)

add_executable(cairn_cli
  backend_options.cpp
  camera_options.cpp
  compact_command.cpp
  convert_command.cpp
  diff_command.cpp
  edit_command.cpp
  faces_command.cpp
  generate_command.cpp
  get_command.cpp
  info_command.cpp
  input.cpp
  main.cpp
  merge_command.cpp
  mesh_options.cpp
  publish_command.cpp
  render_command.cpp
  sequence.cpp
  undo_command.cpp
  verify_command.cpp)
cairn_target_options(cairn_cli)
target_link_libraries(cairn_cli PRIVATE cairn_gpu cairn_options)
target_compile_options(cairn_cli PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
set_target_properties(cairn_cli PROPERTIES OUTPUT_NAME cairn RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# `cairn publish` looks for the viewer here. It is there only after scripts/web.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/build/viewer/ DESTINATION share/cairn/viewer OPTIONAL)
