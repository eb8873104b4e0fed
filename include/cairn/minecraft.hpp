#pragma once

// Minecraft's saves and schematics, of Java Edition and of Bedrock Edition. `open` reads them like any other format,
// and this header adds the options and functions that are specific to them.

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cairn/result.hpp"
#include "cairn/world.hpp"

namespace cairn {

struct OpenOptions;
struct SaveOptions;

/// How a save, zipped or not, a folder of region files or one .mca file is read.
struct MinecraftOptions {
  /// "overworld", "nether", "end" or "namespace:name". By default the overworld, or the only one that the save has.
  std::string dimension{};
  /// Whether to read the chunks around explored land, which the game has only begun to generate and does not show.
  bool unfinished = false;
  /// Whether a damaged chunk is an error. If not, it is left out and counted in `Source::skipped`.
  bool strict = false;
  /// If there are any, only the chunks whose columns touch one of these are read, and only what is left out
  /// within these counts in `Source::skipped`.
  std::vector<Box> regions{};
};

/// How schematics and saves are written.
struct MinecraftWriteOptions {
  /// The version of the game to write for, as in "1.20.1". By default, the one that the blocks came from.
  std::string game_version{};
  /// The blocks that plain colours may become: the name of a built-in set, or else `blocks`. By default, a set that is
  /// cheap to get in the game.
  std::string block_set{};
  std::vector<std::string> blocks{};
  /// Whether to mix blocks so that an area has the right colour on average.
  bool dither = false;

  friend bool operator==(const MinecraftWriteOptions&, const MinecraftWriteOptions&) = default;
};

/// Whether `import_minecraft` should read `path`. That is so for a folder, a level.dat, a region file that is not
/// gzipped, a zip that holds a save, or a folder in one, as in "backup.zip/world".
bool is_minecraft_save(const std::filesystem::path& path);

struct MinecraftImport {
  std::uint64_t chunks = 0;          ///< How many Minecraft chunks were examined.
  std::uint64_t resumed_chunks = 0;  ///< How many of them an interrupted import had already converted.
  std::map<std::string, std::uint64_t> skipped{};
};

/// Streams a save of any size into a new .cairn file with every tier, under `from.max_memory`. `to.tier` must be 0.
///
/// For a Java save, progress is kept in a file whose name is `path` plus ".partial". After an interruption the same
/// call resumes from there, and reads again whatever has changed. The result is the same either way, and at any thread
/// count.
Result<MinecraftImport> import_minecraft(const std::filesystem::path& save, const std::filesystem::path& path,
                                         const OpenOptions& from, const SaveOptions& to);

/// How many cells of a tier hold each block, by its name without properties.
Result<std::map<std::string, std::uint64_t>> count_blocks(const Snapshot& snapshot, int tier = 0);

}  // namespace cairn
