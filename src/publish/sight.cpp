#include "publish/sight.hpp"

namespace cairn::published {
namespace {

constexpr ChunkMask kNoCells{};

/// The stack at a position along a side.
int column_on(std::size_t side, int along) {
  const int across = side % 2 == 0 ? 0 : kChunkSize - 1;
  return side < 2 ? column_number(across, along) : column_number(along, across);
}

/// Moves cells one step toward `face`. Those that would leave the chunk are dropped.
ChunkMask stepped(const ChunkMask& cells, Face face) {
  const Vec3i step = normal(face);
  ChunkMask result;
  if (step.y != 0) {
    for (std::size_t i = 0; i < cells.words.size(); ++i)
      result.words[i] = step.y > 0 ? cells.words[i] << 1 : cells.words[i] >> 1;
    return result;
  }
  for (int z = std::max(step.z, 0); z < kChunkSize + std::min(step.z, 0); ++z) {
    std::copy_n(&cells.words[column_number(std::max(-step.x, 0), z - step.z)], kChunkSize - std::abs(step.x),
                &result.words[column_number(std::max(step.x, 0), z)]);
  }
  return result;
}

/// Moves the cells at the top or the bottom of a chunk into the next chunk toward `face`.
ChunkMask stepped_across(ChunkMask cells, Face face) {
  for (std::uint32_t& word : cells.words) word = face == Face::positive_y ? word >> 31 : word << 31;
  return cells;
}

/// Returns the cells that lie in a level square of `cells` as wide as `Sight::kWideSpace`.
ChunkMask in_wide_squares(ChunkMask cells) {
  for (int step = 1; step < Sight::kWideSpace.x; ++step) cells &= stepped(cells, Face::negative_x);
  for (int step = 1; step < Sight::kWideSpace.z; ++step) cells &= stepped(cells, Face::negative_z);
  if (cells.none()) return cells;
  for (int step = 1; step < Sight::kWideSpace.x; ++step) cells |= stepped(cells, Face::positive_x);
  for (int step = 1; step < Sight::kWideSpace.z; ++step) cells |= stepped(cells, Face::positive_z);
  return cells;
}

/// Returns the beams of `now` that hold more than `before`, or nothing if any holds less. Both are merged.
std::optional<std::vector<Beam>> gained_beams(const std::vector<Beam>& before, const std::vector<Beam>& now) {
  std::vector<Beam> gained;
  auto old = before.begin();
  for (const Beam& beam : now) {
    const Lines had = old != before.end() && old->place() == beam.place() ? old++->lines : Lines{};
    if ((had | beam.lines) != beam.lines) return std::nullopt;
    if (had != beam.lines) gained.push_back(beam);
  }
  return old == before.end() ? std::optional(std::move(gained)) : std::nullopt;
}

}  // namespace

Result<Sight> Sight::of(Column column) {
  Sight sight(std::move(column));
  CAIRN_TRY(sight.find_sky());
  if (sight.column_.has_roof) CAIRN_TRY(sight.find_wide_spaces());
  sight.find_cells_beside_air();
  CAIRN_TRY(sight.follow({}, true));
  return sight;
}

Result<SightLayer*> Sight::load(int layer) {
  if (const auto known = layers_.find(layer); known != layers_.end()) return &known->second;
  CAIRN_ASSIGN(Openings open, column_.openings(layer));
  open.close(column_.unknown);
  return &layers_.try_emplace(layer, SightLayer{std::move(open)}).first->second;
}

const ChunkMask& Sight::air_of(int layer) const {
  if (layer > column_.highest) return sky_;
  const auto known = layers_.find(layer);
  return known != layers_.end() ? known->second.air : kNoCells;
}

Result<void> Sight::find_sky() {
  sky_ = ~column_.unknown;
  ChunkMask under_sky = sky_;
  for (int number = column_.highest; number >= column_.lowest && !under_sky.none(); --number) {
    CAIRN_ASSIGN(SightLayer * layer, load(number));
    for (std::size_t i = 0; i < under_sky.words.size(); ++i) {
      const auto covered = static_cast<int>(std::bit_width(~layer->open.clear.words[i]));
      layer->air.words[i] = under_sky.words[i] & static_cast<std::uint32_t>(~std::uint64_t{0} << covered);
      if (covered != 0) under_sky.words[i] = 0;
    }
  }
  return {};
}

/// This is a morphological opening: erode by the box, then dilate by it.
Result<void> Sight::find_wide_spaces() {
  for (int number = column_.lowest; number <= column_.highest; ++number) CAIRN_TRY(load(number));
  for (auto& [number, layer] : layers_) {
    const auto above = layers_.find(number + 1);
    const ChunkMask& clear_above = above != layers_.end() ? above->second.open.clear : sky_;
    ChunkMask corners;
    for (std::size_t i = 0; i < corners.words.size(); ++i) {
      std::uint64_t both = std::uint64_t{clear_above.words[i]} << kChunkSize | layer.open.clear.words[i];
      for (int step = 1; step < kWideSpace.y; ++step) both &= both >> 1;
      corners.words[i] = static_cast<std::uint32_t>(both);
    }
    corners = in_wide_squares(corners);
    for (std::size_t i = 0; i < corners.words.size(); ++i) {
      std::uint64_t both = corners.words[i];
      for (int step = 1; step < kWideSpace.y; ++step) both |= both << 1;
      layer.air.words[i] |= static_cast<std::uint32_t>(both);
      if (above != layers_.end()) above->second.air.words[i] |= static_cast<std::uint32_t>(both >> kChunkSize);
    }
  }
  return {};
}

void Sight::find_cells_beside_air() {
  for (auto& [number, layer] : layers_) {
    ChunkMask entered = stepped_across(air_of(number + 1), Face::negative_y) & layer.open.of(Face::positive_y);
    entered |= stepped_across(air_of(number - 1), Face::positive_y) & layer.open.of(Face::negative_y);
    for (int face = 0; face < 6; ++face)
      entered |= stepped(layer.air, static_cast<Face>(face)) & layer.open.of(opposite_of(static_cast<Face>(face)));
    for (int column = 0; column < kChunkSize * kChunkSize; ++column) {
      if ((entered.words[column] & ~layer.air.words[column]) != 0)
        layer.beside_air[column / kChunkSize] |= 1u << column % kChunkSize;
    }
  }
}

Result<void> Sight::follow_octant(unsigned octant, const BeamsBySide& beams, bool from_air) {
  std::map<int, std::vector<std::pair<std::size_t, const Beam*>>> by_layer;
  for (std::size_t side = 0; side < beams.size(); ++side) {
    for (const Beam& beam : std::ranges::equal_range(beams[side], octant, {}, &Beam::octant))
      by_layer[beam.layer].emplace_back(side, &beam);
  }
  if (by_layer.empty() && !from_air) return {};
  SightSweep sweep(octant, from_air, leaving_);
  const int step = sweep.is_upward() ? 1 : -1;
  for (int number = sweep.is_upward() ? column_.lowest : column_.highest;
       number >= column_.lowest && number <= column_.highest; number += step) {
    const auto entering = by_layer.find(number);
    if (entering == by_layer.end() && !sweep.carries_on() && !(from_air && layers_.contains(number))) continue;
    if (entering != by_layer.end()) {
      for (const auto& [side, beam] : entering->second) sweep.add(side, *beam);
    }
    CAIRN_ASSIGN(SightLayer * layer, load(number));
    sweep.cross(number, *layer, air_of(number - step));
  }
  return {};
}

Result<void> Sight::follow(const BeamsBySide& beams, bool from_air) {
  for (unsigned octant = 0; octant < 8; ++octant) CAIRN_TRY(follow_octant(octant, beams, from_air));
  for (std::vector<Beam>& side : leaving_) merge_beams(side);
  return {};
}

/// Returns the beams that get in through a side, with those that the neighbour's open air sends.
Result<std::vector<Beam>> Sight::arrivals(std::size_t side, const Border& border) {
  std::vector<Beam> beams;
  const auto admit = [&](Beam beam) -> Result<void> {
    if (beam.layer < column_.lowest || beam.layer > column_.highest || beam.along >= kChunkSize) return {};
    const int column = column_on(side, beam.along);
    beam.lines = beam.lines & (~air_of(beam.layer).words[column] & sky_.words[column]);
    if (beam.lines.any() == 0) return {};
    CAIRN_ASSIGN(const SightLayer* layer, load(beam.layer));
    beam.lines = beam.lines & layer->open.of(kSides[side]).words[column];
    if (beam.lines.any() != 0) beams.push_back(beam);
    return {};
  };
  const unsigned axis_bit = side < 2 ? 1 : 4;
  for (int layer = std::max(column_.lowest, border.first_layer); layer <= column_.highest; ++layer) {
    const Border::Plane plane = border.at(layer);
    for (std::uint16_t along = 0; along < kChunkSize; ++along) {
      if (plane.air[along] != 0) CAIRN_TRY(admit({layer, 0, along, Lines::from_air(plane.air[along])}));
    }
  }
  for (Beam beam : std::exchange(beams, {})) {
    for (beam.octant = 0; beam.octant < 8; ++beam.octant) {
      if (((beam.octant & axis_bit) != 0) == (side % 2 == 0)) beams.push_back(beam);
    }
  }
  for (const Beam& beam : border.beams) CAIRN_TRY(admit(beam));
  merge_beams(beams);
  return beams;
}

Result<void> Sight::enter(const std::array<const Border*, kSides.size()>& facing) {
  BeamsBySide gained;
  bool has_lost = false;
  for (std::size_t side = 0; side < facing.size(); ++side) {
    CAIRN_ASSIGN(std::vector<Beam> now, arrivals(side, *facing[side]));
    std::optional<std::vector<Beam>> more = gained_beams(entered_[side], now);
    if (more) gained[side] = std::move(*more);
    has_lost = has_lost || !more;
    entered_[side] = std::move(now);
  }
  // Lines do not affect each other, so new ones need only be added.
  if (!has_lost) return follow(gained, false);
  leaving_ = {};
  for (auto& [number, layer] : layers_) layer.seen = {};
  return follow(entered_, true);
}

Borders Sight::borders() const {
  Borders borders;
  for (std::size_t side = 0; side < borders.size(); ++side) {
    Border& border = borders[side];
    border.beams = leaving_[side];
    border.first_layer = column_.highest + 1;
    for (int along = 0; along < kChunkSize; ++along) border.sky |= (sky_.words[column_on(side, along)] & 1) << along;
    for (const auto& [number, layer] : layers_) {
      Border::Plane plane;
      for (int along = 0; along < kChunkSize; ++along) {
        const int column = column_on(side, along);
        plane.air[along] = layer.air.words[column];
        plane.seen[along] = plane.air[along] | (layer.seen.words[column] & layer.open.of(kSides[side]).words[column]);
      }
      if (plane == Border::Plane{}) continue;
      border.first_layer = std::min(border.first_layer, number);
      border.planes.resize(column_.highest + 1 - border.first_layer);
      border.planes[number - border.first_layer] = plane;
    }
  }
  return borders;
}

ChunkMask Sight::seen_through(int layer, Face face) const {
  const auto known = layers_.find(layer);
  if (known == layers_.end()) return air_of(layer);
  return known->second.air | (known->second.seen & known->second.open.of(face));
}

Result<ChunkMask> Sight::shown(int layer, const std::array<const Border*, kSides.size()>& facing) {
  // The cells that are looked at from outside the layer, by the face that is turned to the onlooker.
  std::array<ChunkMask, 6> faced{};
  faced[static_cast<int>(Face::positive_y)] =
      stepped_across(seen_through(layer + 1, Face::negative_y), Face::negative_y);
  faced[static_cast<int>(Face::negative_y)] =
      stepped_across(seen_through(layer - 1, Face::positive_y), Face::positive_y);
  for (std::size_t side = 0; side < facing.size(); ++side) {
    const Border::Plane plane = facing[side]->at(layer);
    for (int along = 0; along < kChunkSize; ++along)
      faced[static_cast<int>(kSides[side])].words[column_on(side, along)] = plane.seen[along];
  }
  if (!layers_.contains(layer) && std::ranges::all_of(faced, &ChunkMask::none)) return ChunkMask{};

  CAIRN_ASSIGN(const SightLayer* own, load(layer));
  ChunkMask cells = own->air | own->seen;
  for (int number = 0; number < 6; ++number) {
    const auto face = static_cast<Face>(number);
    cells |= (faced[number] | stepped(seen_through(layer, opposite_of(face)), opposite_of(face))) & ~own->open.of(face);
  }
  return cells & sky_;
}

}  // namespace cairn::published
