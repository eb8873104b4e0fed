#include "world/cell_bytes.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/cell_bytes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kColumns = 64;
constexpr std::uint8_t kNoByte = 0x80;

/// A byte shuffle for each 8-bit mask of a column's cells. Each entry is the index of a source byte, or `kNoByte`.
using Shuffles = std::array<std::array<std::uint8_t, 8>, 256>;

constexpr Shuffles make_shuffles(ColumnOrder order, bool gathers) {
  Shuffles all{};
  for (std::size_t cells = 0; cells < all.size(); ++cells) {
    all[cells].fill(kNoByte);
    std::uint8_t rank = 0;
    for (std::uint8_t turn = 0; turn < 8; ++turn) {
      const auto y = static_cast<std::uint8_t>(order == ColumnOrder::upward ? turn : 7 - turn);
      if ((cells >> y & 1) == 0) continue;
      all[cells][gathers ? rank : y] = gathers ? y : rank;
      ++rank;
    }
  }
  return all;
}

constexpr std::array kGathers{make_shuffles(ColumnOrder::upward, true), make_shuffles(ColumnOrder::downward, true)};
constexpr std::array kScatters{make_shuffles(ColumnOrder::upward, false), make_shuffles(ColumnOrder::downward, false)};

/// Shuffles eight bytes into `to`. With `KeepsOthers`, bytes whose source is `kNoByte` keep their value.
template <bool KeepsOthers>
HWY_INLINE void shuffle_column(const std::uint8_t* from, const std::array<std::uint8_t, 8>& shuffle, std::uint8_t* to) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < shuffle.size(); ++i) {
    if (shuffle[i] != kNoByte) to[i] = from[shuffle[i]];
  }
#else
  const hn::FixedTag<std::uint8_t, 8> d;
  const auto places = hn::LoadU(d, shuffle.data());
  const auto moved = hn::TableLookupBytesOr0(hn::LoadU(d, from), places);
  hn::StoreU(KeepsOthers ? hn::IfThenElse(places == hn::Set(d, kNoByte), hn::LoadU(d, to), moved) : moved, d, to);
#endif
}

void gather_cells(const CellBytes& bytes, const BrickMask& cells, ColumnOrder order, ByteRun& run) {
  const auto columns = std::bit_cast<std::array<std::uint8_t, kColumns>>(cells);
  std::size_t size = 0;
  for (std::size_t i = 0; i < kColumns; ++i) {
    shuffle_column<false>(&bytes[8 * i], kGathers[static_cast<std::size_t>(order)][columns[i]], &run.bytes[size]);
    size += hwy::PopCount(columns[i]);
  }
  run.size = size;
}

void scatter_cells(const ByteRun& run, const BrickMask& cells, ColumnOrder order, CellBytes& bytes) {
  const auto columns = std::bit_cast<std::array<std::uint8_t, kColumns>>(cells);
  std::size_t next = 0;
  for (std::size_t i = 0; i < kColumns; ++i) {
    shuffle_column<true>(&run.bytes[next], kScatters[static_cast<std::size_t>(order)][columns[i]], &bytes[8 * i]);
    next += hwy::PopCount(columns[i]);
  }
}

BrickMask find_cells(const CellBytes& bytes, std::uint8_t value) {
  BrickMask equal;
#if HWY_TARGET == HWY_SCALAR
  for (int cell = 0; cell < kBrickCells; ++cell)
    equal.words[cell / 64] |= std::uint64_t{bytes[cell] == value} << cell % 64;
#else
  const hn::CappedTag<std::uint8_t, 64> d;
  std::array<std::uint8_t, kColumns + 8> bits;
  for (std::size_t i = 0; i < bytes.size(); i += hn::Lanes(d)) {
    hn::StoreMaskBits(d, hn::LoadU(d, &bytes[i]) == hn::Set(d, value), &bits[i / 8]);
  }
  std::memcpy(equal.words.data(), bits.data(), kColumns);
#endif
  return equal;
}

void raise_cells(CellBytes& bytes, const BrickMask& cells, std::uint8_t value) {
#if HWY_TARGET == HWY_SCALAR
  cells.for_each([&](int cell) { bytes[cell] = static_cast<std::uint8_t>(bytes[cell] + value); });
#else
  const hn::CappedTag<std::uint8_t, 64> d;
  std::array<std::uint8_t, kColumns + 8> bits{};
  std::memcpy(bits.data(), cells.words.data(), kColumns);
  for (std::size_t i = 0; i < bytes.size(); i += hn::Lanes(d)) {
    const auto added = hn::IfThenElseZero(hn::LoadMaskBits(d, &bits[i / 8]), hn::Set(d, value));
    hn::StoreU(hn::LoadU(d, &bytes[i]) + added, d, &bytes[i]);
  }
#endif
}

void translate_run(ByteRun& run, const std::array<std::uint8_t, 256>& table, [[maybe_unused]] std::size_t entries) {
  const std::size_t size = run.size;
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < size; ++i) run.bytes[i] = table[run.bytes[i]];
#else
  // One byte shuffle can look up only 16 entries.
  const hn::CappedTag<std::uint8_t, 64> d;
  for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
    const auto given = hn::LoadU(d, &run.bytes[i]);
    const auto low = given & hn::Set(d, 15);
    auto found = hn::Zero(d);
    for (std::size_t first = 0; first < entries; first += 16) {
      const auto here = given - low == hn::Set(d, static_cast<std::uint8_t>(first));
      found = hn::IfThenElse(here, hn::TableLookupBytes(hn::LoadDup128(d, &table[first]), low), found);
    }
    hn::StoreU(found, d, &run.bytes[i]);
  }
#endif
}

int count_in_run(const ByteRun& run, std::uint8_t value) {
  const hn::CappedTag<std::uint8_t, 64> d;
  const auto equal_at = [&](std::size_t i) HWY_ATTR { return hn::LoadU(d, &run.bytes[i]) == hn::Set(d, value); };
  std::size_t count = 0;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= run.size; i += hn::Lanes(d)) count += hn::CountTrue(d, equal_at(i));
  return static_cast<int>(count + hn::CountTrue(d, hn::And(equal_at(i), hn::FirstN(d, run.size - i))));
}

}  // namespace
}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {
namespace {

HWY_EXPORT(gather_cells);
HWY_EXPORT(scatter_cells);
HWY_EXPORT(find_cells);
HWY_EXPORT(raise_cells);
HWY_EXPORT(translate_run);
HWY_EXPORT(count_in_run);

}  // namespace

BrickMask cells_equal_to(const CellBytes& bytes, std::uint8_t value) {
  return HWY_DYNAMIC_DISPATCH(find_cells)(bytes, value);
}

void add_to_cells(CellBytes& bytes, const BrickMask& cells, std::uint8_t value) {
  HWY_DYNAMIC_DISPATCH(raise_cells)(bytes, cells, value);
}

void gather(const CellBytes& bytes, const BrickMask& cells, ColumnOrder order, ByteRun& run) {
  HWY_DYNAMIC_DISPATCH(gather_cells)(bytes, cells, order, run);
}

void scatter(const ByteRun& run, const BrickMask& cells, ColumnOrder order, CellBytes& bytes) {
  HWY_DYNAMIC_DISPATCH(scatter_cells)(run, cells, order, bytes);
}

void translate(ByteRun& run, const std::array<std::uint8_t, 256>& table, std::size_t entries) {
  HWY_DYNAMIC_DISPATCH(translate_run)(run, table, entries);
}

int count_of(const ByteRun& run, std::uint8_t value) { return HWY_DYNAMIC_DISPATCH(count_in_run)(run, value); }

}  // namespace cairn
#endif
