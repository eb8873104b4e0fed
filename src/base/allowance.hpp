#pragma once

#include <atomic>
#include <cstdint>

#include "base/bytes.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// The memory and the work that reading one input may take, so that a small file cannot ask for much of either. Readers
/// pay before they allocate or loop. Both limits grow with the bytes on disk, and have a floor that most files stay
/// under whatever their size. Once either is passed, every call fails. For any thread.
///
/// A step of work is about 6 ns. Prices are rounded up from the worst case that was measured.
class Allowance {
 public:
  /// A `max_memory` above its default raises the floor. With none, errors do not suggest that.
  explicit Allowance(std::uint64_t max_memory = 0);

  /// For each file of the input, once.
  void earn(std::uint64_t file_bytes) { file_bytes_ += file_bytes; }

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
  std::uint64_t limit() const;

  std::uint64_t max_memory_;
  std::atomic<std::uint64_t> file_bytes_ = 0;
  std::atomic<std::uint64_t> bytes_ = 0;
  std::atomic<std::uint64_t> steps_ = 0;
};

}  // namespace cairn
