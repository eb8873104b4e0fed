target_sources(cairn PRIVATE kv6.cpp kv6_writer.cpp)
