#include <glm/common.hpp>

#include "base/error.hpp"
#include "blocks/block_turning.hpp"
#include "edit/brush.hpp"
#include "edit/edit_metadata.hpp"
#include "edit/ink.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

/// The part of a stamp that lands in one chunk of the world. The fills of the model's bricks are kept as masks, so they
/// stay cheap to store.
class Imprint {
 public:
  Imprint(const StampPlacement& placement, std::span<const Voxel> materials, Vec3i place)
      : placement_(placement),
        materials_(materials),
        place_(place),
        source_(placement.to_model(placement.bounds().clipped(chunk_box(place)))) {}

  /// The model's cells that land here.
  const Box& source() const { return source_; }

  void take(Vec3i index, const Chunk& chunk) {
    if (chunk.is_uniform()) {
      take_box(chunk_box(index), chunk.uniform());
      return;
    }
    for (int number = 0; number < kChildren; ++number) {
      take_brick(index * kChunkSize + child_position(number) * kBrickSize, chunk.brick(number));
    }
  }

  ChunkEdit press(const Chunk& before) const {
    ChunkDraft draft(before);
    int changed = 0;
    for (const auto& [voxel, cells] : fills_) changed += put_voxel(draft, before, cells, voxel);
    for (const auto& [voxel, cell] : details_) {
      if (before.at(cell) == voxel) continue;
      draft.set(cell, voxel);
      ++changed;
    }
    return {changed != 0 ? draft.finish() : Chunk(), changed};
  }

 private:
  Voxel adopted(Voxel voxel) const { return voxel.is_material() ? materials_[voxel.material_id()] : voxel; }

  ChunkMask& cells_of(Voxel voxel) {
    voxel = adopted(voxel);
    const auto found = std::ranges::find(fills_, voxel, &std::pair<Voxel, ChunkMask>::first);
    return found != fills_.end() ? found->second : fills_.emplace_back(voxel, ChunkMask{}).second;
  }

  void take_box(const Box& cells, Voxel voxel) {
    cells_of(voxel) |= mask_of_box(placement_.to_world(cells.clipped(source_)), place_);
  }

  void take_brick(Vec3i corner, const Brick& brick) {
    const Box whole{corner, corner + (kBrickSize - 1)};
    if (brick.is_air() || whole.clipped(source_).empty()) return;
    if (brick.is_uniform()) {
      take_box(whole, brick.fill());
      return;
    }
    brick.for_each_detail([&](int number, Voxel voxel) {
      const Vec3i cell = corner + cell_position(number);
      if (source_.contains(cell)) details_.emplace_back(adopted(voxel), placement_.to_world(cell));
    });
    if (brick.fill().is_air()) return;
    ChunkMask& cells = cells_of(brick.fill());
    (brick.mask() & ~brick.detail()).for_each([&](int number) {
      const Vec3i cell = corner + cell_position(number);
      if (!source_.contains(cell)) return;
      const Vec3i placed = placement_.to_world(cell);
      cells.words[column_number(placed.x, placed.z)] |= 1u << (placed.y & 31);
    });
  }

  const StampPlacement& placement_;
  std::span<const Voxel> materials_;
  Vec3i place_;
  Box source_;
  std::vector<std::pair<Voxel, ChunkMask>> fills_;
  std::vector<std::pair<Voxel, Vec3i>> details_;
};

/// Reorients a block's material. Returns false if the block has no state for that orientation.
bool turn_material(Material& material, const CubeSymmetry& symmetry) {
  if (material.block.empty() || symmetry == CubeSymmetry{}) return true;
  const Result<BlockState> state = BlockState::parse(material.block);
  if (!state) return false;
  const TurnedBlock turned = turn_block(*state, symmetry);
  if (turned.state != *state) material.block = turned.state.text();
  return turned.exact;
}

/// Returns the world's voxel for each of the model's materials, reoriented. Only materials that are in use or have a
/// palette index are added to the world, because a part of a save lists thousands that it does not hold.
Result<std::vector<Voxel>> adopt_turned_materials(const Stamp& stamp, WorldState& world) {
  const WorldState& model = Internals::full_detail(stamp.model);
  std::vector<Voxel> voxels(model.materials().size());
  if (voxels.empty()) return voxels;
  CAIRN_ASSIGN(const TierCounts counts, counts_of(model.tiers[0]));
  for (std::uint32_t id = 0; id < voxels.size(); ++id) {
    if (!counts.materials.contains(id) && !model.materials()[id].palette_index) continue;
    Material material = model.materials()[id];
    turn_material(material, CubeSymmetry::of(stamp.mirror, stamp.turns));
    voxels[id] = adopt_material(material, world);
  }
  return voxels;
}

}  // namespace

Result<std::uint64_t> count_unturned_blocks(const Stamp& stamp) {
  const WorldState& model = Internals::full_detail(stamp.model);
  const CubeSymmetry symmetry = CubeSymmetry::of(stamp.mirror, stamp.turns);
  std::uint64_t unturned = 0;
  if (model.materials().empty() || symmetry == CubeSymmetry{}) return unturned;
  CAIRN_ASSIGN(const TierCounts counts, counts_of(model.tiers[0]));
  for (const auto& [id, cells] : counts.materials) {
    if (Material material = model.materials()[id]; !turn_material(material, symmetry)) unturned += cells;
  }
  return unturned;
}

Result<void> check(const Stamp& stamp) {
  const Box& bounds = Internals::full_detail(stamp.model).tiers[0].bounds();
  return bounds.empty() ? Result<void>() : check_extent("model", Vec3d(bounds.max) - Vec3d(bounds.min));
}

Result<Brush> brush_for(const Stamp& stamp, WorldState& world) {
  const WorldState& state = Internals::full_detail(stamp.model);
  const Index& model = state.tiers[0];
  if (model.bounds().empty()) return Brush{};
  const StampPlacement placement(stamp, model.bounds());
  CAIRN_ASSIGN(const std::vector<Voxel> materials, adopt_turned_materials(stamp, world));
  const auto edit = [=](Vec3i place, const Chunk& before) -> Result<ChunkEdit> {
    Imprint imprint(placement, materials, place);
    CAIRN_TRY(model.for_each_chunk(imprint.source(), [&](Vec3i index, const Slot& slot) -> Result<void> {
      CAIRN_ASSIGN(const Chunk chunk, model.load(slot, index));
      imprint.take(index, chunk);
      return {};
    }));
    return imprint.press(before);
  };
  return Brush{.bounds = placement.bounds(),
               .may_touch = [bounds = placement.bounds()](const Box& cells) { return !bounds.clipped(cells).empty(); },
               .fills_air = true,
               .uncovers = true,
               .edit = edit,
               .finish =
                   [=, snapshot = stamp.model](const WorldState& before, WorldState& after) {
                     return stamp_metadata(Internals::full_detail(snapshot), placement, before, after);
                   }};
}

}  // namespace cairn
