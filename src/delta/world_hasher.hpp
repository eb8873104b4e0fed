#pragma once

#include "delta/comparison.hpp"

namespace cairn {

/// Computes `content_hash` for one state after another, each at the cost of its difference from the last. The hash is a
/// sum with a term for each brick and each leaf of metadata, so a change subtracts the old terms and adds the new.
class WorldHasher {
 public:
  /// A call that fails leaves the hasher as it was.
  Result<std::uint64_t> hash(const WorldState& world);

  /// Goes on from `world`, which must have the content of the last one.
  void replace_with_equal(const WorldState& world) { last_ = WorldContent::of(world, last_.names); }

  const WorldContent& last() const { return last_; }

 private:
  WorldContent last_{{}, MaterialNames()};
  std::uint64_t hash_ = 0;
};

}  // namespace cairn
