#pragma once

#include <unordered_set>
#include <utility>

#include "cairn/tier_chunk.hpp"
#include "world/cells.hpp"

namespace cairn {

struct TierChunkHash {
  std::size_t operator()(const TierChunk& chunk) const { return CellHash{}(chunk.index) + chunk.tier; }
};

using TierChunkSet = std::unordered_set<TierChunk, TierChunkHash>;

/// This distance is well outside any world, and a double there still resolves a thousandth of a voxel.
inline constexpr double kFarthestPoint = 0x1p40;

/// Whether each coordinate is a number within `kFarthestPoint` of zero.
bool within_reach(Vec3d v);

/// An axis-aligned bounding box in doubles, in full-detail voxels.
struct Extent {
  Vec3d low{};
  Vec3d high{};

  /// The space that these cells of `tier` fill.
  static Extent of(const Box& cells, int tier = 0);
  static Extent of(const TierChunk& chunk);

  Vec3d centre() const { return (low + high) / 2.0; }
  Extent joined(const Extent& other) const;
  double distance_to(Vec3d point) const;

  /// Returns the minimum and maximum of dot(point - from, direction) over the box.
  std::pair<double, double> depth_range(Vec3d from, Vec3d direction) const;
};

/// The part of a camera that decides the projected size of a cell.
struct Viewpoint {
  Vec3d eye{};
  Vec3d forward{0, 0, -1};
  double pixel_at_eye = 0;     ///< The width of a pixel in voxels at depth 0. It is 0 for a perspective camera.
  double pixel_per_depth = 0;  ///< How that width grows with depth. It is 0 for an orthographic camera.
  double edge_cosine = 1;      ///< The cosine of the widest angle between `forward` and a ray of the image.

  double pixel_size(double depth) const { return pixel_at_eye + pixel_per_depth * depth; }

  /// Returns the least depth of `extent`. Outside the image, where only shadow rays go, it is the depth that the same
  /// distance has in the image's corner.
  double nearest_depth(const Extent& extent) const;

  friend bool operator==(const Viewpoint&, const Viewpoint&) = default;
};

/// A view's level-of-detail selection: a cut through the octree of tiers, by projected cell size. Every point belongs
/// to exactly one chunk that is not split.
class Cut {
 public:
  /// A chunk that was split stays split until its cells are this many times too small, so that a camera near the
  /// threshold does not make it flicker.
  static constexpr double kHysteresis = 1.1;

  /// Selects one tier everywhere.
  explicit Cut(int tier) : finest_(tier), coarsest_(tier) {}

  /// Selects the coarsest tier whose cells span at most `pixels`, in a world of `tier_count` tiers within `extent`.
  /// `split_before`, if not null, holds the chunks that the last frame split, and must outlive the cut.
  Cut(const Viewpoint& viewpoint, double pixels, const Extent& extent, int tier_count,
      const TierChunkSet* split_before);

  /// Leaves out the chunks that lie wholly farther than `distance` from the eye.
  void limit_reach(double distance) { reach_ = distance; }
  bool reaches(const Extent& chunk) const { return reach_ == 0 || chunk.distance_to(viewpoint_.eye) <= reach_; }

  /// The coarsest of `tier_count` tiers whose cells are no larger than `voxels`.
  static int tier_for_size(double voxels, int tier_count);

  int finest() const { return finest_; }
  int coarsest() const { return coarsest_; }

  /// Whether the space of `chunk` is shown by finer tiers than its own.
  bool splits(const TierChunk& chunk) const;

  /// The same test for a chunk of `tier` that is as near as `extent`, where the caller tracks the last frame itself.
  bool splits(int tier, const Extent& extent, bool was_split) const;

  /// Whether a cut that shows all of `extent` at `tier` now would certainly go on doing so.
  bool keeps(int tier, const Extent& extent) const;

  /// Returns an upper bound on the tier that shows any part of `extent`.
  int coarsest_within(const Extent& extent) const;

  friend bool operator==(const Cut&, const Cut&) = default;

 private:
  double farthest_distance(const Extent& extent) const;
  double farthest_depth(const Extent& extent) const;

  int finest_ = 0;
  int coarsest_ = 0;
  Viewpoint viewpoint_;
  double pixels_ = 0;
  double reach_ = 0;  // This is 0 if there is no limit.
  const TierChunkSet* split_before_ = nullptr;
};

}  // namespace cairn
