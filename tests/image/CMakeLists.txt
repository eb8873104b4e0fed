target_sources(cairn_tests PRIVATE image_files_test.cpp made_images.cpp video_test.cpp)
