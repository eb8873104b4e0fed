// Streams a generator into a file. Each tier is made in blocks of 4x4x4 chunks, which are written as soon as they are
// done; only a slot for each block stays in memory. The next tier reads the last one back through the cache.

#include <cmath>
#include <map>

#include "base/error.hpp"
#include "cairn/store.hpp"
#include "lod/collapse.hpp"
#include "lod/ladder.hpp"
#include "store/new_world.hpp"
#include "store/state_codec.hpp"
#include "world/column_draft.hpp"
#include "world/derive_colors.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

/// Slots of one level, with their cells.
using Blocks = std::vector<std::pair<Vec3i, Slot>>;

/// Roughly the share of the time that full detail takes. Each tier above takes three quarters of what is left.
constexpr double kFullDetailShare = 0.65;

/// The tree over blocks of level 1.
Index tree_over(Blocks blocks, std::shared_ptr<ChunkSource> source, int tier) {
  if (blocks.empty()) return {};
  for (int level = 1;; ++level) {
    Box cells;
    for (const auto& [cell, slot] : blocks) cells = cells.joined({cell, cell});
    const bool is_top = Box{cells.min, cells.min + 3}.contains(cells);
    const Vec3i origin = is_top ? cells.min : Vec3i(0);
    std::map<Vec3i, Node, CellOrder> parents;
    for (int number = 0; number < kChildren; ++number) {
      for (auto& [cell, slot] : blocks) {
        if (child_number(cell - origin) == number) parents[(cell - origin) >> 2].add(number, std::move(slot));
      }
    }
    if (is_top) {
      return {
          {std::make_shared<const Node>(std::move(parents.begin()->second)), level, origin}, std::move(source), tier};
    }
    blocks.clear();
    for (auto& [cell, node] : parents) blocks.emplace_back(cell, Slot::of(std::move(node), level + 1));
  }
}

/// Writes the blocks of `index` that lie in `cells`, and adds them to `blocks`.
Result<void> write_blocks(const Index& index, const Box& cells, TreeWriter& writer, Blocks& blocks) {
  const Index tall = raised(index, std::max(index.root().level, 1));
  std::vector<Vec3i> places;
  for_each_cell(cells, [&](Vec3i cell) { places.push_back(cell); });
  for (const Vec3i cell : places) {
    CAIRN_ASSIGN(const Slot slot, tall.slot(cell, 1));
    if (slot.is_air()) continue;
    CAIRN_ASSIGN(Slot written, writer.write(tall, slot, cell, 1));
    blocks.emplace_back(cell, std::move(written));
  }
  return {};
}

/// The columns of chunks that a band of blocks needs: its own, and those around it, which decide what can be seen.
class ColumnWindow {
 public:
  ColumnWindow(const Generator& generator, std::span<const Material> materials, const Box& bounds)
      : generator_(generator), materials_(materials), bounds_(bounds) {}

  /// An index in which the chunks in `band` are final. Columns that the last band shares are not made again.
  Result<Index> finished(const Box& band) {
    const Box wanted = Box{band.min - 1, band.max + 1}.clipped(bounds_.at_tier(kChunkShift));
    std::erase_if(chunks_, [&](const PlacedChunk& placed) { return !wanted.contains(placed.index); });
    std::vector<Vec3i> missing;
    for_each_cell({wanted.min, {wanted.max.x, wanted.min.y, wanted.max.z}}, [&](Vec3i floor) {
      if (!held_.contains(floor)) missing.push_back(floor);
    });
    std::vector<std::vector<Chunk>> columns(missing.size());
    CAIRN_TRY(parallel_for(missing.size(), [&](std::size_t i) -> Result<void> {
      const Box cells = chunk_box(missing[i]).joined(chunk_box({missing[i].x, wanted.max.y, missing[i].z}));
      CAIRN_ASSIGN(columns[i], ColumnDraft::generate(generator_, materials_, cells.clipped(bounds_)));
      return {};
    }));
    for (std::size_t i = 0; i < missing.size(); ++i) {
      for (int y = 0; y < std::ssize(columns[i]); ++y) {
        if (!columns[i][y].is_air()) chunks_.push_back({missing[i] + Vec3i(0, y, 0), std::move(columns[i][y])});
      }
    }
    held_ = wanted;

    CAIRN_ASSIGN(const Index index, Index{}.with(chunks_));
    std::vector<Vec3i> own;
    for (const PlacedChunk& placed : chunks_) {
      if (band.contains(placed.index)) own.push_back(placed.index);
    }
    return derive_colors(index, own, index, materials_);
  }

 private:
  const Generator& generator_;
  std::span<const Material> materials_;
  Box bounds_;
  Box held_;
  std::vector<PlacedChunk> chunks_;
};

/// Goes over the world in strips, as wide as memory allows, and along each a row of blocks at a time.
Result<Blocks> generate_full_detail(const Generator& generator, const WorldState& state, TreeWriter& writer,
                                    const Stretch& stretch) {
  constexpr std::uint64_t kGenerousChunkBytes = 32 << 10;
  constexpr std::uint64_t kColumnsPerBlock = std::uint64_t{4} * 6;  // With the rows before and after.
  constexpr std::uint64_t kWidestStrip = 32;
  const Box bounds = generator.bounds();
  Blocks blocks;
  if (bounds.empty()) return blocks;
  const Box all = bounds.at_tier(level_shift(1));
  const Box chunks = bounds.at_tier(kChunkShift);
  const std::uint64_t block_bytes = kColumnsPerBlock * (chunks.max.y - chunks.min.y + 1) * kGenerousChunkBytes;
  const auto width = static_cast<int>(std::clamp<std::uint64_t>(state.memory_cap / 3 / block_bytes, 1, kWidestStrip));

  const Vec3d size = all.max - all.min + 1;
  double done = 0;
  ColumnWindow window(generator, state.materials(), bounds);
  for (int x = all.min.x; x <= all.max.x; x += width) {
    for (int z = all.min.z; z <= all.max.z; ++z) {
      const Box band = all.clipped({{x, all.min.y, z}, {x + width - 1, all.max.y, z}});
      CAIRN_ASSIGN(const Index index, window.finished({band.min * 4, band.max * 4 + 3}));
      CAIRN_TRY(write_blocks(index, band, writer, blocks));
      CAIRN_TRY(stretch.report(done += band.max.x - band.min.x + 1, size.x * size.z));
    }
  }
  return blocks;
}

/// The blocks of the next tier that can hold anything, in narrow strips, so that neighbours are still in the cache.
std::vector<Vec3i> parent_blocks(const Blocks& blocks) {
  std::vector<Vec3i> parents;
  parents.reserve(blocks.size());
  for (const auto& [cell, slot] : blocks) parents.push_back(cell >> 1);
  std::ranges::sort(parents, {}, [](Vec3i cell) { return std::tuple(cell.x >> 3, cell.z, cell.x, cell.y); });
  parents.erase(std::ranges::unique(parents).begin(), parents.end());
  return parents;
}

Result<Blocks> collapse_tier(const Index& below, std::span<const Vec3i> cells, LodRule rule, TreeWriter& writer,
                             const Stretch& stretch) {
  Blocks blocks;
  double done = 0;
  for (const Vec3i cell : cells) {
    const Vec3i first = cell * (8 * kChunkSize);
    CAIRN_ASSIGN(std::vector<Vec3i> parents, below.chunks_in({first, first + (8 * kChunkSize - 1)}));
    for (Vec3i& place : parents) place >>= 1;
    std::ranges::sort(parents, CellOrder{});
    parents.erase(std::ranges::unique(parents).begin(), parents.end());
    const auto make = [&](Vec3i parent) -> Result<std::optional<Chunk>> {
      CAIRN_ASSIGN(const Family family, family_of(below, parent));
      return collapse(family, rule);
    };
    CAIRN_ASSIGN(const Index index, with_each(Index{}, parents, make));
    CAIRN_TRY(write_blocks(index, {cell, cell}, writer, blocks));
    CAIRN_TRY(stretch.report(++done, static_cast<double>(cells.size())));
  }
  return blocks;
}

Result<void> check_generator(const Generator& generator) {
  const Box bounds = generator.bounds();
  const Vec3l size = bounds.empty() ? Vec3l(0) : Vec3l(bounds.max) - Vec3l(bounds.min) + Vec3l(1);
  if (size.y <= Generator::kMaxHeight && std::max(size.x, size.z) <= Generator::kMaxWidth) return {};
  return fail(ErrorCode::too_large, "{} x {} x {} voxels pass a generator's limits of {} across and {} high", size.x,
              size.y, size.z, Generator::kMaxWidth, Generator::kMaxHeight);
}

Result<void> stream_world(const std::filesystem::path& path, const Generator& generator, const CreateOptions& options) {
  CAIRN_TRY(check_generator(generator));
  CAIRN_TRY(check_metres_per_voxel(options.metres_per_voxel));
  WorldState state{.tiers = {},
                   .material_table = std::make_shared<const std::vector<Material>>(generator.materials()),
                   .source = {.camera = options.camera},
                   .lod_rule = options.lod_rule,
                   .metres_per_voxel = options.metres_per_voxel,
                   .memory_cap = options.max_memory};
  CAIRN_ASSIGN(const auto world,
               NewWorld::create(path, state.material_table,
                                {options.overwrite ? IfExists::replace : IfExists::refuse, options.max_memory}));
  Stretch stretch{options.progress, "full detail", 0, kFullDetailShare};
  CAIRN_ASSIGN(Blocks blocks, generate_full_detail(generator, state, world->writer(), stretch));
  for (int tier = 0;; ++tier) {
    const std::vector<Vec3i> parents = parent_blocks(blocks);
    CAIRN_ASSIGN(Index index, world->add_tier(tree_over(std::move(blocks), world->source(), tier), tier));
    state.tiers.push_back(std::move(index));
    if (tier + 1 == tier_count_for(state.tiers[0].bounds())) break;
    stretch.stage = fmt::format("tier {}", tier + 1);
    stretch.first = std::exchange(stretch.last, std::lerp(stretch.last, 1.0, 0.75));
    CAIRN_ASSIGN(blocks, collapse_tier(state.tiers.back(), parents, state.lod_rule, world->writer(), stretch));
  }
  CAIRN_TRY(Stretch{options.progress, "finishing"}.report(1, 1));
  return world->finish(state);
}

}  // namespace

Result<void> create_world(const std::filesystem::path& path, const Generator& generator, const CreateOptions& options) {
  return named(path, stream_world(path, generator, options));
}

}  // namespace cairn
