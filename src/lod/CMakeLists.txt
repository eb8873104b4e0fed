target_sources(cairn PRIVATE
  cut.cpp
  appearance.cpp
  blend.cpp
  collapse.cpp
  difference.cpp
  common_material.cpp
  ladder.cpp
  occupancy.cpp
  occupancy_grid.cpp)
