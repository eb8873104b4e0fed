#pragma once

#include <optional>

#include "cairn/world.hpp"
#include "world/node.hpp"

namespace cairn {

/// Where an index gets what is not in memory. Called from any thread. A failure is never taken for air.
class ChunkSource {
 public:
  virtual ~ChunkSource() = default;

  virtual Result<Chunk> load_chunk(StoredKey key) = 0;
  virtual Result<NodePtr> load_node(StoredKey key) = 0;

  /// For a caller that must not wait: the value if it is at hand, and otherwise nothing, while it is loaded in the
  /// background. The newest requests go first and the oldest may be dropped, so ask again. A load that failed gives its
  /// error.
  virtual std::optional<Result<Chunk>> try_chunk(StoredKey key) { return load_chunk(key); }
  virtual std::optional<Result<NodePtr>> try_node(StoredKey key) { return load_node(key); }
  virtual Streaming streaming() { return {}; }

  /// Tells this source's keys from any other's for as long as a copy is held, and keeps nothing else alive.
  const std::shared_ptr<const void>& identity() const { return identity_; }

 private:
  std::shared_ptr<const void> identity_ = std::make_shared<char>();
};

}  // namespace cairn
