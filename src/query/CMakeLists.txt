target_sources(cairn PRIVATE
  bvh_kernel.cpp
  cell_shapes.cpp
  distance_field.cpp
  distance_records.cpp
  grid.cpp
  grid_walk.cpp
  instance_boxes.cpp
  instance_bvh.cpp
  intersector.cpp
  model_hit.cpp
  pick.cpp
  query_scene.cpp
  ray_caster.cpp
  scene_cast.cpp
  stream_kernel.cpp
  surface_hit.cpp)
