target_sources(cairn PRIVATE
  apply.cpp
  background_history.cpp
  brush.cpp
  diff.cpp
  edit_metadata.cpp
  editor.cpp
  flood.cpp
  history.cpp
  ink.cpp
  recolor.cpp
  replace_blocks.cpp
  shapes.cpp
  stamp.cpp
  stamp_metadata.cpp
  world.cpp
  write_box.cpp
  write_cells.cpp)
