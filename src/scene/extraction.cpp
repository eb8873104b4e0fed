#include "scene/extraction.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cairn {
namespace {

std::string warning_for(const SceneData& scene, const LodGroup& group) {
  const std::string& name = scene.objects[slot_of(group.id)].name;
  const std::string who = name.empty() ? fmt::format("number {}", slot_of(group.id)) : name;
  return fmt::format(
      "LOD group {} shows its finest level: {} levels need {} thresholds that strictly descend, not [{}]", who,
      group.levels.size(), group.levels.size() - 1, fmt::join(group.thresholds, ", "));
}

}  // namespace

bool is_well_formed(const LodGroup& group) {
  double above = std::numeric_limits<double>::infinity();
  const auto descends = [&](double threshold) { return threshold < std::exchange(above, threshold); };
  return group.thresholds.size() + 1 == group.levels.size() && std::ranges::all_of(group.thresholds, descends);
}

Extraction extract_lod_groups(const HandledScene& handled, LodSelector* selector) {
  Extraction result;
  if (selector == nullptr) return result;
  selector->begin_frame();
  for (const LodGroup& group : handled.scene().groups) {
    if (group.levels.empty()) continue;
    if (!is_well_formed(group)) {
      result.refused.push_back({warning_for(handled.scene(), group), handled.handle(group.levels.front())});
      continue;
    }
    selector->register_group(group.id, handled.handle(group.id), handled.sphere(group.id), group.thresholds);
    for (const ObjectId level : group.levels) selector->assign_level(handled.handle(level));
    result.levels_assigned += static_cast<int>(group.levels.size());
  }
  return result;
}

}  // namespace cairn
