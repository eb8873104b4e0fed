target_sources(cairn_tests PRIVATE made_map.cpp map_test.cpp model_test.cpp probes.cpp voxelizer_test.cpp)
