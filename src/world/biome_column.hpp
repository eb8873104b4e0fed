#pragma once

// A world's biomes. The tree `Metadata::biomes` has one leaf, at Y = 0, for each column of 32 x 32 blocks.

#include <unordered_map>

#include "world/index.hpp"

namespace cairn {

/// The biomes of 16 x 16 x 16 blocks, as numbers in a `BiomeColumn`'s list of names.
struct BiomeSection {
  static constexpr int kShift = 4;

  /// Its length gives the resolution: 1; 64 cells of 4 x 4 x 4, by 16 y + 4 z + x; 256 columns, by 16 z + x; or 4,096
  /// blocks, by 256 y + 16 z + x.
  std::vector<std::uint16_t> numbers{0};

  /// Only the low four bits of each coordinate count.
  std::uint16_t at(Vec3i cell) const;

  /// Gives the number of each block, by 256 y + 16 z + x.
  void expand(std::span<std::uint16_t, 4096> blocks) const;

  /// Lowers the resolution as far as it can without changing any block's biome.
  void shrink();

  friend bool operator==(const BiomeSection&, const BiomeSection&) = default;
};

/// The biomes of one column of 32 x 32 blocks, at all heights. Positions are in the world's coordinates.
class BiomeColumn {
 public:
  static constexpr std::size_t kMaxSections = std::size_t{1} << 16;

  /// The index of the leaf for the column that holds `cell`.
  static constexpr Vec3i place_of(Vec3i cell) { return {cell.x >> kChunkShift, 0, cell.z >> kChunkShift}; }

  static Result<BiomeColumn> decode(const Chunk& leaf);

  /// Equal biomes give equal bytes. The leaf is air if no block has a biome.
  Result<Chunk> encode() const;

  /// Returns the number of a name, which it adds if need be. Number 0 is the empty name, and means no biome. It is
  /// also the result once a column has 65,535 names.
  std::uint16_t number(std::string_view name);
  const std::string& name(std::uint16_t number) const { return names_[number]; }

  /// `section` is a block's position shifted by `BiomeSection::kShift`. One that was never set has no biome.
  const BiomeSection& section(Vec3i section) const;
  void set_section(Vec3i section, BiomeSection biomes);

  /// Returns a name such as "minecraft:desert", or an empty one.
  const std::string& at(Vec3i cell) const { return name(section(cell >> BiomeSection::kShift).at(cell)); }

  /// Calls `visit(Vec3i section, const BiomeSection&)` for each section that was set. `place` is that of the leaf.
  template <typename Visit>
  void for_each_section(Vec3i place, Visit&& visit) const {
    for (const auto& [key, biomes] : sections_) {
      visit(Vec3i(2 * place.x + (key.first & 1), key.second, 2 * place.z + (key.first >> 1)), *biomes);
    }
  }

 private:
  /// The quarter of the column, 2 z + x, and the section's Y.
  using Key = std::pair<int, int>;
  static Key key_of(Vec3i section) { return {(section.z & 1) << 1 | (section.x & 1), section.y}; }

  std::vector<std::string> names_{""};
  std::map<std::string, std::uint16_t, std::less<>> numbers_{{"", 0}};
  std::map<Key, std::shared_ptr<const BiomeSection>> sections_;  // A run of equal sections shares one.
};

/// Reads a tree of biomes, and keeps the columns that it has decoded lately. It is for one thread.
class BiomeReader {
 public:
  explicit BiomeReader(Index tree) : tree_(std::move(tree)) {}

  /// Returns the column that holds `cell`, which may have no biomes. It is valid until the next call.
  Result<const BiomeColumn*> column(Vec3i cell);

 private:
  Index tree_;
  std::unordered_map<Vec3i, BiomeColumn, CellHash> decoded_;
  const BiomeColumn* last_ = nullptr;
  Vec3i last_place_{};
};

/// `region` at the height of the leaves of a tree of biomes.
constexpr Box biome_leaves_of(const Box& region) {
  return region.empty() ? Box{} : Box{{region.min.x, 0, region.min.z}, {region.max.x, 0, region.max.z}};
}

}  // namespace cairn
