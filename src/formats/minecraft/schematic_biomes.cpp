#include "formats/minecraft/schematic_biomes.hpp"

#include <algorithm>

#include "base/losses.hpp"

namespace cairn::minecraft {

SchematicBiomes::SchematicBiomes(const SchematicSource& source, bool is_flat)
    : source_(&source), is_flat_(is_flat), reader_(source.world().tree(Metadata::biomes)) {}

Result<SchematicBiomes> SchematicBiomes::count(SchematicSource& source, bool is_flat) {
  SchematicBiomes biomes(source, is_flat);
  if (source.options().tier != 0 || !source.world().metadata.contains(Metadata::biomes)) return biomes;
  CAIRN_TRY(biomes.for_each_row([&](std::span<const std::uint32_t> row) {
    for (const std::uint32_t number : row) biomes.data_bytes_ += varint_size(number);
    return Result<void>();
  }));
  add_loss(source.losses(), "biomes", biomes.substitutes_);
  add_loss(source.losses(), "biome_layers", biomes.layered_columns_);
  return biomes;
}

Result<void> SchematicBiomes::write_data(NbtStream& out, std::string_view name) {
  out.start_array(NbtType::byte_array, name, data_bytes_);
  return for_each_row([&](std::span<const std::uint32_t> row) {
    for (const std::uint32_t number : row) put_varint(out.bytes(), number);
    return out.drain();
  });
}

std::uint32_t SchematicBiomes::number_of(const std::string& name) {
  if (const auto found = by_own_name_.find(name); found != by_own_name_.end()) return found->second;
  const TranslatedBiome biome = translate_biome(name, source_->target());
  substitutes_ += biome.is_substitute ? 1 : 0;
  has_any_ |= !name.empty();
  return by_own_name_[name] = palette_.try_emplace(biome.name, palette_.size()).first->second;
}

Result<void> SchematicBiomes::read_row(int y, int z, std::span<std::uint32_t> row) {
  constexpr int kSide = 1 << BiomeSection::kShift;
  for (int x = 0; x < std::ssize(row);) {
    const Vec3i first = source_->box().min + Vec3i(x, y, z);
    CAIRN_ASSIGN(const BiomeColumn* column, reader_.column(first));
    const BiomeSection& section = column->section(first >> BiomeSection::kShift);
    const int end = std::min(static_cast<int>(row.size()), x + kSide - (first.x & (kSide - 1)));
    for (int last = -1; x < end; ++x) {
      const std::uint16_t own = section.at(source_->box().min + Vec3i(x, y, z));
      if (std::exchange(last, own) == own) {
        row[x] = row[x - 1];
      } else {
        row[x] = own != 0 ? number_of(column->name(own)) : kNoBiome;
      }
    }
  }
  return {};
}

Result<void> SchematicBiomes::read_highest(int z, std::span<std::uint32_t> row) {
  std::ranges::fill(row, kNoBiome);
  std::vector<std::uint32_t> layer(row.size());
  std::vector<bool> is_layered(row.size());
  for (int y = source_->size().y - 1; y >= 0; --y) {
    CAIRN_TRY(read_row(y, z, layer));
    for (std::size_t x = 0; x < row.size(); ++x) {
      if (row[x] == kNoBiome) row[x] = layer[x];
      if (layer[x] != kNoBiome && layer[x] != row[x]) is_layered[x] = true;
    }
  }
  layered_columns_ += std::ranges::count(is_layered, true);
  return {};
}

Result<void> SchematicBiomes::for_each_row(const std::function<Result<void>(std::span<const std::uint32_t>)>& visit) {
  const Vec3i size = source_->size();
  std::vector<std::uint32_t> row(size.x);
  for (int y = 0; y < (is_flat_ ? 1 : size.y); ++y) {
    for (int z = 0; z < size.z; ++z) {
      CAIRN_TRY(is_flat_ ? read_highest(z, row) : read_row(y, z, row));
      if (std::ranges::find(row, kNoBiome) != row.end()) std::ranges::replace(row, kNoBiome, number_of(""));
      CAIRN_TRY(visit(row));
    }
  }
  return {};
}

}  // namespace cairn::minecraft
