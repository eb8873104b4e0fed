#pragma once

// What the kernels work on: a tile of 16x16 rays, as 4x4 packets of 4x4 rays.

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
inline constexpr int kTileRays = kTilePackets * kPacketRays;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Packet after packet, and in each, row after row.
template <typename T>
using PerRay = Aligned<T, kTileRays>;
using PerPacket = Aligned<float, kTilePackets>;

/// A ray's pixel within its tile.
constexpr int ray_x(int ray) { return (ray >> 2 & 12) | (ray & 3); }
constexpr int ray_y(int ray) { return (ray >> 4 & 12) | (ray >> 2 & 3); }

/// `pixel_of` for every `step`th ray, as a table that vectors can load.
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

/// Something that rays of the tile were tested against.
struct Target {
  const Space* space = nullptr;
  const ViewTree::Leaf* leaf = nullptr;
  // A patch; or a quad of the model in `cell` of the leaf; or with neither, the voxel that rays start in.
  const Patch* patch = nullptr;
  const ModelQuad* quad = nullptr;
  const RenderMaterial* render_material = nullptr;  ///< Of the model, or of that voxel if it has one.
  glm::vec<3, std::uint8_t> cell{};
  Pixel inside{};  ///< The colour and opacity of that voxel.
  std::uint8_t tier = 0;
  bool is_clear = false;  ///< Whether the patch is of `NonSolids::clear`.
  bool is_step = false;   ///< Whether those faces show only because the next chunk is of a finer tier.
};

/// A ray that has passed this many clear faces stops at the next. Of the faintest, they let through under 2%.
inline constexpr float kMaxTransparentHits = 64;

/// A clear surface that some of a vector of rays pass through, in the terms of `TileHits`.
struct TransparentHit {
  TransparentHit(int first_ray, std::uint32_t packed_normal) : ray(first_ray), normal(packed_normal) {}

  Aligned<float, kPacketRays> depth;  ///< Infinity for the rays that miss it.
  Aligned<std::uint32_t, kPacketRays> face;
  Aligned<float, kPacketRays> u;
  Aligned<float, kPacketRays> v;
  int ray;
  std::uint32_t normal;
};

/// What the rays of a tile have met so far.
struct TileHits {
  /// The ray's parameter at its hit. Rays that are not to be cast, and shadow rays that are blocked, have 0.
  PerRay<float> depth;
  /// The greatest depth in each packet: nothing beyond it matters to that packet.
  PerPacket farthest;
  /// 64 times a place in `targets`, plus the bit of the face in its patch. Place 0 is the miss.
  PerRay<std::uint32_t> face;
  /// Only for lit or textured pictures: where the hit lies in its patch or its quad, in cells, and its packed normal.
  PerRay<float> u;
  PerRay<float> v;
  PerRay<std::uint32_t> normal;
  /// Only for shadow rays that a step between two tiers has blocked: the most that the step can be.
  PerRay<float> seam_height;
  /// Set only if there are any veils.
  PerRay<float> transparent_count;
  std::vector<Target> targets;
  /// In no order, and some may lie behind the hit.
  std::vector<TransparentHit> transparent_hits;
  std::uint32_t tests = 0;  ///< Of the tile against a box, and of a packet against a patch.
};

}  // namespace cairn
