#pragma once

// Turns shapes into sets of cells. To add one, give `Shape` an alternative, and add a `check` and a `select` here.

#include <functional>

#include "cairn/edit.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// How much of a box a selection covers. `some` is the conservative answer.
enum class Cover : std::uint8_t { none, some, all };

/// The cells of a shape. Its functions are thread-safe.
struct Selection {
  Box bounds;                               ///< Need not be tight.
  std::function<Cover(const Box&)> cover;   ///< Classifies a box of cells without visiting them.
  std::function<ChunkMask(Vec3i)> mask_of;  ///< Returns the selected cells of the chunk with this index.
};

/// Fails if a brush spans more than `kMaxBrushSpan` voxels. `extent` runs from the first voxel to the last.
Result<void> check_extent(std::string_view what, Vec3d extent);

Result<void> check(const Sphere& sphere);
Result<void> check(const Box& box);
Result<void> check(const Cylinder& cylinder);
Result<void> check(const Line& line);
Result<void> check(const Flood& flood);
Result<void> check(const FacePatch& patch);
Result<void> check(const Stencil& stencil);

// Each shape must have passed its `check`.
Result<Selection> select(const Sphere& sphere, const WorldState& world);
Result<Selection> select(const Box& box, const WorldState& world);
Result<Selection> select(const Cylinder& cylinder, const WorldState& world);
Result<Selection> select(const Line& line, const WorldState& world);
Result<Selection> select(const Flood& flood, const WorldState& world);
Result<Selection> select(const FacePatch& patch, const WorldState& world);
Result<Selection> select(const Stencil& stencil, const WorldState& world);

/// Whether a voxel hides the face of its neighbour, for a `FacePatch`.
constexpr bool hides_patch(Voxel voxel) { return voxel.in(Layer::visible) && !voxel.is_slight(); }

/// Returns the cell that a bit of a `ChunkMask` stands for, in the chunk at `place`.
constexpr Vec3i cell_of_bit(Vec3i place, int bit) {
  return place * kChunkSize + Vec3i(bit >> 5 & 31, bit & 31, bit >> 10);
}

/// The part of `cells` that lies in the chunk at `place`.
ChunkMask mask_of_box(const Box& cells, Vec3i place);

inline Result<void> check_shape(const Shape& shape) {
  return std::visit([](const auto& each) { return check(each); }, shape);
}

inline Result<Selection> select_shape(const Shape& shape, const WorldState& world) {
  return std::visit([&](const auto& each) { return select(each, world); }, shape);
}

}  // namespace cairn
