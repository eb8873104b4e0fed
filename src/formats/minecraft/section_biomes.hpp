#pragma once

// The game has stored biomes by column, by cells of 4 x 4 x 4, and from 26.4 by block.

#include "formats/minecraft/chunk_record.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/section.hpp"
#include "world/biome_column.hpp"

namespace cairn::minecraft {

/// Puts the biomes of a chunk that lies at `place` into its column. Those that cannot be understood are left unset.
void read_chunk_biomes(const ChunkNbt& chunk, ChunkPos place, BiomeColumn& column);

/// The tints of one section's blocks. A block with no biome is in the plains. It can be reused.
class SectionBiomes {
 public:
  /// `were_numbered` says that the file gave its biomes as numbers, which data packs cannot redefine.
  void read(const BiomeColumn& column, Vec3i section, bool were_numbered, PaletteCache& cache);

  /// Lists each biome once, and has at least one.
  std::span<const Biome> palette() const { return palette_; }

  /// Gives each block's index in `palette`. It is set only if that has more than one entry.
  const SectionCells& places() const { return places_; }

 private:
  std::vector<Biome> palette_;
  SectionCells places_{};
};

}  // namespace cairn::minecraft
