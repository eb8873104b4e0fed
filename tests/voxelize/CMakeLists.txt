target_link_libraries(cairn_tests PRIVATE PkgConfig::draco)
target_sources(cairn_tests PRIVATE
  exporters_test.cpp
  made_draco.cpp
  made_map.cpp
  map_test.cpp
  model_test.cpp
  probes.cpp
  voxelizer_test.cpp)
