target_sources(cairn PRIVATE
  bsp_file.cpp
  cell_sets.cpp
  coatings.cpp
  entities.cpp
  game_files.cpp
  geometry.cpp
  level.cpp
  level_painter.cpp
  lightmaps.cpp
  quake2.cpp)
