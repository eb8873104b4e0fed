target_sources(cairn_tests PRIVATE brush_test.cpp reference_brushes.cpp)
