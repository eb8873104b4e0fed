target_sources(cairn PRIVATE
  lift.cpp
  structure.cpp
  support_search.cpp)
