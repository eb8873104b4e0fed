#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace cairn {

/// Counts `count` more things of one kind that a reader left out or a writer could not hold. No kind has a count of 0.
inline void add_loss(std::map<std::string, std::uint64_t>& losses, const std::string& kind, std::uint64_t count = 1) {
  if (count != 0) losses[kind] += count;
}

}  // namespace cairn
