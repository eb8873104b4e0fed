# ThreadSanitizer needs its own build of all that it watches: storage, editing, and the CPU's renderer and queries.
# Those objects come first in the link, and the plain library gives the rest.
get_target_property(watched cairn SOURCES)
list(FILTER watched INCLUDE REGEX "/src/(blocks|edit|lod|query|render|scene|store|view|world)/[a-z_]+\\.cpp$")
add_executable(cairn_race_test drawing.cpp live.cpp main.cpp storage.cpp)
cairn_borrow_sources(cairn_race_test ../support/temp_dir.cpp ${watched})
cairn_target_options(cairn_race_test)
cairn_share_library_units(cairn_race_test)
target_include_directories(cairn_race_test PRIVATE $<TARGET_PROPERTY:cairn,INCLUDE_DIRECTORIES> ..)
target_link_libraries(cairn_race_test PRIVATE cairn fmt::fmt hwy::hwy)
# Threads share the same data with any instruction set, so one will do.
target_compile_definitions(cairn_race_test PRIVATE HWY_COMPILE_ONLY_STATIC "HWY_DISABLED_TARGETS=(${CAIRN_DISABLED_SIMD})")
target_compile_options(cairn_race_test PRIVATE -fsanitize=thread -O0 -g1 -UNDEBUG -w)
# A unit of the plain library may define a function again, and the first definition then wins.
target_link_options(cairn_race_test PRIVATE -fsanitize=thread LINKER:--allow-multiple-definition)
add_dependencies(cairn_tests cairn_race_test)
add_test(NAME Races.ReadersBesideAWriterSeeWholeSteps COMMAND cairn_race_test storage)
add_test(NAME Races.ThreadsDrawAStreamedSceneAsOneThreadDoes COMMAND cairn_race_test drawing)
add_test(NAME Races.ReadersBesideGenerationAndBackgroundSavingSeeWholeStepsAndFreshTiers COMMAND cairn_race_test live)
