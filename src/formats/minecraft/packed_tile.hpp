#pragma once

// A tile that is ready for a .cairn file, and its form in the journal of an import.

#include "formats/minecraft/save_plan.hpp"
#include "store/block_summary.hpp"
#include "world/world_state.hpp"

namespace cairn::minecraft {

struct PackedChunk {
  Vec3i index{};
  Slot slot;   ///< If it came from the journal and is not uniform, its content is a placeholder key.
  Blob frame;  ///< Empty for a uniform chunk.
  std::optional<Metadata> tree{};       ///< None for a chunk of voxels.
  std::optional<StateHashes> states{};  ///< As in `EncodedChunk`. The journal does not keep them.
};

struct PackedTile {
  std::vector<PackedChunk> chunks;  ///< In the order of the index's traversal.
  Omissions omissions;
};

Blob encode_tile(const PackedTile& tile, const MaterialNames& names);
std::optional<PackedTile> decode_tile(Bytes bytes, const MaterialNames& names);

Blob encode_materials(std::span<const Material> materials);
std::vector<Material> decode_materials(Bytes bytes);

}  // namespace cairn::minecraft
