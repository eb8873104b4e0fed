target_sources(cairn PRIVATE as_voxels.cpp gltf_data.cpp gltf_reader.cpp obj_materials.cpp obj_reader.cpp)
