# OpenEXR's headers have no common folder and use common names, so only one file has them on its path.
target_link_libraries(cairn PRIVATE $<LINK_ONLY:PkgConfig::openexr>)
list(TRANSFORM openexr_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE openexr_options)
set_source_files_properties(exr.cpp TARGET_DIRECTORY cairn PROPERTIES COMPILE_OPTIONS "${openexr_options}")

target_sources(cairn PRIVATE environment_map.cpp exr.cpp jpeg.cpp palette.cpp pfm.cpp video.cpp)
