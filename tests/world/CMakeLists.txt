target_sources(cairn_tests PRIVATE chunk_test.cpp)
