#pragma once

// Finds places in a world, and where to stand to see them.

#include <string>
#include <vector>

#include "cairn/progress.hpp"
#include "work/aim.hpp"

namespace cairn::editor {

/// Parses X, Y and Z, or only X and Z for the surface there. It takes them as the game shows or copies them too, as in
/// "XYZ: 1.5 / 64 / -3" and "/tp @s 1 64 -3".
Result<Vec3i> parse_place(const Snapshot& world, std::string_view text);

/// Some matching blocks that lie close together.
struct Place {
  Vec3i cell{};  ///< The one that is nearest to the search's start.
  std::uint64_t count = 0;
  double distance = 0;
};

struct FoundPlaces {
  std::string pattern;        ///< What was looked for.
  std::uint64_t count = 0;    ///< How many blocks fit it.
  std::vector<Place> places;  ///< The nearest of them, in order.
};

/// `text` is a pattern, a part of a block's name, or a word for what has such blocks, as "village" is for its bell.
Result<FoundPlaces> find_places(const Snapshot& world, std::string_view text, Vec3d from,
                                const ProgressCallback& progress);

struct Vantage {
  Camera camera;
  std::optional<int> slice;  ///< Set if the cell is covered from every side.
};

/// Returns a clear view of a cell, from as near to the direction of `camera` as there is one.
Result<Vantage> vantage_of(const Snapshot& world, Vec3i cell, const Camera& camera);

}  // namespace cairn::editor
