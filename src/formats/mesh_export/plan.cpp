#include "formats/mesh_export/plan.hpp"

#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <set>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/vox/vox_settings.hpp"
#include "scene/extraction.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

/// A tier switches to the next once that one's cells would span a pixel of an image this high.
constexpr double kReferenceHeight = 1080;

MeshOptions mesher_options(const MeshExportOptions& options) {
  return {.coloring = options.vertex_colors ? Coloring::per_quad : Coloring::per_face,
          .models = options.watertight ? std::nullopt : std::optional(options.models)};
}

bool touches(const SceneData& scene, const SceneObject& object, const std::optional<Box>& region) {
  const Box bounds = bounds_of_model(object);
  if (!region || bounds.empty()) return true;
  const Extent own = placement_of(scene, object) * Extent::of(bounds);
  const Extent wanted = Extent::of(*region);
  return all(lessThan(own.low, wanted.high)) && all(lessThan(wanted.low, own.high));
}

}  // namespace

ExportPlan::ExportPlan(const SaveOptions& options) : options_(&options), meshers_(mesher_options(options.mesh)) {}

void ExportPlan::add_tiers(std::string name, const WorldState& model, const Placement& placement, int count) {
  ExportNode export_node{std::move(name)};
  const int last = static_cast<int>(model.tiers.size()) - 1;
  const int finest = std::min(options_->tier, last);
  const Box bounds = model.tiers[0].bounds();
  const double diameter = bounds.empty() ? 1 : glm::distance(Extent::of(bounds).low, Extent::of(bounds).high);
  for (int tier = finest; tier <= last && tier - finest < count; ++tier) {
    export_node.levels.push_back({{&model, tier}, placement});
    // No viewer accepts a screen coverage above 1.
    if (tier > finest)
      export_node.thresholds.push_back(
          std::ldexp(std::min(diameter / kReferenceHeight, std::ldexp(2.0, finest)), -tier));
  }
  nodes_.push_back(std::move(export_node));
}

void ExportPlan::add_objects(const SceneData& scene) {
  const auto placed = [&](const SceneObject& object) {
    Placement placement = placement_of(scene, object);
    placement.position *= options_->mesh.scale;
    return placement;
  };
  for (const SceneObject& object : scene.objects) {
    if (!object.alive || !object.model || object.group_id || !touches(scene, object, options_->region)) continue;
    add_tiers(object.name, Internals::state(*object.model), placed(object), options_->mesh.lods.value_or(1));
  }
  for (const LodGroup& group : scene.groups) {
    ExportNode export_node{scene.objects[slot_of(group.id)].name, {}, group.thresholds};
    bool wanted = false;
    for (const ObjectId id : group.levels) {
      const SceneObject& level = scene.objects[slot_of(id)];
      if (!level.model) continue;
      const WorldState& model = Internals::state(*level.model);
      export_node.levels.push_back(
          {{&model, std::min(options_->tier, static_cast<int>(model.tiers.size()) - 1)}, placed(level)});
      wanted = wanted || touches(scene, level, options_->region);
    }
    if (!wanted) continue;
    if (!is_well_formed(group)) {
      if (export_node.levels.size() > 1) losses_["levels_of_detail"] += export_node.levels.size() - 1;
      export_node.levels.resize(1);
      export_node.thresholds.clear();
    }
    nodes_.push_back(std::move(export_node));
  }
}

Result<void> ExportPlan::count_losses(Subject subject) {
  const auto loss_of = [&](const Material& material) -> const char* {
    if (!(material.opacity > 0)) return "invisible_voxels";
    if (options_->mesh.watertight && material.form != Form::cube) return "block_shapes";
    return material.absorption > 0 || material.scattering > 0 ? "media" : nullptr;
  };
  const auto materials = subject.world->materials();
  if (std::ranges::none_of(materials, loss_of)) return {};
  CAIRN_ASSIGN(const TierCounts counts, counts_of(subject.index()));
  for (const auto& [id, count] : counts.materials) {
    if (const char* loss = loss_of(materials[id])) losses_[loss] += count;
  }
  return {};
}

Result<std::unique_ptr<ExportPlan>> ExportPlan::make(const SceneData& scene, const std::filesystem::path& path,
                                                     const SaveOptions& options, int default_lods) {
  const WorldState& whole = Internals::state(scene.world);
  CAIRN_TRY(whole.tier(options.tier));
  int tiers = static_cast<int>(whole.tiers.size());
  for (const SceneObject& object : scene.objects) {
    if (object.alive && object.model) tiers = std::max(tiers, object.model->view().tier_count());
  }
  const int most_lods = tiers - options.tier;
  if (const int lods = options.mesh.lods.value_or(1); lods < 1 || lods > most_lods) {
    return fail(ErrorCode::invalid_argument,
                "{}: MeshExportOptions::lods must be from 1 to {}, since this world's coarsest tier is {}",
                path.string(), most_lods, tiers - 1);
  }
  if (const double scale = options.mesh.scale; std::isnan(scale) || scale < 0x1p-20 || scale > 0x1p20) {
    return fail(ErrorCode::invalid_argument, "{}: MeshExportOptions::scale must be from 2^-20 to 2^20", path.string());
  }
  std::unique_ptr<ExportPlan> plan(new ExportPlan(options));
  // The world is always a separate snapshot, so that it is never mistaken for an object's model.
  CAIRN_ASSIGN(plan->world_, scene.world.cropped(options.region.value_or(Box::everywhere())));
  plan->add_tiers("world", Internals::state(plan->world_), {}, options.mesh.lods.value_or(default_lods));
  plan->add_objects(scene);
  if (whole.source.camera) add_loss(plan->losses_, "camera");
  if (has_own_lighting(whole.source)) add_loss(plan->losses_, "render_settings");
  if (whole.metres_per_voxel != 1 && options.mesh.scale == 1) add_loss(plan->losses_, "metres_per_voxel");
  std::set<Subject> counted;
  for (const ExportNode& export_node : plan->nodes_) {
    const Subject finest = export_node.levels.front().subject;
    if (counted.insert(finest).second) CAIRN_TRY(plan->count_losses(finest));
  }
  return plan;
}

void ExportPlan::drop_levels() {
  for (ExportNode& export_node : nodes_) {
    if (!export_node.thresholds.empty()) losses_["levels_of_detail"] += export_node.thresholds.size();
    export_node.levels.resize(1);
    export_node.thresholds.clear();
  }
}

Result<const Surface*> ExportPlan::surface(Subject subject) {
  std::unique_ptr<Surface>& known = surfaces_[subject];
  if (known != nullptr) return known.get();
  CAIRN_TRY(FaceRules::refresh(rules_[subject.world], *subject.world, meshers_.options().models, FluidShape::levels));
  std::optional<Box> open;
  if (options_->mesh.open_sides && subject.world == &Internals::state(world_)) {
    open = options_->region ? options_->region->at_tier(subject.tier) : subject.index().bounds();
  }
  CAIRN_ASSIGN(known, Surface::make(subject, rules_[subject.world], meshers_, options_->mesh, open));
  return known.get();
}

std::vector<Subject> ExportPlan::subjects_of(std::span<const ExportNode> nodes) {
  std::set<Subject> seen;
  std::vector<Subject> subjects;
  for (const ExportNode& export_node : nodes) {
    for (const ExportNode::Level& level : export_node.levels) {
      if (seen.insert(level.subject).second) subjects.push_back(level.subject);
    }
  }
  return subjects;
}

Result<Meter> ExportPlan::meter_for(std::span<const Subject> subjects) const {
  std::size_t total = 0;
  for (const Subject subject : subjects) {
    CAIRN_ASSIGN(const std::vector<Vec3i> chunks, subject.index().chunks_in());
    total += chunks.size();
  }
  return Meter(options_->progress, total);
}

}  // namespace cairn
