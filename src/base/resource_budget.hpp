#pragma once

#include <atomic>
#include <cstdint>

#include "base/bytes.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// Limits the memory and time that reading one input may take where it cannot be streamed, as for parse trees,
/// triangles and textures. Readers charge the budget before they allocate or loop, so a count that is too large is
/// refused at once. The limits do not depend on the input's size. Once either is exceeded, every call fails. It is
/// thread-safe.
///
/// A step of work is about 6 ns. Costs are rounded up from the worst case that was measured.
class ResourceBudget {
 public:
  static constexpr std::uint64_t kMostBytes = std::uint64_t{8} << 30;
  static constexpr std::uint64_t kMostSteps = std::uint64_t{1} << 34;

  /// The memory limit is the larger of `max_memory` and `kMostBytes`.
  explicit ResourceBudget(std::uint64_t max_memory = 0, std::uint64_t most_steps = kMostSteps);

  /// Raises the limit on work, for an input that has any number of parts with a limit for each.
  void allow_more_steps(std::uint64_t steps) { most_steps_ += steps; }

  Result<void> hold(std::uint64_t count, std::uint64_t bytes_each = 1);
  void release(std::uint64_t bytes) { bytes_ -= bytes; }

  /// The bytes that may still be held.
  std::uint64_t room() const;

  Result<void> work(std::uint64_t count, std::uint64_t steps_each = 1);

  /// Charges steps like `work`, for a caller that cannot fail. A later call reports any excess.
  void spend(std::uint64_t steps) { steps_ += steps; }

  /// Charges for parsing `text` into a tree of JSON values.
  Result<void> parse_json(Bytes text);

  Result<void> check() const;

 private:
  std::uint64_t most_bytes_;
  std::atomic<std::uint64_t> most_steps_;
  std::atomic<std::uint64_t> bytes_ = 0;
  std::atomic<std::uint64_t> steps_ = 0;
};

}  // namespace cairn
