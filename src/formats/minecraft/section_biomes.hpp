#pragma once

// The biomes of a section, which the game has stored by column, by cells of 4 x 4 x 4, and from 26.4 by block.

#include "formats/minecraft/chunk_record.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/section.hpp"

namespace cairn::minecraft {

/// Biomes only affect tints, so invalid data is treated as plains. The object can be reused.
class SectionBiomes {
 public:
  void read(const ChunkNbt& chunk, const Nbt& section, int y, PaletteCache& cache);

  /// Returns the distinct biomes. There is at least one.
  std::span<const Biome> palette() const { return palette_; }

  /// Returns each block's index into `palette`. They are set only if that has more than one entry.
  const SectionCells& places() const { return places_; }

 private:
  std::uint16_t place_of(Biome biome);
  void read_named(const Nbt& biomes, PaletteCache& cache);
  void read_columns(const ChunkNbt& chunk);
  void read_numbered_cells(const Nbt& numbers, int y);

  /// Expands the indices of the 64 biome cells, at the start of `places_`, to one for each block.
  void spread_cells();

  std::vector<Biome> palette_;
  SectionCells places_{};
};

/// Whether a chunk has any biome but the plains.
bool has_own_biomes(const ChunkNbt& chunk);

}  // namespace cairn::minecraft
