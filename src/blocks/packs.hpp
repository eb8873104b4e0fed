#pragma once

#include <mutex>
#include <nlohmann/json_fwd.hpp>

#include "base/resource_budget.hpp"
#include "base/texture.hpp"
#include "blocks/block_traits.hpp"
#include "blocks/pack_files.hpp"

namespace cairn {

/// A stack of packs, which keeps each file that it has read. It is safe on any number of threads, and what it hands out
/// lasts as long as it does.
///
/// A *location* names a file as the game does: "minecraft:block/stone", where the namespace may be left out.
class Packs {
 public:
  struct JsonFile {
    std::string path;  ///< For messages.
    std::shared_ptr<const nlohmann::json> value;
  };

  explicit Packs(std::vector<PackFiles> stack);

  /// `kind` is the folder, as in "models". Both give null if no pack has the file.
  Result<const JsonFile*> json(std::string_view kind, std::string_view location) const;
  /// The first frame, if it is animated.
  Result<const Texture*> texture(std::string_view location) const;

  /// What the packs' colour maps make of a built-in tint of that kind.
  Result<Color> mapped_tint(Tint kind, Color tint) const;

  bool has_client_jar() const { return std::ranges::any_of(stack_, &PackFiles::is_client_jar); }

  /// The blocks that the packs' data gives a tag.
  Result<std::vector<std::string>> block_tag(std::string_view location) const;

 private:
  struct Found {
    std::string path;
    Buffer bytes;
  };

  Result<std::optional<Found>> read_topmost(const std::string& name, std::uint64_t max_bytes) const;
  Result<JsonFile> parse(const Found& file) const;

  std::vector<PackFiles> stack_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::optional<JsonFile>> json_;
  mutable std::map<std::string, std::optional<Texture>> textures_;
  mutable ResourceBudget budget_;
};

/// With its namespace, and in lower case.
std::string full_location(std::string_view location);

}  // namespace cairn
