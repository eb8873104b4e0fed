target_sources(cairn PRIVATE pack.cpp pack_writer.cpp published_world.cpp site.cpp)
