target_sources(cairn_tests PRIVATE
  block_collision_test.cpp
  character_test.cpp
  collider_test.cpp
  destruction_test.cpp)
