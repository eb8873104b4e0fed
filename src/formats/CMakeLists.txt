target_link_libraries(cairn PRIVATE nlohmann_json::nlohmann_json)

target_sources(cairn PRIVATE foreign.cpp formats.cpp model_library.cpp open.cpp original.cpp unpack.cpp)

# A new format's folder needs no entry here.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
