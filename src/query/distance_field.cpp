#include "query/distance_field.hpp"

#include <glm/common.hpp>

#include "base/error.hpp"

namespace cairn {
namespace {

constexpr Vec3i kBlocks{8, 16, 8};
constexpr int kBlockCount = kBlocks.x * kBlocks.y * kBlocks.z;
static_assert(2 * kBlockCount == DistanceField::kRecordWords);

constexpr int block_number(Vec3i block) { return block.y << 6 | block.z << 3 | block.x; }

void write_cells(const Chunk& chunk, std::span<std::uint32_t> record) {
  for (int number = 0; number < kChildren; ++number) {
    const std::uint64_t* words = chunk.brick(number).words(Layer::visible);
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

/// A cube is one larger than the least of those that start at the seven tablets ahead.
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

/// The same with squares, for tablets that have cells in just one of their layers.
void write_layer_distances(int y, int layer, int quadrant, std::span<std::uint32_t> record) {
  constexpr int kRow = kBlocks.x + 1;
  std::array<std::uint8_t, std::size_t{kRow} * (kBlocks.z + 1)> sides;
  sides.fill(kBlocks.x);
  const int flip = block_number({(quadrant & 1) * (kBlocks.x - 1), y, (quadrant >> 1) * (kBlocks.z - 1)});
  for (int block = kBlocks.x * kBlocks.z - 1; block >= 0; --block) {
    std::uint8_t* side = &sides[(block >> 3) * kRow + (block & 7)];
    const int ahead = std::min({side[kRow], side[kRow + 1], side[1], std::uint8_t{kBlocks.x - 1}});
    const std::size_t word = std::size_t{2} * (block ^ flip);
    *side = static_cast<std::uint8_t>((record[word] >> layer & DistanceField::kLowerLayer) == 0 ? ahead + 1 : 0);
    // For the two octants of the quadrant.
    if (record[word] != 0) record[word + 1] |= *side * 0x101u << (4 * (quadrant & 1) + 16 * (quadrant >> 1));
  }
}

}  // namespace

void DistanceField::use(const Snapshot& world, int tier, Vec3i near) {
  const Index* index = &Internals::state(world).tiers[tier];
  world_ = world;
  bool changed = std::exchange(index_, index) != index;

  // At most 2 MiB of entries. It moves only once `near` is out of its middle half.
  constexpr Vec3i kMostShifts{7, 5, 7};
  const Box chunks = bounds().at_tier(kChunkShift);
  for (int axis = 0; axis < 3; ++axis) {
    const auto span = static_cast<unsigned>(chunks.max[axis] - chunks.min[axis]);
    const int shift = std::min(static_cast<int>(std::bit_width(span)), kMostShifts[axis]);
    const int size = 1 << shift;
    const int first =
        std::max(std::min(chunk_of(near)[axis] - size / 2, chunks.max[axis] + 1 - size), chunks.min[axis]);
    if (!changed && std::abs(first - window_.first[axis]) <= size / 4) continue;
    changed = true;
    window_.first[axis] = first;
    window_.shifts[axis] = shift;
  }
  if (changed) forget_entries();
}

void DistanceField::forget_entries() {
  window_.entries.assign((std::size_t{1} << (window_.shifts.x + window_.shifts.y + window_.shifts.z)) + 1, kUnknown);
  beyond_window_.clear();
}

void DistanceField::trim() {
  constexpr std::size_t kEntryBytes = 64;
  constexpr std::uint64_t kMostBytes = std::uint64_t{4} << 30;  // So that places fit an entry.
  const std::uint64_t budget = std::min(Internals::state(world_).memory_cap / 4, kMostBytes);
  if (!words_.empty() && bytes_ + kEntryBytes * beyond_window_.size() <= budget) return;
  forget_entries();
  records_.clear();
  bytes_ = 0;
  // Air, and then a chunk that is all visible.
  words_.assign(kRecordWords, 0);
  words_.resize(std::size_t{2} * kRecordWords, ~0u);
}

std::int32_t DistanceField::record_of(const Chunk& chunk) {
  const auto [known, added] = records_.try_emplace(chunk.identity(), chunk, static_cast<std::int32_t>(words_.size()));
  if (added) {
    words_.resize(words_.size() + kRecordWords);
    const std::span record = std::span(words_).last(kRecordWords);
    write_cells(chunk, record);
    for (int octant = 0; octant < 8; ++octant) write_distances(octant, record);
    for (int y = 0; y < kChunkSize; ++y) {
      for (int quadrant = 0; quadrant < 4; ++quadrant) write_layer_distances(y / 2, y % 2, quadrant, record);
    }
    // While the words grow, they are there twice.
    bytes_ += 2 * record.size_bytes() + chunk.memory_bytes();
  }
  return known->second.place;
}

Result<std::int32_t> DistanceField::entry(Vec3i chunk) {
  const Vec3i place = chunk - window_.first;
  const Vec3i& shifts = window_.shifts;
  std::int32_t& known = (place >> shifts) == Vec3i(0)
                            ? window_.entries[(place.y << shifts.z | place.z) << shifts.x | place.x]
                            : beyond_window_[chunk];
  if (known != kUnknown) return known;
  CAIRN_ASSIGN(const Index::Leaf leaf, index_->leaf(chunk));
  if (!leaf.chunk.is_uniform()) return known = record_of(leaf.chunk) + kChunkShift;
  if (leaf.chunk.uniform().in(Layer::visible)) return known = kRecordWords + kChunkShift;
  return known = std::min(level_shift(leaf.level), kMostShift);
}

}  // namespace cairn
