target_link_libraries(cairn PRIVATE PkgConfig::draco)

target_sources(cairn PRIVATE
  gltf.cpp
  gltf_data.cpp
  gltf_draco.cpp
  gltf_losses.cpp
  gltf_materials.cpp
  gltf_reader.cpp
  gltf_writer.cpp)
