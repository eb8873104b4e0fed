#pragma once

// The kernels use packet tracing on a *tile* of 16x16 rays, which is made of 4x4 *packets* of 4x4 rays.

#include <array>
#include <limits>
#include <vector>

#include "base/aligned.hpp"
#include "view/space.hpp"

namespace cairn {

inline constexpr int kTileSize = 16;
inline constexpr int kPacketSize = 4;
inline constexpr int kPacketRays = kPacketSize * kPacketSize;
inline constexpr int kTilePackets = 16;
inline constexpr std::uint32_t kAllPackets = (1u << kTilePackets) - 1;
inline constexpr int kTileRays = kTilePackets * kPacketRays;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Holds a value for each ray of a tile, packet by packet, and row by row within a packet.
template <typename T>
using PerRay = Aligned<T, kTileRays>;
using PerPacket = Aligned<float, kTilePackets>;

/// These return a ray's pixel within its tile.
constexpr int ray_x(int ray) { return (ray >> 2 & 12) | (ray & 3); }
constexpr int ray_y(int ray) { return (ray >> 4 & 12) | (ray >> 2 & 3); }

/// Tabulates `pixel_of` for every `step`th ray, so that vectors can load it.
template <std::size_t Count>
constexpr Aligned<float, Count> tabulate(int (*pixel_of)(int), int step) {
  Aligned<float, Count> table{};
  for (std::size_t i = 0; i < Count; ++i) table[i] = static_cast<float>(pixel_of(static_cast<int>(i) * step));
  return table;
}
inline constexpr PerRay<float> kRayX = tabulate<kTileRays>(ray_x, 1);
inline constexpr PerRay<float> kRayY = tabulate<kTileRays>(ray_y, 1);
inline constexpr PerPacket kPacketX = tabulate<kTilePackets>(ray_x, kPacketRays);
inline constexpr PerPacket kPacketY = tabulate<kTilePackets>(ray_y, kPacketRays);

/// Holds a position, a direction or a linear colour for each ray.
using RayTriples = std::array<PerRay<float>, 3>;

/// Holds the points of a tile that are being shaded.
struct ShadedPoints {
  RayTriples positions;   ///< They lie just in front of their surfaces, in frame space.
  PerRay<float> present;  ///< This is 1 for the rays that have a point, and 0 for the others.
  /// This is like `present`, but is also 0 on a surface that glows too brightly to take lamplight. A lava sea thus
  /// needs light volumes only at its shores.
  PerRay<float> takes_lamplight;
};

/// A primitive that rays of the tile were tested against.
struct Target {
  const Space* space = nullptr;
  const ViewTree::Leaf* leaf = nullptr;
  // It is a patch, or a quad of the model in `cell` of the leaf. If both are null, it is one voxel: a sheer cell, or
  // that which the rays start in.
  const Patch* patch = nullptr;
  const ModelQuad* quad = nullptr;
  const RenderMaterial* material = nullptr;  ///< The material of the model, or of that voxel if it has one.
  glm::vec<3, std::uint8_t> cell{};
  Pixel inside{};  ///< The colour and opacity of that voxel.
  std::uint8_t tier = 0;
  bool is_clear = false;    ///< Whether the patch belongs to `NonSolids::clear` or to a `FluidSurface`.
  bool is_step = false;     ///< Whether its faces are visible only because the next chunk is of a finer tier.
  bool is_marched = false;  ///< Whether it is the whole leaf, so that each ray has a `MarchedFace`.
};

/// Names one face in a chunk. Its low bits are the cell's y, and then its `column_number`.
struct MarchedFace {
  static constexpr std::array kShifts{kChunkShift, 0, 2 * kChunkShift};
  static constexpr int kFaceShift = 3 * kChunkShift;

  int coordinate(int axis) const { return static_cast<int>(bits >> kShifts[axis] & 31); }
  Vec3i cell() const { return {coordinate(0), coordinate(1), coordinate(2)}; }
  int column() const { return static_cast<int>(bits >> kChunkShift & 1023); }
  int brick() const { return static_cast<int>((bits << 1 & 48) | (bits >> 11 & 12) | (bits >> 8 & 3)); }
  int side() const { return static_cast<int>(bits >> kFaceShift); }
  bool is_on_chunk_side() const { return coordinate(side() / 2) == side() % 2 * (kChunkSize - 1); }

  /// Whether all 26 neighbours of the cell are in its chunk.
  bool is_inner() const {
    // A coordinate is 0 or 31 if no bit of it differs from the next. Adding 15 carries out of any four that do.
    constexpr std::uint32_t kOnes = 1 << kShifts[0] | 1 << kShifts[1] | 1 << kShifts[2];
    return ((((bits ^ bits >> 1) & 15 * kOnes) + 15 * kOnes) & 16 * kOnes) == 16 * kOnes;
  }

  std::uint32_t bits;
};

/// A *finish* word holds what shading needs of a face besides its colour. Its low byte is the opacity, the next bit
/// marks the top of water that absorbs, the next one that of any water, which reflects, and the upper half indexes the
/// tile's list of materials, where 0 is `glsl::kMatte`.
inline constexpr std::uint32_t kPlainFinish = 255;
inline constexpr int kWaterTopShift = 8;
inline constexpr int kReflectsShift = 9;
inline constexpr int kMaterialShift = 16;

/// Records where a vector of rays crosses one transparent surface. The fields are those of `TileHits`.
struct TransparentHit {
  TransparentHit(int first_ray, std::uint32_t packed_normal) : ray(first_ray), normal(packed_normal) {}

  Aligned<float, kPacketRays> depth;  ///< This is infinity for the rays that miss it.
  Aligned<std::uint32_t, kPacketRays> face;
  Aligned<float, kPacketRays> u;
  Aligned<float, kPacketRays> v;
  int ray;
  std::uint32_t normal;
};

/// Holds the hits that the rays of a tile have found so far.
struct TileHits {
  /// This is the ray parameter t of the hit. It is 0 for inactive rays, and for shadow rays that are blocked.
  PerRay<float> depth;
  /// This is the greatest depth in each packet. Boxes beyond it are culled for that packet.
  PerPacket farthest;
  /// This is 64 times an index in `targets`, plus the bit of the face in its patch. Index 0 means a miss.
  PerRay<std::uint32_t> face;
  /// This is the `MarchedFace` of a ray whose target `is_marched`.
  PerRay<std::uint32_t> marched;
  /// These are the hit's position in its patch or quad, in cells, and its packed normal. Only `Goal::nearest_point`
  /// sets them all.
  PerRay<float> u;
  PerRay<float> v;
  PerRay<std::uint32_t> normal;
  /// For a shadow ray that a seam between two tiers has blocked, this is the greatest height that the seam can have.
  PerRay<float> seam_height;
  /// This counts each ray's transparent hits. It is valid only if `transparent_hits` is not empty.
  PerRay<float> transparent_count;
  std::vector<Target> targets;
  /// These are unsorted, and some may lie behind the opaque hit.
  std::vector<TransparentHit> transparent_hits;
  std::uint32_t tests = 0;  ///< The number of tile-box, packet-patch and vector-slab tests, for `DebugView::cost`.
};

}  // namespace cairn
