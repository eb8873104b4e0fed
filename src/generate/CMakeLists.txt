target_sources(cairn PRIVATE
  ground.cpp
  land.cpp
  noise.cpp
  terrain.cpp
  trees.cpp)
