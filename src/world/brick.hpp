#pragma once

#include <array>
#include <cstring>

#include "world/mask.hpp"
#include "world/voxel.hpp"

namespace cairn {

/// The start of a brick's record, which goes on with its masks, its palette and its packed indices.
///
/// A present cell holds the brick's *fill*, unless it is in the *detail* mask. Only detail cells cost an index, so the
/// uncoloured ground under a coloured surface costs one bit a voxel. Offsets are in 64-bit words from this header, and
/// equal masks share their words.
struct BrickHeader {
  /// For `index_bits`: the palette lists each detail cell's value in turn, and there are no indices.
  static constexpr std::uint8_t kDirect = 0xFF;
  static constexpr int kWords = 2;

  std::uint64_t ranks;                 ///< Nine bits for each z from 1 to 7 count the detail cells before that z.
  std::array<std::uint8_t, 3> layers;  ///< The offset of each `Layer`'s mask.
  std::uint8_t detail;
  std::uint8_t palette;
  std::uint8_t index_bits;
  std::uint16_t indices : 15;
  std::uint16_t uncolored_detail : 1;  ///< Whether any detail cell is uncoloured, which is rare.
};
static_assert(sizeof(BrickHeader) == BrickHeader::kWords * sizeof(std::uint64_t));

/// Reads 8x8x8 voxels of a chunk, which must outlive it.
class Brick {
 public:
  /// Creates a brick of air.
  Brick() : Brick(Voxel{}) {}
  /// A brick that holds `voxel` throughout, and has no record of its own.
  explicit Brick(Voxel voxel) : record_(uniform_record(voxel)), fill_(voxel) {}
  Brick(const std::uint64_t* record, Voxel fill) : record_(record), fill_(fill) {}

  bool is_uniform() const { return record_ == uniform_record(fill_); }
  bool is_air() const { return record_ == uniform_record({}); }

  /// Returns the eight words of a layer's mask, without copying them.
  const std::uint64_t* words(Layer layer) const {
    return record_ + bytes()[offsetof(BrickHeader, layers) + static_cast<int>(layer)];
  }
  BrickMask mask(Layer layer = Layer::present) const { return load(words(layer)); }

  /// Returns the column at (x, z) as a mask with a bit for each y.
  std::uint32_t column(int x, int z, Layer layer = Layer::present) const {
    return static_cast<std::uint32_t>(words(layer)[z & 7] >> (8 * (x & 7)) & 0xFF);
  }

  /// Returns the value of the present cells outside `detail()`, or air if there are no such cells.
  Voxel fill() const { return fill_; }
  BrickMask detail() const { return load(record_ + header().detail); }
  bool has_uncolored_detail() const { return header().uncolored_detail != 0; }

  /// The voxel with this `cell_number`.
  Voxel at(int cell) const {
    const BrickHeader head = header();
    const int z = cell >> 6;
    const std::uint64_t bit = std::uint64_t{1} << (cell & 63);
    const std::uint64_t details = record_[head.detail + z];
    if ((details & bit) == 0) return (record_[head.layers[0] + z] & bit) != 0 ? fill_ : Voxel{};
    // For z = 0 this shifts by 63, to a bit that is always clear.
    const auto before = static_cast<int>(head.ranks >> (9 * ((z - 1) & 7)) & 511);
    return detail_value(head, before + count_bits(details & (bit - 1)));
  }

  /// Calls `visit(cell, Voxel)` for each detail cell, in order.
  template <typename Visit>
  void for_each_detail(Visit&& visit) const {
    const BrickHeader head = header();
    int rank = 0;
    detail().for_each([&](int cell) { visit(cell, detail_value(head, rank++)); });
  }

  /// Calls `visit(cell, Voxel)` for each cell that is not air, in no set order.
  template <typename Visit>
  void for_each_voxel(Visit&& visit) const {
    (mask() & ~detail()).for_each([&](int cell) { visit(cell, fill_); });
    for_each_detail(visit);
  }

  /// Returns the cells whose voxel, air included, passes `test`. Detail cells are visited only if the palette has such
  /// a voxel.
  template <typename Test>
  BrickMask cells_where(Test&& test) const {
    BrickMask cells = test(Voxel{}) ? ~mask() : BrickMask{};
    if (test(fill_)) cells |= mask() & ~detail();
    const BrickHeader head = header();
    for (std::size_t at = sizeof(std::uint64_t) * head.palette; at < sizeof(std::uint64_t) * head.indices; at += 4) {
      if (!test(Voxel::from_bits(read<std::uint32_t>(bytes() + at)))) continue;
      for_each_detail([&](int cell, Voxel voxel) {
        if (test(voxel)) cells.set(cell);
      });
      break;
    }
    return cells;
  }

  BrickHeader header() const { return read<BrickHeader>(record_); }

  /// Returns the brick's record, which can be copied into another chunk. The brick must not be uniform.
  std::span<const std::uint64_t> record() const {
    const BrickHeader head = header();
    const int details = static_cast<int>(head.ranks >> 54) + count_bits(record_[head.detail + kBrickSize - 1]);
    const int bits = head.index_bits == BrickHeader::kDirect ? 0 : head.index_bits * details;
    return {record_, static_cast<std::size_t>(head.indices + (bits + 63) / 64)};
  }

 private:
  /// A header, an empty mask and a full one.
  using UniformRecord = std::array<std::uint64_t, BrickHeader::kWords + 2 * kBrickSize>;

  /// The records for air, and for a voxel that is in one, two or three layers.
  static constexpr std::array<UniformRecord, 4> kUniformRecords = [] {
    constexpr std::uint64_t kEmpty = BrickHeader::kWords;
    constexpr std::uint64_t kFull = kEmpty + kBrickSize;
    std::array<UniformRecord, 4> records{};
    for (int layers = 0; layers < 4; ++layers) {
      // The header's second word starts with the offsets of the three layers, then that of the detail.
      for (int mask = 0; mask < 4; ++mask) records[layers][1] |= (mask < layers ? kFull : kEmpty) << (8 * mask);
      std::fill_n(records[layers].begin() + kFull, kBrickSize, ~std::uint64_t{0});
    }
    return records;
  }();

  static const std::uint64_t* uniform_record(Voxel voxel) {
    const auto one_if = [&](Layer layer) { return voxel.in(layer) ? 1 : 0; };
    return kUniformRecords[one_if(Layer::present) + one_if(Layer::visible) + one_if(Layer::opaque)].data();
  }

  template <typename T>
  static T read(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
  }
  static BrickMask load(const std::uint64_t* from) { return {read<decltype(BrickMask::words)>(from)}; }

  const std::uint8_t* bytes() const { return reinterpret_cast<const std::uint8_t*>(record_); }

  /// This may read one word past the record, which is why a chunk ends with a spare word.
  Voxel detail_value(const BrickHeader& head, std::size_t rank) const {
    std::size_t entry = rank;
    if (head.index_bits != BrickHeader::kDirect) {
      const std::size_t bit = rank * head.index_bits;
      const auto window = read<std::uint32_t>(bytes() + sizeof(std::uint64_t) * head.indices + bit / 8);
      entry = window >> (bit % 8) & ((1u << head.index_bits) - 1);
    }
    return Voxel::from_bits(read<std::uint32_t>(bytes() + sizeof(std::uint64_t) * head.palette + 4 * entry));
  }

  const std::uint64_t* record_;
  Voxel fill_;
};

}  // namespace cairn
