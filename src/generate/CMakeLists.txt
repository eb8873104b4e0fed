target_sources(cairn PRIVATE
  land_kernel.cpp
  noise.cpp
  terrain.cpp
  trees.cpp)
# This lets GCC vectorise comparisons of floats, and changes no result.
set_source_files_properties(land_kernel.cpp TARGET_DIRECTORY cairn PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
