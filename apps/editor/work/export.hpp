#pragma once

#include "cairn/io.hpp"
#include "kit/disk.hpp"

namespace cairn::editor {

/// What the user chooses in the Export dialog, besides the path.
struct ExportChoices {
  enum class Kind : std::uint8_t { file, save_copy, new_save };

  Kind kind = Kind::file;
  Path base{};  ///< The save that `save_copy` copies.
  MinecraftWriteOptions minecraft{};

  /// Whether an export to `path` takes `minecraft`.
  bool is_for_minecraft(const Path& path) const;
};

struct Exported {
  std::string summary{};  ///< As in "Exported house.schem for Minecraft 1.21".
  Losses lost{};
  std::vector<std::string> warnings{};
};

/// Writes a file or a save. `options.minecraft` and `options.warn` are replaced.
Result<Exported> export_scene(const Scene& scene, const Path& path, const ExportChoices& choices, SaveOptions options);

}  // namespace cairn::editor
