pkg_check_modules(deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET GLOBAL spng)
target_link_libraries(cairn PRIVATE PkgConfig::deflate PkgConfig::spng)

target_sources(cairn PRIVATE
  dense.cpp
  formats.cpp
  gzip.cpp
  images.cpp
  npy.cpp
  open.cpp
  slabs.cpp
  vxl.cpp)
