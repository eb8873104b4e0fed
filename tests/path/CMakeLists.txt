target_sources(cairn_tests PRIVATE
  frame_test.cpp
  lamps_test.cpp
  reference_test.cpp
  sampling_test.cpp
  scenes.cpp
  truth_test.cpp)
