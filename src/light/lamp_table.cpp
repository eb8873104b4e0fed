#include "light/lamp_table.hpp"

#include <algorithm>
#include <glm/vector_relational.hpp>
#include <limits>

#include "base/srgb.hpp"
#include "cairn/lamplight.hpp"

namespace cairn {
namespace {

constexpr std::uint32_t kAllSidesCovered = 0xFFFFFF;

Emitter light_given_by(const RenderMaterial& material) {
  // This lights a white wall beside a lantern a little more than the sun would.
  constexpr float kBlockRadiance = 2.0f;
  if (material.light.level > 0) return {kBlockRadiance * linear_color(material.light.color), material.light.level};
  return {material.emission * (static_cast<float>(material.opacity) / 255) * linear_color(material.color)};
}

/// Returns the quarters of a cell's sides that a quad covers.
std::uint32_t quarters_covered(const ModelQuad& quad) {
  if (!quad.plane.facing || quad.coverage != Coverage::opaque) return 0;
  const int side = static_cast<int>(*quad.plane.facing);
  if (std::abs(quad.corners[0][side / 2] - static_cast<float>(side % 2)) > kModelTolerance) return 0;
  std::uint32_t covered = 0;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const glm::vec2 low = 0.5f * glm::vec2(quarter & 1, quarter >> 1);
    if (glm::all(glm::lessThanEqual(quad.plane.low, low + kModelTolerance)) &&
        glm::all(glm::greaterThanEqual(quad.plane.high, low + (0.5f - kModelTolerance)))) {
      covered |= 1u << quarter;
    }
  }
  return covered << (4 * side);
}

}  // namespace

LampTable::LampTable(const MaterialTable& materials) : covers_{0, kAllSidesCovered} {
  const auto count = static_cast<std::uint32_t>(materials.material_count());
  bool any = false;
  for (std::uint32_t id = 0; id < count && !any; ++id) any = light_given_by(materials.of(id)).emits();
  for (std::uint32_t id = 0; id < count && any; ++id) {
    emitters_.push_back(light_given_by(materials.of(id)));
    for (const int tier : {0, 1}) blockers_[tier].push_back(blocker_for(materials.of(id, tier)));
  }
}

Blocker LampTable::blocker_for(const RenderMaterial& material) {
  if (material.body != Body::model) return material.opacity == 255 ? kClosedCell : kOpenCell;
  std::uint32_t covered = 0;
  for (const ModelQuad& quad : material.variants.front().quads()) covered |= quarters_covered(quad);
  const auto number = static_cast<std::size_t>(std::ranges::find(covers_, covered) - covers_.begin());
  if (number > std::numeric_limits<Blocker>::max()) return kClosedCell;
  if (number == covers_.size()) covers_.push_back(covered);
  return static_cast<Blocker>(number);
}

int lamplight_reach(const Snapshot& world) {
  const auto gives_light = [](const Material& material) {
    if (material.emission > 0) return true;
    if (material.block.empty()) return false;
    const auto state = BlockState::parse(material.block);
    return state && block_light(*state).level > 0;
  };
  // Lamps are grouped by brick, so an edit to one can change the light of those beside it.
  return std::ranges::any_of(world.materials(), gives_light) ? kLampReach + kBrickSize : 0;
}

}  // namespace cairn
