#include "lod/reference_ladder.hpp"

#include <cmath>
#include <set>

#include "base/srgb.hpp"
#include "support/results.hpp"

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

Voxel as_cube(Voxel voxel) { return voxel.is_shaped() ? Voxel::of_material(voxel.material_id(), {}) : voxel; }

Voxel as_stored(Voxel voxel, const VoxelModel& model) {
  return voxel.is_material() ? Voxel::of_material(voxel.material_id(), model.materials[voxel.material_id()]) : voxel;
}

template <typename Test>
CellSet cells_that(const VoxelModel& model, const Test& test) {
  CellSet cells;
  for (const auto& [cell, voxel] : model.voxels) {
    if (test(cell, voxel)) cells.insert(cell);
  }
  return cells;
}

std::map<Vec3i, int, CellOrder> children_by_parent(const CellSet& children) {
  std::map<Vec3i, int, CellOrder> counts;
  for (const Vec3i child : children) ++counts[child >> 1];
  return counts;
}

/// Returns the cells of `box` that are outside `walls` and joined by faces to one of `open`.
CellSet flooded(std::vector<Vec3i> open, const Box& box, const CellSet& walls) {
  CellSet reached;
  while (!open.empty()) {
    const Vec3i cell = open.back();
    open.pop_back();
    if (!box.contains(cell) || walls.contains(cell) || !reached.insert(cell).second) continue;
    for (int face = 0; face < 6; ++face) open.push_back(cell + normal(static_cast<Face>(face)));
  }
  return reached;
}

bool seals_a_side(const CellSet& children, Vec3i parent, Vec3i step, const CellSet& yielding) {
  const Box own{2 * parent, 2 * parent + 1};
  const Box outer = moved(own, step).clipped(moved(own, 2 * step));
  std::vector<Vec3i> through;
  std::size_t gaps = 0;
  bool flat = true;
  for_each_cell(outer, [&](Vec3i cell) {
    gaps += children.contains(cell) ? 0 : 1;
    if (!children.contains(cell - step)) through.push_back(cell);
    flat = flat && children.contains(cell) && children.contains(cell - step);
  });
  return flooded(through, outer, children).size() != gaps || (flat && yielding.contains(parent + step));
}

bool is_seal(const CellSet& children, Vec3i parent, const CellSet& yielding) {
  const Box own{2 * parent, 2 * parent + 1};
  std::vector<Vec3i> gaps;
  bool linked = false;
  for_each_cell(own, [&](Vec3i child) {
    if (!children.contains(child)) gaps.push_back(child);
    for_each_cell({child - 1, child + 1}, [&](Vec3i other) {
      linked = linked || (!own.contains(other) && children.contains(child) && children.contains(other));
    });
  });
  if (linked && !gaps.empty() && flooded({gaps.front()}, own, children).size() != gaps.size()) return true;
  return std::ranges::any_of(std::array{0, 1, 2, 3, 4, 5}, [&](int face) {
    return seals_a_side(children, parent, normal(static_cast<Face>(face)), yielding);
  });
}

/// Adds the seals and the looks of the silhouette rule to a tier.
class ReferenceLooks {
 public:
  ReferenceLooks(const TierModel& below, const VoxelModel& cubes) : below_(below), cubes_(cubes) {
    const auto firm_in = [&](Layer layer) {
      return cells_that(cubes, [&](Vec3i cell, Voxel voxel) { return voxel.in(layer) && coverage(cell) == 0; });
    };
    firm_children_ = firm_in(Layer::visible);
    opaque_children_ = firm_in(Layer::opaque);
    for (const Vec3i cell : cells_that(cubes, [](Vec3i, Voxel voxel) { return is_translucent(voxel); }))
      mixed_.insert(cell >> 1);
    for (const auto& [parent, count] : children_by_parent(firm_children_)) {
      if (count >= 4 || is_seal(firm_children_, parent, {}) || walls_in_a_gap(firm_children_, parent))
        firm.insert(parent);
    }
    for (const auto& [parent, count] : children_by_parent(opaque_children_)) {
      if (mixed_.empty() || (count >= 4 && !mixed_.contains(parent))) continue;
      if (is_seal(opaque_children_, parent, mixed_) || walls_in_a_gap(opaque_children_, parent))
        firm.insert(*stay_opaque_.insert(parent).first);
    }
  }

  void add(Vec3i parent, Voxel& voxel, TierModel& above) const {
    if (!firm.contains(parent)) {
      above.looks[Looks::kCoverage].set(parent, Looks::of_number(coverage_of(parent)));
      return;
    }
    if (stay_opaque_.contains(parent) && !voxel.in(Layer::opaque)) {
      Votes votes;
      for (const Vec3i offset : kChildOffsets) {
        if (opaque_children_.contains(2 * parent + offset)) votes.emplace_back(cubes_.at(2 * parent + offset), 1);
      }
      voxel = reference_blend(votes);
    }
    if (!stay_opaque_.contains(parent) && voxel.in(Layer::opaque)) voxel = flooded_or(voxel, parent);
    if (const int drop = drop_of(parent); drop != 0) above.looks[Looks::kDrop].set(parent, Looks::of_number(drop));
    for (int face = 0; face < 6 && voxel.in(Layer::opaque); ++face)
      above.looks[face].set(parent, seen_on(parent, face));
  }

  CellSet firm;

 private:
  int coverage(Vec3i child) const { return Looks::coverage_in(below_.looks[Looks::kCoverage].at(child)); }

  int coverage_of(Vec3i parent) const {
    const auto own = [&](Vec3i child) {
      if (!cubes_.at(child).in(Layer::visible)) return 0;
      return coverage(child) != 0 ? coverage(child) : 255;
    };
    int most = 0;
    for (const Vec3i step : {Vec3i(1, 0, 0), Vec3i(0, 1, 0), Vec3i(0, 0, 1)}) {
      int sum = 0;
      for_each_cell({2 * parent, 2 * parent + 1 - step},
                    [&](Vec3i child) { sum += std::max(own(child), own(child + step)); });
      most = std::max(most, sum);
    }
    return std::max((most + 2) / 4, 1);
  }

  bool walls_in_a_gap(const CellSet& children, Vec3i parent) const {
    bool walls = false;
    for_each_cell({2 * parent + Vec3i(0, 1, 0), 2 * parent + 1}, [&](Vec3i child) {
      if (!children.contains(child) || !children.contains(child + Vec3i(0, 1, 0))) return;
      for (const int face : {0, 1, 4, 5}) {
        const Vec3i next = child + normal(static_cast<Face>(face));
        walls = walls || ((next >> 1) != parent && !below_.looks[Looks::kDrop].at(next).is_air());
      }
    });
    return walls;
  }

  Voxel flooded_or(Voxel own, Vec3i parent) const {
    Votes tops;
    for (const Vec3i offset : std::span(kChildOffsets).first(4)) {
      const Vec3i child = 2 * parent + offset - Vec3i(0, firm_children_.contains(2 * parent + offset) ? 0 : 1, 0);
      if (firm_children_.contains(child) && is_translucent(cubes_.at(child))) tops.emplace_back(cubes_.at(child), 1);
    }
    return tops.size() > 2 && !firm.contains(parent + Vec3i(0, 1, 0)) ? reference_blend(tops) : own;
  }

  int drop_of(Vec3i parent) const {
    if (firm.contains(parent + Vec3i(0, 1, 0))) return 0;
    double top = 0;
    for (const Vec3i offset : kChildOffsets) {
      const Vec3i child = 2 * parent + offset;
      if (!firm_children_.contains(child)) continue;
      top = std::max(top, (offset.y + 1 - Looks::drop_in(below_.looks[Looks::kDrop].at(child)) / 8.0) / 2);
    }
    return static_cast<int>(8 * (1 - top));
  }

  Voxel seen_on(Vec3i parent, int face) const {
    const Vec3i out = normal(static_cast<Face>(face));
    if (firm.contains(parent + out) && !mixed_.contains(parent + out)) return {};
    Votes votes;
    for (const Vec3i offset : kChildOffsets) {
      if (((2 * parent + offset + out) >> 1) == parent) continue;
      for (const int steps : {2, 1, 0, -1}) {
        const Vec3i child = 2 * parent + offset + steps * out;
        if (!opaque_children_.contains(child) || opaque_children_.contains(child + out)) continue;
        const Voxel own = below_.looks[face].at(child);
        votes.emplace_back(own.is_air() ? cubes_.at(child) : as_cube(own), 1);
        break;
      }
    }
    const Voxel seen = votes.empty() ? Voxel::uncolored() : reference_blend(votes);
    if (seen.is_derived()) return Voxel::colored(seen.color({}).value_or(Color{}));
    return seen.is_uncolored() ? Voxel{} : as_stored(seen, cubes_);
  }

  const TierModel& below_;
  const VoxelModel& cubes_;
  CellSet firm_children_;
  CellSet opaque_children_;
  CellSet mixed_;
  CellSet stay_opaque_;
};

}  // namespace

TierModel TierModel::of(const WorldState& state, int tier) {
  TierModel model{VoxelModel::of(state, tier)};
  for (const Vec3i place : must(state.tiers[tier].chunks_in())) {
    const Looks looks(must(state.tiers[tier].chunk(place)));
    for (int channel = 0; channel < Looks::kChannels; ++channel) {
      looks.channels[channel].mask().for_each([&](int bit) {
        const Vec3i cell = place * kChunkSize + Vec3i(bit >> 5 & 31, bit & 31, bit >> 10);
        model.looks[channel].set(cell, looks.channels[channel].at(cell));
      });
    }
  }
  return model;
}

TierModel reference_collapse(const TierModel& below, LodRule rule) {
  // Slight blocks are left out, and shaped ones take part as opaque cubes.
  VoxelModel cubes{.materials = below.cells.materials};
  for (const auto& [cell, voxel] : below.cells.voxels) {
    if (!voxel.is_slight()) cubes.set(cell, as_cube(voxel));
  }
  CellSet solid = reference_solid(cubes, rule);
  std::optional<ReferenceLooks> looks;
  if (rule == LodRule::silhouette) solid.merge(CellSet(looks.emplace(below, cubes).firm));
  TierModel above{{.materials = cubes.materials}};
  for (const Vec3i parent : solid) {
    Voxel voxel = reference_appearance(cubes, parent);
    if (looks) looks->add(parent, voxel, above);
    above.cells.set(parent, as_stored(voxel, cubes));
  }
  return above;
}

}  // namespace cairn
