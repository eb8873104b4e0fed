#include "world/world_builder.hpp"

#include "base/error.hpp"
#include "world/derive_colors.hpp"

namespace cairn {

std::vector<PlacedChunk> ChunkCollector::finish() {
  std::vector<PlacedChunk> chunks;
  chunks.reserve(drafts_.size());
  for (auto entry = drafts_.begin(); entry != drafts_.end(); entry = drafts_.erase(entry)) {
    chunks.push_back({entry->first, entry->second.finish()});
  }
  last_ = nullptr;
  return chunks;
}

Result<WorldState> build_world(std::vector<PlacedChunk> chunks, std::vector<Material> materials) {
  WorldState state;
  state.material_table = std::make_shared<const MaterialList>(std::move(materials));
  CAIRN_ASSIGN(const Index index, Index{}.with(std::move(chunks)));
  CAIRN_ASSIGN(const std::vector<Vec3i> all, index.chunks_in());
  CAIRN_ASSIGN(state.tiers[0], derive_colors(index, all, index, state.materials()));
  return state;
}

}  // namespace cairn
