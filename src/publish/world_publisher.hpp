#pragma once

#include "publish/manifest.hpp"
#include "publish/pack_folder.hpp"
#include "publish/pack_writer.hpp"

namespace cairn::published {

/// One world whose packs have been written.
struct WrittenWorld {
  SiteWorld world{};
  std::vector<Material> materials{};  ///< Its own, and those of its objects.
  Losses lost{};
  std::uint64_t chunks_read = 0;
};

PackSink sink_into(PackFolder& folder);

/// Returns `source` without its spawn, if that lies outside `region`.
Source source_within(Source source, const Box& region);

/// Writes the packs of a scene, with `options.region`, `tier` and `keep_hidden` applied.
Result<WrittenWorld> write_scene(const Scene& scene, PackFolder& folder, const PublishOptions& options,
                                 const ProgressRange& progress);

/// Writes the packs of a world that is ready to be shown, from `tier` on.
Result<WrittenWorld> write_from_tier(const WorldState& world, int tier, PackFolder& folder,
                                     const ProgressRange& progress, const Scene& objects = Scene(),
                                     const ModelWriter& write_model = {});

}  // namespace cairn::published
