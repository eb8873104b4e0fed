#pragma once

#include <map>

#include "blocks/block_traits.hpp"

namespace cairn::minecraft {

/// An index into a `BiomeTable`, for a set of biomes that have the same colours. The default is the plains, which is
/// also used for unknown biomes.
enum class Biome : std::uint16_t {};
inline constexpr Biome kPlains{};

/// The game's own biomes, and those that a save's data packs define.
class BiomeTable {
 public:
  static constexpr std::size_t kMaxDefined = 16'384;

  BiomeTable();

  /// Adds a biome, or replaces one. `name` must have its namespace. The table must have fewer than `kMaxDefined`.
  void define(const std::string& name, const BiomeTints& tints);
  const std::map<std::string, Biome, std::less<>>& defined() const { return defined_; }

  /// A biome that nothing defines is guessed from the words of its name.
  Biome named(std::string_view name) const;

  /// Looks up a numeric id from before 1.18.
  static Biome numbered(std::int64_t id);

  const BiomeTints& tints(Biome biome) const { return tints_[static_cast<std::size_t>(biome)]; }

 private:
  std::vector<BiomeTints> tints_;
  std::map<std::string, Biome, std::less<>> defined_;
};

}  // namespace cairn::minecraft
