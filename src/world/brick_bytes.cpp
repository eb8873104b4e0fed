#include "world/brick_bytes.hpp"

#include "world/brick_record.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kEachByte = 0x0101010101010101;

/// Returns a mask of the lowest `bits` bits in each lane of a word. A lane is `lane` bits wide.
constexpr std::uint64_t low_bits(int bits, int lane) {
  return ((std::uint64_t{1} << bits) - 1) * (~std::uint64_t{0} / ((std::uint64_t{1} << lane) - 1));
}

/// Packs and unpacks eight numbers of `bits` bits, to and from a byte each, with SWAR (SIMD within a register).
class Octets {
 public:
  explicit Octets(int bits)
      : bits_(bits),
        one_(low_bits(bits, 16)),
        two_(low_bits(2 * bits, 32)),
        four_((std::uint64_t{1} << 4 * bits) - 1) {}

  std::uint64_t spread(std::uint64_t word) const {
    word = (word & four_) | (word >> 4 * bits_ & four_) << 32;
    word = (word & two_) | (word >> 2 * bits_ & two_) << 16;
    return (word & one_) | (word >> bits_ & one_) << 8;
  }

  std::uint64_t packed(std::uint64_t word) const {
    word = (word & one_) | (word >> 8 & one_) << bits_;
    word = (word & two_) | (word >> 16 & two_) << 2 * bits_;
    return (word & four_) | (word >> 32 & four_) << 4 * bits_;
  }

 private:
  int bits_;
  std::uint64_t one_;
  std::uint64_t two_;
  std::uint64_t four_;
};

std::uint64_t word_at(const void* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Guesses the fill as the most common value in a sample of the cells. A poor guess only costs memory.
Voxel likely_fill(const CellBytes& places, std::span<const Voxel> palette) {
  constexpr std::size_t kSamples = 16;
  constexpr std::size_t kStride = 163;
  std::array<std::uint8_t, kSamples> samples;
  for (std::size_t i = 0; i < kSamples; ++i) samples[i] = places[i * kStride % kBrickCells];
  std::array<std::uint8_t, kSamples> votes{};
  for (const std::uint8_t sample : samples) {
    for (std::size_t i = 0; i < kSamples; ++i)
      votes[i] = static_cast<std::uint8_t>(votes[i] + (samples[i] == sample ? 1 : 0));
  }
  int best = 0;
  for (std::size_t i = 0; i < kSamples; ++i)
    best = std::max(best, palette[samples[i]].is_air() ? 0 : votes[i] << 8 | samples[i]);
  return best != 0 ? palette[best & 255] : Voxel{};
}

BrickMask cells_holding(const CellBytes& places, std::span<const Voxel> palette, Voxel voxel) {
  BrickMask cells;
  for (std::size_t place = 0; place < palette.size(); ++place) {
    if (palette[place] == voxel) cells |= cells_equal_to(places, static_cast<std::uint8_t>(place));
  }
  return cells;
}

/// Builds the palette of a brick's detail cells, and each cell's index into it.
struct DetailIndices {
  DetailIndices(const CellBytes& places, std::span<const Voxel> palette, const BrickMask& detail) {
    gather(places, detail, ColumnOrder::upward, indices);
    std::array<std::uint8_t, 256> table{};
    for (const std::uint8_t place : std::span(indices.bytes.data(), indices.size)) table[place] = 1;
    for (std::size_t place = 0; place < palette.size(); ++place) {
      if (table[place] != 0) table[place] = add(palette[place]);
    }
    translate(indices, table, palette.size());
    std::fill_n(&indices.bytes[indices.size], 8, 0);
  }

  std::uint8_t add(Voxel voxel) {
    values[distinct] = voxel.bits();
    const auto place = static_cast<std::size_t>(std::ranges::find(values, voxel.bits()) - values.begin());
    distinct = std::max(distinct, place + 1);
    return static_cast<std::uint8_t>(place);
  }

  std::array<std::uint32_t, 256> values;
  std::size_t distinct = 0;
  ByteRun indices;
};

void add_indices(const DetailIndices& detail, int bits, std::vector<std::uint64_t>& words) {
  const std::size_t first = words.size();
  const std::size_t count = detail.indices.size;
  words.resize(first + (count * bits + 63) / 64 + 1);
  auto* out = reinterpret_cast<std::uint8_t*>(&words[first]);
  const Octets octets(bits);
  for (std::size_t i = 0; i < count; i += 8, out += bits) {
    const std::uint64_t word = octets.packed(word_at(&detail.indices.bytes[i]));
    std::memcpy(out, &word, sizeof word);
  }
  words.pop_back();
}

}  // namespace

DetailValues::DetailValues(const Brick& brick) {
  const BrickHeader header = brick.header();
  const auto* record = reinterpret_cast<const std::uint8_t*>(brick.words(Layer::present) - header.layers[0]);
  bytes_ = {record + sizeof(std::uint64_t) * header.palette, record + sizeof(std::uint64_t) * header.indices};
}

bool MaterialBrick::read(const Brick& brick) {
  if (!brick.fill().is_material() && !brick.fill().is_air()) return false;
  const DetailValues listed(brick);
  if (listed.size() > kMostValues - 2) return false;
  values_[kFill] = brick.fill();
  value_count_ = 2;
  for (std::size_t i = 0; i < listed.size() && !listed[i].is_air(); ++i) {
    if (!listed[i].is_material()) return false;
    values_[value_count_++] = listed[i];
  }

  const BrickHeader header = brick.header();
  present_ = brick.mask();
  detail_ = brick.detail();
  const std::size_t count = (header.ranks >> 54) + std::popcount(detail_.words[7]);
  places_.size = count;
  if (header.index_bits == BrickHeader::kDirect) {
    merge_repeats();
    return true;
  }
  const Octets octets(header.index_bits);
  const std::uint8_t* packed = listed.end();
  for (std::size_t i = 0; i < count; i += 8, packed += header.index_bits) {
    const std::uint64_t word = octets.spread(word_at(packed)) + 2 * kEachByte;
    std::memcpy(&places_.bytes[i], &word, sizeof word);
  }
  return true;
}

void MaterialBrick::merge_repeats() {
  value_count_ = 2;
  for (std::size_t i = 0; i < places_.size; ++i) {
    values_[value_count_] = values_[2 + i];
    const auto place =
        static_cast<std::size_t>(std::find(values_.begin() + 2, values_.end(), values_[2 + i]) - values_.begin());
    places_.bytes[i] = static_cast<std::uint8_t>(place);
    value_count_ = std::max(value_count_, place + 1);
  }
}

int MaterialBrick::solid_count() const { return present_ == BrickMask::all() ? kBrickCells : present_.count(); }

int MaterialBrick::count(std::size_t place) const {
  return place == kFill ? solid_count() - static_cast<int>(places_.size)
                        : count_of(places_, static_cast<std::uint8_t>(place));
}

CellBytes MaterialBrick::cells() const {
  CellBytes cells{};
  add_to_cells(cells, present_, kFill);
  if (places_.size != 0) scatter(places_, detail_, ColumnOrder::upward, cells);
  return cells;
}

Voxel encode_brick(const CellBytes& places, std::span<const Voxel> palette, std::vector<std::uint64_t>& words) {
  Voxel fill = likely_fill(places, palette);
  const BrickMask filled = fill.is_air() ? BrickMask{} : cells_holding(places, palette, fill);
  if (filled == BrickMask::all()) return fill;
  const BrickMask present = ~cells_holding(places, palette, Voxel{});
  if (present.none()) return {};
  const BrickMask detail = present & ~filled;
  const DetailIndices listed(places, palette, detail);

  RecordWriter writer(words);
  BrickHeader header{.ranks = ranks_of(detail)};
  std::array<BrickMask, 3> layers{present, present, present};
  const auto leave_out = [&](Voxel voxel) {
    if (voxel.in(Layer::opaque) || voxel.is_air()) return;
    const BrickMask others = ~(voxel == fill ? filled : cells_holding(places, palette, voxel));
    layers[static_cast<int>(Layer::opaque)] &= others;
    if (!voxel.in(Layer::visible)) layers[static_cast<int>(Layer::visible)] &= others;
  };
  leave_out(fill);
  for (const std::uint32_t bits : std::span(listed.values.data(), listed.distinct)) {
    leave_out(Voxel::from_bits(bits));
    if (bits == Voxel::uncolored().bits()) header.uncolored_detail = 1;
  }
  for (std::size_t layer = 0; layer < layers.size(); ++layer) header.layers[layer] = writer.add_mask(layers[layer]);
  header.detail = writer.add_mask(detail);
  header.palette = static_cast<std::uint8_t>(writer.offset());
  writer.add_packed(listed.distinct, 32, [&](std::size_t i) { return listed.values[i]; });
  header.indices = writer.offset() & 0x7FFF;
  header.index_bits = static_cast<std::uint8_t>(listed.distinct == 0 ? 0 : std::bit_width(listed.distinct - 1));
  add_indices(listed, header.index_bits, words);
  writer.finish(header);
  return fill;
}

}  // namespace cairn
