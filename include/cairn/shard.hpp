#pragma once

namespace cairn {

/// One of `count` pieces of the job of making a .cairn file. Each shard can run on a machine of its own, needs nothing
/// from the others, and writes a *part*. `merge` joins the parts. All shards must have the same input and options.
struct Shard {
  static constexpr int kMaxCount = 10'000;

  int index = 0;  ///< From 0 to `count` - 1.
  int count = 1;  ///< From 1 to `kMaxCount`.

  friend constexpr bool operator==(const Shard&, const Shard&) = default;
};

}  // namespace cairn
