#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "world/world_state.hpp"

namespace cairn {

/// Stands in for a file: it keeps chunks and nodes out of an index, counts their loads, and can be made to fail.
/// Make it with `std::make_shared`.
class FakeSource : public ChunkSource, public std::enable_shared_from_this<FakeSource> {
 public:
  /// The message of each failed load.
  static constexpr const char* kFailure = "the fake source was told to fail";

  /// The same voxels, with a `StoredKey` for every node and mixed chunk below the root. `index` must be all in memory.
  /// Not to be called while another thread loads.
  Index stored(const Index& index);

  /// Does the same for every tier.
  WorldState stored(WorldState state);

  Result<Chunk> load_chunk(StoredKey key) override;
  Result<NodePtr> load_node(StoredKey key) override;

  std::atomic<int> chunk_loads = 0;
  std::atomic<int> node_loads = 0;
  std::atomic<bool> fail_chunks = false;
  std::atomic<bool> fail_nodes = false;

 private:
  NodePtr with_keys(const Node& node);

  std::vector<Chunk> chunks_;
  std::vector<NodePtr> nodes_;
};

}  // namespace cairn
