#pragma once

// Reads the blocks of one chunk of a save, in the layout of any version from 1.2 on.

#include <map>

#include "formats/minecraft/chunk_record.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/section.hpp"
#include "formats/minecraft/section_biomes.hpp"

namespace cairn::minecraft {

/// The drafts of one column of 32 x 32 blocks, keyed by chunk Y.
using DraftColumn = std::map<int, ChunkDraft>;

/// Returns the record of the chunk at offset `step` from the one being read, or null.
using NearbyRecords = std::function<const ChunkRecord*(ChunkPos step)>;

/// The sections whose Y is from `lowest` to `highest`.
struct WantedSections {
  int lowest = -kFarthestSection;
  int highest = kFarthestSection;
};

/// It is not thread-safe. Reuse it, because its cache of palette entries makes it fast.
class ChunkReader {
 public:
  ChunkReader(const Registries& registries, MaterialInterner& table, ResourceBudget& budget)
      : budget_(&budget), cache_(registries, table, budget) {}

  Result<ChunkNbt> parse(const ChunkRecord& record);

  /// Writes the chunk's blocks at `place`. A chunk that fails leaves no blocks.
  Result<void> read(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby, DraftColumn& drafts,
                    BiomeColumn& biomes);

  /// Works like `read` for some of the sections. `biomes` must hold the chunk's already.
  Result<void> read_part(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby, DraftColumn& drafts,
                         const BiomeColumn& biomes, WantedSections range);

 private:
  class NumericColumns;

  Result<void> read_sections(const ChunkNbt& chunk, ChunkPos place, const NearbyRecords& nearby, DraftColumn& drafts,
                             const BiomeColumn& biomes, WantedSections range);
  Result<void> read_named(const Nbt& palette, const Nbt& data, int data_version);
  Result<void> read_numbered(const Nbt& section, int y, NumericColumns& columns);
  void choose_voxels(const BiomeColumn& biomes, Vec3i section, bool were_numbered);

  ResourceBudget* budget_;
  RecordParser parser_;
  RecordParser nearby_parser_;
  PaletteCache cache_;
  std::vector<std::uint16_t> places_;  // Maps a `LegacyBlock` to its index in `entries_` while a section is read.

  // These describe the current section.
  SectionCells cells_{};
  std::vector<PaletteEntry*> entries_;
  std::vector<Voxel> voxels_;
  SectionBiomes biomes_;
};

}  // namespace cairn::minecraft
