// Shapes that are given cell by cell.

#include <glm/common.hpp>
#include <map>

#include "base/error.hpp"
#include "edit/selection.hpp"

namespace cairn {

Result<Stencil> stencil_of(std::span<const Vec3i> cells) {
  std::vector<CellValue> values;
  values.reserve(cells.size());
  for (const Vec3i cell : cells) values.push_back({cell, Substance::colored({255, 255, 255})});
  World model;
  CAIRN_TRY(model.write(values));
  return Stencil{model.snapshot()};
}

Result<std::vector<Vec3i>> thin_line(Vec3i from, Vec3i to, bool through_faces) {
  const Vec3d way = Vec3d(to) - Vec3d(from);
  CAIRN_TRY(check_extent("line", glm::abs(way)));
  const auto steps = static_cast<int>(std::max({std::abs(way.x), std::abs(way.y), std::abs(way.z)}));
  std::vector<Vec3i> cells{from};
  for (int step = 1; step <= steps; ++step) {
    const Vec3i next = from + Vec3i(glm::round(way * static_cast<double>(step) / static_cast<double>(steps)));
    for (int axis = 0; axis < 3 && through_faces; ++axis) {
      Vec3i corner = cells.back();
      corner[axis] = next[axis];
      if (corner != cells.back() && corner != next) cells.push_back(corner);
    }
    cells.push_back(next);
  }
  return cells;
}

Result<void> check(const Stencil& stencil) {
  const Box& bounds = Internals::full_detail(stencil.model).tiers[0].bounds();
  return bounds.empty() ? Result<void>() : check_extent("stencil", Vec3d(bounds.max) - Vec3d(bounds.min));
}

Result<Selection> select(const Stencil& stencil, const WorldState& /*world*/) {
  const Index& model = Internals::full_detail(stencil.model).tiers[0];
  // A selection cannot fail later, so the chunks are loaded now.
  const auto chunks = std::make_shared<std::map<Vec3i, Chunk, CellOrder>>();
  CAIRN_TRY(model.for_each_chunk(model.bounds(), [&](Vec3i place, const Slot& slot) -> Result<void> {
    CAIRN_ASSIGN((*chunks)[place], model.load(slot, place));
    return {};
  }));
  const auto cover = [chunks, bounds = model.bounds()](const Box& cells) {
    const Box places = bounds.clipped(cells).at_tier(kChunkShift);
    return places.empty() || (places.min == places.max && !chunks->contains(places.min)) ? Cover::none : Cover::some;
  };
  const auto mask_of = [chunks](Vec3i place) {
    const auto found = chunks->find(place);
    return found != chunks->end() ? found->second.mask() : ChunkMask{};
  };
  return Selection{model.bounds(), cover, mask_of};
}

}  // namespace cairn
