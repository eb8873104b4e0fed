target_sources(cairn_tests PRIVATE images.cpp allocations.cpp fake_source.cpp made_zip.cpp program.cpp run_posix.cpp temp_dir.cpp
  voxel_model.cpp)
target_link_libraries(cairn_tests PRIVATE PkgConfig::spng PkgConfig::zip)
