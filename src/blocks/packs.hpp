#pragma once

#include <functional>
#include <mutex>
#include <nlohmann/json_fwd.hpp>

#include "base/resource_budget.hpp"
#include "base/texture.hpp"
#include "blocks/block_traits.hpp"
#include "blocks/pack_files.hpp"

namespace cairn {

class BlockModels;

/// A stack of packs, which caches each file that it has read. It is thread-safe, and the pointers that it returns are
/// valid while it lives.
///
/// A *location* names a file as the game does: "minecraft:block/stone", where the namespace may be left out.
class Packs {
 public:
  struct JsonFile {
    std::string path;  ///< For messages.
    std::shared_ptr<const nlohmann::json> value;
  };

  explicit Packs(std::vector<PackFiles> stack);

  static BlockModels models_of(std::vector<PackFiles> stack);

  /// Returns, of each pack of `models`, only the files that `use` makes the models that it is given read.
  static Result<std::vector<PackExcerpt>> excerpts(const BlockModels& models,
                                                   const std::function<Result<void>(const BlockModels&)>& use);

  /// `kind` is the folder, as in "models". This and `texture` return null if no pack has the file.
  Result<const JsonFile*> json(std::string_view kind, std::string_view location) const;
  /// Returns the first frame of an animated texture.
  Result<const Texture*> texture(std::string_view location) const;

  /// Returns the pack that a texture comes from, or null. A later pack has a greater address.
  const PackFiles* texture_source(std::string_view location) const;

  /// Converts a built-in tint of that kind to the colour that the packs' colour maps give.
  Result<Color> mapped_tint(Tint kind, Color tint) const;

  bool has_client_jar() const { return std::ranges::any_of(stack_, &PackFiles::is_client_jar); }

  /// Returns the blocks that have a tag in the packs' data.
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
  /// The files that were asked for, by pack and name. The value is false if only a file's presence mattered.
  mutable std::map<std::pair<std::size_t, std::string>, bool> used_;
};

/// Returns `location` with its namespace, and in lower case.
std::string full_location(std::string_view location);

}  // namespace cairn
