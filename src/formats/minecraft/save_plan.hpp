#pragma once

// Where each chunk of a save is, found without reading most of them.

#include <map>

#include "cairn/io.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/region_file.hpp"
#include "formats/minecraft/save_layout.hpp"
#include "world/cells.hpp"

namespace cairn::minecraft {

/// A tile is the unit of an import: the 8 x 8 chunks under one cell of the index's level 1. Its Y is 0.
inline constexpr int kTileShift = 3;
constexpr Vec3i tile_of(ChunkPos chunk) { return {chunk.x >> kTileShift, 0, chunk.y >> kTileShift}; }

struct PlannedChunk {
  ChunkPos place{};
  std::uint32_t file = 0;
  int slot = 0;
};

/// What was left out, and the words for whatever was damaged.
struct Omissions {
  std::map<std::string, std::uint64_t> counts;
  std::vector<std::string> damage;
  std::uint64_t unfinished_with_blocks = 0;  ///< Of the unfinished chunks.
  int newest_version = 0;                    ///< The highest data version of any chunk.

  void add(const Omissions& more);

  void add_damage(const std::string& reason, std::string message) {
    ++counts[reason];
    damage.push_back(std::move(message));
  }
};

struct SavePlan {
  struct File {
    RegionFile region;
    std::optional<ChunkPos> place;  ///< In regions. None if its chunks do not lie as its table has them.
    bool has_numeric_ids = false;
    std::uint64_t stamp = 0;  ///< A hash of its table, which the game changes with every chunk, and of a few chunks.
    std::size_t chunk_count = 0;
    std::vector<int> cut_off;  ///< The slots whose chunks lie past its end.
    std::optional<RegionFile> entities;
  };

  /// A chunk lies where it says, because files get renamed. But files that would then lie on one another were copied,
  /// and go by their names, as in the game.
  static Result<SavePlan> of(std::vector<RegionFile> regions, ResourceBudget& budget);
  static Result<SavePlan> of(const SaveLayout& layout, const OpenOptions& options, ResourceBudget& budget);

  ResourceBudget* budget = nullptr;  ///< Reading the chunks pays from it too, so it must outlive the plan.
  std::vector<File> files;
  std::map<Vec3i, std::vector<PlannedChunk>, CellOrder> tiles;
  Omissions omissions;
  Registries registries;

  /// Whether a map editor made the save, and left all of it for the game to decorate. Chunks that the game has then
  /// begun on look like any that are unfinished, but are part of the map.
  bool is_painted = false;

  std::string path;              ///< For messages: the folder of the region files, or the only one.
  std::string other_dimensions;  ///< As in `SaveLayout`.
};

}  // namespace cairn::minecraft
