target_sources(cairn PRIVATE
  chunk_mesher.cpp
  face_rules.cpp
  kernels.cpp
  occlusion.cpp
  world_mesher.cpp)
