#pragma once

// Changes as bytes, to keep a world in another process in step. docs/deltas.md has the format.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cairn/world.hpp"

namespace cairn {

/// Returns the index of each full-detail chunk whose voxels, surface colours, block entities or entities differ, sorted
/// by z, x and y. Materials are compared by value. For two snapshots of one world, it costs only what was edited.
Result<std::vector<Vec3i>> changed_chunks(const Snapshot& before, const Snapshot& after);

/// Returns a hash of all that a delta carries. It does not depend on the order of edits, on the materials' numbers, or
/// on whether the world is stored. It reads every chunk, or of an endless world every edited one.
Result<std::uint64_t> content_hash(const Snapshot& snapshot);

/// Makes a series of deltas, each of which starts where the last one ended. The first reads the whole base once, as
/// `content_hash` does. After that, each costs what changed. It is for one thread at a time, which may be any.
class DeltaEncoder {
 public:
  /// `base` has the content that the receiver starts with.
  explicit DeltaEncoder(Snapshot base = {});
  DeltaEncoder(DeltaEncoder&& other) noexcept;
  DeltaEncoder& operator=(DeltaEncoder&& other) noexcept;
  ~DeltaEncoder();

  /// Returns the delta from the base to `now`, which then becomes the base. A call that fails leaves the base as it
  /// was. If either is endless, both must be from one generator.
  Result<std::vector<std::uint8_t>> encode(const Snapshot& now);

  const Snapshot& base() const;

  /// Makes the next delta start from any other snapshot, such as the last one that a receiver has confirmed.
  void set_base(Snapshot base);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

/// Applies a delta as one step, and returns how many voxels it changed. The first one for a `World` reads all of that
/// once, as `content_hash` does. A call that fails changes nothing. The error is `damaged` for bytes that are not a
/// whole delta, and `invalid_argument` if the world differs anywhere from the delta's base.
Result<std::uint64_t> apply_delta(World& world, std::span<const std::uint8_t> delta);

}  // namespace cairn
