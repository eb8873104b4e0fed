target_sources(cairn_tests PRIVATE palette_test.cpp image_files_test.cpp made_images.cpp video_test.cpp)
