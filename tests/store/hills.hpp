#pragma once

#include "cairn/store.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// Ground of noisy colours over uncoloured depths, with cliffs, a seam of ore, and water.
class Hills : public Generator {
 public:
  explicit Hills(const Box& cells) : cells_(cells) {}

  Box bounds() const override { return cells_; }
  std::vector<Material> materials() const override { return {ore(), water()}; }
  Result<void> generate(ColumnWriter& column) const override;

  /// Returns the same voxels, made one at a time and without a `ColumnWriter`.
  VoxelModel model() const;

  static Material ore() { return {.color = {200, 160, 20}, .metalness = 1, .palette_index = 7}; }
  static Material water() { return {.color = {20, 60, 200}, .opacity = 0.5f}; }

 private:
  int top(int x, int z) const;

  Box cells_;
};

/// `state` with `voxel` in all of `box`, and its tiers up to date.
WorldState with_filled(const WorldState& state, const Box& box, Voxel voxel);

/// Applies `with_filled` as one step of `world`.
Result<void> fill_step(World& world, const Box& box, Voxel voxel);

/// Hashes every voxel of every tier, with materials by content.
std::uint64_t world_hash(const Snapshot& snapshot);

inline constexpr Voxel kRedPaint = Voxel::colored({255, 0, 0});

}  // namespace cairn
