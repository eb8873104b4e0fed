target_sources(cairn PRIVATE
  appearance.cpp
  blend.cpp
  collapse.cpp
  columns.cpp
  common_material.cpp
  cut.cpp
  difference.cpp
  generated_tiers.cpp
  ladder.cpp
  occupancy.cpp
  occupancy_grid.cpp
  parent_looks.cpp
  seals.cpp)
