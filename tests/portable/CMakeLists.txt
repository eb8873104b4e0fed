target_sources(cairn_tests PRIVATE neon_test.cpp same_everywhere_test.cpp)
