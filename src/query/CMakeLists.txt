target_sources(cairn PRIVATE
  distance_field.cpp
  pick.cpp
  ray_caster.cpp
  stream_kernel.cpp)
