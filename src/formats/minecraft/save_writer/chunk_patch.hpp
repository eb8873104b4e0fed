#pragma once

// A three-way merge of one chunk: the world's edits go into the chunk as the save has it now.

#include "formats/minecraft/block_mapper.hpp"
#include "formats/minecraft/save_writer/world_edits.hpp"
#include "nbt/nbt_value.hpp"

namespace cairn::minecraft {

struct PatchSettings {
  std::span<const Material> materials;
  MinecraftWriteOptions options;
  int data_version = 0;  ///< The save's. A chunk that the game has not loaded since an upgrade keeps its own.
  bool is_overworld = true;
  /// The cells that the import read. Elsewhere, what the save has is replaced whatever it is.
  Box known;
  /// Whether the world has the block entities that were imported, as all but those of version 1 files do.
  bool knows_data = true;
};

/// What patching counts. Those of several chunks add up.
struct PatchTotals {
  std::uint64_t changed_chunks = 0;
  std::uint64_t new_chunks = 0;
  std::uint64_t replaced_unseen = 0;  ///< Blocks of the save that were replaced, and that the import had not read.
  std::uint64_t conflicts = 0;
  std::string first_conflict;
  Losses lost;
  std::set<std::string> missing_biomes;

  void add(const PatchTotals& more);
};

struct PatchedChunk {
  std::optional<NbtValue> root;  ///< None if the chunk stays as it is.
  int data_version = 0;
  std::vector<NbtValue> entities;  ///< Those to add to the region of entities.
  std::set<int> poi_sections;      ///< The sections in which a point of interest came or went.
  PatchTotals totals;
};

/// The most tags that a chunk may have to be changed.
inline constexpr std::size_t kMaxPatchedTags = std::size_t{1} << 22;

/// It is for one thread, and is faster when it is reused.
class ChunkPatcher {
 public:
  /// `settings` must outlive it.
  explicit ChunkPatcher(const PatchSettings& settings) : settings_(&settings) {}

  /// A record that `is_absent` stands for a chunk that the save lacks.
  Result<PatchedChunk> patch(const ChunkEdits& edits, const ChunkRecord& record);

 private:
  class Merge;

  /// Returns the mapper for a version of the game.
  Result<BlockMapper*> mapper_for(int data_version);

  const PatchSettings* settings_;
  RecordParser parser_;
  std::map<int, BlockMapper> mappers_;
};

}  // namespace cairn::minecraft
