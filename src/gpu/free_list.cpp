#include "gpu/free_list.hpp"

namespace cairn::gpu {

void FreeList::add(Block block) {
  by_place_.emplace(block.at, block.words);
  by_size_.emplace(block.words, block.at);
  free_words_ += block.words;
}

void FreeList::remove(Block block) {
  by_place_.erase(block.at);
  by_size_.erase({block.words, block.at});
  free_words_ -= block.words;
}

std::optional<Block> FreeList::take(std::size_t words) {
  const auto found = by_size_.lower_bound({rounded(words), 0});
  if (found == by_size_.end()) return std::nullopt;
  const Block whole{found->second, static_cast<std::uint32_t>(found->first)};
  const Block taken{whole.at, static_cast<std::uint32_t>(rounded(words))};
  remove(whole);
  if (whole.words > taken.words) add({whole.at + taken.words, whole.words - taken.words});
  return taken;
}

void FreeList::give(Block block) {
  if (block.empty()) return;
  if (const auto after = by_place_.find(block.at + block.words); after != by_place_.end()) {
    block.words += after->second;
    remove({after->first, after->second});
  }
  if (const auto next = by_place_.lower_bound(block.at); next != by_place_.begin()) {
    if (const Block before{std::prev(next)->first, std::prev(next)->second}; before.at + before.words == block.at) {
      block = {before.at, before.words + block.words};
      remove(before);
    }
  }
  add(block);
}

}  // namespace cairn::gpu
