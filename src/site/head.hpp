#pragma once

// A *head* is the root of one published world: its tiers' roots, and its scene.

#include "cairn/scene.hpp"
#include "site/pack_source.hpp"
#include "world/world_state.hpp"

namespace cairn::published {

/// Numbers the packs that the records of a new pack refer to.
class Links {
 public:
  explicit Links(const PackSource& source) : source_(source) {}

  std::uint32_t add(const PackName& name);

  /// Returns a node with keys of the source as it is stored. It is the reverse of `PackSource::resolved`.
  Node stored(Node node);

  std::vector<PackName> take() { return std::move(links_); }

 private:
  const PackSource& source_;
  std::vector<PackName> links_;
  std::unordered_map<std::string, std::uint32_t> by_path_;
  std::unordered_map<std::uint32_t, std::uint32_t> by_number_;
};

/// Gives the pack of an object's model.
using ModelWriter = std::function<Result<PackName>(const Snapshot&)>;

/// The materials are sorted, because their ids depend on the order in which they were met.
PackContent materials_content(std::span<const Material> materials);

/// The roots of `world` must have keys of `source`. Of `scene`, it takes the objects and the lights.
Result<PackContent> head_content(const WorldState& world, const PackName& materials, const PackSource& source,
                                 const Scene& scene, const ModelWriter& write_model);

/// A model is one pack that holds all the packs of its world, with the head last, as a frame always waits for it.
PackContent model_content(std::span<const std::pair<PackName, Blob>> packs);
Result<Snapshot> open_model(const PackContent& model);

Result<std::vector<Material>> materials_of_head(PackSource& source, const PackName& head);

/// Returns a head's world. `source` must have its materials.
Result<WorldState> world_of_head(const std::shared_ptr<PackSource>& source, const PackName& head);

/// Opens a head with a new source. After `ErrorCode::busy`, supply what is wanted and call it again.
Result<Scene> open_head(const std::shared_ptr<PackSource>& source, const PackName& head);

}  // namespace cairn::published
