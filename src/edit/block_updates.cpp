// Brings the blocks around a change up to date, as the game's shape updates do.

#include <deque>
#include <set>

#include "base/error.hpp"
#include "blocks/block_joining.hpp"
#include "cairn/building.hpp"
#include "edit/block_reader.hpp"
#include "edit/selection.hpp"
#include "lod/difference.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

using MasksByChunk = std::map<Vec3i, ChunkMask, CellOrder>;

Result<MasksByChunk> changed_cells_of(const Index& before, const Index& after) {
  CAIRN_ASSIGN(const std::vector<Vec3i> places, changed_chunks(before, after));
  MasksByChunk changed;
  for (const Vec3i place : places) {
    CAIRN_ASSIGN(const Chunk was, before.chunk(place));
    CAIRN_ASSIGN(const Chunk is, after.chunk(place));
    ChunkMask& cells = changed[place];
    for (int number = 0; number < kChildren; ++number)
      add_brick_part(cells, number, differing_cells(was.brick(number), is.brick(number)));
  }
  return changed;
}

class BlockUpdater {
 public:
  BlockUpdater(const WorldState& world, MasksByChunk changed)
      : world_(world), changed_(std::move(changed)), blocks_(world), heeding_(world.materials().size()) {}

  Result<std::vector<Edit>> run() {
    std::set<Vec3i, CellOrder> places;
    for (const auto& [place, cells] : changed_) {
      places.insert(place);
      for (int face = 0; face < 6; ++face) places.insert(place + normal(static_cast<Face>(face)));
    }
    for (const Vec3i place : places) {
      if (kAllChunks.contains(place)) CAIRN_TRY(queue_from(place));
    }
    for (; !queue_.empty(); queue_.pop_front()) update(queue_.front());
    CAIRN_ASSIGN(std::vector<Edit> edits, planned_edits());
    CAIRN_TRY(Result<void>(blocks_.status()));
    return edits;
  }

 private:
  bool heeds(Voxel voxel) {
    if (!voxel.is_material()) return false;
    std::optional<bool>& known = heeding_[voxel.material_id()];
    if (!known) known = heeds_neighbors(blocks_.of(voxel).state);
    return *known;
  }

  bool has_changed(Vec3i cell) const {
    const auto found = changed_.find(chunk_of(cell));
    return found != changed_.end() && found->second.test(column_number(cell.x, cell.z) * kChunkSize + (cell.y & 31));
  }

  Result<void> queue_from(Vec3i place) {
    CAIRN_ASSIGN(const Chunk chunk, world_.tiers[0].chunk(place));
    chunk.cells_where([&](Voxel voxel) { return heeds(voxel); }).for_each([&](int bit) {
      const Vec3i cell = cell_of_bit(place, bit);
      if (!BlockReader::kReach.contains(cell)) return;
      bool is_touched = has_changed(cell);
      for (int face = 0; face < 6 && !is_touched; ++face)
        is_touched = has_changed(cell + normal(static_cast<Face>(face)));
      if (is_touched) queue_.push_back(cell);
    });
    return {};
  }

  /// A half that was put down alone, or that was alone before, is what its builder wanted.
  bool has_lost_half(Vec3i cell, const BlockState& state, const BlocksAround& around) const {
    const std::optional<OtherHalf> other = other_half_of(state);
    return other && !has_changed(cell) && has_changed(cell + other->step) && lacks_other_half(state, around);
  }

  void update(Vec3i cell) {
    if (!BlockReader::kReach.contains(cell)) return;
    const NearBlock& block = blocks_.at(cell);
    const BlocksAround around = blocks_.around(cell);
    BlockState state = joined_block(block.state, around);
    if (has_lost_half(cell, state, around)) {
      const bool is_wet = traits_of(state).fluid == Fluid::water;
      state = is_wet ? BlockState{"minecraft:water", {{"level", "0"}}} : BlockState{"minecraft:air", {}};
    }
    if (state == block.state) return;
    blocks_.plan(cell, state);
    for (int face = 0; face < 6; ++face) queue_.push_back(cell + normal(static_cast<Face>(face)));
  }

  /// Makes one edit for all the cells of a chunk that get the same material.
  Result<std::vector<Edit>> planned_edits() {
    struct Group {
      Material material;
      std::vector<Vec3i> cells;
    };
    std::map<std::tuple<int, int, int, std::string, std::uint32_t>, Group> groups;
    for (const auto& [cell, block] : blocks_.planned()) {
      const Material material = blocks_.restated(cell, block->state);
      const Vec3i place = chunk_of(cell);
      Group& group = groups[{place.x, place.y, place.z, material.block, Voxel::colored(material.tint).bits()}];
      group.material = material;
      group.cells.push_back(cell);
    }
    std::vector<Edit> edits;
    for (const auto& [key, group] : groups) {
      Shape shape = Box{group.cells.front(), group.cells.front()};
      if (group.cells.size() > 1) {
        CAIRN_ASSIGN(shape, stencil_of(group.cells));
      }
      edits.emplace_back(Add{std::move(shape), group.material});
    }
    return edits;
  }

  const WorldState& world_;
  MasksByChunk changed_;
  BlockReader blocks_;
  std::vector<std::optional<bool>> heeding_;  // For each material, once it has been met.
  std::deque<Vec3i> queue_;
};

}  // namespace

Result<std::vector<Edit>> block_updates(const Snapshot& before, const Snapshot& after) {
  if (std::ranges::all_of(after.materials(), [](const Material& each) { return each.block.empty(); }))
    return std::vector<Edit>();
  const WorldState& world = Internals::full_detail(after);
  CAIRN_ASSIGN(MasksByChunk changed, changed_cells_of(Internals::full_detail(before).tiers[0], world.tiers[0]));
  return BlockUpdater(world, std::move(changed)).run();
}

}  // namespace cairn
