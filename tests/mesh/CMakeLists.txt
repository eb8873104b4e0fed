target_sources(cairn_tests PRIVATE
  export_test.cpp
  mesh_files.cpp
  mesher_test.cpp
  models_test.cpp
  reference_mesher.cpp)
