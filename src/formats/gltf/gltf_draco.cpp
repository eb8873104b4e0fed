// KHR_draco_mesh_compression: a primitive whose indices and attributes are in one Draco stream.

#include <draco/compression/decode.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/core.h>

#include "formats/gltf/gltf_data.hpp"
#include "voxelize/triangles.hpp"

namespace cairn::gltf {
namespace {

Refusal damaged_draco() { return Refusal("a mesh's Draco data is damaged"); }

draco::DecoderBuffer draco_buffer(Bytes packed) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(packed.data()), packed.size(), DRACO_BITSTREAM_VERSION(2, 2));
  return buffer;
}

/// Draco allocates for the counts in its header before it reads the data, so they are checked and charged first.
void budget_draco(Bytes packed, ResourceBudget& budget) {
  // A flat, regular grid compresses best, at some tens of triangles to the byte.
  constexpr std::uint64_t kBestRatio = 1024;
  constexpr std::uint64_t kBytesForEachFace = 160;
  if (!as_text(packed).starts_with("DRACO") || packed.size() < 12) throw damaged_draco();
  if (packed[5] != 2 || packed[6] != 2) {
    throw Refusal(
        fmt::format("a mesh is packed by Draco {}.{}, and glTF has version 2.2; export it again", packed[5], packed[6]),
        ErrorCode::unsupported);
  }
  const bool edgebreaker = packed[8] == draco::MESH_EDGEBREAKER_ENCODING;
  const bool has_metadata = (packed[10] << 8 & METADATA_FLAG_MASK) != 0;
  draco::DecoderBuffer buffer = draco_buffer(packed.subspan(11));
  draco::GeometryMetadata metadata;
  if (has_metadata && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) throw damaged_draco();
  std::uint8_t traversal = 0;
  std::uint32_t faces = 0;
  std::uint32_t points = 0;
  const auto count = [&](std::uint32_t& value) { return draco::DecodeVarint(&value, &buffer); };
  const bool read =
      edgebreaker ? buffer.Decode(&traversal) && count(points) && count(faces) : count(faces) && count(points);
  const std::uint64_t elements = std::max<std::uint64_t>(faces, points / 3);
  if (!read || packed[7] != draco::TRIANGULAR_MESH || elements > kBestRatio * packed.size()) throw damaged_draco();
  if (elements > voxelizer::kMaxTriangles)
    throw Refusal(fmt::format("it passes the limit of {} triangles", voxelizer::kMaxTriangles), ErrorCode::too_large);
  require(budget.work(elements, 100));
  require(budget.hold(elements, kBytesForEachFace));
  budget.release(elements * kBytesForEachFace);
}

ComponentType component_type_of(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8: return int8;
    case draco::DT_UINT8: return uint8;
    case draco::DT_INT16: return int16;
    case draco::DT_UINT16: return uint16;
    case draco::DT_INT32:
    case draco::DT_UINT32: return uint32;
    case draco::DT_FLOAT32: return float32;
    default: throw damaged_draco();
  }
}

Buffer values_of(const draco::PointAttribute& attribute, std::uint32_t points, ResourceBudget& budget) {
  const auto size = static_cast<std::size_t>(attribute.byte_stride());
  require(budget.hold(points, size));
  if (!attribute.is_mapping_identity() && attribute.indices_map_size() < points) throw damaged_draco();
  Buffer bytes(points * size);
  for (std::uint32_t point = 0; point < points; ++point) {
    const draco::AttributeValueIndex place = attribute.mapped_index(draco::PointIndex(point));
    if (place.value() >= attribute.size()) throw damaged_draco();
    std::memcpy(&bytes[point * size], attribute.GetAddress(place), size);
  }
  return bytes;
}

Buffer corners_of(const draco::Mesh& mesh, ResourceBudget& budget) {
  constexpr std::size_t kFaceBytes = 3 * sizeof(std::uint32_t);
  require(budget.hold(mesh.num_faces(), kFaceBytes));
  Buffer bytes(mesh.num_faces() * kFaceBytes);
  for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
    const draco::Mesh::Face& corners = mesh.face(draco::FaceIndex(face));
    const std::array<std::uint32_t, 3> points{corners[0].value(), corners[1].value(), corners[2].value()};
    std::memcpy(&bytes[face * kFaceBytes], points.data(), kFaceBytes);
  }
  return bytes;
}

}  // namespace

const Asset::Unpacked& Asset::unpacked_draco(const Json& primitive) {
  const auto [known, added] = draco_meshes_.try_emplace(&primitive);
  Unpacked& made = known->second;
  if (!added) return made;
  const Json& packing = extension(primitive, kDracoExtension);
  const Bytes packed = view(member(packing, "bufferView"));
  budget_draco(packed, budget_);
  draco::DecoderBuffer buffer = draco_buffer(packed);
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw damaged_draco();
  const draco::Mesh& mesh = *decoded.value();

  made.indices = Accessor(made.buffers.emplace_back(corners_of(mesh, budget_)), uint32, 1, false);
  for (const auto& item : member(packing, "attributes").items()) {
    if (item.key() == "NORMAL" || item.key() == "TANGENT" || item.key().starts_with('_')) continue;
    const auto id = static_cast<std::uint32_t>(whole(member(packing, "attributes"), item.key()));
    const draco::PointAttribute* stored = mesh.GetAttributeByUniqueId(id);
    if (stored == nullptr || stored->num_components() == 0) throw damaged_draco();
    const Json& declared = this->item("accessors", member(member(primitive, "attributes"), item.key()));
    made.attributes[item.key()] = Accessor(made.buffers.emplace_back(values_of(*stored, mesh.num_points(), budget_)),
                                           component_type_of(stored->data_type()), stored->num_components(),
                                           member(declared, "normalized") == true);
  }
  return made;
}

}  // namespace cairn::gltf
