#pragma once

#include "cairn/result.hpp"
#include "world/node.hpp"

namespace cairn {

/// Where an index gets what is not in memory. Called from any thread. A failure is never taken for air.
class ChunkSource {
 public:
  virtual ~ChunkSource() = default;

  virtual Result<Chunk> load_chunk(StoredKey key) = 0;
  virtual Result<NodePtr> load_node(StoredKey key) = 0;
};

}  // namespace cairn
