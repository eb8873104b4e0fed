# Writes draco.cpp and draco/draco_features.h into `folder`: of Draco's source, only what decodes the meshes of glTF, as
# one unit.
function(cairn_write_draco_decoder folder)
  file(CONFIGURE OUTPUT ${folder}/draco/draco_features.h CONTENT "#define DRACO_MESH_COMPRESSION_SUPPORTED
#define DRACO_NORMAL_ENCODING_SUPPORTED
#define DRACO_STANDARD_EDGEBREAKER_SUPPORTED\n")
  file(GLOB_RECURSE draco RELATIVE ${CAIRN_SOURCES}/draco/src ${CAIRN_SOURCES}/draco/src/draco/*.cc)
  list(FILTER draco INCLUDE REGEX "^draco/(attributes|compression|core|mesh|metadata|point_cloud)/")
  list(FILTER draco EXCLUDE REGEX "test|encode|kd_tree|float_points|builder|splitter|utils\\.cc$|stripifier|cleanup|equivalent")
  list(APPEND draco draco/core/bit_utils.cc draco/core/hash_utils.cc draco/core/quantization_utils.cc
    draco/core/encoder_buffer.cc)
  list(TRANSFORM draco REPLACE ".+" "#include <\\0>\n")
  list(JOIN draco "" draco)
  file(CONFIGURE OUTPUT ${folder}/draco.cpp CONTENT "${draco}")
endfunction()
