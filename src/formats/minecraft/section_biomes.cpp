#include "formats/minecraft/section_biomes.hpp"
#include "blocks/biome_names.hpp"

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

/// Converts the numbers that biomes had before 1.18 to those of a column.
class NumberedBiomes {
 public:
  explicit NumberedBiomes(BiomeColumn& column) : column_(column) {}

  std::uint16_t operator()(std::int64_t id) {
    if (id == last_->first) return last_->second;
    last_ = known_.find(id);
    if (last_ == known_.end()) last_ = known_.emplace(id, column_.number(biome_of_number(id))).first;
    return last_->second;
  }

 private:
  BiomeColumn& column_;
  // The game writes these for a biome that it has yet to work out.
  std::map<std::int64_t, std::uint16_t> known_{{-1, 0}, {255, 0}};
  std::map<std::int64_t, std::uint16_t>::iterator last_ = known_.begin();
};

BiomeSection named_biomes(const Nbt& biomes, BiomeColumn& column) {
  std::vector<std::uint16_t> by_entry;
  for (const Nbt& name : biomes["palette"]) by_entry.push_back(column.number(name.text()));
  if (by_entry.empty()) return {};
  const auto bits = static_cast<int>(std::bit_width(by_entry.size() - 1));
  const Bytes longs = biomes["data"].array(NbtType::long_array);
  const auto holds = [&](std::size_t count) {
    return bits != 0 && by_entry.size() <= kSectionCells &&
           longs.size() == 8 * longs_needed(count, bits, Packing::padded);
  };
  if (!holds(kBiomeCells) && !holds(kSectionCells)) return {{by_entry[0]}};
  BiomeSection section{std::vector<std::uint16_t>(holds(kBiomeCells) ? kBiomeCells : kSectionCells)};
  unpack(longs, bits, Packing::padded, section.numbers);
  for (std::uint16_t& number : section.numbers) number = number < by_entry.size() ? by_entry[number] : 0;
  return section;
}

/// Before 1.18 a chunk has one array, for the world's whole height. Sections beyond that take its nearest layer.
void read_numbered_biomes(const ChunkNbt& chunk, ChunkPos place, BiomeColumn& column) {
  constexpr int kDeepWorldCells = 1536;  // In the snapshots whose floor was at -64.
  constexpr std::size_t kMostCells = std::size_t{256} * kBiomeCells;
  const Nbt& ids = chunk["Biomes"];
  const auto count = static_cast<int>(std::min(ids.integer_count(), kMostCells));
  const bool has_cells = std::cmp_greater(count, kBiomeColumns);
  const ColumnBiomes columns(chunk);
  if (!has_cells && !columns.exist()) return;

  const int floor = count == kDeepWorldCells ? -4 : 0;
  int lowest = floor;
  int highest = floor + (has_cells ? count / 64 : 16) - 1;
  for (const Nbt& section : chunk.sections()) {
    if (!section["Palette"].exists() && !section["Blocks"].exists()) continue;
    const auto y = static_cast<int>(std::clamp<std::int64_t>(section["Y"].integer().value_or(0), -128, 127));
    lowest = std::min(lowest, y);
    highest = std::max(highest, y);
  }
  NumberedBiomes number_of(column);
  BiomeSection section{std::vector<std::uint16_t>(has_cells ? kBiomeCells : kBiomeColumns)};
  if (!has_cells) {
    for (std::size_t i = 0; i < kBiomeColumns; ++i) section.numbers[i] = number_of(columns.id(i));
    section.shrink();
  }
  for (int y = lowest; y <= highest; ++y) {
    for (int i = 0; has_cells && std::cmp_less(i, kBiomeCells); ++i)
      section.numbers[i] =
          number_of(ids.integer_at(16 * std::clamp(4 * (y - floor) + i / 16, 0, count / 16 - 1) + i % 16));
    column.set_section({place.x, y, place.y}, section);
  }
}

}  // namespace

void read_chunk_biomes(const ChunkNbt& chunk, ChunkPos place, BiomeColumn& column) {
  read_numbered_biomes(chunk, place, column);
  for (const Nbt& section : chunk.sections()) {
    const Nbt& biomes = section["biomes"];
    const std::optional<std::int64_t> y = section["Y"].integer();
    if (biomes.exists() && y && *y > -kFarthestSection && *y < kFarthestSection)
      column.set_section({place.x, *y, place.y}, named_biomes(biomes, column));
  }
}

void SectionBiomes::read(const BiomeColumn& column, Vec3i section, bool were_numbered, PaletteCache& cache) {
  palette_.clear();
  BiomeSection places = column.section(section);
  std::map<std::uint16_t, std::uint16_t> known;
  for (std::uint16_t& number : places.numbers) {
    const auto [entry, is_new] = known.try_emplace(number);
    if (is_new) {
      const std::string& name = column.name(number);
      const Biome biome =
          were_numbered || name.empty() ? BiomeTable::numbered(number_of_biome(name).value_or(-1)) : cache.biome(name);
      entry->second = static_cast<std::uint16_t>(std::ranges::find(palette_, biome) - palette_.begin());
      if (entry->second == palette_.size()) palette_.push_back(biome);
    }
    number = entry->second;
  }
  if (palette_.size() > 1) places.expand(places_);
}

}  // namespace cairn::minecraft
