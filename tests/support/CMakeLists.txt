target_sources(cairn_tests PRIVATE voxel_model.cpp)
