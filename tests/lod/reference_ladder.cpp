#include "lod/reference_ladder.hpp"

#include <cmath>
#include <set>

#include "base/srgb.hpp"

namespace cairn {
namespace {

using CellSet = std::set<Vec3i, CellOrder>;

/// The upper four come first, which is how ties are broken.
constexpr std::array<Vec3i, 8> kChildOffsets{
    {{0, 1, 0}, {1, 1, 0}, {0, 1, 1}, {1, 1, 1}, {0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}}};

bool is_translucent(Voxel voxel) { return voxel.in(Layer::visible) && !voxel.in(Layer::opaque); }

bool fills_a_side(std::uint8_t children) {
  return std::ranges::any_of(std::array{0x55, 0xAA, 0x33, 0xCC, 0x0F, 0xF0},
                             [&](int side) { return (children & side) == side; });
}

/// The other parents that a child of `parent` touches: by a face, or by an edge or a corner too.
CellSet parents_touched(const VoxelModel& below, Vec3i parent, bool by_face) {
  CellSet touched;
  for (const Vec3i offset : kChildOffsets) {
    const Vec3i child = 2 * parent + offset;
    if (!below.at(child).in(Layer::visible)) continue;
    for_each_cell({child - 1, child + 1}, [&](Vec3i other) {
      const Vec3i step = other - child;
      if (by_face && step.x * step.x + step.y * step.y + step.z * step.z != 1) return;
      if ((other >> 1) != parent && below.at(other).in(Layer::visible)) touched.insert(other >> 1);
    });
  }
  return touched;
}

CellSet reference_solid(const VoxelModel& below, LodRule rule) {
  std::map<Vec3i, std::uint8_t, CellOrder> children;
  for (const auto& [cell, voxel] : below.voxels) {
    const Vec3i side = cell & 1;
    if (voxel.in(Layer::visible)) {
      children[cell >> 1] |= static_cast<std::uint8_t>(1 << (side.x | side.y << 1 | side.z << 2));
    }
  }
  CellSet solid;
  for (const auto& [parent, flags] : children) {
    if (collapse_occupancy(flags)) solid.insert(parent);
    if (rule == LodRule::majority || fills_a_side(flags)) continue;
    const CellSet touched = parents_touched(below, parent, false);
    const auto is_mass = [&](Vec3i other) { return fills_a_side(children.at(other)); };
    if (touched.empty() || std::ranges::any_of(parents_touched(below, parent, true), is_mass)) continue;
    solid.insert(parent);
    solid.insert(touched.begin(), touched.end());
  }
  return solid;
}

using Votes = std::vector<std::pair<Voxel, int>>;

template <typename Which>
int votes_for(const Votes& votes, Which&& which) {
  int total = 0;
  for (const auto& [voxel, weight] : votes) total += which(voxel) ? weight : 0;
  return total;
}

int all_votes(const Votes& votes) {
  return votes_for(votes, [](Voxel) { return true; });
}

Voxel reference_mean(const Votes& votes) {
  const auto total = static_cast<float>(all_votes(votes));
  glm::vec3 light(0);
  float opacity = 0;
  for (const auto& [voxel, weight] : votes) {
    const Color color = voxel.color({}).value_or(Color{});
    light += glm::vec3(to_linear(color.r), to_linear(color.g), to_linear(color.b)) * static_cast<float>(weight);
    opacity += static_cast<float>(voxel.opacity({}) * weight);
  }
  const Color mean{to_srgb(light.x / total), to_srgb(light.y / total), to_srgb(light.z / total)};
  if (votes_for(votes, [](Voxel voxel) { return voxel.is_colored(); }) == 0) return Voxel::derived(mean);
  return Voxel::colored(mean, static_cast<std::uint8_t>(std::lround(opacity / total)));
}

Voxel reference_blend(const Votes& all) {
  if (std::ranges::count(all, all[0].first, &Votes::value_type::first) == std::ssize(all)) return all[0].first;
  Votes opaque;
  Votes clear;
  for (const auto& vote : all) (is_translucent(vote.first) ? clear : opaque).push_back(vote);
  const bool see_through = clear.size() > opaque.size() || all_votes(clear) >= std::max(all_votes(opaque), 1);
  Votes votes = see_through ? clear : opaque;

  const bool unseen = all_votes(votes) == 0;
  const bool buried = unseen && !see_through;
  for (auto& vote : votes) vote.second = unseen ? 1 : vote.second;
  std::erase_if(votes, [&](const auto& vote) { return vote.second == 0 || (vote.first.is_uncolored() && !buried); });
  if (votes.empty()) return Voxel::uncolored();

  const auto material_votes = [&](const auto& vote) {
    return votes_for(votes, [&](Voxel other) { return other.is_material() && other == vote.first; });
  };
  if (2 * votes_for(votes, [](Voxel voxel) { return voxel.is_material(); }) >= all_votes(votes)) {
    return std::ranges::max_element(votes, {}, material_votes)->first;
  }
  std::erase_if(votes, [](const auto& vote) { return vote.first.is_material(); });
  return buried ? Voxel::uncolored() : reference_mean(votes);
}

Voxel reference_appearance(const VoxelModel& below, Vec3i parent) {
  Votes children;
  Votes covers;
  const bool undersides_count = std::ranges::none_of(kChildOffsets, [&](Vec3i offset) {
    const auto opaque = [&](Vec3i step) { return below.at(2 * parent + offset + step).in(Layer::opaque); };
    return opaque({0, 0, 0}) &&
           !(opaque({0, 1, 0}) && opaque({-1, 0, 0}) && opaque({1, 0, 0}) && opaque({0, 0, -1}) && opaque({0, 0, 1}));
  });
  for (const Vec3i offset : kChildOffsets) {
    const Vec3i child = 2 * parent + offset;
    const Voxel voxel = below.at(child);
    if (!voxel.in(Layer::visible)) continue;
    const Layer hiding = is_translucent(voxel) ? Layer::visible : Layer::opaque;
    int faces = 0;
    for (const int face : {2, 3, 0, 1, 4, 5}) {
      const Vec3i step = normal(static_cast<Face>(face));
      const bool counts = step.y >= 0 || hiding != Layer::opaque || undersides_count;
      faces += counts && !below.at(child + step).in(hiding) ? 1 : 0;
      if (hiding == Layer::opaque && is_translucent(below.at(child + 2 * step))) {
        covers.emplace_back(below.at(child + step), 1);
      }
    }
    children.emplace_back(voxel, faces);
  }
  return reference_blend(all_votes(children) == 0 && !covers.empty() ? covers : children);
}

}  // namespace

VoxelModel reference_collapse(const VoxelModel& below, LodRule rule) {
  // Slight blocks are left out, and shaped ones take part as opaque cubes.
  VoxelModel cubes;
  for (const auto& [cell, voxel] : below.voxels) {
    if (!voxel.is_slight()) cubes.set(cell, voxel.is_shaped() ? Voxel::of_material(voxel.material_id(), {}) : voxel);
  }
  VoxelModel above{.materials = below.materials};
  for (const Vec3i parent : reference_solid(cubes, rule)) {
    const Voxel voxel = reference_appearance(cubes, parent);
    const std::uint32_t id = voxel.material_id();
    above.set(parent, voxel.is_material() ? Voxel::of_material(id, below.materials[id]) : voxel);
  }
  return above;
}

}  // namespace cairn
