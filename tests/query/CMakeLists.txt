target_sources(cairn_tests PRIVATE
  distance_records_test.cpp
  intersector_test.cpp
  pick_test.cpp
  ray_caster_test.cpp)
