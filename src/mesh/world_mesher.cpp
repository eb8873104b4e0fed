#include <set>
#include <unordered_map>

#include "base/error.hpp"
#include "lod/cut.hpp"
#include "lod/difference.hpp"
#include "mesh/chunk_mesher.hpp"
#include "world/index_pair.hpp"

namespace cairn {

/// What is remembered of a mesh that was returned to the caller.
struct HandedMesh {
  Sides capped = 0;
  bool empty = true;
  bool looked_up = false;
};
using HandedMeshes = std::unordered_map<TierChunk, HandedMesh, TierChunkHash>;

namespace {

/// Adds the chunks of one tier that hold a changed cell, or one beside it.
Result<void> add_stale_chunks(const Index& before, const Index& after, int tier, const HandedMeshes& handed,
                              TierChunkSet& stale) {
  std::unordered_map<Vec3i, int, CellHash> highest;  // Keyed by the column of chunks.
  CAIRN_TRY(
      for_each_difference(before, after, [&](Vec3i cell, int level, const Slot& a, const Slot& b) -> Result<bool> {
        if (level > 0 && !(a.is_uniform() && b.is_uniform())) return true;
        Box cells = cell_box(cell, level);
        if (level == 0) {
          CAIRN_ASSIGN(const Chunk old_chunk, before.load(a, cell));
          CAIRN_ASSIGN(const Chunk new_chunk, after.load(b, cell));
          cells = moved(difference(old_chunk, new_chunk), cells.min);
        }
        if (cells.empty()) return false;
        const Box reach{Vec3i((Vec3l(cells.min) - Vec3l(1)) >> Vec3l(kChunkShift)),
                        Vec3i((Vec3l(cells.max) + Vec3l(1)) >> Vec3l(kChunkShift))};
        for_each_cell(reach, [&](Vec3i index) {
          stale.insert({tier, index});
          int& y = highest.try_emplace({index.x, 0, index.z}, index.y).first->second;
          y = std::max(y, index.y);
        });
        return false;
      }));
  if (highest.empty()) return {};
  for (const auto& [chunk, mesh] : handed) {
    if (!mesh.looked_up || chunk.tier != tier) continue;
    const auto above = highest.find({chunk.index.x, 0, chunk.index.z});
    if (above != highest.end() && above->second > chunk.index.y) stale.insert(chunk);
  }
  return {};
}

}  // namespace

struct WorldMesher::State {
  explicit State(const MeshOptions& options) : meshers(options) {}

  MesherPool meshers;
  std::shared_ptr<const FaceRules> rules;
  Snapshot world;
  std::optional<int> whole_tier;  ///< Set if the last call meshed a whole tier. Its empty meshes are not remembered.
  HandedMeshes handed;

  /// Whether each material id, and each generated chunk, has the same meaning in `next`.
  bool is_comparable(const Snapshot& next) const {
    if (Internals::full_detail(world).endless != Internals::full_detail(next).endless) return false;
    const auto before = world.materials();
    const auto after = next.materials();
    return before.size() <= after.size() &&
           (before.data() == after.data() || std::ranges::equal(before, after.first(before.size())));
  }

  /// Meshes `requests` and forgets `dropped`.
  Result<std::vector<MeshUpdate>> apply(const Snapshot& next, const std::vector<MeshRequest>& requests,
                                        const std::vector<TierChunk>& dropped, std::optional<int> tier) {
    std::vector<ChunkMesh> meshes(requests.size());
    std::vector<HandedMesh> made(requests.size());
    CAIRN_TRY(FaceRules::refresh(rules, Internals::full_detail(next), meshers.options().models));
    CAIRN_TRY(meshers.for_each(requests.size(), [&](std::size_t i, ChunkMesher& mesher) {
      Result<void> done =
          mesher.mesh(Internals::state_for(next, requests[i].chunk.tier), *rules, requests[i], meshes[i]);
      made[i] = {requests[i].capped, meshes[i].empty(), mesher.looked_up()};
      return done;
    }));

    std::vector<MeshUpdate> updates;
    for (const TierChunk& chunk : dropped) {
      if (!handed.extract(chunk).mapped().empty) updates.push_back({chunk, {}});
    }
    for (std::size_t i = 0; i < requests.size(); ++i) {
      const TierChunk& chunk = requests[i].chunk;
      const HandedMesh before = std::exchange(handed[chunk], made[i]);
      if (!before.empty || !made[i].empty) updates.push_back({chunk, std::move(meshes[i])});
      if (tier && made[i].empty) handed.erase(chunk);
    }
    std::ranges::sort(updates, {}, &MeshUpdate::chunk);
    world = next;
    whole_tier = tier;
    return updates;
  }

  std::vector<TierChunk> handed_outside(const TierChunkSet& kept) const {
    std::vector<TierChunk> others;
    for (const auto& entry : handed) {
      if (!kept.contains(entry.first)) others.push_back(entry.first);
    }
    return others;
  }
};

WorldMesher::WorldMesher(const MeshOptions& options) : state_(std::make_unique<State>(options)) {}
WorldMesher::WorldMesher(WorldMesher&& other) noexcept = default;
WorldMesher& WorldMesher::operator=(WorldMesher&& other) noexcept = default;
WorldMesher::~WorldMesher() = default;

Result<std::vector<MeshUpdate>> WorldMesher::update(const Snapshot& world, int tier) {
  CAIRN_ASSIGN(const Index* index, Internals::state_for(world, tier).tier(tier));
  TierChunkSet stale;
  std::vector<TierChunk> dropped;
  if (state_->whole_tier == tier && state_->is_comparable(world)) {
    CAIRN_TRY(
        add_stale_chunks(Internals::state_for(state_->world, tier).tiers[tier], *index, tier, state_->handed, stale));
  } else {
    CAIRN_ASSIGN(const std::vector<Vec3i> chunks, index->chunks_in());
    for (const Vec3i chunk : chunks) stale.insert({tier, chunk});
    dropped = state_->handed_outside(stale);
  }
  std::vector<MeshRequest> requests;
  requests.reserve(stale.size());
  for (const TierChunk& chunk : stale) requests.push_back({chunk});
  // Sort, so that neighbours are meshed together and find each other in the cache.
  std::ranges::sort(requests, {}, &MeshRequest::chunk);
  return state_->apply(world, requests, dropped, tier);
}

Result<std::vector<MeshUpdate>> WorldMesher::update(const Snapshot& world, std::span<const TierChunk> chunks) {
  const TierChunkSet wanted(chunks.begin(), chunks.end());
  std::set<int> tiers;
  for (const TierChunk& chunk : chunks) tiers.insert(chunk.tier);
  const bool comparable = state_->is_comparable(world);
  TierChunkSet stale;
  for (const int tier : tiers) {
    CAIRN_ASSIGN(const Index* index, Internals::state_for(world, tier).tier(tier));
    const std::vector<Index>& before = Internals::state_for(state_->world, tier).tiers;
    if (!comparable || state_->handed.empty() || tier >= std::ssize(before)) continue;
    CAIRN_TRY(add_stale_chunks(before[tier], *index, tier, state_->handed, stale));
  }
  std::vector<MeshRequest> requests;
  for (const TierChunk& chunk : wanted) {
    Sides capped = 0;
    for (int side = 0; side < 6 && kAllChunks.contains(chunk.index); ++side) {
      if (!wanted.contains({chunk.tier, chunk.index + normal(static_cast<Face>(side))}))
        capped |= static_cast<Sides>(1 << side);
    }
    const auto known = state_->handed.find(chunk);
    if (comparable && known != state_->handed.end() && known->second.capped == capped && !stale.contains(chunk))
      continue;
    requests.push_back({chunk, capped});
  }
  std::ranges::sort(requests, {}, &MeshRequest::chunk);
  return state_->apply(world, requests, state_->handed_outside(wanted), std::nullopt);
}

}  // namespace cairn
