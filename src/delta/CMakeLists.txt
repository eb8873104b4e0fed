target_sources(cairn PRIVATE
  apply_delta.cpp
  cell_runs.cpp
  comparison.cpp
  delta_encoder.cpp
  world_hasher.cpp)
