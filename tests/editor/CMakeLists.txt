target_link_libraries(cairn_tests PRIVATE cairn_editor_core)

add_executable(cairn_drop drop.cpp)
cairn_target_options(cairn_drop)
target_link_libraries(cairn_drop PRIVATE X11::X11)
target_compile_definitions(cairn_tests PRIVATE CAIRN_DROP_PROGRAM="$<TARGET_FILE:cairn_drop>")

add_dependencies(cairn_tests cairn_drop cairn_editor)
target_sources(cairn_tests PRIVATE
  building_test.cpp
  desktop.cpp
  files_test.cpp
  jobs_test.cpp
  light_test.cpp
  minecraft_test.cpp
  modelling_test.cpp
  release_test.cpp
  rig.cpp
  scene_test.cpp
  settings_test.cpp
  tools_test.cpp
  travel_test.cpp
  view_test.cpp
  village.cpp
  window_test.cpp)
