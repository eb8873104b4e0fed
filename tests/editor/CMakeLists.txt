target_link_libraries(cairn_tests PRIVATE cairn_editor_core)
add_dependencies(cairn_tests cairn_editor)
target_sources(cairn_tests PRIVATE
  desktop.cpp
  files_test.cpp
  minecraft_test.cpp
  rig.cpp
  scene_test.cpp
  settings_test.cpp
  tools_test.cpp
  view_test.cpp
  window_test.cpp)
