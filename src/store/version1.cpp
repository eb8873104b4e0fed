#include "store/version1.hpp"

#include "store/streamed_ladder.hpp"
#include "world/index_pair.hpp"
#include "world/metadata.hpp"

namespace cairn {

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
