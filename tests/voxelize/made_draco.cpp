#include "voxelize/made_draco.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/core.h>

#include <array>
#include <stdexcept>

namespace cairn {

std::string draco_square(bool edgebreaker) {
  const std::array<std::array<float, 3>, 4> corners{{{0, 0, 0.5}, {8, 0, 0.5}, {8, 8, 0.5}, {0, 8, 0.5}}};
  const std::array<std::array<float, 2>, 4> uvs{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int uv = builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
  for (std::uint32_t i = 0; i < 2; ++i) {
    const draco::FaceIndex face(i);
    builder.SetAttributeValuesForFace(position, face, corners[0].data(), corners[i + 1].data(), corners[i + 2].data());
    builder.SetAttributeValuesForFace(uv, face, uvs[0].data(), uvs[i + 1].data(), uvs[i + 2].data());
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(edgebreaker ? draco::MESH_EDGEBREAKER_ENCODING : draco::MESH_SEQUENTIAL_ENCODING);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::TEX_COORD, 12);
  draco::EncoderBuffer packed;
  if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &packed).ok()) throw std::runtime_error("Draco failed");
  return {packed.data(), packed.size()};
}

std::string draco_asset(std::size_t bytes) {
  return fmt::format(R"({{"asset": {{"version": "2.0"}}, "extensionsRequired": ["KHR_draco_mesh_compression"],
    "nodes": [{{"mesh": 0}}], "meshes": [{{"primitives": [{{
      "attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "indices": 2, "material": 0, "extensions":
        {{"KHR_draco_mesh_compression": {{"bufferView": 0, "attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}}}}}}}]}}],
    "materials": [{{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0}}}}}}],
    "textures": [{{"source": 0}}], "images": [{{"uri": "t.png"}}],
    "accessors": [{{"componentType": 5126, "count": 4, "type": "VEC3"}},
                  {{"componentType": 5126, "count": 4, "type": "VEC2"}},
                  {{"componentType": 5123, "count": 6, "type": "SCALAR"}}],
    "bufferViews": [{{"buffer": 0, "byteLength": {0}}}], "buffers": [{{"uri": "m.bin", "byteLength": {0}}}]}})",
                     bytes);
}

}  // namespace cairn
