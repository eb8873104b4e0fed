target_sources(cairn PRIVATE
  vox.cpp
  vox_animation.cpp
  vox_camera.cpp
  vox_file.cpp
  vox_materials.cpp
  vox_palette.cpp
  vox_scene.cpp
  vox_settings.cpp
  vox_writer.cpp)
