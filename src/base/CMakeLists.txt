pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
target_link_libraries(cairn PRIVATE PkgConfig::stb)

target_sources(cairn PRIVATE file.cpp parallel.cpp picture.cpp srgb.cpp texture.cpp)
