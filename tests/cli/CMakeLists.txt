target_sources(cairn_tests PRIVATE lod_test.cpp usage_test.cpp)
