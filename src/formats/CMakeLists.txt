pkg_check_modules(deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
target_link_libraries(cairn PRIVATE PkgConfig::deflate)

target_sources(cairn PRIVATE
  dense.cpp
  formats.cpp
  gzip.cpp
  npy.cpp
  open.cpp
  slabs.cpp
  vxl.cpp)
