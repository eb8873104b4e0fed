pkg_check_modules(deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
target_link_libraries(cairn PRIVATE PkgConfig::deflate)

target_sources(cairn PRIVATE
  formats.cpp
  gzip.cpp
  open.cpp
  slabs.cpp
  vxl.cpp)
