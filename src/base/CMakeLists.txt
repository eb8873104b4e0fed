pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
target_link_libraries(cairn PRIVATE PkgConfig::deflate PkgConfig::stb)

target_sources(cairn PRIVATE allowance.cpp file.cpp parallel.cpp picture.cpp srgb.cpp texture.cpp)
