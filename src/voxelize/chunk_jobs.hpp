#pragma once

// Bins the parts of a model by the chunks that they touch, and builds a world from those chunks.

#include <functional>
#include <span>
#include <unordered_map>

#include "cairn/io.hpp"
#include "world/world_state.hpp"

namespace cairn::voxelizer {

/// How far from the origin a model may reach, in voxels.
inline constexpr double kMaxDistance = 1 << 30;

/// Fails if a model exceeds the limits. The arguments are its bounds and its surface area, in voxels.
Result<void> check_extent(Vec3d low, Vec3d high, double area);

Result<void> check_voxel_size(double size);

/// Appends the chunks of `cells` that pass `touches`. It bisects the box recursively, so the work is proportional to
/// the result.
void add_touched_chunks(const Box& cells, const std::function<bool(const Box&)>& touches, std::vector<Vec3i>& chunks);

/// Lists, for each chunk, the parts of a model that touch it.
class Bins {
 public:
  /// `add_chunks(part, chunks)` appends the chunks of one part. It is called from many threads.
  static Result<Bins> sort(std::size_t parts,
                           const std::function<void(std::uint32_t, std::vector<Vec3i>&)>& add_chunks);

  /// The parts are in ascending order.
  std::span<const std::uint32_t> parts_in(Vec3i chunk) const;

  /// The cells of the index's level 1 that hold any part.
  std::vector<Vec3i> blocks() const;

 private:
  std::unordered_map<Vec3i, std::vector<std::uint32_t>, CellHash> parts_;
};

/// Adds to `state`, which already has its materials, the chunks that `paint` makes in `blocks`. `paint` is called from
/// many threads. The chunks spill to a temporary file once they take a quarter of the cap.
Result<WorldState> paint_world(WorldState state, std::span<const Vec3i> blocks,
                               const std::function<Chunk(Vec3i)>& paint, const OpenOptions& options);

}  // namespace cairn::voxelizer
