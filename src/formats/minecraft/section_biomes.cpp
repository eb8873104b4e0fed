#include "formats/minecraft/section_biomes.hpp"

#include <algorithm>
#include <bit>

namespace cairn::minecraft {
namespace {

constexpr std::size_t kBiomeColumns = 256;
constexpr std::size_t kBiomeCells = 64;

/// The biome ids of a chunk's columns. Mods that add biomes store two bytes for each.
class ColumnBiomes {
 public:
  explicit ColumnBiomes(const ChunkNbt& chunk)
      : numbers_(chunk["Biomes"]),
        pairs_(chunk["Biomes16v2"].array(NbtType::byte_array)),
        halves_(chunk["Biomes16"].array(NbtType::byte_array)) {}

  bool exist() const { return is_wide(pairs_) || is_wide(halves_) || numbers_.integer_count() == kBiomeColumns; }

  std::int64_t id(std::size_t column) const {
    if (is_wide(pairs_)) return pairs_[2 * column] | pairs_[2 * column + 1] << 8;
    if (is_wide(halves_)) return halves_[column] | halves_[kBiomeColumns + column] << 8;
    return numbers_.integer_at(column) & (numbers_.type() == NbtType::byte_array ? 255 : -1);
  }

 private:
  static bool is_wide(Bytes bytes) { return bytes.size() == 2 * kBiomeColumns; }

  const Nbt& numbers_;
  Bytes pairs_;
  Bytes halves_;
};

}  // namespace

void SectionBiomes::read(const ChunkNbt& chunk, const Nbt& section, int y, PaletteCache& cache) {
  palette_.clear();
  if (const Nbt& named = section["biomes"]; named.exists()) {
    read_named(named, cache);
  } else if (chunk["Biomes"].integer_count() > kBiomeColumns) {
    read_numbered_cells(chunk["Biomes"], y);
  } else {
    read_columns(chunk);
  }
  if (palette_.empty()) palette_.push_back(kPlains);
}

std::uint16_t SectionBiomes::place_of(Biome biome) {
  const auto place = static_cast<std::size_t>(std::ranges::find(palette_, biome) - palette_.begin());
  if (place == palette_.size()) palette_.push_back(biome);
  return static_cast<std::uint16_t>(place);
}

void SectionBiomes::read_named(const Nbt& biomes, PaletteCache& cache) {
  std::vector<std::uint16_t> by_entry;
  for (const Nbt& name : biomes["palette"]) by_entry.push_back(place_of(cache.biome(name.text())));
  if (palette_.size() < 2) return;
  const auto bits = static_cast<int>(std::bit_width(by_entry.size() - 1));
  const Bytes longs = biomes["data"].array(NbtType::long_array);
  const auto holds = [&](std::size_t count) {
    return by_entry.size() <= kSectionCells && longs.size() == 8 * longs_needed(count, bits, Packing::padded);
  };
  if (!holds(kBiomeCells) && !holds(kSectionCells)) {
    palette_.resize(1);
    return;
  }
  const auto stored = std::span(places_).first(holds(kBiomeCells) ? kBiomeCells : kSectionCells);
  unpack(longs, bits, Packing::padded, stored);
  for (std::uint16_t& place : stored) place = place < by_entry.size() ? by_entry[place] : place_of(kPlains);
  if (stored.size() == kBiomeCells) spread_cells();
}

void SectionBiomes::read_columns(const ChunkNbt& chunk) {
  const ColumnBiomes columns(chunk);
  if (!columns.exist()) return;
  for (std::size_t i = 0; i < kBiomeColumns; ++i) places_[i] = place_of(BiomeTable::numbered(columns.id(i)));
  if (palette_.size() < 2) return;
  for (std::size_t y = 1; y < 16; ++y) std::copy_n(places_.begin(), kBiomeColumns, &places_[kBiomeColumns * y]);
}

void SectionBiomes::read_numbered_cells(const Nbt& numbers, int y) {
  constexpr std::int64_t kDeepWorldCells = 1536;  // The count in the snapshots whose floor was at -64.
  const auto count = static_cast<std::int64_t>(numbers.integer_count());
  const int first_layer = 4 * y + (count == kDeepWorldCells ? 16 : 0);
  for (int i = 0; i < static_cast<int>(kBiomeCells); ++i) {
    const std::int64_t layer = std::clamp<std::int64_t>(first_layer + i / 16, 0, count / 16 - 1);
    places_[i] = place_of(BiomeTable::numbered(numbers.integer_at(16 * layer + i % 16)));
  }
  if (palette_.size() > 1) spread_cells();
}

void SectionBiomes::spread_cells() {
  std::array<std::uint16_t, kBiomeCells> cells{};
  std::copy_n(places_.begin(), kBiomeCells, cells.begin());
  for (std::size_t i = 0; i < kSectionCells; i += 4) {
    std::fill_n(&places_[i], 4, cells[i >> 10 << 4 | (i >> 6 & 3) << 2 | (i >> 2 & 3)]);
  }
}

bool has_own_biomes(const ChunkNbt& chunk) {
  if (const ColumnBiomes columns(chunk); columns.exist()) {
    for (std::size_t i = 0; i < kBiomeColumns; ++i) {
      if (!is_default_biome(columns.id(i))) return true;
    }
    return false;
  }
  const Nbt& numbers = chunk["Biomes"];
  for (std::size_t i = 0, count = numbers.integer_count(); i < count; ++i) {
    if (!is_default_biome(numbers.integer_at(i))) return true;
  }
  for (const Nbt& section : chunk.sections()) {
    for (const Nbt& name : section["biomes"]["palette"]) {
      if (!is_default_biome(name.text())) return true;
    }
  }
  return false;
}

}  // namespace cairn::minecraft
