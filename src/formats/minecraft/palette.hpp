#pragma once

// From the ways that files name blocks to voxels.

#include <mutex>
#include <unordered_map>

#include "base/resource_budget.hpp"
#include "formats/minecraft/biome_table.hpp"
#include "formats/minecraft/legacy.hpp"
#include "formats/nbt/nbt.hpp"
#include "store/material_names.hpp"

namespace cairn::minecraft {

/// What an input itself says of its numeric ids and its biomes.
struct Registries {
  IdTable ids;
  BiomeTable biomes;
};

/// The materials of one import, which any thread may add to. Ids go by order of arrival.
class MaterialInterner {
 public:
  /// A block's material is known by its state and its tint.
  Voxel voxel(const Material& material);

  std::size_t size() const;

  /// A copy of what it holds now. Fails past the limit.
  Result<MaterialNames::Table> table() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Material> materials_;
  std::unordered_map<std::string, std::uint32_t> ids_;
};

/// One state, with its voxel in each biome that it has been met in.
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

/// Knows each entry again by its bytes, so that a state is read once however many chunks have it. For one thread.
class PaletteCache {
 public:
  PaletteCache(const Registries& registries, MaterialInterner& table, ResourceBudget& budget)
      : registries_(&registries), table_(&table), budget_(&budget), legacy_blocks_(registries.ids) {}

  /// Entries last until `trim`.
  Result<PaletteEntry*> named(std::string_view state, int data_version);
  PaletteEntry* numbered(LegacyState legacy);

  /// It gives the blocks for `numbered`, which last until `trim` too.
  LegacyBlocks& legacy_blocks() { return legacy_blocks_; }

  /// Takes a list in any of the forms that the game has written.
  Result<void> read(const Nbt& list, int data_version, std::vector<PaletteEntry*>& entries);

  Biome biome(std::string_view name);

  /// Forgets everything if it has grown large.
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

/// The state of a palette's entry, which is a bare string, or a compound with a name under one of three keys.
Result<std::string> entry_text(const Nbt& entry);
Result<BlockState> parse_entry(std::string_view text);

/// A warning for a version of the game that is newer than Cairn knows. Empty for any other.
std::string describe_newer_version(int data_version);

/// Names the blocks that no rule knows, for a warning. Empty if there are none.
std::string describe_unknown_blocks(std::span<const Material> materials);

}  // namespace cairn::minecraft
