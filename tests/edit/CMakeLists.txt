target_sources(cairn_tests PRIVATE brush_test.cpp plain_brushes.cpp)
