target_sources(cairn PRIVATE gltf_data.cpp gltf_reader.cpp obj_materials.cpp obj_reader.cpp)
