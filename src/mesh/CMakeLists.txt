target_sources(cairn PRIVATE
  chunk_mesher.cpp
  face_rules.cpp
  kernels.cpp
  occlusion.cpp
  outside.cpp
  partial_cells.cpp
  world_mesher.cpp)
