#pragma once

#include <vector>

#include "world/brick.hpp"

namespace cairn {

/// Writes one brick's record at the end of a chunk's words.
class RecordWriter {
 public:
  explicit RecordWriter(std::vector<std::uint64_t>& words) : words_(words), start_(words.size()) {
    words_.resize(start_ + BrickHeader::kWords);
  }

  int offset() const { return static_cast<int>(words_.size() - start_); }

  /// Appends a mask unless the record has an equal one, and returns its offset. Add all masks before other data.
  std::uint8_t add_mask(const BrickMask& mask) {
    int at = BrickHeader::kWords;
    while (at < offset() && !std::equal(mask.words.begin(), mask.words.end(), &words_[start_ + at])) at += kBrickSize;
    if (at == offset()) words_.insert(words_.end(), mask.words.begin(), mask.words.end());
    return static_cast<std::uint8_t>(at);
  }

  /// Appends `count` numbers of `bits` bits each, and pads them to a whole word.
  template <typename ValueAt>
  void add_packed(std::size_t count, int bits, ValueAt&& value_at) {
    if (bits == 0) return;
    const std::size_t first = words_.size();
    words_.resize(first + (count * bits + 63) / 64);
    std::uint64_t* out = words_.data() + first;
    std::uint64_t word = 0;
    int used = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t value = value_at(i);
      word |= value << used;
      used += bits;
      if (used < 64) continue;
      *out++ = word;
      used -= 64;
      word = value >> (bits - used);
    }
    if (used > 0) *out = word;
  }

  void finish(const BrickHeader& header) { std::memcpy(&words_[start_], &header, sizeof header); }

 private:
  std::vector<std::uint64_t>& words_;
  std::size_t start_;
};

inline std::uint64_t ranks_of(const BrickMask& detail) {
  std::uint64_t ranks = 0;
  std::uint64_t before = 0;
  for (int z = 0; z < kBrickSize - 1; ++z) {
    before += count_bits(detail.words[z]);
    ranks |= before << (9 * z);
  }
  return ranks;
}

}  // namespace cairn
