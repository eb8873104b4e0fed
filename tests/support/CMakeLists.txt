target_sources(cairn_tests PRIVATE program.cpp temp_dir.cpp voxel_model.cpp)
