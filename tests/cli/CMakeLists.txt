target_sources(cairn_tests PRIVATE usage_test.cpp)
