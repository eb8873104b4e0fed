#include "input.hpp"

#include "text.hpp"

#include "store_options.hpp"

namespace cairn::cli {

void Input::declare(Options& options) {
  options.add("INPUT", path, path_value(), "A voxel file or a scene, gzipped or not, recognised by its content");
  options.add("--region", region, box_value(), "Keep only X0,Y0,Z0,X1,Y1,Z1: full-detail voxels, corners included");
  options.add("--tier", tier, int_value(0), "Use this tier: 0 is full detail, and a cell of tier N spans 2^N voxels");
  options.add("--lod-rule", open_options.lod_rule, lod_rule_value(),
              "How coarser tiers are made: silhouette, the default, keeps poles and cables");
  declare_max_memory(options, open_options.max_memory);
}

Result<Scene> Input::load_scene() const {
  auto scene = open_scene(path, open_options);
  if (!scene) return scene;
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

tl::unexpected<Error> Input::named(const Error& error) const {
  return tl::unexpected(Error{error.code, path.string() + ": " + error.message});
}

}  // namespace cairn::cli
