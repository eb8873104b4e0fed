#include "cairn/grid_view.hpp"

#include "base/error.hpp"
#include "world/column_reader.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

Result<Voxel> voxel_at(const SnapshotState& state, Vec3i cell, int tier) {
  CAIRN_ASSIGN(const Index* index, state.tier(tier));
  CAIRN_ASSIGN(const Chunk chunk, index->chunk(chunk_of(cell)));
  return chunk.at(cell);
}

}  // namespace

int GridView::tier_count() const { return static_cast<int>(state_->whole().tiers.size()); }

Result<Box> GridView::bounds(int tier) const {
  CAIRN_ASSIGN(const Index* index, state_->tier(tier));
  return index->bounds();
}

Result<std::optional<ChunkInfo>> GridView::chunk(Vec3i index, int tier) const {
  CAIRN_ASSIGN(const Index* tree, state_->tier(tier));
  CAIRN_ASSIGN(Slot slot, tree->slot(index));
  if (slot.is_estimate()) {
    CAIRN_ASSIGN(Chunk made, tree->load(slot, index));
    slot = Slot::of(std::move(made));
  }
  if (slot.is_air()) return std::nullopt;
  return ChunkInfo{.bounds = moved(slot.bounds, index * kChunkSize), .voxels = static_cast<int>(slot.voxels)};
}

Result<Substance> GridView::at(Vec3i cell, int tier) const {
  CAIRN_ASSIGN(const Voxel voxel, voxel_at(*state_, cell, tier));
  return voxel.substance();
}

Result<bool> GridView::prefetch(const Box& box, int tier) const {
  CAIRN_ASSIGN(const Index* index, state_->tier(tier));
  bool is_ready = true;
  CAIRN_TRY(index->for_each_chunk(box, [&](Vec3i place, const Slot& slot) -> Result<void> {
    const StoredKey* key = std::get_if<StoredKey>(&slot.content);
    if (key == nullptr) return {};
    const std::optional<Result<Chunk>> found = index->source()->try_chunk(*key);
    is_ready = is_ready && found;
    return found && !*found ? Result<void>(index->located(found->error(), place, 0)) : Result<void>();
  }));
  return is_ready;
}

Result<bool> GridView::solid(Vec3i cell, int tier) const {
  CAIRN_ASSIGN(const Voxel voxel, voxel_at(*state_, cell, tier));
  return !voxel.is_air();
}

Result<std::optional<Run>> GridView::run_at_or_below(Vec3i cell, int tier) const {
  CAIRN_ASSIGN(const Index* index, state_->tier(tier));
  ColumnReader reader(*index);
  CAIRN_ASSIGN(const std::optional<int> y, reader.solid_at_or_below(cell));
  if (!y) return std::nullopt;
  cell.y = *y;
  CAIRN_ASSIGN(const int top, reader.run_top(cell));
  CAIRN_ASSIGN(const int bottom, reader.run_bottom(cell));
  return Run{.top = top, .bottom = bottom};
}

Result<std::optional<int>> GridView::run_top(Vec3i cell, int tier) const {
  CAIRN_ASSIGN(const Index* index, state_->tier(tier));
  ColumnReader reader(*index);
  CAIRN_ASSIGN(const Voxel voxel, reader.at(cell));
  if (voxel.is_air()) return std::nullopt;
  CAIRN_ASSIGN(const int top, reader.run_top(cell));
  return top;
}

Result<std::optional<Color>> GridView::stored_color(Vec3i cell, int tier) const {
  CAIRN_ASSIGN(const Voxel voxel, voxel_at(*state_, cell, tier));
  return voxel.is_derived() ? std::nullopt : voxel.color(state_->full_detail().materials());
}

Result<std::optional<Color>> GridView::surface_color(Vec3i cell, int tier) const {
  CAIRN_ASSIGN(const Index* index, state_->tier(tier));
  CAIRN_ASSIGN(const Voxel shown, ColumnReader(*index).surface(cell));
  return shown.color(state_->full_detail().materials());
}

Result<const Material*> GridView::material(Vec3i cell, int tier) const {
  CAIRN_ASSIGN(const Voxel voxel, voxel_at(*state_, cell, tier));
  return voxel.is_material() ? &state_->full_detail().materials()[voxel.material_id()] : nullptr;
}

}  // namespace cairn
