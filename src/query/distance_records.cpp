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

/// A distance transform in one sweep: a cube is one larger than the least of those that start at the seven blocks
/// ahead.
void write_distances(int octant, std::span<std::uint32_t> record) {
  constexpr std::uint8_t kMost = 15;
  constexpr int kRow = kBlocks.x + 1;
  constexpr int kLayer = kRow * (kBlocks.z + 1);
  std::array<std::uint8_t, std::size_t{kLayer} * (kBlocks.y + 1)> sides;
  sides.fill(kMost);
  const int flip = block_number(Vec3i(octant & 1, octant >> 1 & 1, octant >> 2) * (kBlocks - 1));
  for (int block = kBlockCount - 1; block >= 0; --block) {
    std::uint8_t* side = &sides[(block >> 6) * kLayer + (block >> 3 & 7) * kRow + (block & 7)];
    const int ahead = std::min({side[kRow], side[kRow + 1], side[kLayer], side[kLayer + 1], side[kLayer + kRow],
                                side[kLayer + kRow + 1], side[1], std::uint8_t{kMost - 1}});
    const std::size_t word = std::size_t{2} * (block ^ flip);
    *side = static_cast<std::uint8_t>(record[word] == 0 ? ahead + 1 : 0);
    record[word + 1] |= std::uint32_t{*side} << (4 * octant);
  }
}

/// The same with squares, for blocks that have cells in just one of their layers.
void write_layer_distances(int y, int layer, int quadrant, std::span<std::uint32_t> record) {
  constexpr int kRow = kBlocks.x + 1;
  std::array<std::uint8_t, std::size_t{kRow} * (kBlocks.z + 1)> sides;
  sides.fill(kBlocks.x);
  const int flip = block_number({(quadrant & 1) * (kBlocks.x - 1), y, (quadrant >> 1) * (kBlocks.z - 1)});
  for (int block = kBlocks.x * kBlocks.z - 1; block >= 0; --block) {
    std::uint8_t* side = &sides[(block >> 3) * kRow + (block & 7)];
    const int ahead = std::min({side[kRow], side[kRow + 1], side[1], std::uint8_t{kBlocks.x - 1}});
    const std::size_t word = std::size_t{2} * (block ^ flip);
    *side = static_cast<std::uint8_t>((record[word] >> layer & DistanceRecords::kLowerLayer) == 0 ? ahead + 1 : 0);
    // For the two octants of the quadrant.
    if (record[word] != 0) record[word + 1] |= *side * 0x101u << (4 * (quadrant & 1) + 16 * (quadrant >> 1));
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
    std::ranges::fill(words, 0);
    write_cells(chunk, grid, passed, words);
    for (int octant = 0; octant < 8; ++octant) write_distances(octant, words);
    for (int y = 0; y < kChunkSize; ++y) {
      for (int quadrant = 0; quadrant < 4; ++quadrant) write_layer_distances(y / 2, y % 2, quadrant, words);
    }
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
