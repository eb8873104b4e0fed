#pragma once

// Locates each chunk of a save without reading most of them.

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

/// Counts what was left out, and holds the messages about damage.
struct Omissions {
  std::map<std::string, std::uint64_t> counts;
  std::vector<std::string> damage;
  std::uint64_t unfinished_with_blocks = 0;  ///< How many of the unfinished chunks have blocks.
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
    /// Its position in regions. Unset if its chunks' positions disagree with its table.
    std::optional<ChunkPos> place;
    bool has_numeric_ids = false;
    std::uint64_t stamp = 0;  ///< A hash of its table, which the game changes with every chunk, and of a few chunks.
    std::size_t chunk_count = 0;
    std::vector<int> cut_off;  ///< The slots whose chunks lie past its end.
    std::optional<RegionFile> entities;
  };

  /// A chunk goes where its own position says, because files get renamed. But files that would then overlap are copies,
  /// and are placed by their names, as in the game.
  static Result<SavePlan> of(std::vector<RegionFile> regions, ResourceBudget& budget);
  static Result<SavePlan> of(const SaveLayout& layout, const OpenOptions& options, ResourceBudget& budget);

  ResourceBudget* budget = nullptr;  ///< Reading the chunks also charges it, so it must outlive the plan.
  std::vector<File> files;
  std::map<Vec3i, std::vector<PlannedChunk>, CellOrder> tiles;
  Omissions omissions;
  Registries registries;
  MinecraftSource source{.extent = Box::everywhere(), .is_save = true};  ///< What its place and level.dat tell.

  /// Whether a map editor made the save, and left all of it for the game to decorate. Chunks that the game has then
  /// begun on look like any that are unfinished, but are part of the map.
  bool is_painted = false;

  std::string path;              ///< For messages: the folder of the region files, or the only one.
  std::string other_dimensions;  ///< As in `SaveLayout`.
};

}  // namespace cairn::minecraft
