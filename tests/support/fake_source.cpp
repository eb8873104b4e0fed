#include "support/fake_source.hpp"

#include "base/error.hpp"

namespace cairn {

NodePtr FakeSource::with_keys(const Node& node) {
  Node copy = node;
  for (Slot& slot : copy.children) {
    if (const NodePtr* below = std::get_if<NodePtr>(&slot.content)) {
      nodes_.push_back(with_keys(**below));
      slot.content = StoredKey{nodes_.size() - 1};
    } else if (const Chunk& chunk = std::get<Chunk>(slot.content); !chunk.is_uniform()) {
      chunks_.push_back(chunk);
      slot.content = StoredKey{chunks_.size() - 1};
    }
  }
  return std::make_shared<const Node>(std::move(copy));
}

Index FakeSource::stored(const Index& index) {
  Index::Root root = index.root();
  root.node = with_keys(*root.node);
  return {std::move(root), shared_from_this()};
}

WorldState FakeSource::stored(WorldState state) {
  for (Index& tier : state.tiers) tier = stored(tier);
  return state;
}

Result<Chunk> FakeSource::load_chunk(StoredKey key) {
  ++chunk_loads;
  if (fail_chunks) return fail(ErrorCode::io, "{}", kFailure);
  return chunks_.at(static_cast<std::size_t>(key));
}

Result<NodePtr> FakeSource::load_node(StoredKey key) {
  ++node_loads;
  if (fail_nodes) return fail(ErrorCode::io, "{}", kFailure);
  return nodes_.at(static_cast<std::size_t>(key));
}

}  // namespace cairn
