#pragma once

#include "store/material_names.hpp"
#include "world/node.hpp"

namespace cairn {

/// No tree is deeper: a cell of this level spans 2^31 voxels.
inline constexpr int kMaxLevel = 13;

/// A key includes the level of its record, which is 0 for a chunk. A node's children must be one level down, so stored
/// nodes can form no cycle.
constexpr StoredKey make_key(std::uint64_t serial, int level) { return StoredKey{serial << 4 | level}; }
/// The key of a payload chunk has this in place of level 0.
inline constexpr int kPayloadLevel = 15;
constexpr int level_of(StoredKey key) { return static_cast<int>(static_cast<std::uint64_t>(key) & 15); }

/// The size of each entry of the block summary that may follow a node of level 1.
inline constexpr std::size_t kSummaryEntryBytes = 12;

/// Appends a node whose children are all uniform or keys.
void encode_node(const Node& node, const MaterialNames& names, Blob& out);

/// Reads a node whose children are of `level`.
Result<Node> decode_node(Cursor& input, int level, const MaterialNames& names);

/// Decodes the whole record of the node with this key, and skips its block summary.
Result<NodePtr> decode_node_record(Bytes record, StoredKey key, const MaterialNames& names);

}  // namespace cairn
