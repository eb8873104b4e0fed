#pragma once

// Which versions of the game a pack and its overlays are for.

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// The version number of a resource pack's or data pack's format. The game raises it with each change.
struct PackFormat {
  int major = 0;
  int minor = 0;

  friend auto operator<=>(const PackFormat&, const PackFormat&) = default;
};

/// An inclusive range of formats.
struct PackFormats {
  PackFormat oldest;
  PackFormat newest;
};

/// A pack's pack.mcmeta.
struct PackMeta {
  struct Overlay {
    std::string folder;
    PackFormats formats;
  };

  PackFormats formats;
  std::vector<Overlay> overlays;  ///< Later ones override earlier ones.

  /// Fails only if it has overlays that cannot be understood. Errors give the cause alone.
  static Result<PackMeta> parse(Bytes json);

  /// Returns the overlay folders for a game version, in order. The default is the newest version that the pack
  /// supports.
  std::vector<std::string> overlays_for(std::optional<PackFormat> game) const;
};

/// The format of resource packs that a client jar reads, by its version.json.
std::optional<PackFormat> parse_game_format(Bytes json);

}  // namespace cairn
