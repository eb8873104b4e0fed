#include "world/brick_draft.hpp"

#include "world/brick_record.hpp"

namespace cairn {
namespace {

/// Builds the palette of a brick's detail cells, and each cell's index into it, with a linear-probing hash table.
class DetailPalette {
 public:
  /// It takes up to `most` values, and clears only as much of its table as those need.
  explicit DetailPalette(unsigned most) : slot_bits_(std::min(static_cast<int>(std::bit_width(most)) + 2, kSlotBits)) {
    std::fill_n(slots_.begin(), 1 << slot_bits_, 0);
  }

  void push(std::uint32_t value) {
    std::uint32_t slot = value * 0x9E3779B1u >> (32 - slot_bits_);
    while (slots_[slot] != 0 && distinct_[slots_[slot] - 1] != value) slot = (slot + 1) & ((1u << slot_bits_) - 1);
    if (slots_[slot] == 0) {
      distinct_[distinct_count_++] = value;
      slots_[slot] = distinct_count_;
    }
    indices_[count_++] = static_cast<std::uint16_t>(slots_[slot] - 1);
  }

  std::span<const std::uint32_t> distinct() const { return {distinct_.data(), distinct_count_}; }
  std::span<const std::uint16_t> indices() const { return {indices_.data(), count_}; }
  void clear() { count_ = distinct_count_ = 0; }

 private:
  static constexpr int kSlotBits = 10;

  int slot_bits_;
  std::array<std::uint16_t, 1 << kSlotBits> slots_;  // An index plus one, or 0 when free.
  std::array<std::uint32_t, kBrickCells> distinct_;
  std::array<std::uint16_t, kBrickCells> indices_;
  std::uint16_t distinct_count_ = 0;
  std::uint16_t count_ = 0;
};

void add_values(const DetailPalette& palette, RecordWriter& writer, BrickHeader& header) {
  const auto distinct = palette.distinct();
  const auto indices = palette.indices();
  const auto bits = static_cast<std::uint8_t>(distinct.empty() ? 0 : std::bit_width(distinct.size() - 1));
  const bool direct = 32 * indices.size() <= 32 * distinct.size() + bits * indices.size();

  header.palette = static_cast<std::uint8_t>(writer.offset());
  header.index_bits = direct ? BrickHeader::kDirect : bits;
  writer.add_packed(direct ? indices.size() : distinct.size(), 32,
                    [&](std::size_t i) { return distinct[direct ? indices[i] : i]; });
  header.indices = writer.offset() & 0x7FFF;
  header.uncolored_detail = std::ranges::count(distinct, Voxel::uncolored().bits()) != 0 ? 1 : 0;
  if (!direct) writer.add_packed(indices.size(), bits, [&](std::size_t i) { return indices[i]; });
}

}  // namespace

BrickDraft::BrickDraft(const Brick& brick) : present_(brick.mask()), detail_(brick.detail()), fill_(brick.fill()) {
  brick.for_each_detail([&](int cell, Voxel voxel) { values_[cell] = voxel.bits(); });
}

void BrickDraft::fill(const BrickMask& cells, Voxel voxel) {
  if (voxel.is_air()) {
    present_ &= ~cells;
    detail_ &= ~cells;
    return;
  }
  if ((present_ & ~detail_ & ~cells).none()) fill_ = voxel;
  present_ |= cells;
  if (voxel == fill_) {
    detail_ &= ~cells;
    return;
  }
  detail_ |= cells;
  cells.for_each([&](int cell) { values_[cell] = voxel.bits(); });
}

Voxel BrickDraft::encode(std::vector<std::uint64_t>& words) const {
  BrickMask detail = detail_;
  Voxel fill = (present_ & ~detail).none() ? Voxel{} : fill_;
  DetailPalette palette(static_cast<unsigned>(detail.count()));
  detail_.for_each([&](int cell) {
    if (values_[cell] == fill.bits()) {
      detail.reset(cell);
    } else {
      palette.push(values_[cell]);
    }
  });
  if (fill.is_air() && palette.distinct().size() == 1) {
    fill = Voxel::from_bits(palette.distinct()[0]);
    detail = {};
    palette.clear();
  }
  if (detail.none() && (fill.is_air() || present_ == BrickMask::all())) return fill;

  RecordWriter writer(words);
  BrickHeader header{.ranks = ranks_of(detail)};
  header.layers.fill(writer.add_mask(present_));
  for (const Layer layer : {Layer::visible, Layer::opaque}) {
    const auto outside = [&](std::uint32_t bits) { return !Voxel::from_bits(bits).in(layer); };
    const bool has_outside = std::ranges::any_of(palette.distinct(), outside);
    if (!has_outside && (fill.is_air() || fill.in(layer))) continue;
    BrickMask mask = fill.in(layer) ? present_ : detail;
    if (has_outside) {
      detail.for_each([&](int cell) {
        if (outside(values_[cell])) mask.reset(cell);
      });
    }
    header.layers[static_cast<int>(layer)] = writer.add_mask(mask);
  }
  header.detail = writer.add_mask(detail);
  add_values(palette, writer, header);
  writer.finish(header);
  return fill;
}

}  // namespace cairn
