#pragma once

#include "cairn/io.hpp"
#include "common/pack_options.hpp"
#include "kit/disk.hpp"

namespace cairn::editor {

/// The choices with which an input is read and drawn. The editor remembers them for each input.
struct Reading {
  /// How much of what was remembered takes the place of choices that were not made.
  enum class Recall : std::uint8_t { nothing, packs, all };

  /// Packs that can no longer be opened are left out, with a warning.
  void recall(const Path& file, Recall what, const std::function<void(const std::string&)>& warn);

  /// Returns the content of such a file.
  std::string text() const;

  /// Opens these packs in place of the present ones.
  Result<void> use_packs(std::vector<Path> packs);

  /// Returns the command-line options that read an import in this way, each after a space.
  std::string import_flags() const;

  OpenOptions options;
  cli::TextureChoice textures;
};

inline Path reading_file(const Folders& folders, const Path& input) { return folders.of_input(input) / "reading.json"; }

}  // namespace cairn::editor
