#pragma once

#include "gpu/resident_cut.hpp"
#include "mesh/chunk_mesher.hpp"

namespace cairn::gpu {

/// A chunk has these groups of quads for each `Face`. A *skirt* is a face on the chunk's side that its own tier covers,
/// and a *step* is a skirt for the top layer of water. Both are drawn only at seams between tiers.
enum class QuadGroup : std::uint8_t { opaque, clear, skirt, step };

/// Reads a chunk's counts of quads from `PackedChunk::notes`. The chunk holds four groups for each `Face`, then the
/// opaque and the transparent quads of models, and then the paints of the mesher's quads.
struct QuadCounts {
  static constexpr std::size_t kModels = 12;
  static constexpr std::size_t kBounds = 14;
  static constexpr std::size_t kPaints = 15;

  static constexpr std::size_t note(int face, QuadGroup group) { return 2 * face + static_cast<int>(group) / 2; }
  static constexpr int shift(QuadGroup group) { return static_cast<int>(group) % 2 * 16; }

  std::uint32_t of(int face, QuadGroup group) const { return notes[note(face, group)] >> shift(group) & 0xFFFF; }
  std::uint32_t of_models(bool clear) const { return notes[kModels + (clear ? 1 : 0)]; }

  const std::array<std::uint32_t, 16>& notes;
};

/// Meshes chunks for shaders/quads.vert, on any number of threads.
class RasterPacker {
 public:
  Result<PackedChunk> pack(const ShownWorld& world, const TierChunk& place);

 private:
  Result<std::shared_ptr<const FaceRules>> rules_for(const ShownWorld& world);

  MesherPool meshers_{{.coloring = Coloring::per_face, .occlusion = true}};
  std::mutex mutex_;
  std::map<std::weak_ptr<const MaterialTable>, std::shared_ptr<const FaceRules>, std::owner_less<>> rules_;
};

}  // namespace cairn::gpu
