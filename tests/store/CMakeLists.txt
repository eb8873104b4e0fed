target_sources(cairn_tests PRIVATE
  codec_test.cpp crash_test.cpp faulty_disk.cpp file_test.cpp hills.cpp history_test.cpp materials_test.cpp
  rebuild_test.cpp)
target_link_libraries(cairn_tests PRIVATE PkgConfig::storage)

# ThreadSanitizer needs its own build of all that it watches: only what storage needs.
find_package(glm REQUIRED)
find_package(tl-expected REQUIRED)
get_target_property(watched cairn SOURCES)
list(FILTER watched INCLUDE REGEX "/src/(base/file|edit/history|world/[a-z_]+|store/[a-z_]+)\\.cpp$")
list(FILTER watched EXCLUDE REGEX "/(compact|create_world|merge|part|part_set|streamed_ladder|shard_bounds|verify|world_pool|world_sink)\\.cpp$")
add_executable(cairn_race_test race_test.cpp)
cairn_borrow_sources(cairn_race_test ../support/temp_dir.cpp ${watched})
cairn_target_options(cairn_race_test)
cairn_share_unit(cairn_race_test store base edit support world)
cairn_unity_by_folder(cairn_race_test)
set_source_files_properties(race_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(cairn_race_test PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ..)
target_link_libraries(cairn_race_test PRIVATE fmt::fmt glm::glm hwy::hwy PkgConfig::storage tl::expected)
target_compile_options(cairn_race_test PRIVATE -fsanitize=thread -O0 -g1 -UNDEBUG)
target_link_options(cairn_race_test PRIVATE -fsanitize=thread)
add_dependencies(cairn_tests cairn_race_test)
add_test(NAME Races.ReadersBesideAWriterSeeWholeSteps COMMAND cairn_race_test)
