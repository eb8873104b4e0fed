#pragma once

// The blocks of one chunk of a save, in the layout of any version from 1.2 on.

#include <map>

#include "formats/minecraft/chunk_record.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/section_biomes.hpp"

namespace cairn::minecraft {

/// The drafts that the chunks of one column of 32 x 32 blocks go into, by their Y.
using DraftColumn = std::map<int, ChunkDraft>;

/// Gives the record of the chunk that lies a step from the one in question, or null.
using NearbyRecords = std::function<const ChunkRecord*(ChunkPos step)>;

/// For one thread, and to be used again: what it has learnt of palettes makes it fast.
class ChunkReader {
 public:
  ChunkReader(const Registries& registries, MaterialInterner& table, ResourceBudget& budget)
      : budget_(&budget), cache_(registries, table, budget) {}

  Result<ChunkNbt> parse(const ChunkRecord& record);

  /// Puts the chunk's blocks at `place`. A chunk that fails leaves none.
  Result<void> read(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby, DraftColumn& drafts);

 private:
  class NumericColumns;

  Result<void> read_sections(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby, DraftColumn& drafts);
  Result<void> read_named(const Nbt& palette, const Nbt& data, int data_version);
  Result<void> read_numbered(const Nbt& section, int y, NumericColumns& columns);
  void choose_voxels(const ChunkNbt& chunk, const Nbt& section, int y);

  ResourceBudget* budget_;
  RecordParser parser_;
  RecordParser nearby_parser_;
  PaletteCache cache_;
  std::vector<std::uint16_t> places_;  // By `LegacyBlock`: its place in `entries_`, while a section is read.

  // Of the present section.
  SectionCells cells_{};
  std::vector<PaletteEntry*> entries_;
  std::vector<Voxel> voxels_;
  SectionBiomes biomes_;
};

}  // namespace cairn::minecraft
