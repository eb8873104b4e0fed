#pragma once

#include <unordered_map>

#include "world/chunk_draft.hpp"
#include "world/world_state.hpp"

namespace cairn {

/// Collects voxels into chunks, in any order. It is not thread-safe.
class ChunkCollector {
 public:
  void set(Vec3i cell, Voxel voxel) { draft(chunk_of(cell)).set(cell, voxel); }

  ChunkDraft& draft(Vec3i index) {
    if (last_ == nullptr || last_index_ != index) {
      last_ = &drafts_[index];
      last_index_ = index;
    }
    return *last_;
  }

  /// Packs all the chunks, and leaves the collector empty.
  std::vector<PlacedChunk> finish();

 private:
  std::unordered_map<Vec3i, ChunkDraft, CellHash> drafts_;
  ChunkDraft* last_ = nullptr;
  Vec3i last_index_{};
};

/// Builds a world that has only full detail, with its derived colours resolved.
Result<WorldState> build_world(std::vector<PlacedChunk> chunks, std::vector<Material> materials = {});

}  // namespace cairn
