#include "lod/collapse.hpp"

#include "base/error.hpp"
#include "lod/appearance.hpp"
#include "lod/parent_looks.hpp"

namespace cairn {
namespace {

/// The eight bricks that come from one child chunk.
constexpr BrickSet bricks_of_octant(Vec3i octant) { return BrickSet{0x330033} << child_number(2 * octant); }

/// Whether every parent of a child chunk is certain to take that chunk's uniform value.
bool stays_uniform(const Family& family, Vec3i octant) {
  if (!family[octant].is_uniform()) return false;
  if (!opaque_from_afar(family[octant].uniform())) return true;
  // An opaque parent can take its colour from the cells that cover it in the next chunk.
  for (int face = 0; face < 6; ++face) {
    if (!family[octant + normal(static_cast<Face>(face))].is_uniform()) return false;
  }
  return true;
}

/// Computes `bricks`, which are air in `draft` and all come from the child chunk at `octant`.
void collapse_octant(const Family& family, Vec3i octant, LodRule rule, BrickSet bricks, ChunkDraft& draft,
                     lod::LooksDraft& looks) {
  const Chunk& child = family[octant];
  if (stays_uniform(family, octant)) {
    if (!visible_from_afar(child.uniform())) return;
    for_each_bit(bricks, [&](int number) { draft.fill(number, BrickMask::all(), child.uniform()); });
    return;
  }
  const Tile tile(family, octant);
  std::optional<lod::Silhouette> silhouette;
  const lod::ParentBricks solid =
      rule == LodRule::silhouette ? silhouette.emplace(tile).solid : lod::majority_parents(tile);
  for (int part = 0; part < 8; ++part) {
    const int number = child_number(2 * octant + octant_position(part));
    if ((bricks >> number & 1) == 0 || solid[part].none()) continue;
    paint_parents(tile, octant_position(part), solid[part], draft, number);
    if (silhouette) looks.add(tile, *silhouette, part, draft, number);
    draft.pack(number);
  }
}

}  // namespace

BrickSet bricks_in(const Box& cells) {
  BrickSet bricks = 0;
  for_each_cell(cells.at_tier(kBrickShift), [&](Vec3i brick) { bricks |= BrickSet{1} << child_number(brick); });
  return bricks;
}

Result<Family> family_of(const Index& below, Vec3i parent, BrickSet bricks) {
  Box needed;
  for_each_bit(bricks, [&](int number) {
    const Vec3i first = child_position(number) * kBrickSize;
    needed = needed.joined({2 * (first - kParentReach), 2 * (first + kBrickSize + kParentReach) - 1});
  });
  needed = needed.at_tier(kChunkShift);

  Family family;
  for (int number = 0; number < kChildren; ++number) {
    const Vec3i offset = child_position(number) - 1;
    if (!needed.contains(offset)) continue;
    CAIRN_ASSIGN(family[offset], below.chunk(2 * parent + offset));
  }
  return family;
}

Chunk collapse(const Family& family, LodRule rule, BrickSet bricks, const Chunk& rest) {
  ChunkDraft draft(rest);
  lod::LooksDraft looks(rest, bricks);
  for_each_bit(bricks, [&](int number) { draft.fill(number, BrickMask::all(), Voxel{}); });
  for (int number = 0; number < 8; ++number) {
    const Vec3i octant = octant_position(number);
    const BrickSet wanted = bricks & bricks_of_octant(octant);
    if (wanted != 0) collapse_octant(family, octant, rule, wanted, draft, looks);
  }
  return draft.finish().with_looks(looks.finish().channels);
}

}  // namespace cairn
