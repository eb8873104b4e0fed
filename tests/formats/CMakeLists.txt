target_link_libraries(cairn_tests PRIVATE PkgConfig::deflate)
target_sources(cairn_tests PRIVATE
  arrays_test.cpp
  bad_input_test.cpp
  corpus_test.cpp
  files.cpp
  large_input_test.cpp
  large_limits_test.cpp
  limits_test.cpp
  nbt_test.cpp
  npy_test.cpp
  slab_test.cpp
  sprite_test.cpp
  writers_test.cpp
  vox_animation_test.cpp
  vox_light_test.cpp
  vox_losses_test.cpp
  vox_test.cpp)
