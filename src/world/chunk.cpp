#include "world/chunk.hpp"

#include <utility>
#include <vector>
#include "world/stacked_bricks.hpp"

namespace cairn {

Chunk::Summary Chunk::summarize(std::span<const std::uint64_t> words) {
  Box box;
  Summary totals{};
  for (int number = 0; number < kChildren; ++number) {
    if (words[number] == 0) continue;
    const Voxel fill = Voxel::from_bits(static_cast<std::uint32_t>(words[number]));
    const Vec3i corner = child_position(number) * kBrickSize;
    const Box whole{corner, corner + (kBrickSize - 1)};
    totals.has_uncolored |= fill.is_uncolored();
    if (words[number] >> 32 == 0) {
      totals.voxels += kBrickCells;
      box = box.joined(whole);
      continue;
    }
    const Brick part(&words[words[number] >> 32], fill);
    const BrickMask present = part.mask();
    totals.has_uncolored |= part.has_uncolored_detail();
    totals.voxels += static_cast<std::uint16_t>(present.count());
    box = box.joined(moved(bounds_of(present), corner));
  }
  for (int axis = 0; axis < 3; ++axis) {
    totals.min[axis] = static_cast<std::uint8_t>(box.min[axis]);
    totals.max[axis] = static_cast<std::uint8_t>(box.max[axis]);
  }
  return totals;
}

Chunk Chunk::of_words(std::span<const std::uint64_t> words) { return of_words(words, summarize(words)); }

Chunk Chunk::of_words(std::span<const std::uint64_t> words, Summary totals) {
  if (std::all_of(&words[1], &words[kChildren], [&](std::uint64_t entry) { return entry == words[0]; }))
    return Chunk(Voxel::from_bits(static_cast<std::uint32_t>(words[0])));
  const std::size_t size = words.size() + 1;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  auto block = std::make_shared_for_overwrite<std::uint64_t[]>(size);
  *std::ranges::copy(words, block.get()).out = 0;
  totals.words = static_cast<std::uint32_t>(size);
  std::memcpy(&block[kChildren], &totals, sizeof totals);
  Chunk made;
  made.words_ = std::move(block);
  return made;
}

Chunk Chunk::of_payload(Bytes payload, const Box& bounds, int count) {
  const std::size_t size = kFirstRecord + 2 + payload.size() / sizeof(std::uint64_t);
  const auto block = std::make_shared<std::uint64_t[]>(size);  // NOLINT(modernize-avoid-c-arrays)
  Summary totals{
      .words = static_cast<std::uint32_t>(size), .voxels = static_cast<std::uint16_t>(count), .has_payload = true};
  for (int axis = 0; axis < 3; ++axis) {
    totals.min[axis] = static_cast<std::uint8_t>(bounds.min[axis]);
    totals.max[axis] = static_cast<std::uint8_t>(bounds.max[axis]);
  }
  std::memcpy(&block[kChildren], &totals, sizeof totals);
  block[kFirstRecord] = payload.size();
  std::ranges::copy(payload, reinterpret_cast<std::uint8_t*>(&block[kFirstRecord + 1]));
  Chunk made;
  made.words_ = block;
  return made;
}

Bytes Chunk::payload() const {
  if (is_uniform() || !summary().has_payload) return {};
  return {reinterpret_cast<const std::uint8_t*>(&words_[kFirstRecord + 1]),
          static_cast<std::size_t>(words_[kFirstRecord])};
}

Chunk Chunk::look(int channel) const {
  if (!has_looks() || std::cmp_greater_equal(channel, words_[looks_])) return {};
  const std::uint64_t entry = words_[static_cast<std::ptrdiff_t>(looks_) + 1 + channel];
  Chunk found(Voxel::from_bits(static_cast<std::uint32_t>(entry)));
  if (entry >> 32 != 0) found.words_ = {words_, &words_[static_cast<std::ptrdiff_t>(entry >> 32)]};
  return found;
}

Chunk Chunk::with_looks(std::span<const Chunk> channels) const {
  if (is_air() || std::ranges::all_of(channels, &Chunk::is_air))
    return has_looks() ? of_words({words_.get(), std::size_t{looks_} - 1}, summary()) : *this;
  std::vector<std::uint64_t> words(kFirstRecord + 1);
  if (is_uniform()) {
    std::fill_n(words.begin(), kChildren, uniform_.bits());
  } else {
    words.assign(words_.get(), words_.get() + (has_looks() ? looks_ : summary().words));
  }
  Summary totals = is_uniform() ? summarize(words) : summary();
  const std::size_t directory = words.size();
  words.push_back(channels.size());
  words.resize(words.size() + channels.size());
  for (std::size_t entry = directory + 1; const Chunk& channel : channels) {
    words[entry++] = channel.is_uniform() ? channel.uniform_.bits() : std::uint64_t{words.size()} << 32;
    if (channel.is_uniform()) continue;
    words.insert(words.end(), channel.words_.get(), channel.words_.get() + channel.summary().words);
  }
  totals.words = static_cast<std::uint32_t>(words.size());
  std::memcpy(&words[kChildren], &totals, sizeof totals);
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  auto block = std::make_shared_for_overwrite<std::uint64_t[]>(words.size());
  std::ranges::copy(words, block.get());
  Chunk made;
  made.words_ = std::move(block);
  made.looks_ = static_cast<std::uint32_t>(directory);
  return made;
}

Chunk::Summary Chunk::summary() const {
  Summary totals;
  std::memcpy(&totals, &words_[kChildren], sizeof totals);
  return totals;
}

std::uint32_t Chunk::column(int x, int z, Layer layer) const {
  if (is_uniform()) return uniform_.in(layer) ? ~0u : 0;
  std::uint32_t bits = 0;
  for (int y = 0; y < kChunkSize; y += kBrickSize) bits |= brick(brick_number({x, y, z})).column(x, z, layer) << y;
  return bits;
}

ChunkMask Chunk::mask(Layer layer) const {
  if (is_uniform()) return uniform_.in(layer) ? ChunkMask::all() : ChunkMask{};
  return stacked_bricks([&](int number) { return brick(number).words(layer); });
}

Box Chunk::bounds() const {
  if (is_uniform()) return is_air() ? Box{} : chunk_box({0, 0, 0});
  const Summary totals = summary();
  return {{totals.min[0], totals.min[1], totals.min[2]}, {totals.max[0], totals.max[1], totals.max[2]}};
}

int Chunk::voxel_count() const {
  if (is_uniform()) return is_air() ? 0 : kChunkCells;
  return static_cast<int>(summary().voxels);
}

std::size_t Chunk::memory_bytes() const { return is_uniform() ? 0 : summary().words * sizeof(std::uint64_t); }

}  // namespace cairn
