target_sources(cairn PRIVATE
  apply.cpp
  diff.cpp
  edit_metadata.cpp
  flood.cpp
  history.cpp
  ink.cpp
  recolor.cpp
  replace_blocks.cpp
  shapes.cpp
  stamp.cpp
  stamp_metadata.cpp
  world.cpp)
