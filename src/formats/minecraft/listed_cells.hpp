#pragma once

#include <map>
#include <vector>

#include "base/error.hpp"
#include "base/resource_budget.hpp"
#include "world/cells.hpp"
#include "world/chunk_draft.hpp"
#include "world/index.hpp"

namespace cairn::minecraft {

/// Gathers the cells of a structure that are not voids, for `Metadata::listed_cells`.
class ListedCells {
 public:
  Result<void> add(Vec3i cell, ResourceBudget& budget) {
    const auto [mask, is_new] = masks_.try_emplace(chunk_of(cell));
    mask->second.words[column_number(cell.x, cell.z)] |= 1u << (cell.y & 31);
    return is_new ? budget.hold(2 * sizeof(ChunkMask)) : Result<void>();
  }

  std::vector<PlacedChunk> leaves() const {
    std::vector<PlacedChunk> made;
    for (const auto& [place, mask] : masks_) {
      ChunkDraft draft;
      draft.fill(mask, Voxel::uncolored());
      made.push_back({place, draft.finish()});
    }
    return made;
  }

 private:
  std::map<Vec3i, ChunkMask, CellOrder> masks_;
};

}  // namespace cairn::minecraft
