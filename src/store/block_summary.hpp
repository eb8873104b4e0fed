#pragma once

// A node of level 1 ends with a *block summary*: an inverted index from Minecraft block states to those of its chunks
// that hold them. A search reads it in place of the chunks. docs/cairn-file.md specifies the format.

#include "store/world_file.hpp"

namespace cairn {

/// Stands for a block state in any biome's tint. Two states may share one, so a match must be confirmed.
enum class StateHash : std::uint32_t {};
using StateHashes = std::vector<StateHash>;

StateHash hash_of_state(std::string_view state);

/// Maps each state to a bit for each `child_number` whose record has it. Uniform children are left out.
using BlockSummary = std::map<StateHash, std::uint64_t>;

/// Returns the states of those materials that are blocks. It fails if `names` lacks one.
Result<StateHashes> states_of(std::span<const MaterialName> materials, const MaterialNames& names);

/// Returns the states in a chunk's compressed record, without decoding its voxels.
Result<StateHashes> states_in_frame(Bytes frame, Packer& packer, const MaterialNames& names);

void add_states(BlockSummary& summary, int child, const StateHashes& states);

/// Appends a summary to a node's record. One that is too long for a record is left out.
void encode_summary(const BlockSummary& summary, Blob& out);

struct SummarizedNode {
  Node node;
  BlockSummary summary;  ///< If it is empty, the record has none, and its chunks may hold anything.
};

/// Loads a node of level 1 with its summary.
Result<SummarizedNode> load_summarized(WorldFile& file, StoredKey key);

}  // namespace cairn
