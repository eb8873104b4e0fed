// Streams a generator into a file, a band of blocks at a time.

#include "base/error.hpp"
#include "cairn/store.hpp"
#include "store/state_codec.hpp"
#include "store/streamed_ladder.hpp"
#include "world/column_draft.hpp"
#include "world/derive_colors.hpp"

namespace cairn {
namespace {

/// Roughly the share of the time that full detail takes.
constexpr double kFullDetailShare = 0.65;

/// A sliding window of generated columns of chunks: those of a band of blocks, and a halo that decides which voxels are
/// exposed.
class ColumnWindow {
 public:
  ColumnWindow(const Generator& generator, std::span<const Material> materials, const Box& bounds)
      : generator_(generator), materials_(materials), voxels_(voxels_of(materials)), bounds_(bounds) {}

  /// Returns an index in which the chunks in `band` are final. Columns shared with the last band are reused.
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
      CAIRN_ASSIGN(columns[i], ColumnDraft::generate(generator_, voxels_, cells.clipped(bounds_)));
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
  std::vector<Voxel> voxels_;
  Box bounds_;
  Box held_;
  std::vector<PlacedChunk> chunks_;
};

/// Generates the world in strips that are as wide as memory allows, and each strip one row of blocks at a time.
Result<Blocks> generate_full_detail(const Generator& generator, const WorldState& state, const Box& shard_bounds,
                                    TreeWriter& writer, const ProgressRange& progress_range) {
  constexpr std::uint64_t kGenerousChunkBytes = 32 << 10;
  constexpr std::uint64_t kColumnsPerBlock = std::uint64_t{4} * 6;  // This includes the rows before and after.
  constexpr std::uint64_t kWidestStrip = 32;
  const Box bounds = generator.bounds();
  Blocks blocks;
  const Box all = bounds.clipped(shard_bounds).at_tier(level_shift(1));
  if (all.empty()) return blocks;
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
      CAIRN_TRY(progress_range.report(done += band.max.x - band.min.x + 1, size.x * size.z));
    }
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

/// A generator has no identity to hash, so the job's hash comes from a sample of its columns.
Result<Share> generators_share(const Generator& generator, const WorldState& state, Shard shard) {
  constexpr int kSamplesAcross = 4;
  const Box bounds = generator.bounds();
  const MaterialNames names(state.material_table);
  JobHash job(state);
  job.add(bounds);
  for (int sample = 0; sample < kSamplesAcross * kSamplesAcross && !bounds.empty(); ++sample) {
    const Vec3i step(sample % kSamplesAcross, 0, sample / kSamplesAcross);
    Box cells = chunk_box(chunk_of(bounds.min + (bounds.max - bounds.min) * step / (kSamplesAcross - 1)));
    cells.max.y = bounds.max.y;
    CAIRN_ASSIGN(const auto column,
                 ColumnDraft::generate(generator, voxels_of(state.materials()), cells.clipped(bounds)));
    for (const Chunk& chunk : column) job.add_chunk(chunk, names);
  }
  return Share{shard, job.value(), ShardBounds::of(shard, bounds)};
}

Result<void> stream_world(const std::filesystem::path& path, const Generator& generator, const CreateOptions& options) {
  CAIRN_TRY(check_generator(generator));
  CAIRN_TRY(check_shard(options.shard));
  CAIRN_TRY(check_metres_per_voxel(options.metres_per_voxel));
  WorldState state{.tiers = {},
                   .material_table = std::make_shared<const MaterialList>(generator.materials()),
                   .source = {.camera = options.camera},
                   .lod_rule = options.lod_rule,
                   .metres_per_voxel = options.metres_per_voxel,
                   .memory_cap = options.max_memory};
  CAIRN_ASSIGN(const auto world,
               NewWorld::create(path, state.material_table,
                                {options.overwrite ? IfExists::replace : IfExists::refuse, options.max_memory}));
  std::optional<Share> share;
  if (options.shard) {
    CAIRN_ASSIGN(share, generators_share(generator, state, *options.shard));
  }
  const Box shard_bounds = share ? share->shard_bounds.voxels : Box::everywhere();
  const ProgressRange progress_range{options.progress, "full detail", 0, kFullDetailShare};
  CAIRN_ASSIGN(Blocks blocks, generate_full_detail(generator, state, shard_bounds, world->writer(), progress_range));
  CAIRN_ASSIGN(Index full_detail, world->add_tier(tree_over(std::move(blocks), world->source(), 0), 0));
  state.tiers = {std::move(full_detail)};
  return finish_with_ladder(*world, std::move(state), progress_range, share);
}

}  // namespace

Result<void> create_world(const std::filesystem::path& path, const Generator& generator, const CreateOptions& options) {
  return named(path, stream_world(path, generator, options));
}

}  // namespace cairn
