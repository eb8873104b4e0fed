target_sources(cairn_tests PRIVATE lod_group_test.cpp)
