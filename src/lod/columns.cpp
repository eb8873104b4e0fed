#include "lod/columns.hpp"

namespace cairn::lod {
namespace {

/// Joins 8x8 columns with those of `upper` on top of them, into words of twice the width.
template <typename Tall, typename Short>
std::array<Tall, 64> stacked(const std::array<Short, 64>& lower, const std::array<Short, 64>& upper) {
  std::array<Short, 128> both;
  for (std::size_t i = 0; i < 64; ++i) {
    both[2 * i] = lower[i];
    both[2 * i + 1] = upper[i];
  }
  return std::bit_cast<std::array<Tall, 64>>(both);
}

/// The 8x8 columns of children through a tile's six layers of bricks.
template <typename MaskAt>
std::array<std::uint64_t, 64> stacked_columns(const MaskAt& mask_at, int x, int z) {
  const auto one = [&](int y) { return std::bit_cast<std::array<std::uint8_t, 64>>(mask_at(Vec3i(x, y, z))); };
  const auto two = [&](int y) { return stacked<std::uint16_t>(one(y), one(y + 1)); };
  return stacked<std::uint64_t>(stacked<std::uint32_t>(two(-1), two(1)), stacked<std::uint32_t>(two(3), {}));
}

/// `mask_at` returns the mask of the brick at a place in the tile.
template <typename MaskAt>
ChildColumns columns_of(const MaskAt& mask_at) {
  constexpr int kRim = 2 * kParentReach;
  ChildColumns children;
  for (int brick_z = -1; brick_z <= 4; ++brick_z) {
    for (int brick_x = -1; brick_x <= 4; ++brick_x) {
      const auto stack = stacked_columns(mask_at, brick_x, brick_z);
      const int first_x = std::max(kBrickSize * brick_x, -kRim);
      const int end_x = std::min(kBrickSize * (brick_x + 1), kChunkSize + kRim);
      const int end_z = std::min(kBrickSize * (brick_z + 1), kChunkSize + kRim);
      for (int z = std::max(kBrickSize * brick_z, -kRim); z < end_z; ++z) {
        for (int x = first_x; x < end_x; x += 2) {
          const int column = ((z + kRim) >> 1) * kRow + ((x + kRim) >> 1);
          const int from = (z & 7) * kBrickSize + (x & 7);
          children[(z & 1) << 1][column] = stack[from];
          children[(z & 1) << 1 | 1][column] = stack[from + 1];
        }
      }
    }
  }
  return children;
}

}  // namespace

ChildColumns children_in(const Tile& tile, Layer layer) {
  return columns_of([&](Vec3i place) { return tile.mask(place, layer); });
}

ChildColumns children_with(const Tile& tile, int channel) {
  return columns_of(
      [&](Vec3i place) { return tile.looks(place * kBrickSize).channels[channel].brick(child_number(place)).mask(); });
}

ChildColumns without(ChildColumns children, const ChildColumns& others) {
  for (int corner = 0; corner < 4; ++corner) {
    for (int i = 0; i < kTileColumns; ++i) children[corner][i] &= ~others[corner][i];
  }
  return children;
}

Columns parents_with(const ChildColumns& children) {
  Columns parents;
  for (int i = 0; i < kTileColumns; ++i) {
    const std::uint64_t any = children[0][i] | children[1][i] | children[2][i] | children[3][i];
    parents[i] = (any | any >> 1) & kLowerChildren;
  }
  return parents;
}

ChildColumns children_of(const Columns& parents, const ChildColumns& children) {
  ChildColumns chosen;
  for (int corner = 0; corner < 4; ++corner) {
    for (int i = 0; i < kTileColumns; ++i) chosen[corner][i] = children[corner][i] & (parents[i] | parents[i] << 1);
  }
  return chosen;
}

Columns beside(const Columns& parents, Face face) {
  const Vec3i step = normal(face);
  const int along = step.z * kRow + step.x;
  const int down = step.y > 0 ? 2 : 0;
  const int up = step.y < 0 ? 2 : 0;
  Columns found{};
  for (int i = kRow; i < kTileColumns - kRow; ++i) found[i] = parents[i + along] >> down << up;
  return found;
}

bool any_within(const Columns& parents, int rim) {
  std::uint64_t any = 0;
  for (int z = kParentReach - rim; z < kRow - kParentReach + rim; ++z) {
    for (int x = kParentReach - rim; x < kRow - kParentReach + rim; ++x) any |= parents[z * kRow + x];
  }
  const std::uint64_t heights = (std::uint64_t{1} << (kChunkSize + 4 * rim)) - 1;
  return (any >> (kBrickSize - 2 * rim) & heights) != 0;
}

ParentBricks as_bricks(Columns parents) {
  if (!any_within(parents, 0)) return {};
  for (std::uint64_t& column : parents) {
    // Closes the gaps, leaving the lower brick's eight parents in byte 0 and the upper's in byte 2.
    column >>= kBrickSize;
    column = (column | column >> 1) & 0x33333333;
    column = (column | column >> 2) & 0x0F0F0F0F;
    column |= column >> 4;
  }
  ParentBricks bricks;
  for (int z = 0; z < kTileParents; ++z) {
    for (int half = 0; half < 2; ++half) {
      const int first = (kParentReach + z) * kRow + kParentReach + half * kBrickSize;
      // Two columns fit in a word at a time, each with both of its bricks.
      std::array<std::uint64_t, 2> layers{};
      for (int x = 0; x < kBrickSize; x += 2) {
        const std::uint64_t two = (parents[first + x] & 0xFF00FF) | (parents[first + x + 1] & 0xFF00FF) << 8;
        layers[0] |= (two & 0xFFFF) << (8 * x);
        layers[1] |= two >> 16 << (8 * x);
      }
      const int number = half + 2 * (z / kBrickSize);
      bricks[number + 4].words[z % kBrickSize] = layers[0];
      bricks[number].words[z % kBrickSize] = layers[1];
    }
  }
  return bricks;
}

}  // namespace cairn::lod
