target_link_libraries(cairn PRIVATE PkgConfig::deflate PkgConfig::stb PkgConfig::zip)

target_sources(cairn PRIVATE resource_budget.cpp file.cpp file_content.cpp losses.cpp parallel.cpp image_decoder.cpp srgb.cpp
  staging_folder.cpp texture.cpp)

target_sources(cairn PRIVATE file_tree.cpp zip_tree.cpp job_queue.cpp)
