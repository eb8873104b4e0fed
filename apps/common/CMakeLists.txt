# What the programs share: the command line, the options for reading a world, and scripts.
add_library(cairn_options STATIC
  command_line.cpp
  json.cpp
  minecraft_options.cpp
  minecraft_write_options.cpp
  pack_options.cpp
  program.cpp
  progress_bar.cpp
  script.cpp
  step.cpp
  store_options.cpp
  text.cpp
  text_file.cpp
  values.cpp
  view_command.cpp
  voxelize_options.cpp)
cairn_target_options(cairn_options)
target_include_directories(cairn_options PUBLIC ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(cairn_options PUBLIC CAIRN_VERSION="${PROJECT_VERSION}")
target_link_libraries(cairn_options PUBLIC cairn CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json PkgConfig::zlib)
# The work is all in the library, and CLI11 takes twice as long to compile at full optimisation.
target_compile_options(cairn_options PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
