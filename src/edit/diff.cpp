// An uncoloured voxel shows the colour of the top of its run, so a chunk that two worlds share can still look different
// in them. That needs a differing chunk above it, so comparing a chunk also compares the shared chunks right below it.

#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "cairn/edit.hpp"
#include "edit/edit_metadata.hpp"
#include "lod/difference.hpp"
#include "world/column_reader.hpp"
#include "world/generation.hpp"
#include "world/index_pair.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

constexpr int kChunkColumns = kChunkSize * kChunkSize;

struct Side {
  const Index& index;
  std::span<const Material> materials;
  std::vector<std::size_t> blocks;  ///< For each material: a number for its block state, or 0 if it has none.

  std::size_t block(Voxel voxel) const { return voxel.is_material() ? blocks[voxel.material_id()] : 0; }

  /// A plain colour has the default material's finish.
  const Material& material(Voxel voxel) const {
    static const Material plain;
    return voxel.is_material() ? materials[voxel.material_id()] : plain;
  }
};

/// Files hold these numbers as decimal text, so they are compared to a part in a thousand.
bool finishes_differ(const Material& a, const Material& b) {
  const auto differ = [](float x, float y) { return std::abs(x - y) > 1e-3f * std::max({1.0f, x, y}); };
  return differ(a.emission, b.emission) || differ(a.roughness, b.roughness) || differ(a.metalness, b.metalness) ||
         differ(a.ior, b.ior) || differ(a.absorption, b.absorption) || differ(a.scattering, b.scattering) ||
         differ(a.anisotropy, b.anisotropy);
}

/// Sides that share `numbers` give equal block states equal numbers.
Side side_of(const Index& index, std::span<const Material> materials,
             std::map<std::string_view, std::size_t>& numbers) {
  Side side{index, materials, {}};
  side.blocks.reserve(materials.size());
  for (const Material& material : materials) {
    side.blocks.push_back(
        material.block.empty() ? 0 : numbers.try_emplace(material.block, numbers.size() + 1).first->second);
  }
  return side;
}

ChunkMask uncolored_cells(const Chunk& chunk) {
  return chunk.cells_where([](Voxel voxel) { return voxel.is_uncolored(); });
}

/// Returns the cells of `solid` from bit `top` down to the first gap.
std::uint32_t run_down(std::uint32_t solid, int top) {
  const int length = std::countl_one(solid << (31 - top));
  return length == 0 ? 0 : bit_range(top - length + 1, top);
}

Vec3i column_cell(Vec3i place, int column, int y) {
  return place * kChunkSize + Vec3i(column % kChunkSize, y, column / kChunkSize);
}

/// Compares chunks on one thread.
class Comparer {
 public:
  /// `same_ids` means that material ids have the same meaning in both worlds.
  Comparer(const Side& a, const Side& b, bool same_ids)
      : a_(a), b_(b), same_ids_(same_ids), a_reader_(a.index), b_reader_(b.index) {}

  Result<Difference> compare(Vec3i place) {
    CAIRN_ASSIGN(const Slot from, a_.index.slot(place));
    CAIRN_ASSIGN(const Slot to, b_.index.slot(place));
    if ((from.is_air() || to.is_air()) && !from.is_estimate() && !to.is_estimate()) {
      found_ = {.added = to.voxels, .removed = from.voxels};
    } else {
      CAIRN_ASSIGN(const Chunk a, a_.index.load(from, place));
      CAIRN_ASSIGN(const Chunk b, b_.index.load(to, place));
      CAIRN_TRY(compare_chunks(place, a, b));
    }
    if (same_ids_) CAIRN_TRY(compare_shared_below(place));
    return found_;
  }

 private:
  Result<void> compare_chunks(Vec3i place, const Chunk& a, const Chunk& b) {
    const ChunkMask both = a.mask() & b.mask();
    const int common = both.count();
    found_.added = b.voxel_count() - common;
    found_.removed = a.voxel_count() - common;

    const ChunkMask bare_a = uncolored_cells(a);
    const ChunkMask bare_b = uncolored_cells(b);
    const ChunkMask colored = both & ~(bare_a | bare_b);
    for (int number = 0; number < kChildren; ++number) {
      if (same_ids_ && stored_alike(a.brick(number), b.brick(number))) continue;
      compare_colored(a.brick(number), b.brick(number), brick_part(colored, number));
    }
    for (int column = 0; column < kChunkColumns; ++column) {
      const std::uint32_t bare = bare_a.words[column] & bare_b.words[column];
      for (std::uint32_t left = both.words[column] & ~colored.words[column]; left != 0;) {
        // Cells that are uncoloured in both worlds, and in one run in both, need only one comparison.
        const int y = 31 - std::countl_zero(left);
        const std::uint32_t cells = (bare >> y & 1) != 0 ? run_down(both.words[column], y) & bare : 1u << y;
        const Vec3i cell = column_cell(place, column, y);
        CAIRN_ASSIGN(const Voxel from, shown_voxel(a_, a_reader_, a, cell));
        CAIRN_ASSIGN(const Voxel to, shown_voxel(b_, b_reader_, b, cell));
        if (look_different(from, to)) found_.changed += std::popcount(cells);
        left &= ~cells;
      }
    }
    return {};
  }

  void compare_colored(const Brick& a, const Brick& b, const BrickMask& cells) {
    const BrickMask detail = cells & (a.detail() | b.detail());
    if (look_different(a.fill(), b.fill())) found_.changed += (cells & ~detail).count();
    detail.for_each([&](int cell) { found_.changed += look_different(a.at(cell), b.at(cell)) ? 1 : 0; });
  }

  Result<void> compare_shared_below(Vec3i place) {
    std::vector<int> columns;  // The columns whose runs carry different colours down.
    for (bool first = true; first || !columns.empty(); first = false) {
      if (!kAllChunks.contains(place - Vec3i(0, 1, 0))) break;
      --place.y;
      CAIRN_ASSIGN(const Slot from, a_.index.slot(place));
      CAIRN_ASSIGN(const Slot to, b_.index.slot(place));
      const bool same_keys = a_.index.source() == b_.index.source() || from.is_unmade();
      if (from.is_air() || !is_same(from, to, same_keys)) break;
      CAIRN_ASSIGN(const Chunk chunk, a_.index.load(from, place));
      const ChunkMask solid = chunk.mask();
      if (first) {
        CAIRN_ASSIGN(columns, columns_with_different_tops(place, solid));
      }
      const ChunkMask bare = uncolored_cells(chunk);
      for (const int i : columns) found_.changed += std::popcount(run_down(solid.words[i], 31) & bare.words[i]);
      std::erase_if(columns, [&](int i) { return solid.words[i] != ~0u; });
    }
    return {};
  }

  Result<std::vector<int>> columns_with_different_tops(Vec3i place, const ChunkMask& solid) {
    std::vector<int> columns;
    for (int column = 0; column < kChunkColumns; ++column) {
      if (solid.words[column] >> 31 == 0) continue;
      const Vec3i cell = column_cell(place, column, 31);
      CAIRN_ASSIGN(const Voxel from, top_voxel(a_reader_, cell));
      CAIRN_ASSIGN(const Voxel to, top_voxel(b_reader_, cell));
      if (from.color(a_.materials) != to.color(b_.materials)) columns.push_back(column);
    }
    return columns;
  }

  /// An uncoloured voxel takes only its colour from the top of its run.
  static Result<Voxel> shown_voxel(const Side& side, ColumnReader& reader, const Chunk& chunk, Vec3i cell) {
    const Voxel own = chunk.at(cell);
    if (!own.is_uncolored()) return own;
    CAIRN_ASSIGN(const Voxel top, reader.surface(cell));
    const auto color = top.color(side.materials);
    return color ? Voxel::colored(*color) : own;
  }

  static Result<Voxel> top_voxel(ColumnReader& reader, Vec3i cell) {
    CAIRN_ASSIGN(cell.y, reader.run_top(cell));
    return reader.at(cell);
  }

  bool look_different(Voxel from, Voxel to) const {
    if (a_.block(from) != 0 && b_.block(to) != 0) return a_.block(from) != b_.block(to);
    if (from.color(a_.materials) != to.color(b_.materials)) return true;
    if (from.opacity(a_.materials) != to.opacity(b_.materials)) return true;
    return (from.is_material() || to.is_material()) && finishes_differ(a_.material(from), b_.material(to));
  }

  const Side& a_;
  const Side& b_;
  bool same_ids_;
  ColumnReader a_reader_;
  ColumnReader b_reader_;
  Difference found_;
};

/// Calls `visit` for each chunk that may differ: those that are not shared or, without `same_ids`, all that are not air
/// in both.
Result<void> for_each_suspect(const Index& a, const Index& b, bool same_ids, int tier,
                              const std::function<Result<void>(Vec3i)>& visit) {
  if (!same_ids && a.is_endless() && b.is_endless() && have_one_generator(a, b)) {
    const Index generated = generated_tier(*a.source()->endless(), tier, a.source());
    std::set<Vec3i, CellOrder> edited;
    for (const Index* index : {&a, &b}) {
      CAIRN_ASSIGN(const std::vector<Vec3i> places, changed_chunks(generated, *index));
      // The chunks below an edit may take their colours from it.
      const Box all = generated.bounds().at_tier(kChunkShift);
      for (const Vec3i place : places) {
        edited.insert(place);
        for_each_cell(all.clipped({{place.x, all.min.y, place.z}, place}), [&](Vec3i below) { edited.insert(below); });
      }
    }
    for (const Vec3i place : edited) CAIRN_TRY(visit(place));
    return {};
  }
  if (!same_ids) {
    CAIRN_TRY(a.for_each_chunk(Box::everywhere(), [&](Vec3i place, const Slot& /*slot*/) { return visit(place); }));
    return b.for_each_chunk(Box::everywhere(), [&](Vec3i place, const Slot& /*slot*/) {
      return a.slot(place).and_then([&](const Slot& slot) { return slot.is_air() ? visit(place) : Result<void>(); });
    });
  }
  return for_each_difference(a, b, [&](Vec3i cell, int level, const Slot& from, const Slot& to) -> Result<bool> {
    if (level > 0 && !(from.is_uniform() && to.is_uniform())) return true;
    const Vec3i first = cell * (1 << 2 * level);
    Result<void> outcome;
    for_each_cell({first, first + ((1 << 2 * level) - 1)}, [&](Vec3i place) {
      if (outcome) outcome = visit(place);
    });
    CAIRN_TRY(outcome);
    return false;
  });
}

}  // namespace

Result<Difference> diff(const Snapshot& before, const Snapshot& after, int tier) {
  CAIRN_ASSIGN(const Index* from, Internals::state_for(before, tier).tier(tier));
  CAIRN_ASSIGN(const Index* to, Internals::state_for(after, tier).tier(tier));
  if (Internals::full_detail(before).endless != Internals::full_detail(after).endless) {
    return fail(ErrorCode::too_large,
                "an endless world can be compared only with one from the same generator; crop both to a region");
  }
  std::map<std::string_view, std::size_t> numbers;
  const Side a = side_of(*from, before.materials(), numbers);
  const Side b = side_of(*to, after.materials(), numbers);
  const std::size_t common = std::min(a.materials.size(), b.materials.size());
  const bool same_ids = std::ranges::equal(a.materials.first(common), b.materials.first(common));

  Difference total;
  std::vector<Vec3i> batch;
  const auto flush = [&]() -> Result<void> {
    std::vector<Difference> parts(batch.size());
    CAIRN_TRY(parallel_for(batch.size(), [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(parts[i], Comparer(a, b, same_ids).compare(batch[i]));
      return {};
    }));
    for (const Difference& part : parts) {
      total = {total.added + part.added, total.removed + part.removed, total.changed + part.changed};
    }
    batch.clear();
    return {};
  };
  constexpr std::size_t kBatchChunks = 1024;
  CAIRN_TRY(for_each_suspect(a.index, b.index, same_ids, tier, [&](Vec3i place) {
    batch.push_back(place);
    return batch.size() < kBatchChunks ? Result<void>() : flush();
  }));
  CAIRN_TRY(flush());
  if (tier != 0) return total;
  CAIRN_ASSIGN(const std::uint64_t changed_data,
               count_changed_data(Internals::full_detail(before), Internals::full_detail(after)));
  total.changed += changed_data;
  return total;
}

}  // namespace cairn
