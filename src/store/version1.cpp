#include "store/version1.hpp"

#include "base/error.hpp"
#include "lod/ladder.hpp"
#include "store/streamed_ladder.hpp"
#include "world/index_pair.hpp"
#include "world/metadata.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

/// Builds the tiers in memory if they are few, and otherwise in a temporary file.
Result<WorldState> with_rebuilt_tiers(WorldState state) {
  constexpr std::uint64_t kUsualBlockBytes = 1 << 20;
  if (state.endless) return build_ladder(std::move(state), LodRule::silhouette);
  CAIRN_ASSIGN(const std::vector<Vec3i> blocks, parent_blocks(state.tiers[0]));
  if (blocks.size() * kUsualBlockBytes <= state.memory_cap / 8) {
    CAIRN_ASSIGN(state, build_ladder(std::move(state), LodRule::silhouette));
    for (Index& tier : std::span(state.tiers).subspan(1)) {
      CAIRN_ASSIGN(TierCounts counts, counts_of(tier));
      tier = tier.with_counts(std::move(counts));
    }
    return state;
  }
  const Index full_detail = state.tiers[0];
  state.tiers.resize(1);
  CAIRN_ASSIGN(const std::shared_ptr<NewWorld> file,
               NewWorld::create_temporary(state.material_table, std::max(state.memory_cap / 4, kLeastMaxMemory)));
  CAIRN_ASSIGN(state, with_ladder(*file, std::move(state), {{}, ""}));
  state = keeping_open(file, std::move(state));
  state.tiers[0] = full_detail;
  return state;
}

/// Rebuilds the tiers of a step once, and from then on updates them as any edit does.
class RebuiltTiers final : public TierMaker {
 public:
  explicit RebuiltTiers(WorldState stored) : stored_(std::move(stored)) {}

  Result<std::vector<Index>> tiers_of(const WorldState& state) override {
    const std::scoped_lock lock(mutex_);
    if (updater_ == nullptr) {
      Result<WorldState> rebuilt = with_rebuilt_tiers(stored_);
      if (!rebuilt && rebuilt.error().code != ErrorCode::damaged) return tl::unexpected(rebuilt.error());
      updater_ = with_lazy_tiers(rebuilt.value_or(stored_)).tier_maker;
      stored_ = {};
    }
    return updater_->tiers_of(state);
  }

 private:
  std::mutex mutex_;
  WorldState stored_;
  std::shared_ptr<TierMaker> updater_;
};

}  // namespace

WorldState with_current_tiers(WorldState step) {
  if (!std::exchange(step.has_outdated_tiers, false)) return step;
  step.tier_maker = std::make_shared<RebuiltTiers>(step);
  step.tiers.resize(1);
  return step;
}

bool is_version1_save(const WorldState& step) {
  return step.source.converted_from == "anvil" && step.source.minecraft == MinecraftSource{};
}

void recall_import(const WorldState& oldest, const Store& store, WorldState& step) {
  Blocks blocks;
  Node node;
  Vec3i node_cell{};
  const auto close_node = [&] {
    if (!node.children.empty()) blocks.emplace_back(node_cell, Slot::of(std::exchange(node, {}), 1));
  };
  const auto visit = [&](Vec3i cell, int level, const Slot& old, const Slot& now) -> Result<bool> {
    const Slot imported = old.is_air() ? Slot::of(Chunk(kImportedEmpty), level) : old;
    if (level == 0) {
      node.add(child_number(cell), imported);
      return false;
    }
    close_node();
    node_cell = cell;
    if (!old.is_uniform() || !now.is_uniform()) return true;
    const Slot block = Slot::of(std::get<Chunk>(imported.content), 1);
    for_each_cell(cell_box(cell, level).at_tier(level_shift(1)), [&](Vec3i at) { blocks.emplace_back(at, block); });
    return false;
  };
  const auto tall = [](const Index& index) { return raised(index, std::max(index.root().level, 1)); };
  if (!for_each_difference(tall(oldest.tiers[0]), tall(step.tiers[0]), visit)) return;
  close_node();

  // These records belong to older steps. Seen through a source of their own, they are copied by the next step, and
  // never counted among those that it drops.
  using Owners = std::pair<std::shared_ptr<ChunkSource>, std::shared_ptr<ChunkSource>>;
  const auto owners = std::make_shared<Owners>(store.file, step.tiers[0].source());
  step.set_tree(Metadata::imported_blocks, tree_over(std::move(blocks), {owners, owners->first.get()}, kMetadataTier));
  step.source.minecraft = {.extent = oldest.tiers[0].bounds(), .is_save = true};
}

}  // namespace cairn
