#pragma once

// The editor's own files.

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "cairn/result.hpp"

namespace cairn::editor {

using Path = std::filesystem::path;

/// The folders that hold the editor's settings and data.
struct Folders {
  static Folders of_user();

  Path settings() const { return config / "editor.json"; }
  Path worlds() const { return data / "worlds"; }

  /// Replaces a leading "~/" with the home folder, and drops the quotes that Explorer's "Copy as path" adds.
  Path expanded(std::string typed) const {
    if (typed.size() > 2 && typed.starts_with('"') && typed.ends_with('"')) typed = typed.substr(1, typed.size() - 2);
    return typed.starts_with("~/") ? home / typed.substr(2) : Path(typed);
  }

  /// Returns the folder for one input's cameras and recovery worlds.
  Path of_input(const Path& input) const;

  Path home;
  Path config;
  Path data;
  Path game_saves;
};

/// Reads a file of up to 64 MiB, gzipped or not.
Result<std::string> read_text(const Path& path);

/// Writes a file atomically, and makes any missing folders. It is gzipped if the file that it replaces was.
Result<void> write_text(const Path& path, std::string_view text);

/// The file may have comments. A missing or blank file gives an empty object.
Result<nlohmann::json> read_json(const Path& path);

/// Returns a free name, as in "Terrain.cairn", or if that exists, "Terrain 2.cairn".
Path unused_path(const Path& folder, const std::string& stem, const std::string& extension);

/// Gives a name that has no extension that of `like`.
inline Path with_extension(Path path, const Path& like) {
  return path.has_extension() ? path : path += like.extension();
}

/// Converts the ASCII letters of `text` to lower case.
std::string lower_cased(std::string_view text);

/// Replaces the marks of a name such as "mod:caves/deep" that a file's name cannot have on this system.
std::string dimension_in_file_name(std::string dimension);

}  // namespace cairn::editor
