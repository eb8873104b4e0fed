target_link_libraries(cairn_tests PRIVATE PkgConfig::lz4)
target_sources(cairn_tests PRIVATE
  chunk_test.cpp
  data_translation_test.cpp
  export_test.cpp
  find_test.cpp
  legacy_test.cpp
  made_saves.cpp
  metadata_test.cpp
  save_test.cpp
  save_writing_test.cpp
  schematic_test.cpp
  truth_test.cpp
  unread_test.cpp
  versions_test.cpp
  zip_test.cpp)
