find_package(nlohmann_json REQUIRED GLOBAL)

target_sources(cairn PRIVATE
  biome_names.cpp
  biomes.cpp
  block_colors.cpp
  block_joining.cpp
  block_light.cpp
  block_list.cpp
  block_pattern.cpp
  block_placing.cpp
  block_shapes.cpp
  block_state.cpp
  block_table.cpp
  block_traits.cpp
  block_turning.cpp
  cuboids.cpp
  entity_data.cpp
  entity_models.cpp
  face_visibility.cpp
  fluid_faces.cpp
  installed_game.cpp
  material_table.cpp
  model.cpp
  model_file.cpp
  model_shapes.cpp
  model_states.cpp
  near_block.cpp
  pack_files.cpp
  pack_format.cpp
  packs.cpp)
