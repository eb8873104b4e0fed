#pragma once

// Which versions of the game a pack and its overlays are for.

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// The game counts up the formats of resource packs, and those of data packs, as it changes them.
struct PackFormat {
  int major = 0;
  int minor = 0;

  friend auto operator<=>(const PackFormat&, const PackFormat&) = default;
};

/// Both ends are included.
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
  std::vector<Overlay> overlays;  ///< Later ones lie on earlier ones.

  /// Fails only if it has overlays that cannot be understood. Errors give the cause alone.
  static Result<PackMeta> parse(Bytes json);

  /// The folders of the overlays for a game, in order. With none given, it is the newest that the pack is for.
  std::vector<std::string> overlays_for(std::optional<PackFormat> game) const;
};

/// The format of resource packs that a client jar reads, by its version.json.
std::optional<PackFormat> parse_game_format(Bytes json);

}  // namespace cairn
