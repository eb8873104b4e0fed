target_sources(cairn_tests PRIVATE faces_test.cpp game_check.cpp traits_test.cpp)
