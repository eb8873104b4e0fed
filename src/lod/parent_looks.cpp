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

/// Returns which of five children in a row are opaque. The first is at `child`, and the others follow against `kFace`.
template <Face kFace>
unsigned opaque_in_row(const ChildColumns& opaque, Vec3i child) {
  constexpr Vec3i kOut = normal(kFace);
  unsigned row = 0;
  for (int depth = 0; depth < 5; ++depth) row |= (has_child(opaque, child - depth * kOut) ? 1u : 0u) << depth;
  return row;
}

/// Works like `blend` for opaque voxels of equal weight, and is quicker if they all have colours of their own.
Voxel blend_evenly(std::span<const Sample> samples) {
  const LinearLight& light = LinearLight::tables();
  LinearLight::Sum sum = 0;
  bool all_equal = true;
  for (const Sample& sample : samples) {
    if (sample.voxel.bits() >> 24 != 255) return blend(samples);
    all_equal = all_equal && sample.voxel == samples.front().voxel;
    sum += light.of(sample.voxel);
  }
  return all_equal ? samples.front().voxel : Voxel::colored(light.mean(sum));
}

/// Blends what four rays see that run into one face of a parent. They start beyond its neighbour, whose children this
/// face stands for if that is dropped. Returns air if they see no colour.
template <Face kFace>
Voxel seen_from(const Tile& tile, const ChildColumns& opaque, Vec3i first) {
  constexpr Vec3i kOut = normal(kFace);
  constexpr int kAxis = static_cast<int>(kFace) / 2;
  const bool has_faces = tile.has_look(static_cast<int>(kFace));
  std::array<Sample, 4> samples;
  std::size_t count = 0;
  for (int ray = 0; ray < 4; ++ray) {
    Vec3i start = first;
    start[kAxis] += kOut[kAxis] > 0 ? 4 : -3;
    start[kAxis == 1 ? 2 : 1] += kAxis == 1 ? ray / 2 : 1 - ray / 2;
    start[kAxis == 0 ? 2 : 0] += ray % 2;
    const unsigned row = opaque_in_row<kFace>(opaque, start);
    const unsigned uncovered = row & ~(row << 1) & ~1u;
    if (uncovered == 0) continue;
    const Vec3i child = start - std::countr_zero(uncovered) * kOut;
    samples[count++] = {has_faces ? tile.looks(child).face(child, kFace, tile.at(child)) : tile.at(child), 1};
  }
  const Voxel seen = count != 0 ? blend_evenly({samples.data(), count}) : Voxel{};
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

void LooksDraft::set(int channel, int number, int cell, Voxel voxel) {
  if (channels_[channel] == nullptr) channels_[channel] = std::make_unique<ChunkDraft>();
  channels_[channel]->brick(number).set(cell, voxel);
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
    silhouette.open[face][part].for_each([&](int cell) {
      const Voxel own = value_of(cell);
      if (!opaque_from_afar(own)) return;
      const Voxel seen = kSeenFrom[face](tile, opaque, first_child(cell));
      if (!seen.is_air() && !look_alike(seen, own)) set(face, number, cell, seen);
    });
  }
  silhouette.may_drop[part].for_each([&](int cell) {
    if (const int drop = drop_of(tile, silhouette.firm_children, first_child(cell)); drop != 0)
      set(Looks::kDrop, number, cell, Looks::of_number(drop));
  });
  silhouette.sheer[part].for_each(
      [&](int cell) { set(Looks::kCoverage, number, cell, Looks::of_number(coverage_of(tile, first_child(cell)))); });
}

Looks LooksDraft::finish() const {
  Looks looks;
  for (int channel = 0; channel < Looks::kChannels; ++channel) {
    if (channels_[channel] != nullptr) looks.channels[channel] = channels_[channel]->finish();
  }
  return looks;
}

}  // namespace cairn::lod
