target_sources(cairn_tests PRIVATE
  appearance_test.cpp
  closed_test.cpp
  far_checks.cpp
  far_test.cpp
  ladder_test.cpp
  maps_test.cpp
  migration_test.cpp
  occupancy_grid_test.cpp
  reference_ladder.cpp
  silhouette_test.cpp
  worlds.cpp)
