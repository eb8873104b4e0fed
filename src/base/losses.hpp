#pragma once

#include <filesystem>

#include "cairn/losses.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// Counts `count` more things of one kind.
inline void add_loss(Losses& losses, const std::string& kind, std::uint64_t count = 1) {
  if (count != 0) losses[kind] += count;
}

inline void add_losses(Losses& losses, const Losses& more) {
  for (const auto& [kind, count] : more) add_loss(losses, kind, count);
}

/// Returns the error for a strict output that would have losses.
tl::unexpected<Error> refuse_losses(const Losses& losses, const std::filesystem::path& output);

}  // namespace cairn
