target_sources(cairn_tests PRIVATE
  intersector_test.cpp
  pick_test.cpp
  ray_caster_test.cpp)
