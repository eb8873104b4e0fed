target_sources(cairn PRIVATE
  apply.cpp
  diff.cpp
  flood.cpp
  history.cpp
  ink.cpp
  recolor.cpp
  replace_blocks.cpp
  shapes.cpp
  stamp.cpp
  world.cpp)
