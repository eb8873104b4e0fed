target_sources(cairn PRIVATE slabs.cpp vxl.cpp vxl_writer.cpp)
