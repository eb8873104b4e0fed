#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace cairn::gpu {

/// A range of the heap, in 32-bit words.
struct Block {
  std::uint32_t at = 0;
  std::uint32_t words = 0;

  bool empty() const { return words == 0; }
};

/// A best-fit allocator that coalesces freed blocks.
class FreeList {
 public:
  /// The address and the size of every block are multiples of this.
  static constexpr std::uint32_t kGrain = 4;
  static constexpr std::size_t rounded(std::size_t words) { return (words + kGrain - 1) / kGrain * kGrain; }

  /// No block starts at address 0, so 0 can mean none.
  explicit FreeList(std::uint32_t words) { give({kGrain, words / kGrain * kGrain - kGrain}); }

  std::optional<Block> take(std::size_t words);

  /// Frees an allocated block, or a part of one.
  void give(Block block);

  std::uint32_t free_words() const { return free_words_; }

 private:
  void add(Block block);
  void remove(Block block);

  std::map<std::uint32_t, std::uint32_t> by_place_;
  std::set<std::pair<std::size_t, std::uint32_t>> by_size_;
  std::uint32_t free_words_ = 0;
};

}  // namespace cairn::gpu
