#include "input.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "common/minecraft_options.hpp"
#include "common/store_options.hpp"
#include "common/text.hpp"
#include "common/voxelize_options.hpp"

namespace cairn::cli {

void Input::declare(Options& options) {
  options.add("INPUT", path, path_value(),
              "A voxel file, a mesh, a Quake 2 map or a scene, or a Minecraft save; gzipped or zipped too");
  options.add("--region", region, box_value(), "Keep only X0,Y0,Z0,X1,Y1,Z1: full-detail voxels, corners included");
  options.add("--tier", tier, int_value(0), "Use this tier: 0 is full detail, and a cell of tier N spans 2^N voxels");
  options.add("--lod-rule", open_options.lod_rule, lod_rule_value(),
              "How coarser tiers are made: silhouette, the default, keeps poles and cables");
  options.add("--entry", open_options.entry, text_value("NAME"),
              "Of a zip or an .npz that holds several: the file or the array to read");
  declare_max_memory(options, open_options.max_memory);
  declare_minecraft_options(options, open_options.minecraft);
  declare_voxelize_options(options, open_options.voxelize);
}

void Input::need(const Box& cells, int of_tier) {
  // A cell of a coarser tier depends on what lies a few such cells around it.
  constexpr double kReach = 8;
  const double scale = std::ldexp(1.0, std::min(of_tier, 32));
  const double margin = tier.value_or(0) == 0 ? 0 : std::ldexp(kReach, std::min(tier.value_or(0), 32));
  const auto voxel = [](Vec3d at) {
    return Vec3i(glm::clamp(at, Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max)));
  };
  open_options.minecraft.regions.push_back(
      {voxel(Vec3d(cells.min) * scale - margin), voxel((Vec3d(cells.max) + 1.0) * scale - 1.0 + margin)});
}

Result<Scene> Input::open_needed() const {
  Input narrowed = *this;
  if (region && open_options.minecraft.regions.empty()) narrowed.need(*region, 0);
  const ImportReporter reporter(narrowed.open_options);
  return open_scene(path, narrowed.open_options);
}

Result<Scene> Input::load_scene() const {
  auto scene = open_needed();
  if (!scene) return scene;
  if (scene->object_count() == 0) warn_of_idle_options(path, scene->world().source().format, open_options.voxelize);
  if (!open_options.minecraft.dimension.empty() && scene->object_count() == 0 &&
      scene->world().source().format != "anvil" && scene->world().source().format != "bedrock") {
    warn(path.string() + ": --dimension is for a Minecraft save");
  }
  const GridView view = scene->world().view();
  if (const auto bounds = view.bounds(tier.value_or(0)); !bounds) return named(bounds.error());
  if (!region) return scene;
  if (const auto cropped = scene->crop(*region); !cropped) return named(cropped.error());
  return scene;
}

Result<Snapshot> Input::load() const {
  return load_scene().and_then([&](const Scene& scene) -> Result<Snapshot> {
    if (scene.object_count() > 0) warn(path.string() + ": only the scene's world is read, not its objects");
    return scene.world();
  });
}

void Input::warn_of(const Losses& lost, const Losses& unread, const std::filesystem::path& output) const {
  for (const auto& [kind, count] : lost) {
    const std::uint64_t in_reading = unread.contains(kind) ? std::min(unread.at(kind), count) : 0;
    if (in_reading != 0) warn_of_losses(path.string() + ": left out", {{kind, in_reading}});
    if (in_reading != count) warn_of_losses(output.string() + " could not hold", {{kind, count - in_reading}});
  }
}

void Input::warn_if_missed(const Scene& scene) const {
  if (region && scene.object_count() == 0 && scene.world().view().bounds().value_or(*region).empty())
    warn(path.string() + ": there are no voxels within --region; 'cairn info' gives the bounds");
}

Error Input::named(const Error& error) const { return Error{error.code, path.string() + ": " + error.message}; }

}  // namespace cairn::cli
