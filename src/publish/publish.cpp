#include "cairn/publish.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cmath>
#include <glm/common.hpp>
#include <numeric>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "cairn/minecraft_info.hpp"
#include "formats/bedrock/world_import.hpp"
#include "formats/minecraft/save_layout.hpp"
#include "lod/cut.hpp"
#include "platform/names.hpp"
#include "publish/private_folder.hpp"
#include "publish/save_publisher.hpp"
#include "site/textures.hpp"

namespace cairn {
namespace published {
namespace {

namespace fs = std::filesystem;

using WrittenWorlds = std::vector<WrittenWorld>;

void warn_of_site(const PublishOptions& options, const std::string& message) {
  if (options.warn) options.warn(message);
}

Result<void> check_markers(std::span<const Marker> markers) {
  if (markers.size() > kMaxMarkers) return fail(ErrorCode::too_large, "the limit for a map is {} markers", kMaxMarkers);
  for (const Marker& marker : markers) {
    if (!within_reach(marker.position))
      return fail(ErrorCode::invalid_argument, "the marker \"{}\" must be at three numbers within 2^40 of zero",
                  marker.name);
  }
  return {};
}

/// A marker of a place that is not published would give that place away.
std::vector<Marker> markers_of(std::span<const SiteWorld> worlds, const PublishOptions& options) {
  const std::string& main = worlds.front().dimension;
  const Extent region = Extent::of(options.region.value_or(Box::everywhere()));
  std::vector<Marker> kept;
  std::optional<std::string> first_left_out;
  for (Marker marker : options.markers) {
    marker.dimension = marker.dimension.empty() ? "overworld" : minecraft::dimension_id(marker.dimension);
    if (main.empty() && marker.dimension == "overworld") marker.dimension.clear();
    const bool is_inside = region.distance_to(glm::floor(marker.position) + 0.5) == 0;
    if (is_inside && std::ranges::count(worlds, marker.dimension, &SiteWorld::dimension) != 0) {
      kept.push_back(std::move(marker));
    } else if (!first_left_out) {
      first_left_out = std::move(marker.name);
    }
  }
  if (first_left_out) {
    warn_of_site(
        options,
        fmt::format(
            "{} of the {} markers are left out, as their dimension or place is not published; the first is '{}'",
            options.markers.size() - kept.size(), options.markers.size(), *first_left_out));
  }
  return kept;
}

Result<std::optional<PackName>> write_textures(const WrittenWorlds& worlds, PackFolder& packs,
                                               const PublishOptions& options) {
  if (options.blocks == BlockModels{}) return std::nullopt;
  std::vector<Material> materials;
  for (const WrittenWorld& world : worlds)
    materials.insert(materials.end(), world.materials.begin(), world.materials.end());
  std::set<std::string> missing;
  CAIRN_ASSIGN(const PackContent content, textures_content(options.blocks, materials, missing));
  if (!missing.empty())
    warn_of_site(options, describe_missing_blocks(options.blocks, std::vector(missing.begin(), missing.end())));
  CAIRN_ASSIGN(const PackName name,
               PackWriter(packs.source(0), sink_into(packs), Coding::zstandard).write({PackKind::textures}, content));
  return name;
}

/// Opens the site, has `write` put its worlds' packs there, and changes it.
Result<Publication> with_site(const fs::path& folder, const PublishOptions& options,
                              const std::function<Result<WrittenWorlds>(SiteFolder&)>& write) try {
  CAIRN_TRY(check_markers(options.markers));
  CAIRN_ASSIGN(const auto site, SiteFolder::open(folder, options));
  CAIRN_ASSIGN(const WrittenWorlds worlds, write(*site));
  SiteVersion version{.tier = options.tier, .keep_hidden = options.keep_hidden, .region = options.region};
  Losses lost;
  for (const WrittenWorld& world : worlds) {
    version.worlds.push_back(world.world);
    add_losses(lost, world.lost);
  }
  if (options.strict && !lost.empty()) return refuse_losses(lost, folder);
  if (options.region && worlds.front().world.bounds.empty())
    warn_of_site(options, "there are no voxels within PublishOptions::region; 'cairn info' gives the bounds");
  CAIRN_ASSIGN(version.textures, write_textures(worlds, site->packs(), options));
  CAIRN_ASSIGN(Publication done, site->commit(version, markers_of(version.worlds, options)));
  done.lost = std::move(lost);
  for (const WrittenWorld& world : worlds) {
    done.chunks_read += world.chunks_read;
    if (!world.world.dimension.empty()) done.dimensions.push_back(world.world.dimension);
  }
  return done;
} catch (const fs::filesystem_error& error) {
  return fail(ErrorCode::io, "{}: cannot write it: {}", folder.string(), error.code().message());
}

Result<void> check_publishable(const Snapshot& world, const PublishOptions& options) {
  if (world.is_endless() && !options.region)
    return fail(ErrorCode::too_large, "this world is endless; give a region to publish");
  return options.tier != 0
             ? Internals::state(world).tier(options.tier).and_then([](const Index*) { return Result<void>(); })
             : Result<void>();
}

template <typename T>
Result<T> about_input(const fs::path& input, Result<T> result) {
  if (result || result.error().code == ErrorCode::cancelled || result.error().code == ErrorCode::io) return result;
  return Error{result.error().code, minecraft::about_file(input.string(), result.error().message)};
}

using DimensionWriter = std::function<Result<WrittenWorld>(const OpenOptions&, const ProgressRange&)>;

/// Writes each of a save's dimensions. One that has nothing to show is left out, unless all are like that.
Result<WrittenWorlds> write_dimensions(std::span<const std::string> names, OpenOptions from,
                                       const PublishOptions& options, const DimensionWriter& write) {
  WrittenWorlds worlds;
  std::vector<Error> refusals;
  ProgressRange progress{options.progress, "", 0, 0};
  for (const std::string& name : names) {
    from.minecraft.dimension = name;
    // The overworld comes first, and is usually most of a save.
    progress.stage = name.empty() ? "publishing" : name;
    progress.first = std::exchange(progress.last, &name == &names.back() ? 1 : std::lerp(progress.last, 1.0, 0.7));
    Result<WrittenWorld> world = write(from, progress);
    if (world) {
      worlds.push_back(std::move(*world));
      continue;
    }
    const ErrorCode code = world.error().code;
    const bool is_empty =
        code == ErrorCode::unsupported || world.error().message.find(" has no chunks") != std::string::npos;
    if (!is_empty) return world.error();
    refusals.push_back(world.error());
  }
  if (worlds.empty()) return refusals.front();
  for (const Error& refusal : refusals) {
    if (refusal.code == ErrorCode::unsupported) warn_of_site(options, refusal.message);
  }
  return worlds;
}

Result<PrivateFolder> cache_of(const SiteFolder& site, const PublishOptions& options) {
  if (options.cache.empty()) return PrivateFolder::temporary();
  const fs::path within = resolved_so_far(fs::current_path() / options.cache).lexically_relative(site.path());
  if (!within.empty() && *within.begin() != "..") {
    return fail(ErrorCode::invalid_argument,
                "{}: the cache tells of hidden blocks, so PublishOptions::cache must lie outside the site",
                options.cache.string());
  }
  Result<PrivateFolder> folder = PrivateFolder::of_site(options.cache, site.path());
  if (folder || folder.error().code == ErrorCode::busy) return folder;
  warn_of_site(options,
               fmt::format("{}; without PublishOptions::cache, each run reads the whole save", folder.error().message));
  return PrivateFolder::temporary();
}

Result<WrittenWorlds> write_java_save(const fs::path& save, std::span<const std::string> names, SiteFolder& site,
                                      const OpenOptions& from, const PublishOptions& options) {
  CAIRN_ASSIGN(const PrivateFolder cache, cache_of(site, options));
  return write_dimensions(names, from, options, [&](const OpenOptions& one, const ProgressRange& progress) {
    const std::string name = minecraft::dimension_id(one.minecraft.dimension);
    const fs::path own = cache.path() / fmt::format("dimension-{:016x}", XXH3_64bits(name.data(), name.size()));
    return about_input(save, write_save({save, one, options, site, own, progress}));
  });
}

Result<WrittenWorld> write_opened(const fs::path& input, SiteFolder& site, OpenOptions from,
                                  const PublishOptions& options, const ProgressRange& progress) {
  const double middle = std::midpoint(progress.first, progress.last);
  from.progress = [&](const Progress& now) {
    return ProgressRange{progress.callback, std::string(now.stage), progress.first, middle}
        .report(now.fraction, 1)
        .has_value();
  };
  // The tiers of a save are built from what is left after hiding.
  from.full_detail_only = !options.keep_hidden && options.tier == 0 && bedrock::is_world(input);
  CAIRN_ASSIGN(const Scene scene, open_scene(input, from));
  CAIRN_TRY(about_input(input, check_publishable(scene.world(), options)));
  return about_input(
      input, write_scene(scene, site.packs(), options, {progress.callback, progress.stage, middle, progress.last}));
}

}  // namespace
}  // namespace published

Result<Publication> publish(const Snapshot& world, const std::filesystem::path& folder, const PublishOptions& options) {
  return publish(Scene(world), folder, options);
}

Result<Publication> publish(const Scene& scene, const std::filesystem::path& folder, const PublishOptions& options) {
  using namespace published;
  CAIRN_TRY(check_publishable(scene.world(), options));
  return with_site(folder, options, [&](SiteFolder& site) -> Result<WrittenWorlds> {
    CAIRN_ASSIGN(WrittenWorld world, write_scene(scene, site.packs(), options, {options.progress, "publishing"}));
    return WrittenWorlds{std::move(world)};
  });
}

Result<Publication> publish_file(const std::filesystem::path& input, const std::filesystem::path& folder,
                                 const OpenOptions& from, const PublishOptions& options) {
  using namespace published;
  CAIRN_TRY(about_input(input, Store::check_cap(from.max_memory)));
  OpenOptions narrowed = from;
  if (options.region && from.minecraft.regions.empty()) narrowed.minecraft.regions = {*options.region};
  const bool is_save = from.entry.empty() && is_minecraft_save(input);
  const bool takes_all = is_save && from.minecraft.dimension.empty() && !options.region;
  std::vector<std::string> names = takes_all ? dimensions_of_save(input) : std::vector<std::string>();
  if (names.empty()) names.push_back(from.minecraft.dimension);
  return with_site(folder, options, [&](SiteFolder& site) {
    if (is_save && !bedrock::is_world(input)) return write_java_save(input, names, site, narrowed, options);
    return write_dimensions(names, narrowed, options, [&](const OpenOptions& one, const ProgressRange& progress) {
      return write_opened(input, site, one, options, progress);
    });
  });
}

}  // namespace cairn
