#include "lod/appearance.hpp"

#include "lod/blend.hpp"
#include "lod/common_material.hpp"
#include "world/brick_bytes.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kEveryColumn = 0x0101010101010101;

/// For each `Face`, returns the cells of the brick at `place` that have a cell of `layer` `Distance` steps that way.
template <int Distance>
std::array<BrickMask, 6> facing(const Tile& tile, Vec3i place, Layer layer) {
  constexpr int kRest = kBrickSize - Distance;
  constexpr std::uint64_t kLow = kEveryColumn * ((1u << Distance) - 1);
  constexpr std::uint64_t kHigh = kLow << kRest;
  const std::uint64_t* own = tile.words(place, layer);
  std::array<const std::uint64_t*, 6> beyond{};
  for (int face = 0; face < 6; ++face) beyond[face] = tile.words(place + normal(static_cast<Face>(face)), layer);

  std::array<BrickMask, 6> sides;
  for (int z = 0; z < kBrickSize; ++z) {
    sides[0].words[z] = own[z] << (8 * Distance) | beyond[0][z] >> (8 * kRest);
    sides[1].words[z] = own[z] >> (8 * Distance) | beyond[1][z] << (8 * kRest);
    sides[2].words[z] = (own[z] & ~kHigh) << Distance | (beyond[2][z] & kHigh) >> kRest;
    sides[3].words[z] = (own[z] & ~kLow) >> Distance | (beyond[3][z] & kLow) << kRest;
  }
  std::copy_n(beyond[4] + kRest, Distance, sides[4].words.begin());
  std::copy_n(own, kRest, sides[4].words.begin() + Distance);
  std::copy_n(own + Distance, kRest, sides[5].words.begin());
  std::copy_n(beyond[5], Distance, sides[5].words.begin() + kRest);
  return sides;
}

/// Equal masks usually share their words, so comparing pointers rules out most bricks.
bool may_be_translucent(const Tile& tile, Vec3i place) {
  return tile.has_translucent() && tile.words(place, Layer::visible) != tile.words(place, Layer::opaque);
}

/// Returns `cells`, and every cell that shares a parent with one of them.
BrickMask with_siblings(const BrickMask& cells) {
  BrickMask all;
  for (int z = 0; z < kBrickSize; z += 2) {
    std::uint64_t bits = cells.words[z] | cells.words[z + 1];
    bits |= bits >> 8;
    all.words[z] = all.words[z + 1] = ((bits | bits >> 1) & 0x0055005500550055) * 0x0303;
  }
  return all;
}

/// Counts the visible faces of each cell of a brick. An opaque cell is hidden by opaque neighbours, and a translucent
/// one by any that is visible. Opaque undersides count only in a parent that shows nothing else: far things are seldom
/// seen from below, and a ceiling must not tint its roof.
class VisibleFaceCounts {
 public:
  VisibleFaceCounts(const Tile& tile, Vec3i place) {
    const BrickMask opaque = tile.mask(place, Layer::opaque);
    auto hidden = facing<1>(tile, place, Layer::opaque);
    const BrickMask seen_otherwise = opaque & ~(hidden[0] & hidden[1] & hidden[3] & hidden[4] & hidden[5]);
    hidden[static_cast<int>(Face::negative_y)] |= with_siblings(seen_otherwise);
    count(opaque, hidden);
    if (may_be_translucent(tile, place)) {
      count(tile.mask(place, Layer::visible) & ~opaque, facing<1>(tile, place, Layer::visible));
    }
  }

  BrickMask any() const { return digits_[0] | digits_[1] | digits_[2]; }

  int at(unsigned cell) const {
    const auto digit = [&](int i) { return (digits_[i].words[cell >> 6] >> (cell & 63) & 1) << i; };
    return static_cast<int>(digit(0) | digit(1) | digit(2));
  }

  void add_to(CellBytes& bytes) const {
    for (int digit = 0; digit < 3; ++digit) {
      if (!digits_[digit].none()) add_to_cells(bytes, digits_[digit], static_cast<std::uint8_t>(1 << digit));
    }
  }

 private:
  void count(const BrickMask& cells, const std::array<BrickMask, 6>& hidden) {
    for (int z = 0; z < kBrickSize; ++z) {
      const auto add = [](std::uint64_t a, std::uint64_t b, std::uint64_t c) {
        return std::pair(a ^ b ^ c, (a & b) | (c & (a ^ b)));
      };
      const auto seen = [&](int face) { return cells.words[z] & ~hidden[face].words[z]; };
      const auto [ones_a, twos_a] = add(seen(0), seen(1), seen(2));
      const auto [ones_b, twos_b] = add(seen(3), seen(4), seen(5));
      const auto [twos, fours] = add(twos_a, twos_b, ones_a & ones_b);
      digits_[0].words[z] |= ones_a ^ ones_b;
      digits_[1].words[z] |= twos;
      digits_[2].words[z] |= fours;
    }
  }

  std::array<BrickMask, 3> digits_;  // The counts are bit-sliced: mask N holds bit N of each cell's count.
};

/// A set of the 4x4x4 parents of one brick of children. Each is numbered by two bits of z, then of x, then of y.
using Parents = std::uint64_t;

constexpr int parent_of(int child) { return (child >> 3 & 0x30) | (child >> 2 & 0xC) | (child >> 1 & 3); }
constexpr Vec3i parent_position(int parent) { return {parent >> 2 & 3, parent & 3, parent >> 4}; }

Parents parents_of(const BrickMask& children) {
  Parents parents = 0;
  for (std::size_t z = 0; z < 4; ++z) {
    std::uint64_t bits = children.words[2 * z] | children.words[2 * z + 1];
    bits |= bits >> 8;
    bits = (bits | bits >> 1) & 0x0055005500550055;
    bits = (bits | bits >> 1) & 0x0033003300330033;
    bits = (bits | bits >> 2) & 0x000F000F000F000F;
    parents |= (bits * 0x0001001001001000 >> 48) << (16 * z);
  }
  return parents;
}

/// Extracts the octant of `mask` that starts at `corner`.
Parents parents_in(const BrickMask& mask, Vec3i corner) {
  Parents parents = 0;
  for (int z = 0; z < 4; ++z) {
    std::uint64_t bits = mask.words[corner.z + z] >> (8 * corner.x + corner.y) & 0x0F0F0F0F;
    bits = (bits | bits >> 4) & 0x00FF00FF;
    parents |= ((bits | bits >> 8) & 0xFFFF) << (16 * z);
  }
  return parents;
}

/// The reverse of `parents_in`.
BrickMask placed_at(Parents parents, Vec3i corner) {
  BrickMask mask;
  for (int z = 0; z < 4; ++z) {
    std::uint64_t bits = parents >> (16 * z) & 0xFFFF;
    bits = (bits | bits << 8) & 0x00FF00FF;
    mask.words[corner.z + z] = ((bits | bits << 4) & 0x0F0F0F0F) << (8 * corner.x + corner.y);
  }
  return mask;
}

/// Paints the parents of one brick of children.
class BrickPainter {
 public:
  /// `corner` is the position of the first of those parents within their own brick.
  BrickPainter(const Tile& tile, Vec3i place, Vec3i corner)
      : tile_(tile), place_(place), children_(tile.brick(place)), faces_(tile, place), corner_(corner) {}

  /// Paints the parents in `solid` that do not simply take the children's fill, and returns the rest.
  Parents paint(Parents solid, ChunkDraft& draft, int number) const {
    const Parents seen = parents_of(faces_.any());
    Sides near;
    const Parents covered =
        tile_.has_translucent() && (solid & ~seen) != 0 ? solid & ~seen & near_translucent(near) : 0;
    const Parents varied = solid & ~covered & parents_of(children_.detail());
    if ((covered | varied) == 0) return solid;

    BrickDraft& parents = draft.brick(number);
    for_each_bit(covered, [&](int parent) { parents.set(cell_of(parent), from_cover(parent, near)); });
    if (MaterialBrick mix; varied != 0 && mix.read(children_))
      return solid & ~covered & ~choose_materials(mix, varied, parents);
    const Parents averaged = average_colors(varied & seen & ~parents_of(translucent()), parents);
    for_each_bit(varied & ~averaged, [&](int parent) { parents.set(cell_of(parent), from_children(parent)); });
    return solid & ~covered & ~varied;
  }

 private:
  using Sides = std::array<BrickMask, 6>;

  int cell_of(int parent) const { return cell_number(corner_ + parent_position(parent)); }
  BrickMask translucent() const { return tile_.mask(place_, Layer::visible) & ~tile_.mask(place_, Layer::opaque); }

  /// A fast path of `blend` for its most common case, in one pass over the brick. It paints and returns the parents in
  /// `wanted` whose visible children have colours and no materials.
  Parents average_colors(Parents wanted, BrickDraft& parents) const {
    if (wanted == 0) return 0;
    const LinearLight& light = LinearLight::tables();
    std::array<LinearLight::Sum, 64> sums{};
    Parents stored = 0;
    Parents any_color = 0;
    Parents material = 0;
    const auto add = [&](int child, Voxel voxel) {
      const int weight = faces_.at(child);
      const int parent = parent_of(child);
      const Parents seen = (weight != 0 ? Parents{1} : 0) << parent;
      if (voxel.is_colored() || voxel.is_derived()) {
        sums[parent] += weight * light.of(voxel);
        stored |= voxel.is_colored() ? seen : 0;
        any_color |= seen;
      } else if (voxel.is_material()) {
        material |= seen;
      }
    };
    children_.for_each_detail(add);
    (faces_.any() & ~children_.detail()).for_each([&](int child) { add(child, children_.fill()); });

    const Parents painted = wanted & any_color & ~material;
    for_each_bit(painted, [&](int parent) {
      const Color mean = light.mean(sums[parent]);
      parents.set(cell_of(parent), (stored >> parent & 1) != 0 ? Voxel::colored(mean) : Voxel::derived(mean));
    });
    return painted;
  }

  /// A fast path of `blend` for a brick that holds only materials. It paints and returns the parents in `wanted` that
  /// do not take the children's fill.
  Parents choose_materials(const MaterialBrick& mix, Parents wanted, BrickDraft& parents) const {
    ChildMaterials children{.choices = mix.cells()};
    faces_.add_to(children.weights);
    add_to_cells(children.weights, tile_.mask(place_, Layer::opaque), ChildMaterials::kOpaque);
    add_to_cells(children.weights, tile_.mask(place_, Layer::visible), ChildMaterials::kVisible);
    const auto winners = most_common_material(children);
    CellBytes padded{};
    std::ranges::copy(winners, padded.begin());
    const Parents painted = wanted & ~cells_equal_to(padded, MaterialBrick::kFill).words[0];
    for_each_bit(painted, [&](int parent) { parents.set(cell_of(parent), mix.values()[winners[parent]]); });
    return painted;
  }

  Voxel from_children(int parent) const {
    std::array<Sample, 8> samples;
    std::size_t count = 0;
    for (int octant = 0; octant < 8; ++octant) {
      const int child = cell_number(2 * parent_position(parent) + octant_position(octant));
      if (const Voxel voxel = children_.at(child); visible_from_afar(voxel)) {
        samples[count++] = {voxel, faces_.at(child)};
      }
    }
    return blend({samples.data(), count});
  }

  /// Returns the opaque parents with a translucent cell two steps from a child. `sides` gets those children by `Face`.
  Parents near_translucent(Sides& sides) const {
    bool any = may_be_translucent(tile_, place_);
    for (int face = 0; face < 6; ++face)
      any = any || may_be_translucent(tile_, place_ + normal(static_cast<Face>(face)));
    if (!any) return 0;
    const auto visible = facing<2>(tile_, place_, Layer::visible);
    const auto opaque = facing<2>(tile_, place_, Layer::opaque);
    BrickMask near;
    for (int face = 0; face < 6; ++face) near |= sides[face] = visible[face] & ~opaque[face];
    return parents_of(near & tile_.mask(place_, Layer::opaque));
  }

  /// Chooses the value of a parent whose children are all buried. Its neighbour may become translucent and expose it,
  /// as when shallow water takes over the cell that holds its bed. So it blends the cells that lie between it and the
  /// translucent ones.
  Voxel from_cover(int parent, const Sides& near) const {
    std::array<Sample, 24> samples;
    std::size_t count = 0;
    for (int octant = 0; octant < 8; ++octant) {
      const Vec3i side = octant_position(octant);
      for (const int axis : {1, 0, 2}) {
        const int face = 2 * axis + side[axis];
        const Vec3i child = 2 * parent_position(parent) + side;
        if (!near[face].test(cell_number(child))) continue;
        samples[count++] = {tile_.at(place_ * kBrickSize + child + normal(static_cast<Face>(face))), 1};
      }
    }
    return blend({samples.data(), count});
  }

  const Tile& tile_;
  Vec3i place_;
  Brick children_;
  VisibleFaceCounts faces_;
  Vec3i corner_;
};

}  // namespace

void paint_parents(const Tile& tile, Vec3i octant, const BrickMask& solid, ChunkDraft& draft, int number) {
  // The parents that take one fill value from their children.
  struct Fill {
    Voxel voxel;
    BrickMask cells;
  };
  std::array<Fill, 8> fills;
  std::size_t count = 0;
  for (int part = 0; part < 8; ++part) {
    const Vec3i place = 2 * octant + octant_position(part);
    const Vec3i corner = 4 * octant_position(part);
    const Brick& children = tile.brick(place);
    Parents plain = parents_in(solid, corner);
    if (plain != 0 && (tile.has_translucent() || !children.detail().none())) {
      plain = BrickPainter(tile, place, corner).paint(plain, draft, number);
    }
    if (plain == 0) continue;
    std::size_t entry = 0;
    while (entry < count && fills[entry].voxel != children.fill()) ++entry;
    count = std::max(count, entry + 1);
    fills[entry] = {children.fill(), fills[entry].cells | placed_at(plain, corner)};
  }

  // The first to be stored becomes the brick's own fill, and costs no indices.
  const std::span used(fills.data(), count);
  if (count > 1) {
    std::swap(used.front(), *std::ranges::max_element(used, {}, [](const Fill& fill) { return fill.cells.count(); }));
  }
  for (const Fill& fill : used) draft.fill(number, fill.cells, fill.voxel);
}

}  // namespace cairn
