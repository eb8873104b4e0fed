#pragma once

#include "formats/minecraft/schematic_writer.hpp"
#include "world/biome_column.hpp"

namespace cairn::minecraft {

/// The biomes of a box under the target's names, as a Sponge schematic stores them: a palette, and a varint a cell.
class SchematicBiomes {
 public:
  /// If `is_flat`, each column has only its highest biome, which is what shows from above. This adds to the
  /// losses of `source`, which must outlive the result.
  static Result<SchematicBiomes> count(SchematicSource& source, bool is_flat);

  /// Whether no cell has a biome.
  bool empty() const { return !has_any_; }
  const std::map<std::string, std::uint32_t>& palette() const { return palette_; }

  /// Writes the byte array.
  Result<void> write_data(NbtStream& out, std::string_view name);

 private:
  static constexpr std::uint32_t kNoBiome = ~std::uint32_t{0};

  SchematicBiomes(const SchematicSource& source, bool is_flat);

  Result<void> read_row(int y, int z, std::span<std::uint32_t> row);
  Result<void> for_each_row(const std::function<Result<void>(std::span<const std::uint32_t>)>& visit);
  Result<void> read_highest(int z, std::span<std::uint32_t> row);
  std::uint32_t number_of(const std::string& name);

  const SchematicSource* source_;
  bool is_flat_;
  BiomeReader reader_;
  std::map<std::string, std::uint32_t> palette_;
  std::unordered_map<std::string, std::uint32_t> by_own_name_;
  std::uint64_t substitutes_ = 0;
  std::uint64_t layered_columns_ = 0;
  std::uint64_t data_bytes_ = 0;
  bool has_any_ = false;
};

/// How many bytes a number takes as a varint.
constexpr int varint_size(std::uint64_t number) { return (static_cast<int>(std::bit_width(number | 1)) + 6) / 7; }

}  // namespace cairn::minecraft
