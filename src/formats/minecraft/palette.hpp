#pragma once

// From the ways that files name blocks to voxels.

#include <mutex>
#include <unordered_map>

#include "base/allowance.hpp"
#include "formats/minecraft/biomes.hpp"
#include "formats/minecraft/legacy.hpp"
#include "formats/minecraft/nbt.hpp"
#include "store/material_names.hpp"

namespace cairn::minecraft {

/// The materials of one import, which any thread may add to. Ids go by order of arrival.
class MaterialTable {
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
  PaletteEntry(BlockState state, MaterialTable& table);

  bool is_tinted() const { return tinted_; }

  Voxel voxel(Biome biome = kPlains) {
    Voxel& voxel = voxels_[tinted_ ? static_cast<std::size_t>(biome) : 0];
    if (voxel.is_air() && !air_) voxel = table_->voxel(material_of(state_, traits_of(state_), tints_of(biome)));
    return voxel;
  }

 private:
  BlockState state_;
  MaterialTable* table_;
  bool air_;
  bool tinted_;
  std::array<Voxel, kBiomeCount> voxels_;
};

/// Knows each entry again by its bytes, so that a state is read once however many chunks have it. For one thread.
class PaletteCache {
 public:
  PaletteCache(MaterialTable& table, Allowance& allowance) : table_(&table), allowance_(&allowance) {}

  /// Entries last until `trim`.
  Result<PaletteEntry*> named(std::string_view state, int data_version);
  PaletteEntry* numbered(LegacyState legacy);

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

  MaterialTable* table_;
  Allowance* allowance_;
  std::array<ByText<PaletteEntry>, 2> by_bytes_;  // The second is for 1.13, when a name meant another block.
  std::unordered_map<LegacyState, PaletteEntry> by_number_;
  ByText<Biome> biomes_;
};

/// Names the blocks that no rule knows, for a warning. Empty if there are none.
std::string describe_unknown_blocks(std::span<const Material> materials);

}  // namespace cairn::minecraft
