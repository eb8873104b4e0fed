target_sources(cairn_tests PRIVATE background_test.cpp cells_test.cpp endless_test.cpp)
