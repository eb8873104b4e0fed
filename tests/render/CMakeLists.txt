target_sources(cairn_tests PRIVATE
  blocks_test.cpp
  default_camera_test.cpp
  fluids_test.cpp
  game_blocks_test.cpp
  lamplight_test.cpp
  lighting_test.cpp
  lights_test.cpp
  march_test.cpp
  material_table_test.cpp
  pack_versions_test.cpp
  packs_test.cpp
  transparency_test.cpp
  objects_test.cpp
  reference_caster.cpp
  reference_shader.cpp
  streaming_test.cpp
  surroundings_test.cpp
  tiers_test.cpp
  visibility_test.cpp)
target_link_libraries(cairn_tests PRIVATE hwy::hwy)
