#include "view/aligned_models.hpp"

#include "base/error.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

constexpr int kFewestAlignedInstances = 8;
constexpr int kWidestAlignedModel = 2 * kChunkSize;
/// The copies' bounds hold at most this many cells in all.
constexpr int kMostAlignedCells = 1 << 21;

/// Returns the chunk that starts at cell `first` of `index`. `layer_of(Chunk)` picks the voxels or one of the looks.
template <typename LayerOf>
Result<Chunk> chunk_from(const Index& index, Vec3i first, const LayerOf& layer_of) {
  const Box cells = Box{first, first + (kChunkSize - 1)}.clipped(index.bounds());
  CAIRN_ASSIGN(const std::vector<Vec3i> places, index.chunks_in(cells));
  ChunkDraft draft;
  for (const Vec3i place : places) {
    CAIRN_ASSIGN(const Chunk whole, index.chunk(place));
    const Chunk& layer = layer_of(whole);
    for_each_cell(layer.is_air() ? Box{} : cells.clipped(chunk_box(place)), [&](Vec3i cell) {
      if (const Voxel voxel = layer.at(cell); !voxel.is_air()) draft.set(cell - first, voxel);
    });
  }
  return draft.finish();
}

/// Returns a state that has only `tier`, which starts at the origin.
Result<Snapshot> moved_to_origin(const WorldState& model, int tier) {
  const Index& index = model.tiers[tier];
  const Box bounds = index.bounds();
  std::vector<PlacedChunk> chunks;
  for_each_cell({Vec3i(0), chunk_of(bounds.max - bounds.min)}, [&](Vec3i place) { chunks.push_back({place, {}}); });
  for (PlacedChunk& placed : chunks) {
    const Vec3i first = bounds.min + placed.index * kChunkSize;
    Looks looks;
    for (int channel = 0; channel < Looks::kChannels; ++channel) {
      CAIRN_ASSIGN(looks.channels[channel],
                   chunk_from(index, first, [&](const Chunk& chunk) { return chunk.look(channel); }));
    }
    CAIRN_ASSIGN(const Chunk voxels, chunk_from(index, first, std::identity()));
    placed.chunk = voxels.with_looks(looks.channels);
  }
  WorldState state{.tiers = std::vector<Index>(tier + 1), .material_table = model.material_table};
  CAIRN_ASSIGN(state.tiers[tier], Index{}.with(std::move(chunks)));
  return Internals::snapshot(std::move(state));
}

/// Returns the volume of `bounds` if they are small, and would lie in fewer chunks at the origin. Otherwise returns 0.
int cells_worth_moving(const Box& bounds) {
  const Vec3l size = Vec3l(bounds.max) - Vec3l(bounds.min) + Vec3l(1);
  if (bounds.empty() || std::max({size.x, size.y, size.z}) > kWidestAlignedModel) return 0;
  if (!Box{Vec3i(-(1 << 30)), Vec3i(1 << 30)}.contains(bounds)) return 0;
  const bool gains = chunk_of(bounds.max) - chunk_of(bounds.min) != chunk_of(bounds.max - bounds.min);
  return gains ? static_cast<int>(size.x * size.y * size.z) : 0;
}

}  // namespace

Result<void> AlignedModels::apply(std::span<ObjectBvh::Item> items, Residency& residency,
                                  const std::function<bool(const ShownWorld&)>& is_fixed) {
  struct Use {
    int instances = 0;
    const ShownWorld* moved = nullptr;
  };
  std::map<std::pair<const ShownWorld*, int>, Use> uses;
  std::vector<Use*> by_item;
  by_item.reserve(items.size());
  decltype(copies_) kept;
  int room = kMostAlignedCells;
  for (const ObjectBvh::Item& item : items) {
    Use& use = *by_item.emplace_back(&uses[{item.model, item.tier}]);
    if (++use.instances != kFewestAlignedInstances) continue;
    const WorldState& model = Internals::state(item.model->snapshot);
    const int cells = cells_worth_moving(model.tiers[item.tier].bounds());
    if (cells == 0 || cells > room || item.model->render_materials->has_quads() || is_fixed(*item.model)) continue;
    room -= cells;
    const std::pair key(&model, item.tier);
    if (auto known = copies_.extract(key)) {
      kept.insert(std::move(known));
    } else {
      CAIRN_ASSIGN(Snapshot moved, moved_to_origin(model, item.tier));
      kept.emplace(key, Copy{item.model->snapshot, std::move(moved)});
    }
    CAIRN_ASSIGN(use.moved, residency.use(kept.at(key).moved));
  }
  copies_ = std::move(kept);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (by_item[i]->moved != nullptr) items[i].model = by_item[i]->moved;
  }
  return {};
}

}  // namespace cairn
