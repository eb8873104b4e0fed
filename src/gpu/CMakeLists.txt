# volk's pointers have the names of Vulkan's functions. In a namespace, they cannot be taken for those by a program that
# links Vulkan's loader itself.
foreach(name volk.h volk.c)
  file(READ ${CAIRN_VOLK_DIR}/${name} text)
  string(REPLACE "extern \"C\" {" "namespace cairn {" text "${text}")
  string(REPLACE "__declspec(dllimport)" "extern \"C\" __declspec(dllimport)" text "${text}")
  file(GENERATE OUTPUT volk/${name} CONTENT "${text}")
endforeach()

add_library(cairn_gpu STATIC)
add_library(cairn::gpu ALIAS cairn_gpu)
cairn_target_options(cairn_gpu)
target_include_directories(cairn_gpu PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(cairn_gpu SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/volk)
target_link_libraries(cairn_gpu PUBLIC cairn PRIVATE fmt::fmt PkgConfig::storage Threads::Threads ${CMAKE_DL_LIBS})

target_sources(cairn_gpu PRIVATE
  cut_chooser.cpp
  device.cpp
  empty_boxes.cpp
  far_filter_pass.cpp
  visible_faces.cpp
  free_list.cpp
  heap.cpp
  cull_volume.cpp
  material_words.cpp
  path_pass.cpp
  raster_backend.cpp
  raster_chunk.cpp
  raster_draws.cpp
  raster_target.cpp
  raster_view.cpp
  ray_backend.cpp
  ray_chunk.cpp
  ray_tree.cpp
  readback.cpp
  renderer.cpp
  resident_cut.cpp
  resident_light.cpp
  resident_scene.cpp
  resident_volumes.cpp
  volk.cpp)

cairn_shaders(cairn_gpu shaders/cast.comp shaders/clear.frag shaders/far_filter.comp shaders/path.comp
  shaders/quads.frag shaders/quads.vert
  shaders/resolve.comp shaders/shadow.frag)
