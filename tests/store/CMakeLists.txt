target_sources(cairn_tests PRIVATE
  codec_test.cpp crash_test.cpp faulty_disk.cpp file_test.cpp hills.cpp history_test.cpp materials_test.cpp
  permissions_test.cpp rebuild_test.cpp)
target_link_libraries(cairn_tests PRIVATE PkgConfig::storage)
