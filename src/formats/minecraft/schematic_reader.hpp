#pragma once

// What the readers of the four formats of schematic share.

#include "formats/formats.hpp"
#include "formats/minecraft/legacy_names.hpp"
#include "formats/minecraft/metadata_reader.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/schematic_blocks.hpp"

namespace cairn::minecraft {

/// The state of reading one schematic.
struct SchematicReader {
  explicit SchematicReader(const Reading& reading)
      : budget(reading.budget), blocks(reading, materials), metadata(skipped, reading.options.minecraft.regions) {}

  ResourceBudget& budget;
  Registries registries;
  MaterialInterner materials;
  PaletteCache cache{registries, materials, budget};
  SchematicBlocks blocks;
  std::map<std::string, std::uint64_t> skipped;
  MetadataReader metadata;
  MinecraftSource source;
  std::vector<PlacedChunk> listed_cells;  ///< See `Metadata::listed_cells`.
  std::optional<int> data_version;        ///< If the file states it.
};

/// Each takes the compound that has the format's own keys, and is defined in its own file.
Result<void> read_sponge(const Nbt& root, SchematicReader& reader);
Result<void> read_litematic(const Nbt& root, SchematicReader& reader);
Result<void> read_mcedit(const Nbt& root, SchematicReader& reader);
Result<void> read_structure(const Nbt& root, SchematicReader& reader);

/// Reads three integers from a list or a compound of x, y and z. Each must be within half of the 32-bit range.
std::optional<Vec3i> vector_of(const Nbt& tag);

/// Reads `Width`, `Height` and `Length`.
Result<Vec3i> size_of(const Nbt& root);

/// Reads a vector that WorldEdit stores as three members, such as `WEOffsetX`, `WEOffsetY` and `WEOffsetZ`.
std::optional<Vec3i> worldedit_vector(const Nbt& tag, std::string_view prefix);

/// Keeps the biomes of a box that starts at the origin. `next` returns the index in `names` of each cell's biome, by X,
/// then Z, then Y, or any larger number for none. If `is_flat`, it gives one layer, which stands for all.
Result<void> keep_biomes(Vec3i size, bool is_flat, std::span<const std::string> names,
                         const std::function<std::size_t()>& next, SchematicReader& reader);

tl::unexpected<Error> too_few_blocks(Vec3i size);
tl::unexpected<Error> outside_palette();

/// Looks up the block entities of a box by cell index, with X fastest, then Z, then Y.
class EntitiesByCell {
 public:
  EntitiesByCell(const Nbt& list, Vec3i size) : list_(list), size_(size) {}

  /// Returns a missing tag if the cell has none.
  const Nbt& at(std::size_t cell);

 private:
  const Nbt& list_;
  Vec3i size_;
  std::optional<std::unordered_map<std::size_t, const Nbt*>> found_;
};

/// A schematic's palette, in the names of any version of the game.
class NamedPalette {
 public:
  /// With `legacy_by_default`, a file that states no version is taken to predate 1.13, unless its names say otherwise.
  static Result<NamedPalette> of(std::vector<BlockState> states, SchematicReader& reader, bool legacy_by_default);

  /// Reads a list of palette entries.
  static Result<NamedPalette> of(const Nbt& list, SchematicReader& reader);

  std::size_t size() const { return entries_.size(); }
  bool is_legacy() const { return !legacy_.empty(); }

  PaletteEntry& operator[](std::size_t place) const { return *entries_[place]; }

  /// The functions below are only for a palette that `is_legacy`. Every modded block is `kFirstModdedBlock`.
  LegacyBlock block(std::size_t place) const { return legacy_[place].block; }

  /// Returns the entry with the state that the neighbours and the block entity add.
  Result<PaletteEntry*> in_context(std::size_t place, const LegacyNeighbors& neighbors, const Nbt& entity);

  /// Adds only the block entity's state, for a file whose writer has already stored what the neighbours add.
  Result<PaletteEntry*> with_entity(std::size_t place, EntitiesByCell& entities, std::size_t cell);

 private:
  explicit NamedPalette(PaletteCache& cache) : cache_(&cache) {}

  PaletteCache* cache_;
  std::vector<PaletteEntry*> entries_;
  std::vector<FlattenedBlock> legacy_;
  std::map<std::pair<std::size_t, LegacyState>, PaletteEntry*> placed_;
};

}  // namespace cairn::minecraft
