#include "common/pack_options.hpp"

#include <fmt/format.h>

#include "common/text.hpp"

namespace cairn::cli {

void PackOptions::declare(Options& options) {
  options.add_list("--pack", paths_, path_value(),
                   "A Minecraft client jar or resource pack, for models and textures; later ones lie on earlier ones");
}

Result<BlockModels> PackOptions::open(const Snapshot& world) const {
  auto models = BlockModels::open(paths_);
  if (!models || paths_.empty()) return models;
  const auto missing = models->missing_for(world);
  if (!missing) return missing.error();
  if (missing->empty()) return models;
  constexpr std::size_t kNamed = 5;
  const auto named = std::span(*missing).first(std::min(missing->size(), kNamed));
  warn(fmt::format("the packs lack files for {}{}, which keep their built-in shapes; {}", fmt::join(named, ", "),
                   missing->size() > kNamed ? fmt::format(" and {} more blocks", missing->size() - kNamed) : "",
                   models->has_client_jar() ? "they may be of a mod, or of a later version of the game"
                                            : "a resource pack needs the client jar before it"));
  return models;
}

}  // namespace cairn::cli
