target_sources(cairn PRIVATE
  chunk_lamps.cpp
  contact_map.cpp
  lamp_table.cpp
  lamplight.cpp
  light_flood.cpp
  light_tree.cpp
  sky_map.cpp)
