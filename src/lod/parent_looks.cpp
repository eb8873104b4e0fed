#include "lod/parent_looks.hpp"

#include "lod/blend.hpp"

namespace cairn::lod {
namespace {

/// A face takes its cell's colour if no channel of the two differs by more than this.
constexpr int kFaceTolerance = 5;

// In these functions, `first` is the position of a parent's lowest child in the tile.

Voxel blend_of_opaque(const Tile& tile, const ChildColumns& opaque, Vec3i first) {
  std::array<Sample, 8> samples;
  std::size_t count = 0;
  for (int octant = 0; octant < 8; ++octant) {
    const Vec3i child = first + octant_position(octant);
    if (has_child(opaque, child)) samples[count++] = {tile.at(child), 1};
  }
  return blend({samples.data(), count});
}

/// Returns the blend of the translucent children on top of a parent's columns, or air unless most columns have one.
Voxel flood_over(const Tile& tile, const Silhouette& silhouette, Vec3i first) {
  std::array<Sample, 4> samples;
  std::size_t count = 0;
  for (int octant = 0; octant < 4; ++octant) {
    Vec3i child = first + octant_position(octant);
    if (!has_child(silhouette.firm_children, child)) --child.y;
    if (has_child(silhouette.firm_children, child) && !has_child(silhouette.firm_opaque_children, child))
      samples[count++] = {tile.at(child), 1};
  }
  return count > 2 ? blend({samples.data(), count}) : Voxel{};
}

/// Works like `blend` for at most four opaque voxels of equal weight. It is quicker if they are all materials, or all
/// have colours of their own.
Voxel blend_evenly(const std::array<Voxel, 4>& voxels, std::size_t count) {
  const std::span<const Voxel> given(voxels.data(), count);
  if (std::ranges::all_of(given, [&](Voxel voxel) { return voxel == voxels[0]; })) return voxels[0];
  if (std::ranges::all_of(given, [](Voxel voxel) { return voxel.bits() >> 24 == 255; })) {
    const LinearLight& light = LinearLight::tables();
    LinearLight::Sum sum = 0;
    for (const Voxel voxel : given) sum += light.of(voxel);
    return Voxel::colored(light.mean(sum));
  }
  if (std::ranges::all_of(given, [](Voxel voxel) { return voxel.is_material(); })) {
    // The first wins a tie, so it loses only if it is alone and two others agree. Unused voxels are air.
    if (voxels[0] == voxels[1] || voxels[0] == voxels[2] || voxels[0] == voxels[3]) return voxels[0];
    if (voxels[1] == voxels[2] || voxels[1] == voxels[3]) return voxels[1];
    return count == 4 && voxels[2] == voxels[3] ? voxels[2] : voxels[0];
  }
  std::array<Sample, 4> samples;
  std::ranges::transform(given, samples.begin(), [](Voxel voxel) { return Sample{voxel, 1}; });
  return blend({samples.data(), count});
}

// These two follow four rays that run against `kFace` through five children each, from the square at `start` on. They
// call `see` with each ray's first opaque child that follows one that is not.

template <Face kFace, typename See>
void trace_upright(const ChildColumns& opaque, Vec3i start, const See& see) {
  constexpr bool kFalls = kFace == Face::positive_y;
  for (int ray = 0; ray < 4; ++ray) {
    const Vec3i lowest = start + Vec3i(ray % 2, kFalls ? -4 : 0, ray / 2);
    const auto row = static_cast<unsigned>(column_from(opaque, lowest));
    const unsigned uncovered = kFalls ? row & ~(row >> 1) & 0b01111 : row & ~(row << 1) & 0b11110;
    if (uncovered == 0) continue;
    see(lowest + Vec3i(0, kFalls ? 31 - std::countl_zero(uncovered) : std::countr_zero(uncovered), 0));
  }
}

template <Face kFace, typename See>
void trace_level(const ChildColumns& opaque, Vec3i start, const See& see) {
  constexpr Vec3i kOut = normal(kFace);
  constexpr Vec3i kAcross(kOut.z * kOut.z, 0, kOut.x * kOut.x);
  // Two rays that lie one above the other pass the same columns. Their rows are interleaved, the lower one first.
  std::array<unsigned, 2> rows{};
  for (int side = 0; side < 2; ++side) {
    for (int depth = 0; depth < 5; ++depth)
      rows[side] |= static_cast<unsigned>(column_from(opaque, start + side * kAcross - depth * kOut) & 3) << 2 * depth;
  }
  for (int ray = 0; ray < 4; ++ray) {
    const int up = 1 - ray / 2;
    const unsigned uncovered = (rows[ray % 2] & ~(rows[ray % 2] << 2)) >> up & 0b0101010100;
    if (uncovered != 0) see(start + ray % 2 * kAcross + Vec3i(0, up, 0) - std::countr_zero(uncovered) / 2 * kOut);
  }
}

/// Blends what four rays see that run into one face of a parent. They start beyond its neighbour, whose children this
/// face stands for if that is dropped. Returns air if they see no colour.
template <Face kFace>
Voxel seen_from(const Tile& tile, const ChildColumns& opaque, Vec3i first) {
  constexpr Vec3i kOut = normal(kFace);
  constexpr int kAxis = static_cast<int>(kFace) / 2;
  const bool has_faces = tile.has_look(static_cast<int>(kFace));
  std::array<Voxel, 4> voxels{};
  std::size_t count = 0;
  const auto see = [&](Vec3i child) {
    const Voxel shown = has_faces ? tile.looks(child).face(child, kFace, {}) : Voxel{};
    voxels[count++] = shown.is_air() ? tile.at(child) : shown;
  };
  first[kAxis] += kOut[kAxis] > 0 ? 4 : -3;
  if constexpr (kAxis == 1) {
    trace_upright<kFace>(opaque, first, see);
  } else {
    trace_level<kFace>(opaque, first, see);
  }
  const Voxel seen = blend_evenly(voxels, count);
  if (seen.is_derived()) return Voxel::from_bits(seen.bits() | 0xFF000000);
  return seen.is_uncolored() ? Voxel{} : seen;
}

constexpr std::array kSeenFrom{seen_from<Face::negative_x>, seen_from<Face::positive_x>, seen_from<Face::negative_y>,
                               seen_from<Face::positive_y>, seen_from<Face::negative_z>, seen_from<Face::positive_z>};

bool look_alike(Voxel face, Voxel cell) {
  if (face.is_material() || cell.is_material() || cell.is_uncolored()) return face == cell;
  const auto apart = [&](int shift) {
    return std::abs(static_cast<int>(face.bits() >> shift & 255) - static_cast<int>(cell.bits() >> shift & 255));
  };
  return std::max({apart(0), apart(8), apart(16)}) <= kFaceTolerance;
}

/// The top is that of the highest firm child, rounded up.
int drop_of(const Tile& tile, const ChildColumns& firm, Vec3i first) {
  int least = 2 * Looks::kDropSteps - 1;
  for (int octant = 0; octant < 8; ++octant) {
    const int below_top = octant < 4 ? 0 : Looks::kDropSteps;
    if (least <= below_top) break;
    const Vec3i child = first + octant_position(octant);
    if (!has_child(firm, child)) continue;
    least = std::min(least, below_top + (tile.has_look(Looks::kDrop) ? tile.looks(child).drop(child) : 0));
  }
  return least / 2;
}

/// Returns the most that the children cover of the parent's outline along any one axis.
int coverage_of(const Tile& tile, Vec3i first) {
  std::array<int, 8> own{};
  for (int octant = 0; octant < 8; ++octant) {
    const Vec3i child = first + octant_position(octant);
    if (!visible_from_afar(tile.at(child))) continue;
    const int coverage = tile.looks(child).coverage(child);
    own[octant] = coverage != 0 ? coverage : 255;
  }
  int most = 0;
  for (const int axis_bit : {1, 2, 4}) {
    int twice = 0;
    for (int octant = 0; octant < 8; ++octant) twice += std::max(own[octant], own[octant ^ axis_bit]);
    most = std::max(most, twice);
  }
  return std::max((most + 4) / 8, 1);
}

}  // namespace

LooksDraft::LooksDraft(const Chunk& rest, std::uint64_t bricks) {
  for (int channel = 0; channel < Looks::kChannels; ++channel) {
    Chunk kept = rest.look(channel);
    if (kept.is_air()) continue;
    channels_[channel] = std::make_unique<ChunkDraft>(std::move(kept));
    for_each_bit(bricks, [&](int number) { channels_[channel]->fill(number, BrickMask::all(), Voxel{}); });
  }
}

template <typename ValueAt>
void LooksDraft::set(int channel, int number, const BrickMask& cells, const ValueAt& value_at) {
  if (cells.none()) return;
  BrickDraft brick{Brick()};
  cells.for_each([&](int cell) { brick.set(cell, value_at(cell)); });
  if (brick.present().none()) return;
  if (channels_[channel] == nullptr) channels_[channel] = std::make_unique<ChunkDraft>();
  channels_[channel]->assign(number, brick);
}

void LooksDraft::add(const Tile& tile, const Silhouette& silhouette, int part, ChunkDraft& parents, int number) {
  const auto first_child = [&](int cell) { return 2 * (octant_position(part) * kBrickSize + cell_position(cell)); };
  const auto value_of = [&](int cell) { return parents.at(child_position(number) * kBrickSize + cell_position(cell)); };
  const ChildColumns& opaque = silhouette.firm_opaque_children;
  silhouette.stay_opaque[part].for_each([&](int cell) {
    if (!opaque_from_afar(value_of(cell)))
      parents.brick(number).set(cell, blend_of_opaque(tile, opaque, first_child(cell)));
  });
  silhouette.may_flood[part].for_each([&](int cell) {
    if (!opaque_from_afar(value_of(cell))) return;
    if (const Voxel flood = flood_over(tile, silhouette, first_child(cell)); !flood.is_air())
      parents.brick(number).set(cell, flood);
  });
  for (int face = 0; face < 6; ++face) {
    set(face, number, silhouette.open[face][part], [&](int cell) {
      const Voxel own = value_of(cell);
      if (!opaque_from_afar(own)) return Voxel{};
      const Voxel seen = kSeenFrom[face](tile, opaque, first_child(cell));
      return seen.is_air() || look_alike(seen, own) ? Voxel{} : seen;
    });
  }
  set(Looks::kDrop, number, silhouette.may_drop[part], [&](int cell) {
    const int drop = drop_of(tile, silhouette.firm_children, first_child(cell));
    return drop != 0 ? Looks::of_number(drop) : Voxel{};
  });
  set(Looks::kCoverage, number, silhouette.sheer[part],
      [&](int cell) { return Looks::of_number(coverage_of(tile, first_child(cell))); });
}

Looks LooksDraft::finish() const {
  Looks looks;
  for (int channel = 0; channel < Looks::kChannels; ++channel) {
    if (channels_[channel] != nullptr) looks.channels[channel] = channels_[channel]->finish();
  }
  return looks;
}

}  // namespace cairn::lod
