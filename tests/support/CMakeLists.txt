target_sources(cairn_tests PRIVATE allocations.cpp fake_source.cpp program.cpp temp_dir.cpp voxel_model.cpp)
