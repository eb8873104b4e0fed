target_sources(cairn PRIVATE npy.cpp npy_header.cpp npy_values.cpp)
