target_sources(cairn_tests PRIVATE platform_test.cpp)
