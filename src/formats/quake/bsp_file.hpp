#pragma once

// The records of a Quake 2 BSP (binary space partitioning) map, as its file stores them.

#include <array>
#include <glm/vec4.hpp>
#include <map>
#include <string>

#include "base/bytes.hpp"
#include "cairn/result.hpp"
#include "formats/quake/geometry.hpp"

namespace cairn::quake {

/// Bits of the contents of a leaf or a brush.
inline constexpr std::uint32_t kSolid = 1;
inline constexpr std::uint32_t kWindow = 2;
inline constexpr std::uint32_t kLava = 8;
inline constexpr std::uint32_t kSlime = 16;
inline constexpr std::uint32_t kWater = 32;
inline constexpr std::uint32_t kLiquid = kLava | kSlime | kWater;

/// Bits of a surface's flags.
inline constexpr std::uint32_t kGivesLight = 1;
inline constexpr std::uint32_t kSky = 4;
inline constexpr std::uint32_t kWarped = 8;
inline constexpr std::uint32_t kThirdOpaque = 0x10;
inline constexpr std::uint32_t kTwoThirdsOpaque = 0x20;
inline constexpr std::uint32_t kUnseen = 0x80 | 0x100 | 0x200;  // Not drawn, hint and skip.
inline constexpr std::uint32_t kHasHoles = 1 << 25;             // An extension, for fences.

struct PlaneRecord {
  glm::vec3 normal;
  float distance;
  std::int32_t axis;
};

struct NodeRecord {
  std::int32_t plane;
  std::array<std::int32_t, 2> children;  ///< Front and back. A negative c is leaf -1 - c.
  std::array<std::int16_t, 8> unused;
};

struct TexinfoRecord {
  std::array<glm::vec4, 2> axes;  ///< Each is dotted with (x, y, z, 1) to give a coordinate in texels.
  std::uint32_t flags;
  std::int32_t value;
  std::array<char, 32> name;
  std::int32_t next_frame;
};

struct FaceRecord {
  std::uint16_t plane;
  std::int16_t side;
  std::uint32_t first_edge;
  std::uint16_t edges;
  std::uint16_t texinfo;
  std::array<std::uint8_t, 4> styles;
  std::int32_t light_offset;
};

struct LeafRecord {
  std::uint32_t contents;
  std::array<std::int16_t, 10> unused;
  std::uint16_t first_brush;
  std::uint16_t brushes;
};

struct ModelRecord {
  glm::vec3 low;
  glm::vec3 high;
  glm::vec3 origin;
  std::int32_t head;
  std::uint32_t first_face;
  std::uint32_t faces;
};

struct BrushRecord {
  std::uint32_t first_side;
  std::uint32_t sides;
  std::uint32_t contents;
};

struct SideRecord {
  std::uint16_t plane;
  std::uint16_t texinfo;  ///< Only this index may be out of range, which means no texture.
};

/// A validated map: every index is in range, every number is finite, and every model's nodes are a tree of modest
/// depth.
struct BspFile {
  /// `bytes` must outlive it.
  static Result<BspFile> read(Bytes bytes);

  Plane plane(std::size_t number) const;
  Polygon polygon(const FaceRecord& face) const;
  const LeafRecord& leaf(std::int32_t child) const { return leaves[-1 - child]; }
  std::uint32_t contents_at(Vec3d point, std::int32_t head) const;

  std::string_view entities;
  std::vector<PlaneRecord> planes;
  std::vector<glm::vec3> vertices;
  std::vector<NodeRecord> nodes;
  std::vector<TexinfoRecord> texinfos;
  std::vector<FaceRecord> faces;
  Bytes lighting;
  std::vector<LeafRecord> leaves;
  std::vector<std::uint16_t> leaf_brushes;
  std::vector<std::array<std::uint16_t, 2>> edges;
  std::vector<std::int32_t> face_edges;
  std::vector<ModelRecord> models;
  std::vector<BrushRecord> brushes;
  std::vector<SideRecord> sides;

  /// The BSPX extension lumps, by name. One that is out of range is empty.
  std::map<std::string, Bytes> extensions;
};

/// Returns a fixed-size field up to its first NUL.
inline std::string_view up_to_zero(std::string_view field) { return field.substr(0, field.find('\0')); }

}  // namespace cairn::quake
