target_link_libraries(cairn PRIVATE meshoptimizer::meshoptimizer)

target_sources(cairn PRIVATE
  atlas.cpp
  piece.cpp
  plan.cpp
  seams.cpp
  sidecars.cpp
  surface.cpp)
