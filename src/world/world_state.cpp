#include "world/world_state.hpp"

#include "base/error.hpp"

namespace cairn {
namespace {

class FailingSource final : public ChunkSource {
 public:
  explicit FailingSource(Error error) : error_(std::move(error)) {}

  Result<Chunk> load_chunk(StoredKey /*key*/) override { return error_; }
  Result<NodePtr> load_node(StoredKey /*key*/) override { return error_; }

 private:
  Error error_;
};

/// Returns `state` with coarser tiers that fail to load wherever full detail has voxels.
WorldState with_failed_tiers(WorldState state, const Error& error) {
  const auto source = std::make_shared<FailingSource>(error);
  const Box voxels = state.tiers[0].bounds();
  for (int tier = 1; tier < tier_count_for(voxels); ++tier) {
    Index::Root root = root_over(voxels.at_tier(tier), [](Vec3i /*cell*/, int /*level*/) { return StoredKey{}; });
    Node node = *root.node;
    for (Slot& slot : node.children) slot.voxels = 1;
    root.node = std::make_shared<const Node>(std::move(node));
    state.tiers.emplace_back(std::move(root), source, tier);
  }
  state.tier_maker = nullptr;
  return state;
}

}  // namespace

int tier_count_for(const Box& bounds) {
  constexpr int kFewestTiers = 4;
  if (bounds.empty()) return kFewestTiers;
  const Vec3l spans = Vec3l(bounds.max) - Vec3l(bounds.min);
  const auto widest = static_cast<std::uint64_t>(std::max({spans.x, spans.y, spans.z}));
  return std::max(kFewestTiers, static_cast<int>(std::bit_width(widest >> kChunkShift)) + 1);
}

Result<const Index*> WorldState::tier(int number) const {
  if (number < 0 || number >= std::ssize(tiers)) {
    return fail(ErrorCode::invalid_argument, "there is no tier {}; this world's coarsest is tier {}", number,
                tiers.size() - 1);
  }
  return &tiers[number];
}

const Index& WorldState::tree(Metadata kind) const {
  static const Index empty;
  const auto found = metadata.find(kind);
  return found != metadata.end() ? found->second : empty;
}

void WorldState::set_tree(Metadata kind, Index index) {
  if (index.voxel_count() == 0) {
    metadata.erase(kind);
  } else {
    metadata.insert_or_assign(kind, std::move(index));
  }
}

Result<WorldState> with_all_tiers(WorldState state) {
  if (state.tier_maker == nullptr) return state;
  CAIRN_ASSIGN(state.tiers, state.tier_maker->tiers_of(state));
  state.tier_maker = nullptr;
  return state;
}

const WorldState& SnapshotState::make_whole() const {
  const std::scoped_lock lock(mutex_);
  if (whole_ != nullptr) return *whole_;
  Result<WorldState> made = with_all_tiers(given_);
  whole_ = std::make_unique<const WorldState>(made ? std::move(*made) : with_failed_tiers(given_, made.error()));
  is_made_.store(true, std::memory_order_release);
  return *whole_;
}

}  // namespace cairn
