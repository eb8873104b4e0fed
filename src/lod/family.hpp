#pragma once

#include <array>
#include <forward_list>

#include "world/brick_bytes.hpp"
#include "world/looks.hpp"

namespace cairn {

/// A child can affect parents up to this many cells from its own parent, measured in the parents' tier.
inline constexpr int kParentReach = 2;

/// Returns the position of one of a parent's eight children, from 0 to 1 on each axis. The upper four come first.
constexpr Vec3i octant_position(int number) { return {number & 1, 1 - (number >> 2), number >> 1 & 1}; }

/// The input to `collapse` for one chunk: its eight children in the tier below, and the chunks around them.
class Family {
 public:
  /// The child chunk at `2 * parent + offset`, where each offset is from -1 to 2. All start as air.
  Chunk& operator[](Vec3i offset) { return chunks_[child_number(offset)]; }
  const Chunk& operator[](Vec3i offset) const { return chunks_[child_number(offset)]; }

 private:
  std::array<Chunk, kChildren> chunks_;
};

/// Coarser tiers treat a shaped block as an opaque cube, and a slight one as air.
constexpr bool opaque_from_afar(Voxel voxel) { return voxel.in(Layer::opaque) || voxel.is_shaped(); }
constexpr bool visible_from_afar(Voxel voxel) { return voxel.in(Layer::visible) && !voxel.is_slight(); }

/// The bricks of one child chunk, with a halo of one brick on every side. It yields 16x16x16 parents, which are eight
/// bricks. The family must outlive it.
class Tile {
 public:
  Tile(const Family& family, Vec3i octant) {
    for_each_cell({Vec3i(-1), Vec3i(4)}, [&](Vec3i place) {
      Part& part = parts_[offset(place)];
      part.brick = family[octant + (place >> 2)].brick(child_number(place));
      part.visible = part.brick.words(Layer::visible);
      part.opaque = part.brick.words(Layer::opaque);
      // Equal masks share their words.
      if (part.visible != part.opaque) see_from_afar(part);
    });
    for_each_cell({Vec3i(-1), Vec3i(1)}, [&](Vec3i step) {
      if (!family[octant + step].has_looks()) return;
      const Looks& looks = looks_[looks_offset(step)] = Looks(family[octant + step]);
      for (int channel = 0; channel < Looks::kChannels; ++channel)
        has_look_[channel] |= !looks.channels[channel].is_air();
    });
  }

  /// Each coordinate is from -1 to 4.
  const Brick& brick(Vec3i place) const { return parts_[offset(place)].brick; }

  /// Returns a brick's visible or opaque mask, as `visible_from_afar` and `opaque_from_afar` define them.
  const std::uint64_t* words(Vec3i place, Layer layer) const {
    return layer == Layer::opaque ? parts_[offset(place)].opaque : parts_[offset(place)].visible;
  }
  BrickMask mask(Vec3i place, Layer layer) const {
    BrickMask cells;
    std::copy_n(words(place, layer), kBrickSize, cells.words.begin());
    return cells;
  }

  /// Each coordinate is from -8 to 39.
  Voxel at(Vec3i cell) const { return brick(cell >> kBrickShift).at(cell_number(cell)); }

  /// Returns the looks of the chunk that holds `cell`.
  const Looks& looks(Vec3i cell) const { return looks_[looks_offset(chunk_of(cell))]; }

  bool has_translucent() const { return has_translucent_; }
  bool has_look(int channel) const { return has_look_[channel]; }

 private:
  struct Part {
    Brick brick;
    const std::uint64_t* visible = nullptr;
    const std::uint64_t* opaque = nullptr;
  };

  static constexpr std::size_t kSide = 6;
  static constexpr std::size_t offset(Vec3i place) {
    return ((place.z + 1) * kSide + place.x + 1) * kSide + place.y + 1;
  }

  static constexpr int looks_offset(Vec3i step) { return 13 + step.x + 3 * step.y + 9 * step.z; }

  /// Updates the masks for `doubtful`, the cells that are visible but not opaque. Each is shaped, slight or
  /// translucent. Most bricks have only one of those kinds, and need no test per cell.
  static void classify_cells(const Brick& brick, const BrickMask& doubtful, BrickMask& visible, BrickMask& opaque) {
    bool shaped = false;
    bool slight = false;
    bool clear = false;
    const DetailValues values(brick);
    for (std::size_t i = 0; i < values.size(); ++i) {
      shaped |= values[i].is_shaped();
      slight |= values[i].is_slight();
      clear |= visible_from_afar(values[i]) && !opaque_from_afar(values[i]);
    }
    if (!shaped && !slight) return;
    if (!clear && shaped != slight) {
      if (shaped) opaque |= doubtful;
      if (slight) visible &= ~doubtful;
      return;
    }
    doubtful.for_each([&](int cell) {
      const Voxel voxel = brick.at(cell);
      if (voxel.is_shaped()) opaque.set(cell);
      if (voxel.is_slight()) visible.reset(cell);
    });
  }

  void see_from_afar(Part& part) {
    BrickMask visible = part.brick.mask(Layer::visible);
    BrickMask opaque = part.brick.mask(Layer::opaque);
    const BrickMask detail = part.brick.detail();
    const BrickMask filled = part.brick.mask() & ~detail;
    if (part.brick.fill().is_shaped()) opaque |= filled;
    if (part.brick.fill().is_slight()) visible &= ~filled;
    const BrickMask doubtful = visible & ~opaque & detail;
    if (!doubtful.none()) classify_cells(part.brick, doubtful, visible, opaque);
    has_translucent_ |= visible != opaque;
    if (visible != part.brick.mask(Layer::visible)) part.visible = changed_.emplace_front(visible).words.data();
    if (opaque != part.brick.mask(Layer::opaque)) part.opaque = changed_.emplace_front(opaque).words.data();
  }

  std::array<Part, kSide * kSide * kSide> parts_;
  std::forward_list<BrickMask> changed_;
  std::array<Looks, 27> looks_;
  bool has_translucent_ = false;
  std::array<bool, Looks::kChannels> has_look_{};
};

}  // namespace cairn
