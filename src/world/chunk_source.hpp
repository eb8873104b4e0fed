#pragma once

#include <optional>

#include "cairn/world.hpp"
#include "world/node.hpp"

namespace cairn {

/// What an endless world knows of its generator. With this alone, it can tell its edits from the rest.
struct Endless {
  std::string generator;  ///< Its name.
  Box bounds;

  friend bool operator==(const Endless&, const Endless&) = default;
};

/// Loads the chunks and nodes that an index does not hold in memory. It must be thread-safe. A failed load is an error,
/// and is never treated as air.
class ChunkSource {
 public:
  virtual ~ChunkSource() = default;

  virtual Result<Chunk> load_chunk(StoredKey key) = 0;
  virtual Result<NodePtr> load_node(StoredKey key) = 0;

  /// These never block. They return the value if it is in memory, or the error if its load failed. Otherwise they
  /// request a background load and return nothing. The newest requests go first and the oldest may be dropped, so ask
  /// again.
  virtual std::optional<Result<Chunk>> try_chunk(StoredKey key) { return load_chunk(key); }
  virtual std::optional<Result<NodePtr>> try_node(StoredKey key) { return load_node(key); }
  virtual Streaming streaming() { return {}; }

  /// Returns null unless it serves generated keys. Two sources with equal answers give equal voxels for those.
  virtual const Endless* endless() const { return nullptr; }

  /// Returns a token whose address is unique to this source while any copy is held. It keeps nothing else alive.
  const std::shared_ptr<const void>& identity() const { return identity_; }

 private:
  std::shared_ptr<const void> identity_ = std::make_shared<char>();
};

}  // namespace cairn
