#pragma once

// The editor's own files.

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "cairn/result.hpp"

namespace cairn::editor {

using Path = std::filesystem::path;

/// Where they are.
struct Folders {
  static Folders of_user();

  Path settings() const { return config / "editor.json"; }
  Path worlds() const { return data / "worlds"; }

  /// With the home folder in place of a leading "~/".
  Path expanded(const std::string& typed) const {
    return typed.starts_with("~/") ? home / typed.substr(2) : Path(typed);
  }

  /// Holds what belongs to one input: its cameras and its recovery worlds.
  Path of_input(const Path& input) const;

  Path home;
  Path config;
  Path data;
};

/// Of a file of up to 64 MiB, gzipped or not.
Result<std::string> read_text(const Path& path);

/// Makes any missing folders. The file appears whole or not at all, and is gzipped if the one that it replaces was.
Result<void> write_text(const Path& path, std::string_view text);

/// It may have comments. A file that is missing or blank is an empty object.
Result<nlohmann::json> read_json(const Path& path);

/// As in "Terrain.cairn", or if that exists, "Terrain 2.cairn".
Path unused_path(const Path& folder, const std::string& stem, const std::string& extension);

/// In lower case, as far as it is ASCII.
std::string folded(std::string_view text);

}  // namespace cairn::editor
