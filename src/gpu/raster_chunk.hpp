#pragma once

#include "gpu/resident_cut.hpp"
#include "mesh/chunk_mesher.hpp"

namespace cairn::gpu {

/// The groups of quads that a chunk has for each `Face`. A *skirt* is a face on the chunk's side that its own tier
/// covers, and a *step* the same for the top layer of water. Those two are drawn only where tiers meet.
enum class QuadGroup : std::uint8_t { opaque, clear, skirt, step };

/// A chunk's quads: for each `Face`, its four groups; then the opaque quads of models, and their clear ones. After
/// those come the paints of the mesher's quads. This reads their counts from `PackedChunk::notes`.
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
