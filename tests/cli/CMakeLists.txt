target_sources(cairn_tests PRIVATE commands_test.cpp edit_test.cpp generate_test.cpp interrupted_test.cpp lod_test.cpp
  losses_test.cpp outputs_test.cpp render_flags_test.cpp render_test.cpp usage_test.cpp)
