#include "gpu/resident_scene.hpp"

#include <glm/common.hpp>

#include "gpu/material_words.hpp"

namespace cairn::gpu {

ResidentScene::ResidentScene(Heap& heap, Backend& backend) : heap_(heap), backend_(backend) {
  heap_.make_room = [this] {
    drop_unused(0);
    if (world_.cut != nullptr) world_.cut->evict(frame_);
  };
}

void ResidentScene::begin_frame() {
  constexpr std::uint32_t kKeptFrames = 600;
  ++frame_;
  drop_unused(kKeptFrames);
}

void ResidentScene::clear() {
  world_ = {};
  for (auto& resident_materials : resident_materials_) heap_.release(resident_materials.second.table);
  resident_materials_.clear();
  objects_.clear();
}

void ResidentScene::drop_unused(std::uint32_t frames) {
  std::erase_if(objects_, [&](const auto& entry) { return frame_ - entry.second.used > frames; });
  for (auto& [materials, resident_materials] : resident_materials_) {
    if (frame_ - resident_materials.used > frames) heap_.release(resident_materials.table);
  }
  std::erase_if(resident_materials_, [&](const auto& entry) { return frame_ - entry.second.used > frames; });
}

Result<const ResidentScene::ResidentMaterials*> ResidentScene::resident_materials_for(const Snapshot& world) {
  const auto& materials = Internals::state(world).material_table;
  ResidentMaterials& resident_materials = resident_materials_[materials.get()];
  resident_materials.materials = materials;
  resident_materials.used = frame_;
  if (resident_materials.render_materials == nullptr) {
    CAIRN_ASSIGN(resident_materials.render_materials, MaterialTable::make(*materials, models_));
  }
  if (resident_materials.table.empty())
    CAIRN_TRY(heap_.replace<std::uint32_t>(resident_materials.table,
                                           material_words(*resident_materials.render_materials), 0));
  return &resident_materials;
}

Result<void> ResidentScene::show(Entry& entry, const Snapshot& world, std::optional<int> top,
                                 const ResidentCut::Request& request) {
  entry.used = frame_;
  if (entry.cut == nullptr)
    entry.cut = std::make_unique<ResidentCut>(heap_, std::bind_front(&Backend::pack, &backend_));
  CAIRN_ASSIGN(const ResidentMaterials* resident_materials, resident_materials_for(world));
  CAIRN_TRY(
      entry.cut->follow({world, resident_materials->render_materials, top.value_or(ShownWorld{}.top), shows_looks_}));
  const Result<void> updated = entry.cut->update(request);
  shortfall_ = entry.cut->shortfall();
  CAIRN_TRY(updated);

  // Coarse cells reach a little past the voxels that they stand for.
  const int tier = entry.cut->complete() ? request.cut.coarsest() : world.view().tier_count() - 1;
  const Box voxels = Internals::state(world).tiers[0].bounds().clipped(entry.cut->world().kept(0));
  const Box cells = voxels.at_tier(tier);
  const Vec3i last_within(static_cast<int>((1u << tier) - 1));
  entry.space = {entry.cut.get(), resident_materials->table.at,
                 cells.empty() ? cells : Box{cells.min << tier, cells.max << tier | last_within}};
  return {};
}

Result<std::vector<ShownSpace>> ResidentScene::update(const Scene& scene, const FramePlan& plan,
                                                      const RenderOptions& options) {
  if (std::exchange(models_, options.blocks) != options.blocks) clear();
  shows_looks_ = options.shading != Shading::path;
  // Chunks that this attempt does not show may be evicted, so all that it does show are marked first.
  for (auto& entry : objects_) entry.second.used = std::min(entry.second.used, frame_ - 1);
  std::map<Entry*, const ObjectBvh::Item*> models;
  std::vector<Entry*> entries(plan.items.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Snapshot& model = plan.items[i].object->model;
    entries[i] = &objects_[{&Internals::state(model), plan.items[i].tier}];
    if (std::exchange(entries[i]->used, frame_) != frame_) models[entries[i]] = &plan.items[i];
  }

  // A path may go anywhere.
  const CullVolume cull_volume =
      options.shading == Shading::path
          ? CullVolume()
          : CullVolume(plan, options.color && options.shading == Shading::lit, scene.lights());
  CAIRN_TRY(show(world_, scene.world(), options.slice,
                 {plan.cut, cull_volume, plan.ray_generator.anchor, options.wait_for_data, frame_}));
  complete_ = world_.cut->complete();
  for (const auto& [entry, item] : models) {
    CAIRN_TRY(show(*entry, item->object->model, {}, {Cut(item->tier), CullVolume(), {}, true, frame_}));
  }

  std::vector<ShownSpace> spaces{world_.space};
  spaces[0].placed.anchor = plan.ray_generator.anchor;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::optional<PlacedObject> placed = PlacedObject::of(plan.items[i], plan.ray_generator.anchor);
    if (!placed) continue;
    spaces.push_back(entries[i]->space);
    spaces.back().placed = *placed;
    spaces.back().pixels = plan.items[i].pixels;
  }
  return spaces;
}

CutTotals ResidentScene::shown() const {
  CutTotals all = world_.cut != nullptr ? world_.cut->shown() : CutTotals{};
  for (const auto& [model, entry] : objects_) {
    if (entry.used != frame_ || entry.cut == nullptr) continue;
    const CutTotals& own = entry.cut->shown();
    all = {all.words + own.words, all.chunks + own.chunks, all.faces + own.faces};
  }
  return all;
}

}  // namespace cairn::gpu
