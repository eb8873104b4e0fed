#pragma once

// Sorts the parts of a model into the chunks that they touch, and makes a world of those chunks.

#include <functional>
#include <span>
#include <unordered_map>

#include "cairn/io.hpp"
#include "world/world_state.hpp"

namespace cairn::voxelizer {

/// How far from the origin a model may reach, in voxels.
inline constexpr double kMaxDistance = 1 << 30;

/// Fails if a model is past the limits. The arguments are in voxels: its corners, and the area of its surfaces.
Result<void> check_extent(Vec3d low, Vec3d high, double area);

Result<void> check_voxel_size(double size);

/// Appends the chunks of `cells` that pass `touches`. That is asked of boxes that halve, so the work follows the
/// answer.
void add_touched_chunks(const Box& cells, const std::function<bool(const Box&)>& touches, std::vector<Vec3i>& chunks);

/// The parts that each chunk has.
class Bins {
 public:
  /// `add_chunks(part, chunks)` appends the chunks of one part. It is called from many threads.
  static Result<Bins> sort(std::size_t parts,
                           const std::function<void(std::uint32_t, std::vector<Vec3i>&)>& add_chunks);

  /// In rising order.
  std::span<const std::uint32_t> parts_in(Vec3i chunk) const;

  /// The cells of the index's level 1 that hold any part.
  std::vector<Vec3i> blocks() const;

 private:
  std::unordered_map<Vec3i, std::vector<std::uint32_t>, CellHash> parts_;
};

/// Gives `state`, which has its materials, the chunks that `paint` makes in `blocks`. It is called from many threads.
/// They stay in memory if they take under a quarter of the cap. If not, they go to a temporary file as they come.
Result<WorldState> paint_world(WorldState state, std::span<const Vec3i> blocks,
                               const std::function<Chunk(Vec3i)>& paint, const OpenOptions& options);

}  // namespace cairn::voxelizer
