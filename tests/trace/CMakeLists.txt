target_sources(cairn_tests PRIVATE
  lighting_test.cpp
  pick_test.cpp
  plain_caster.cpp
  plain_shader.cpp
  visibility_test.cpp)
target_link_libraries(cairn_tests PRIVATE hwy::hwy)
