target_sources(cairn_tests PRIVATE base_test.cpp brick_bytes_test.cpp chunk_test.cpp file_tree_test.cpp grid_view_test.cpp index_test.cpp snapshot_test.cpp)
