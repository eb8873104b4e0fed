add_executable(cairn_cli
  backend_options.cpp
  camera_options.cpp
  compact_command.cpp
  convert_command.cpp
  diff_command.cpp
  edit_command.cpp
  faces_command.cpp
  file_watch.cpp
  find_command.cpp
  generate_command.cpp
  get_command.cpp
  info_command.cpp
  input.cpp
  light_options.cpp
  main.cpp
  marker_file.cpp
  merge_command.cpp
  mesh_options.cpp
  publish_command.cpp
  render_command.cpp
  render_outputs.cpp
  render_report.cpp
  sequence.cpp
  shading_options.cpp
  undo_command.cpp
  verify_command.cpp)
cairn_target_options(cairn_cli)
target_link_libraries(cairn_cli PRIVATE cairn_gpu cairn_options cairn_program)
target_compile_options(cairn_cli PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
set_target_properties(cairn_cli PROPERTIES OUTPUT_NAME cairn RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# `cairn publish` looks for the viewer here. It is there only after scripts/web.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/build/viewer/ DESTINATION share/cairn/viewer OPTIONAL)
