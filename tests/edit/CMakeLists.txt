target_sources(cairn_tests PRIVATE brush_test.cpp building_test.cpp modelling_test.cpp reference_brushes.cpp)
