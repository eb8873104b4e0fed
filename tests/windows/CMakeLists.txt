# These run on Linux, and drive the Windows programs under Wine. Only `scripts/test --windows` runs them.
target_sources(cairn_tests PRIVATE command_test.cpp storage_test.cpp)
if(CAIRN_BUILD_EDITOR)
  target_sources(cairn_tests PRIVATE editor_test.cpp)
endif()
