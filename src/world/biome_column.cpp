#include "world/biome_column.hpp"

#include "base/error.hpp"
#include "base/wire.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMaxBiomeNames = 0x10000;
constexpr std::array<std::size_t, 4> kResolutions{1, 64, 256, 4096};

std::size_t index_at(std::size_t resolution, Vec3i cell) {
  cell &= 15;
  switch (resolution) {
    case 1: return 0;
    case 64: return cell.y >> 2 << 4 | cell.z >> 2 << 2 | cell.x >> 2;
    case 256: return cell.z << 4 | cell.x;
    default: return cell.y << 8 | cell.z << 4 | cell.x;
  }
}

/// The lowest block of an entry.
Vec3i first_block_of(std::size_t resolution, int index) {
  if (resolution == 64) return 4 * Vec3i(index & 3, index >> 4, index >> 2 & 3);
  return {index & 15, index >> 8, index >> 4 & 15};
}

tl::unexpected<Error> malformed_biomes() { return fail(ErrorCode::damaged, "its biomes break the format's rules"); }

}  // namespace

std::uint16_t BiomeSection::at(Vec3i cell) const { return numbers[index_at(numbers.size(), cell)]; }

void BiomeSection::expand(std::span<std::uint16_t, 4096> blocks) const {
  if (numbers.size() != 64) {
    for (std::size_t i = 0; i < blocks.size(); i += numbers.size()) std::ranges::copy(numbers, &blocks[i]);
    return;
  }
  for (std::size_t i = 0; i < blocks.size(); i += 4)
    std::fill_n(&blocks[i], 4, numbers[i >> 10 << 4 | (i >> 6 & 3) << 2 | (i >> 2 & 3)]);
}

void BiomeSection::shrink() {
  if (std::ranges::count(numbers, numbers[0]) == std::ssize(numbers)) numbers = {numbers[0]};
  for (const std::size_t resolution : {64, 256}) {
    if (numbers.size() <= resolution) break;
    BiomeSection coarser{std::vector<std::uint16_t>(resolution)};
    for (int i = 0; std::cmp_less(i, resolution); ++i) coarser.numbers[i] = at(first_block_of(resolution, i));
    bool is_equal = true;
    for (int i = 0; i < std::ssize(numbers) && is_equal; ++i)
      is_equal = coarser.at(first_block_of(numbers.size(), i)) == numbers[i];
    if (is_equal) numbers = std::move(coarser.numbers);
  }
}

std::uint16_t BiomeColumn::number(std::string_view name) {
  if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
  if (names_.size() == kMaxBiomeNames) return 0;
  names_.emplace_back(name);
  return numbers_.emplace(name, names_.size() - 1).first->second;
}

const BiomeSection& BiomeColumn::section(Vec3i section) const {
  static const BiomeSection none;
  const auto found = sections_.find(key_of(section));
  return found != sections_.end() ? *found->second : none;
}

void BiomeColumn::set_section(Vec3i section, BiomeSection biomes) {
  biomes.shrink();
  const Key key = key_of(section);
  if (biomes.numbers.size() == 1 && biomes.numbers[0] == 0) {
    sections_.erase(key);
    return;
  }
  const auto below = sections_.find({key.first, key.second - 1});
  const bool repeats = below != sections_.end() && *below->second == biomes;
  sections_[key] = repeats ? below->second : std::make_shared<const BiomeSection>(std::move(biomes));
}

Result<Chunk> BiomeColumn::encode() const {
  if (sections_.empty()) return Chunk();
  // Names are numbered again in the order of their first use.
  std::vector<std::uint16_t> renumbered(names_.size());
  std::uint16_t used = 0;
  Blob names;
  Blob runs;
  for (auto next = sections_.begin(); next != sections_.end();) {
    const auto& [first, biomes] = *next;
    int length = 0;
    while (next != sections_.end() && next->first == Key(first.first, first.second + length) &&
           (next->second == biomes || *next->second == *biomes)) {
      ++next;
      ++length;
    }
    const auto resolution = std::ranges::find(kResolutions, biomes->numbers.size()) - kResolutions.begin();
    runs.push_back(static_cast<std::uint8_t>(resolution << 2 | first.first));
    put(runs, first.second);
    put_varint(runs, length);
    for (const std::uint16_t number : biomes->numbers) {
      if (number != 0 && renumbered[number] == 0) {
        renumbered[number] = ++used;
        put_text(names, names_[number]);
      }
      put_varint(runs, renumbered[number]);
    }
  }
  names.push_back(0);
  put_bytes(names, runs);
  if (sections_.size() > kMaxSections || names.size() > Chunk::kMaxPayloadBytes)
    return fail(ErrorCode::too_large, "a column's biomes pass the limit of {} sections", kMaxSections);
  return Chunk::of_payload(names, {{0, 0, 0}, {kChunkSize - 1, 0, kChunkSize - 1}}, 1);
}

Result<BiomeColumn> BiomeColumn::decode(const Chunk& leaf) {
  constexpr std::int64_t kFarthestSection = std::int64_t{1} << (31 - BiomeSection::kShift);
  BiomeColumn column;
  if (leaf.payload().empty()) return column;
  Cursor input(leaf.payload());
  for (std::string name; !(name = read_text(input)).empty();) {
    if (const std::size_t next = column.names_.size(); column.number(name) != next) return malformed_biomes();
  }
  std::uint64_t room = kMaxSections;
  while (input.remaining() != 0) {
    const std::size_t kind = input.read<std::uint8_t>();
    const int first = input.read<int>();
    const std::uint64_t length = read_varint(input);
    if (kind >> 2 >= kResolutions.size() || length == 0 || length > room || first < -kFarthestSection ||
        first + static_cast<std::int64_t>(length) > kFarthestSection) {
      return malformed_biomes();
    }
    room -= length;
    BiomeSection biomes{std::vector<std::uint16_t>(kResolutions[kind >> 2])};
    for (std::uint16_t& number : biomes.numbers) {
      const std::uint64_t stored = read_varint(input);
      if (stored >= column.names_.size()) return malformed_biomes();
      number = static_cast<std::uint16_t>(stored);
    }
    const auto shared = std::make_shared<const BiomeSection>(std::move(biomes));
    for (int i = 0; std::cmp_less(i, length); ++i) column.sections_[{kind & 3, first + i}] = shared;
  }
  if (input.overran()) return malformed_biomes();
  return column;
}

Result<const BiomeColumn*> BiomeReader::column(Vec3i cell) {
  // This holds a row of the widest schematic.
  constexpr std::size_t kMostDecoded = 2049;
  const Vec3i place = BiomeColumn::place_of(cell);
  if (last_ != nullptr && place == last_place_) return last_;
  auto found = decoded_.find(place);
  if (found == decoded_.end()) {
    CAIRN_ASSIGN(BiomeColumn read, tree_.chunk(place).and_then(BiomeColumn::decode));
    if (decoded_.size() == kMostDecoded) decoded_.clear();
    found = decoded_.emplace(place, std::move(read)).first;
  }
  last_place_ = place;
  return last_ = &found->second;
}

}  // namespace cairn
