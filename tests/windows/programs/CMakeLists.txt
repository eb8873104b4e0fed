# The tests of the library that are built for Windows: those of storage and of the platform folder.
set(tests ${PROJECT_SOURCE_DIR}/tests)
add_executable(cairn_tests EXCLUDE_FROM_ALL run_windows.cpp shell_test.cpp)
cairn_borrow_sources(cairn_tests ${tests}/platform/platform_test.cpp
  ${tests}/store/file_test.cpp ${tests}/store/hills.cpp ${tests}/store/history_test.cpp ${tests}/store/rebuild_test.cpp
  ${tests}/support/program.cpp ${tests}/support/temp_dir.cpp ${tests}/support/voxel_model.cpp)
cairn_target_options(cairn_tests)
cairn_share_unit(cairn_tests store platform support)
target_include_directories(cairn_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${tests})
target_link_libraries(cairn_tests PRIVATE cairn cairn_program fmt::fmt GTest::gmock_main PkgConfig::storage)
target_compile_definitions(cairn_tests PRIVATE
  CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CAIRN_PROGRAM="$<TARGET_FILE:cairn_cli>")
target_compile_options(cairn_tests PRIVATE -O0 -UNDEBUG)

add_executable(ffmpeg EXCLUDE_FROM_ALL ffmpeg.cpp)
cairn_target_options(ffmpeg)
target_include_directories(ffmpeg PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(ffmpeg PRIVATE cairn cairn_program)
add_dependencies(cairn_tests cairn_cli ffmpeg)
