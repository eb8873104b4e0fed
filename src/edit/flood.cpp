// Flood fill, a chunk at a time and within a chunk a column at a time.

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "edit/selection.hpp"
#include "world/flood_fill.hpp"

namespace cairn {
namespace {

constexpr int kLastCell = kChunkSize - 1;

/// Returns the cells of `open` that are connected to `seeds`.
ChunkMask spread(const ChunkMask& seeds, const ChunkMask& open) {
  std::vector<std::pair<int, std::uint32_t>> starts;
  for (int column = 0; column < kChunkSize * kChunkSize; ++column) {
    if (const std::uint32_t cells = seeds.words[column] & open.words[column]; cells != 0)
      starts.emplace_back(column, cells);
  }
  ChunkMask unreached = open;
  flood_fill(unreached, starts);
  return open & ~unreached;
}

/// Adds the cells that touch those of `beyond`, the chunk one `step` away.
void add_touching(ChunkMask& cells, const ChunkMask& beyond, Vec3i step) {
  if (step.y != 0) {
    for (std::size_t i = 0; i < cells.words.size(); ++i) {
      cells.words[i] |= step.y > 0 ? beyond.words[i] << kLastCell : beyond.words[i] >> kLastCell;
    }
    return;
  }
  const int edge = step.x + step.z > 0 ? kLastCell : 0;
  for (int i = 0; i < kChunkSize; ++i) {
    const int x = step.x != 0 ? edge : i;
    const int z = step.x != 0 ? i : edge;
    cells.words[column_number(x, z)] |= beyond.words[column_number(x + step.x, z + step.z)];
  }
}

/// The cells that a flood fill has reached. A chunk that is completely filled stores no mask.
class Reached {
 public:
  const ChunkMask& at(Vec3i place) const {
    static constexpr ChunkMask kNone;
    static constexpr ChunkMask kAll = ChunkMask::all();
    const auto found = chunks_.find(place);
    if (found == chunks_.end()) return kNone;
    return found->second ? *found->second : kAll;
  }

  void set(Vec3i place, const ChunkMask& cells) {
    std::unique_ptr<ChunkMask>& entry = chunks_[place];
    masks_ -= entry ? 1 : 0;
    entry = cells == ChunkMask::all() ? nullptr : std::make_unique<ChunkMask>(cells);
    masks_ += entry ? 1 : 0;
    bounds_ = bounds_.joined(chunk_box(place));
  }

  Cover cover(const Box& cells) const {
    const Vec3i place = chunk_of(cells.min);
    if (place != chunk_of(cells.max)) return Cover::some;
    const auto found = chunks_.find(place);
    if (found == chunks_.end()) return Cover::none;
    return found->second ? Cover::some : Cover::all;
  }

  const Box& bounds() const { return bounds_; }
  std::uint64_t memory_bytes() const { return 64 * chunks_.size() + sizeof(ChunkMask) * masks_; }

 private:
  std::unordered_map<Vec3i, std::unique_ptr<ChunkMask>, CellHash> chunks_;
  std::uint64_t masks_ = 0;
  Box bounds_;
};

bool flows_into(Voxel voxel, Voxel seed, bool any_solid, std::span<const Material> materials) {
  if (voxel.is_air() || seed.is_air() || voxel == seed) return voxel == seed;
  if (any_solid) return true;
  return !(voxel.is_material() && seed.is_material()) && voxel.color(materials) == seed.color(materials);
}

ChunkMask seeds_of(Vec3i place, Vec3i seed, const Reached& reached) {
  ChunkMask seeds = mask_of_box({seed, seed}, place);
  for (int face = 0; face < 6; ++face) {
    const Vec3i step = normal(static_cast<Face>(face));
    add_touching(seeds, reached.at(place + step), step);
  }
  return seeds;
}

/// Keeps those of a chunk's `cells` that a fill may enter.
using FloodFilter = std::function<Result<void>(Vec3i place, ChunkMask& cells)>;

Result<Selection> fill_from(const Flood& flood, const WorldState& world, const FloodFilter& filter = {}) {
  const Index& index = world.tiers[0];
  CAIRN_ASSIGN(const Chunk first, index.chunk(chunk_of(flood.seed)));
  const auto alike = [&, seed = first.at(flood.seed)](Voxel voxel) {
    return flows_into(voxel, seed, flood.any_solid, world.materials());
  };

  const auto reached = std::make_shared<Reached>();
  std::deque<Vec3i> queue{chunk_of(flood.seed)};
  std::unordered_set<Vec3i, CellHash> queued;
  for (; !queue.empty(); queue.pop_front()) {
    const Vec3i place = queue.front();
    queued.erase(place);
    const ChunkMask seeds = seeds_of(place, flood.seed, *reached) & ~reached->at(place);
    if (seeds.none()) continue;
    CAIRN_ASSIGN(const Chunk chunk, index.chunk(place));
    ChunkMask open = chunk.cells_where(alike) & mask_of_box(flood.within, place);
    if (filter) CAIRN_TRY(filter(place, open));
    if ((seeds & open).none()) continue;
    reached->set(place, open == ChunkMask::all() ? open : reached->at(place) | spread(seeds, open));
    if (reached->memory_bytes() > world.memory_cap / 4) {
      return fail(ErrorCode::too_large, "the flood needs more memory than is allowed; give it a smaller bound");
    }
    for (int face = 0; face < 6; ++face) {
      const Vec3i next = place + normal(static_cast<Face>(face));
      if (flood.within.at_tier(kChunkShift).contains(next) && queued.insert(next).second) queue.push_back(next);
    }
  }
  return Selection{reached->bounds(), [=](const Box& cells) { return reached->cover(cells); },
                   [=](Vec3i place) { return reached->at(place); }};
}

Flood flood_in_plane(const FacePatch& patch) {
  const int axis = static_cast<int>(patch.face) / 2;
  Box plane = Box::everywhere();
  plane.min[axis] = plane.max[axis] = patch.seed[axis];
  return {patch.seed, patch.within.clipped(plane), patch.any_solid};
}

}  // namespace

Result<void> check(const Flood& flood) {
  if (!flood.within.contains(flood.seed))
    return fail(ErrorCode::invalid_argument, "the flood starts outside its bound");
  return check_extent("flood's bound", Vec3d(flood.within.max) - Vec3d(flood.within.min));
}

Result<void> check(const FacePatch& patch) {
  if (patch.face > Face::positive_z) return fail(ErrorCode::invalid_argument, "a voxel has only six faces");
  return check(flood_in_plane(patch));
}

Result<Selection> select(const Flood& flood, const WorldState& world) { return fill_from(flood, world); }

Result<Selection> select(const FacePatch& patch, const WorldState& world) {
  const Vec3i out = normal(patch.face);
  const bool is_at_the_end = Vec3l(patch.seed) + Vec3l(out) != Vec3l(Vec3i(Vec3l(patch.seed) + Vec3l(out)));
  return fill_from(flood_in_plane(patch), world, [&](Vec3i place, ChunkMask& cells) -> Result<void> {
    CAIRN_ASSIGN(const Chunk own, world.tiers[0].chunk(place));
    cells &= own.mask();
    if (is_at_the_end) return {};
    CAIRN_ASSIGN(const Chunk front, world.tiers[0].chunk(place + chunk_of(patch.seed + out) - chunk_of(patch.seed)));
    ChunkMask(cells).for_each([&](int bit) {
      if (hides_patch(front.at(cell_of_bit(place, bit) + out))) cells.reset(bit);
    });
    return {};
  });
}

}  // namespace cairn
