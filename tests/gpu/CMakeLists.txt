target_link_libraries(cairn_tests PRIVATE cairn_gpu)
target_sources(cairn_tests PRIVATE
  agreement_test.cpp
  far_tiers_test.cpp
  frame_renderer_test.cpp
  gpu_fixture.cpp
  light_agreement_test.cpp
  memory_test.cpp
  path_agreement_test.cpp)
target_include_directories(cairn_tests SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/src/gpu/volk)
