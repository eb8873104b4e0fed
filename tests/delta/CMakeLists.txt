target_sources(cairn_tests PRIVATE delta_test.cpp)
