#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace cairn {

/// A map from material id to cell count. It is one sorted array, because each step of an edit copies it.
class MaterialCounts {
 public:
  using Entry = std::pair<std::uint32_t, std::uint64_t>;

  /// Inserts a count of 0 if `id` is missing, which is fastest for an id above all others.
  std::uint64_t& operator[](std::uint32_t id) {
    auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::first);
    if (found == entries_.end() || found->first != id) found = entries_.emplace(found, id, 0);
    return found->second;
  }

  bool contains(std::uint32_t id) const { return std::ranges::binary_search(entries_, id, {}, &Entry::first); }
  void drop_zeros() {
    std::erase_if(entries_, [](const Entry& entry) { return entry.second == 0; });
  }

  std::size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

  friend bool operator==(const MaterialCounts&, const MaterialCounts&) = default;

 private:
  std::vector<Entry> entries_;
};

}  // namespace cairn
