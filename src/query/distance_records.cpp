#include "query/distance_records.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace cairn {
namespace {

constexpr Vec3i kBlocks{8, 16, 8};
constexpr int kBlockCount = kBlocks.x * kBlocks.y * kBlocks.z;
static_assert(2 * kBlockCount == DistanceRecords::kRecordWords);

constexpr int block_number(Vec3i block) { return block.y << 6 | block.z << 3 | block.x; }

void write_cells(const Chunk& chunk, const Grid& grid, Kinds passed, std::span<std::uint32_t> record) {
  const auto stops = [&](Voxel voxel) { return grid.shapes->stop(voxel, grid.tier, passed) != Stop::none; };
  for (int number = 0; number < kChildren; ++number) {
    const Brick brick = chunk.brick(number);
    const auto words = (passed == 0 ? brick.mask(Layer::visible) : brick.cells_where(stops)).words;
    for_each_cell({{0, 0, 0}, {1, 3, 1}}, [&](Vec3i within) {
      std::uint32_t cells = 0;
      for (int z = 0; z < 4; ++z) {
        cells |= static_cast<std::uint32_t>(words[4 * within.z + z] >> (32 * within.x + 2 * within.y) & 0x03030303)
                 << (2 * z);
      }
      record[std::size_t{2} * block_number(child_position(number) * Vec3i(2, 4, 2) + within)] = cells;
    });
  }
}

/// A set of a chunk's blocks: a word for each y, a byte for each z, a bit for each x.
using BlockSet = Mask<std::uint64_t, kBlocks.y>;

/// A number from 0 to 15 for each block. Set N holds bit N of each.
using BlockSides = std::array<BlockSet, 4>;

/// Returns the blocks that have any of `cells`.
BlockSet blocks_with(std::uint32_t cells, std::span<const std::uint32_t> record) {
  BlockSet blocks;
  for (std::size_t block = 0; block < kBlockCount; ++block)
    blocks.words[block / 64] |= std::uint64_t{(record[2 * block] & cells) != 0 ? 1u : 0u} << block % 64;
  return blocks;
}

/// Adds the blocks from which one step along any of the axes of `ahead`, or along several, leads into the set.
void dilate(BlockSet& blocks, Vec3i ahead) {
  constexpr std::uint64_t kFirstInRow = 0x0101010101010101;
  for (std::uint64_t& word : blocks.words) word |= ahead.x > 0 ? (word & ~kFirstInRow) >> 1 : word << 1 & ~kFirstInRow;
  for (std::uint64_t& word : blocks.words) word |= ahead.z > 0 ? word >> 8 : word << 8;
  if (ahead.y == 0) return;
  const BlockSet level = blocks;
  for (int y = ahead.y < 0 ? 1 : 0; y < kBlocks.y - (ahead.y > 0 ? 1 : 0); ++y)
    blocks.words[y] |= level.words[y + ahead.y];
}

/// A distance transform by repeated dilation. For each block, it returns the side of the largest cube that starts there
/// and has none of `solid`, up to `most`. If `ahead.y` is 0, that is a square.
BlockSides empty_sides(BlockSet solid, Vec3i ahead, int most) {
  BlockSides sides;
  for (int side = 1; side <= most; ++side) {
    // Counting up to `side` flips its lowest set bit and those below.
    for (int digit = 0; digit <= std::countr_zero(static_cast<unsigned>(side)); ++digit) {
      for (int y = 0; y < kBlocks.y; ++y) sides[digit].words[y] ^= ~solid.words[y];
    }
    dilate(solid, ahead);
  }
  return sides;
}

/// Fills in the second word of each block from the first words.
void write_distances(std::span<std::uint32_t> record) {
  const std::array layers{blocks_with(DistanceRecords::kLowerLayer, record),
                          blocks_with(~DistanceRecords::kLowerLayer, record)};
  const BlockSet solid = layers[0] | layers[1];
  std::array<BlockSides, 8> by_octant;
  for (const int octant : {0, 1, 4, 5}) {
    const Vec3i ahead(1 - 2 * (octant & 1), 0, 1 - 2 * (octant >> 2));
    const BlockSides lower = empty_sides(layers[0], ahead, kBlocks.x);
    const BlockSides upper = empty_sides(layers[1], ahead, kBlocks.x);
    for (const int falls : {0, 1}) {
      BlockSides& sides = by_octant[octant + 2 * falls] = empty_sides(solid, {ahead.x, 1 - 2 * falls, ahead.z}, 15);
      for (int digit = 0; digit < 4; ++digit) sides[digit] |= (lower[digit] | upper[digit]) & solid;
    }
  }

  // Two transpositions turn the eight sets of two octants into a byte for each block.
  const std::span bytes = std::as_writable_bytes(record);
  for (int pair = 0; pair < 4; ++pair) {
    for (int y = 0; y < kBlocks.y; ++y) {
      std::array<std::uint64_t, 8> rows;
      for (int bit = 0; bit < 8; ++bit) rows[bit] = by_octant[2 * pair + bit / 4][bit % 4].words[y];
      rows = transpose_bytes(rows);
      for (int z = 0; z < kBlocks.z; ++z) {
        const auto row = std::bit_cast<std::array<std::byte, 8>>(transpose_bits(rows[z]));
        for (int x = 0; x < kBlocks.x; ++x) bytes[8 * block_number({x, y, z}) + 4 + pair] = row[x];
      }
    }
  }
}

constexpr std::size_t kRecordBytes = sizeof(std::uint32_t) * DistanceRecords::kRecordWords;

}  // namespace

DistanceRecords::DistanceRecords(std::size_t budget)
    : budget_(budget),
      capacity_(1 + budget / kRecordBytes + kSpareRecords),
      words_(new std::uint32_t[capacity_ * kRecordWords]),
      chunks_(new const Chunk*[capacity_]) {
  std::fill_n(words_.get(), kRecordWords, 0);
}

std::optional<std::int32_t> DistanceRecords::place_of(const Chunk& chunk, const Grid& grid, Kinds passed) {
  // With no filter, a record depends on the chunk alone.
  const std::shared_ptr<const CellShapes> shapes = passed != 0 ? grid.shapes : nullptr;
  const Key key{reinterpret_cast<std::uintptr_t>(chunk.identity()), chunk.uniform().bits(),
                reinterpret_cast<std::uintptr_t>(shapes.get()), passed, passed != 0 && grid.tier > 0};
  std::unique_lock lock(mutex_);
  if (records_.size() + 1 == capacity_ && !records_.contains(key)) return std::nullopt;
  const auto [known, added] = records_.try_emplace(key);
  Record& record = known->second;
  if (added) {
    record.chunk = chunk;
    record.shapes = shapes;
    record.place = static_cast<std::int32_t>(records_.size() * kRecordWords);
    chunks_[records_.size()] = &record.chunk;
    bytes_ += kRecordBytes + sizeof(Record) + chunk.memory_bytes();
    if (bytes_ > budget_) full_.store(true, std::memory_order_relaxed);
  }
  lock.unlock();

  std::call_once(record.written, [&] {
    const std::span<std::uint32_t> words(&words_[record.place], kRecordWords);
    write_cells(chunk, grid, passed, words);
    write_distances(words);
  });
  return record.place;
}

void RecordCache::set_memory_cap(std::uint64_t cap) {
  constexpr std::uint64_t kMostBytes = std::uint64_t{2} << 30;  // So that places fit 31 bits.
  const auto budget = static_cast<std::size_t>(std::min(cap / 8, kMostBytes));
  if (budget != budget_) records_.reset();
  budget_ = budget;
}

std::shared_ptr<DistanceRecords> RecordCache::current() {
  const std::scoped_lock lock(mutex_);
  if (records_ == nullptr || records_->full()) records_ = std::make_shared<DistanceRecords>(budget_);
  return records_;
}

}  // namespace cairn
