target_sources(cairn_tests PRIVATE faces_test.cpp game_check.cpp pattern_test.cpp traits_test.cpp turning_test.cpp)
