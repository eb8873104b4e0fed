#include "publish/world_publisher.hpp"

#include <cmath>
#include <deque>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "cairn/io.hpp"
#include "formats/common/metadata_losses.hpp"
#include "publish/column_updater.hpp"
#include "publish/private_folder.hpp"
#include "publish/snapshot_columns.hpp"
#include "scene/scene_data.hpp"
#include "store/streamed_ladder.hpp"
#include "world/from_tier.hpp"
#include "world/tier_counts.hpp"

namespace cairn::published {
namespace {

bool is_from_save(const Source& source) {
  const std::string& format = source.format == "cairn" ? source.converted_from : source.format;
  return format == "anvil" || format == "bedrock";
}

/// The coarser tiers of a crop would show a little of what lies around it, so they are rebuilt.
Result<WorldState> with_own_tiers(WorldState world) {
  if (!world.has_cropped_tiers) return world;
  CAIRN_ASSIGN(const std::shared_ptr<NewWorld> file,
               NewWorld::create_temporary(world.material_table, world.memory_cap));
  CAIRN_ASSIGN(Index full_detail, file->add_tier(world.tiers[0], 0));
  world.tiers = {std::move(full_detail)};
  CAIRN_ASSIGN(world, with_ladder(*file, std::move(world), {ProgressCallback(), ""}));
  return keeping_open(file, std::move(world));
}

/// Takes out what is hidden in a save that has been opened whole. Its packs go to `folder`.
struct HiddenWorld {
  static Result<HiddenWorld> of(WorldState world, const Box& region, PackFolder& folder,
                                const std::filesystem::path& scratch, const ProgressRange& progress) {
    CAIRN_ASSIGN(const auto columns, SnapshotColumns::of(world, region));
    HiddenWorld hidden{{folder.source(world.memory_cap), sink_into(folder), Coding::zstandard}};
    ColumnCache cache(scratch);
    PackedTiers tiers(hidden.writer, world.lod_rule);
    const Disclosure disclosure{region};
    const ColumnUpdate update{*columns, disclosure, cache, hidden.writer, tiers, world.memory_cap};
    CAIRN_ASSIGN(ColumnUpdate::Outcome outcome, update.run(columns->places(), progress));
    hidden.materials = std::move(outcome.materials);
    hidden.state = std::move(world);
    hidden.state.tiers = std::move(outcome.tiers);
    hidden.state.material_table = hidden.writer.source()->names().table();
    return hidden;
  }

  PackWriter writer;
  WorldState state{};
  std::vector<Material> materials{};
};

/// Returns the objects and lights of a scene, in cells of a tier.
Result<Scene> objects_of(const Scene& scene, const PublishOptions& options) {
  Scene objects = scene.copy();
  objects.set_world({});
  if (options.region) CAIRN_TRY(objects.crop(*options.region));
  const double scale = std::ldexp(1.0, -options.tier);
  for (const ObjectInfo& object : objects.objects())
    CAIRN_TRY(objects.set_transform(
        object.id, {object.transform.position * scale, object.transform.rotation, object.transform.scale * scale}));
  std::vector<Light> lights = objects.lights();
  for (Light& light : lights) {
    light.position *= scale;
    light.intensity *= scale * scale;
  }
  CAIRN_TRY(objects.set_lights(std::move(lights)));
  return objects;
}

class SceneWriter {
 public:
  SceneWriter(PackFolder& folder, const PublishOptions& options) : folder_(folder), options_(options) {}

  Result<WrittenWorld> write(const Scene& scene, const ProgressRange& progress) {
    CAIRN_ASSIGN(const Scene objects, objects_of(scene, options_));
    CAIRN_ASSIGN(WrittenWorld written, write_main(scene.world(), objects, progress));
    written.materials.insert(written.materials.end(), model_materials_.begin(), model_materials_.end());
    add_losses(written.lost, lost_in_reading(scene.world()));
    if (const auto& playing = data_of(scene).world_playing; playing && !written.lost.contains("later_frames"))
      add_loss(written.lost, "later_frames", playing->animation->frame_count() - 1);
    for (const SceneObject& object : data_of(objects).objects) {
      if (object.alive && object.playing)
        add_loss(written.lost, "later_frames", object.playing->animation->frame_count() - 1);
    }
    return written;
  }

 private:
  bool hides(const Snapshot& world) const { return !options_.keep_hidden && is_from_save(world.source()); }

  Result<WrittenWorld> write_main(const Snapshot& world, const Scene& objects, const ProgressRange& progress) {
    const ModelWriter models = [this](const Snapshot& model) { return write_model(model); };
    const Box region = options_.region.value_or(Box::everywhere());
    if (!hides(world)) {
      CAIRN_ASSIGN(const Snapshot part, options_.region ? world.cropped(region) : world);
      CAIRN_ASSIGN(WorldState state, with_own_tiers(Internals::state(part)));
      state.source = source_within(state.source, region);
      CAIRN_ASSIGN(WrittenWorld written, write_from_tier(state, options_.tier, folder_, progress, objects, models));
      // A map leaves out a save's chests and entities on purpose.
      if (is_from_save(world.source())) return written;
      CAIRN_ASSIGN(written.lost, metadata_losses(Internals::state(part), Box::everywhere()));
      return written;
    }

    WorldState state = Internals::full_detail(world);
    state.source = source_within(state.source, region);
    if (options_.tier != 0) {
      const double middle = std::lerp(progress.first, progress.last, 0.9);
      CAIRN_ASSIGN(const WorldState whole,
                   hidden_in_private(state, region, {progress.callback, progress.stage, progress.first, middle}));
      return write_from_tier(whole, options_.tier, folder_, {progress.callback, progress.stage, middle, progress.last},
                             objects, models);
    }
    CAIRN_ASSIGN(const PrivateFolder scratch, PrivateFolder::temporary());
    CAIRN_ASSIGN(HiddenWorld hidden, HiddenWorld::of(state, region, folder_, scratch.path(), progress));
    CAIRN_ASSIGN(const PackName head, hidden.writer.write_head(hidden.state, hidden.materials, objects, models));
    return WrittenWorld{{state.source.minecraft.dimension, head, hidden.state.tiers[0].bounds()},
                        std::move(hidden.materials)};
  }

  /// The result is valid while this lives.
  Result<WorldState> hidden_in_private(const WorldState& world, const Box& region, const ProgressRange& progress) {
    CAIRN_ASSIGN(PrivateFolder made, PrivateFolder::temporary());
    const std::filesystem::path path = scratch_.emplace_back(std::move(made)).path();
    PackFolder& packs = scratch_packs_.emplace_back(path / "packs", path / "staged");
    CAIRN_ASSIGN(HiddenWorld hidden, HiddenWorld::of(world, region, packs, path, progress));
    return std::move(hidden.state);
  }

  Result<PackName> write_model(const Snapshot& model) {
    const WorldState* identity = &Internals::full_detail(model);
    if (const auto known = models_.find(identity); known != models_.end()) return known->second;
    CAIRN_ASSIGN(const WorldState state, hides(model)
                                             ? hidden_in_private(*identity, Box::everywhere(), {ProgressCallback(), ""})
                                             : with_own_tiers(Internals::state(model)));
    CAIRN_ASSIGN(const std::vector<Material> used, materials_in_use(state));
    model_materials_.insert(model_materials_.end(), used.begin(), used.end());
    CAIRN_ASSIGN(const PackContent content, pack_model(state));
    CAIRN_ASSIGN(
        models_[identity],
        PackWriter(folder_.source(0), sink_into(folder_), Coding::zstandard).write({PackKind::model}, content));
    return models_[identity];
  }

  PackFolder& folder_;
  const PublishOptions& options_;
  std::deque<PrivateFolder> scratch_;
  std::deque<PackFolder> scratch_packs_;
  std::map<const WorldState*, PackName> models_;
  std::vector<Material> model_materials_;
};

}  // namespace

PackSink sink_into(PackFolder& folder) {
  return [&folder](const PackName& name, Bytes file) { return folder.put(name, file); };
}

Source source_within(Source source, const Box& region) {
  if (source.minecraft.spawn && !region.contains(*source.minecraft.spawn)) source.minecraft.spawn.reset();
  return source;
}

Result<WrittenWorld> write_from_tier(const WorldState& world, int tier, PackFolder& folder,
                                     const ProgressRange& progress, const Scene& objects,
                                     const ModelWriter& write_model) {
  CAIRN_TRY(world.tier(tier));
  WorldState shown = from_tier(world, tier);
  shown.source.minecraft = world.source.minecraft;
  if (auto& spawn = shown.source.minecraft.spawn) *spawn >>= tier;
  // Both uses below need the counts.
  for (Index& index : shown.tiers) {
    CAIRN_ASSIGN(TierCounts counts, counts_of(index));
    index = index.with_counts(std::move(counts));
  }
  CAIRN_ASSIGN(const PackName head, write_world(shown, sink_into(folder), progress, objects, write_model));
  CAIRN_ASSIGN(std::vector<Material> materials, materials_in_use(shown));
  return WrittenWorld{{world.source.minecraft.dimension, head, shown.tiers[0].bounds()}, std::move(materials)};
}

Result<WrittenWorld> write_scene(const Scene& scene, PackFolder& folder, const PublishOptions& options,
                                 const ProgressRange& progress) {
  return SceneWriter(folder, options).write(scene, progress);
}

}  // namespace cairn::published
