#include "lod/occupancy.hpp"

// Every step is a flat loop of word operations, which compilers vectorise.

namespace cairn {
namespace {

constexpr int kTileParents = kChunkSize / 2;
constexpr int kRow = kTileParents + 2 * kParentReach;
constexpr int kTileColumns = kRow * kRow;
constexpr std::uint64_t kLowerChildren = 0x5555555555555555;

/// A word for each column of a tile's parents and of its halo, x fastest. Bit 8 + y is the child at height y, and a set
/// of parents uses the bits of their lower children. Each step that reads neighbours invalidates one more ring of the
/// halo.
using Columns = std::array<std::uint64_t, kTileColumns>;

/// The four columns of children in each column of parents, at 2 * (z & 1) + (x & 1).
using ChildColumns = std::array<Columns, 4>;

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
std::array<std::uint64_t, 64> stacked_columns(const Tile& tile, int x, int z) {
  const auto one = [&](int y) {
    return std::bit_cast<std::array<std::uint8_t, 64>>(tile.mask({x, y, z}, Layer::visible));
  };
  const auto two = [&](int y) { return stacked<std::uint16_t>(one(y), one(y + 1)); };
  return stacked<std::uint64_t>(stacked<std::uint32_t>(two(-1), two(1)), stacked<std::uint32_t>(two(3), {}));
}

ChildColumns visible_children(const Tile& tile) {
  constexpr int kRim = 2 * kParentReach;
  ChildColumns children;
  for (int brick_z = -1; brick_z <= 4; ++brick_z) {
    for (int brick_x = -1; brick_x <= 4; ++brick_x) {
      const auto stack = stacked_columns(tile, brick_x, brick_z);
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

/// Classifies parents by their own children alone.
struct ParentClasses {
  Columns majority;  ///< Four or more children are solid.
  Columns mass;      ///< All four children on one side are solid, which no thin line can cause.
  Columns slight;    ///< Some children are solid, but the parent is not mass.
};

ParentClasses census_of(const ChildColumns& children) {
  static_assert(kMajorityFill == 4, "the sum below stops at four");
  ParentClasses classes;
  for (int i = 0; i < kTileColumns; ++i) {
    const std::uint64_t a = children[0][i];
    const std::uint64_t b = children[1][i];
    const std::uint64_t c = children[2][i];
    const std::uint64_t d = children[3][i];
    // Each mask is set where a horizontal layer of four children has at least that many solid.
    const std::uint64_t one = a | b | c | d;
    const std::uint64_t two = (a & b) | (c & d) | ((a | b) & (c | d));
    const std::uint64_t three = (a & b & (c | d)) | (c & d & (a | b));
    const std::uint64_t four = a & b & c & d;
    const std::uint64_t floor = four | four >> 1;
    classes.majority[i] = (floor | (three & one >> 1) | (two & two >> 1) | (one & three >> 1)) & kLowerChildren;

    const auto both = [](std::uint64_t column) { return column & column >> 1; };
    const std::uint64_t wall = (both(a) | both(d)) & (both(b) | both(c));
    classes.mass[i] = (floor | wall) & kLowerChildren;
    classes.slight[i] = (one | one >> 1) & kLowerChildren & ~classes.mass[i];
  }
  return classes;
}

ChildColumns children_of(const Columns& parents, const ChildColumns& children) {
  ChildColumns chosen;
  for (int corner = 0; corner < 4; ++corner) {
    for (int i = 0; i < kTileColumns; ++i) chosen[corner][i] = children[corner][i] & (parents[i] | parents[i] << 1);
  }
  return chosen;
}

enum class Contact : std::uint8_t { face, face_edge_or_corner };

/// Returns the parents in which one of `children` touches one of `others` that belongs to another parent.
template <Contact Kind>
Columns touching(const ChildColumns& children, const ChildColumns& others) {
  Columns parents{};
  for (int i = kRow + 1; i < kTileColumns - kRow - 1; ++i) {
    const auto above_or_below = [](std::uint64_t column) {
      return (column & kLowerChildren) >> 1 | (column & ~kLowerChildren) << 1;
    };
    const auto touched = [&](int corner, int step_x, int step_z) {
      std::uint64_t beside = others[corner ^ 1][i + step_x] | others[corner ^ 2][i + step_z];
      if constexpr (Kind == Contact::face) {
        return children[corner][i] & (beside | above_or_below(others[corner][i]));
      } else {
        const Columns& across = others[corner ^ 3];
        beside |= across[i + step_x] | across[i + step_z] | across[i + step_x + step_z];
        const std::uint64_t own = others[0][i] | others[1][i] | others[2][i] | others[3][i];
        return children[corner][i] & (beside | beside << 1 | beside >> 1 | above_or_below(own));
      }
    };
    const std::uint64_t any = touched(0, -1, -kRow) | touched(1, 1, -kRow) | touched(2, -1, kRow) | touched(3, 1, kRow);
    parents[i] = (any | any >> 1) & kLowerChildren;
  }
  return parents;
}

/// Whether any of `parents` is in the tile, or within `rim` cells of it.
bool any_within(const Columns& parents, int rim) {
  std::uint64_t any = 0;
  for (int z = kParentReach - rim; z < kRow - kParentReach + rim; ++z) {
    for (int x = kParentReach - rim; x < kRow - kParentReach + rim; ++x) any |= parents[z * kRow + x];
  }
  const std::uint64_t heights = (std::uint64_t{1} << (kChunkSize + 4 * rim)) - 1;
  return (any >> (kBrickSize - 2 * rim) & heights) != 0;
}

/// Adds to `solid` the thin parents, which touch something but rest on no mass, and their joints, which touch a thin
/// one.
void add_thin_features(const ChildColumns& children, const ParentClasses& classes, Columns& solid) {
  if (!any_within(classes.slight, 0)) return;
  Columns thin = touching<Contact::face>(children, children_of(classes.mass, children));
  for (int i = 0; i < kTileColumns; ++i) thin[i] = classes.slight[i] & ~thin[i];
  if (!any_within(thin, 1)) return;

  const Columns linked = touching<Contact::face_edge_or_corner>(children, children);
  for (int i = 0; i < kTileColumns; ++i) thin[i] &= linked[i];
  const Columns joints = touching<Contact::face_edge_or_corner>(children, children_of(thin, children));
  for (int i = 0; i < kTileColumns; ++i) solid[i] |= thin[i] | joints[i];
}

std::array<BrickMask, 8> as_bricks(Columns parents) {
  for (std::uint64_t& column : parents) {
    // Closes the gaps, leaving the lower brick's eight parents in byte 0 and the upper's in byte 2.
    column >>= kBrickSize;
    column = (column | column >> 1) & 0x33333333;
    column = (column | column >> 2) & 0x0F0F0F0F;
    column |= column >> 4;
  }
  std::array<BrickMask, 8> bricks;
  for (int number = 0; number < 8; ++number) {
    const Vec3i corner = octant_position(number) * kBrickSize;
    for (int z = 0; z < kBrickSize; ++z) {
      const int first = (kParentReach + corner.z + z) * kRow + kParentReach + corner.x;
      std::uint64_t word = 0;
      for (int x = 0; x < kBrickSize; ++x) word |= (parents[first + x] >> (2 * corner.y) & 0xFF) << (8 * x);
      bricks[number].words[z] = word;
    }
  }
  return bricks;
}

}  // namespace

std::array<BrickMask, 8> solid_parents(const Tile& tile, LodRule rule) {
  const ChildColumns children = visible_children(tile);
  const ParentClasses classes = census_of(children);
  Columns solid = classes.majority;
  if (rule == LodRule::silhouette) add_thin_features(children, classes, solid);
  return as_bricks(solid);
}

}  // namespace cairn
