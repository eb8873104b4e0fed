target_sources(cairn PRIVATE
  obj.cpp
  obj_library.cpp
  obj_materials.cpp
  obj_reader.cpp)
