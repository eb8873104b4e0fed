target_sources(cairn PRIVATE
  history.cpp
  world.cpp)
