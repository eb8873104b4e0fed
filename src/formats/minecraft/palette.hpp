#pragma once

// Resolves the block names and ids of a file to voxels.

#include <mutex>
#include <unordered_map>

#include "base/resource_budget.hpp"
#include "formats/minecraft/biome_table.hpp"
#include "formats/minecraft/legacy.hpp"
#include "nbt/nbt.hpp"
#include "store/material_names.hpp"

namespace cairn::minecraft {

/// The numeric ids and the biomes that an input defines for itself.
struct Registries {
  IdTable ids;
  BiomeTable biomes;
};

/// The materials of one import. It is thread-safe, and assigns ids in order of arrival.
class MaterialInterner {
 public:
  /// A block's material is identified by its state and its tint.
  Voxel voxel(const Material& material);

  std::size_t size() const;
  Material at(std::uint32_t id) const;

  /// Returns a copy of the materials so far. Fails if there are too many.
  Result<MaterialNames::Table> table() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Material> materials_;
  std::unordered_map<std::string, std::uint32_t> ids_;
};

/// One block state, with its cached voxel for each biome.
class PaletteEntry {
 public:
  PaletteEntry(BlockState state, const BiomeTable& biomes, MaterialInterner& table);

  bool is_tinted() const { return tinted_; }

  Voxel voxel(Biome biome = kPlains) {
    const std::size_t place = tinted_ ? static_cast<std::size_t>(biome) : 0;
    return air_ || (place < voxels_.size() && !voxels_[place].is_air()) ? voxels_[place] : add_voxel(place);
  }

 private:
  Voxel add_voxel(std::size_t place);

  BlockState state_;
  const BiomeTable* biomes_;
  MaterialInterner* table_;
  bool air_;
  bool tinted_;
  std::vector<Voxel> voxels_{Voxel{}};
};

/// Caches palette entries by their bytes, so that a state is parsed once however many chunks have it. It is not
/// thread-safe.
class PaletteCache {
 public:
  PaletteCache(const Registries& registries, MaterialInterner& table, ResourceBudget& budget)
      : registries_(&registries), table_(&table), budget_(&budget), legacy_blocks_(registries.ids) {}

  /// Entries are valid until `trim`.
  Result<PaletteEntry*> named(std::string_view state, int data_version);
  PaletteEntry* numbered(LegacyState legacy);

  /// This assigns the blocks for `numbered`, which are also valid until `trim`.
  LegacyBlocks& legacy_blocks() { return legacy_blocks_; }

  /// Reads a palette in any of the forms that the game has written.
  Result<void> read(const Nbt& list, int data_version, std::vector<PaletteEntry*>& entries);

  Biome biome(std::string_view name);

  /// Empties the cache if it has grown large.
  void trim();

 private:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  template <typename Value>
  using ByText = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

  Result<PaletteEntry*> add(std::string_view key, std::string_view state, int data_version);

  const Registries* registries_;
  MaterialInterner* table_;
  ResourceBudget* budget_;
  LegacyBlocks legacy_blocks_;
  std::array<ByText<PaletteEntry>, 2> by_bytes_;  // The second is for 1.13, when a name meant another block.
  std::unordered_map<LegacyState, PaletteEntry> by_number_;
  ByText<Biome> biomes_;
};

/// Returns the state of a palette's entry, which is a bare string, or a compound with a name under one of three keys.
Result<std::string> entry_text(const Nbt& entry);
Result<BlockState> parse_entry(std::string_view text);

/// Returns a warning if the version of the game is newer than Cairn knows, and otherwise an empty string.
std::string describe_newer_version(int data_version);

/// Returns a warning that names the blocks that no rule matches, or an empty string if there are none.
std::string describe_unknown_blocks(std::span<const Material> materials);

}  // namespace cairn::minecraft
