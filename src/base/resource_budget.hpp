#pragma once

#include <atomic>
#include <cstdint>

#include "base/bytes.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// Limits what reading one input may ask for where it cannot be streamed: the memory of parse trees, triangles and
/// textures, and the work of expanding them. Readers pay before they allocate or loop, so a count that is too large is
/// refused at once. The limits do not depend on the input's size. Once either is passed, every call fails. It is safe
/// on any number of threads.
///
/// A step of work is about 6 ns. Prices are rounded up from the worst case that was measured.
class ResourceBudget {
 public:
  static constexpr std::uint64_t kMostBytes = std::uint64_t{8} << 30;
  static constexpr std::uint64_t kMostSteps = std::uint64_t{1} << 34;

  /// A `max_memory` above `kMostBytes` takes its place.
  explicit ResourceBudget(std::uint64_t max_memory = 0, std::uint64_t most_steps = kMostSteps);

  /// For an input that is any number of parts, each with a limit of its own.
  void allow_more_steps(std::uint64_t steps) { most_steps_ += steps; }

  Result<void> hold(std::uint64_t count, std::uint64_t bytes_each = 1);
  void release(std::uint64_t bytes) { bytes_ -= bytes; }

  /// The bytes that may still be held.
  std::uint64_t room() const;

  Result<void> work(std::uint64_t count, std::uint64_t steps_each = 1);

  /// As `work`, where nothing can fail: a later call will.
  void spend(std::uint64_t steps) { steps_ += steps; }

  /// Pays for parsing `text` into a tree of JSON values.
  Result<void> parse_json(Bytes text);

  Result<void> check() const;

 private:
  std::uint64_t most_bytes_;
  std::atomic<std::uint64_t> most_steps_;
  std::atomic<std::uint64_t> bytes_ = 0;
  std::atomic<std::uint64_t> steps_ = 0;
};

}  // namespace cairn
