target_link_libraries(cairn_tests PRIVATE cairn_gpu)
target_sources(cairn_tests PRIVATE
  agreement_test.cpp
  gpu_fixture.cpp
  memory_test.cpp)
