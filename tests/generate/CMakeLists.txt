target_sources(cairn_tests PRIVATE noise_test.cpp terrain_test.cpp)
