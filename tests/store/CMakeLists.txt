target_sources(cairn_tests PRIVATE
  codec_test.cpp crash_test.cpp faulty_disk.cpp file_test.cpp hills.cpp history_test.cpp rebuild_test.cpp)
target_link_libraries(cairn_tests PRIVATE PkgConfig::storage)

# ThreadSanitizer needs its own build of all that it watches: only what storage needs, a folder to a unit.
find_package(glm REQUIRED)
find_package(tl-expected REQUIRED)
get_target_property(watched cairn SOURCES)
list(FILTER watched INCLUDE REGEX "/src/(base/file|edit/history|world/[a-z_]+|store/[a-z_]+)\\.cpp$")
list(FILTER watched EXCLUDE REGEX "/(compact|create_world|merge|part|part_set|streamed_ladder|territory|verify)\\.cpp$")
if(CAIRN_LINTING)
  set(watched)  # The linter has read them once.
endif()
add_executable(cairn_race_test race_test.cpp ../support/temp_dir.cpp ${watched})
cairn_target_options(cairn_race_test)
cairn_unity_by_folder(cairn_race_test)
set_source_files_properties(race_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(cairn_race_test PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ..)
target_link_libraries(cairn_race_test PRIVATE fmt::fmt glm::glm hwy::hwy PkgConfig::storage tl::expected)
target_compile_options(cairn_race_test PRIVATE -fsanitize=thread -O0 -g1 -UNDEBUG)
target_link_options(cairn_race_test PRIVATE -fsanitize=thread)
add_dependencies(cairn_tests cairn_race_test)
add_test(NAME Races.ReadersBesideAWriterSeeWholeSteps COMMAND cairn_race_test)
