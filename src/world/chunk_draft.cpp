#include "world/chunk_draft.hpp"

#include <utility>
#include <vector>

#include "world/brick_bytes.hpp"

namespace cairn {

ChunkDraft::ChunkDraft(Chunk base) : base_(std::move(base)) {
  for (int number = 0; number < kChildren; ++number) packed_[number] = base_.brick(number);
}

void ChunkDraft::fill(const ChunkMask& cells, Voxel voxel) {
  for (int number = 0; number < kChildren; ++number) fill(number, brick_part(cells, number), voxel);
}

void ChunkDraft::fill(int number, const BrickMask& cells, Voxel voxel) {
  if (cells == BrickMask::all()) {
    drafts_[number].reset();
    packed_[number] = Brick(voxel);
  } else if (!cells.none()) {
    brick(number).fill(cells, voxel);
  }
}

template <typename Encode>
void ChunkDraft::assign_record(int number, const Encode& encode) {
  // Records must never move. So start a new block when this one may lack room for another record and its spare word.
  constexpr std::size_t kBlockWords = 2048;
  constexpr std::size_t kMostRecordWords = 320;
  if (assigned_.empty() || assigned_.back().size() + kMostRecordWords > kBlockWords)
    assigned_.emplace_back().reserve(kBlockWords);
  std::vector<std::uint64_t>& words = assigned_.back();
  const std::size_t start = words.size();
  const Voxel fill = encode(words);
  drafts_[number].reset();
  packed_[number] = words.size() > start ? Brick(&words[start], fill) : Brick(fill);
}

void ChunkDraft::assign(int number, const CellBytes& places, std::span<const Voxel> palette) {
  assign_record(number, [&](std::vector<std::uint64_t>& words) { return encode_brick(places, palette, words); });
}

void ChunkDraft::assign(int number, const BrickDraft& brick) {
  assign_record(number, [&](std::vector<std::uint64_t>& words) { return brick.encode(words); });
}

void ChunkDraft::pack(int number) {
  if (drafts_[number] != nullptr) assign(number, *drafts_[number]);
}

Chunk ChunkDraft::finish() const {
  constexpr std::size_t kUsualWords = 2048;
  std::vector<std::uint64_t> words;
  words.reserve(kUsualWords);
  words.resize(Chunk::kFirstRecord);
  for (int number = 0; number < kChildren; ++number) {
    const std::uint64_t offset = words.size();
    Voxel fill = packed_[number].fill();
    if (drafts_[number]) {
      fill = drafts_[number]->encode(words);
    } else if (!packed_[number].is_uniform()) {
      const auto record = packed_[number].record();
      words.insert(words.end(), record.begin(), record.end());
    }
    words[number] = (words.size() > offset ? offset << 32 : 0) | fill.bits();
  }
  return Chunk::of_words(words);
}

}  // namespace cairn
