// Streams a generator into a file, a column of blocks at a time.

#include "base/error.hpp"
#include "cairn/store.hpp"
#include "store/state_codec.hpp"
#include "store/streamed_ladder.hpp"
#include "world/column_draft.hpp"
#include "world/derive_colors.hpp"

namespace cairn {
namespace {

/// Generates *tiles*, which are columns of blocks. It is thread-safe.
class TileGenerator {
 public:
  TileGenerator(const Generator& generator, const WorldState& state)
      : generator_(generator),
        materials_(state.material_table),
        voxels_(voxels_of(state.materials())),
        bounds_(generator.bounds()),
        most_shared_bytes_(state.memory_cap / 8) {}

  /// Returns about the most memory that a packed tile takes. Empty tiles tell nothing, so it starts at the size of a
  /// tile of noise, and halves with each one that has voxels, down to the largest so far.
  std::uint64_t largest_tile() {
    const std::scoped_lock lock(mutex_);
    const auto height = static_cast<std::uint64_t>(bounds_.empty() ? 0 : bounds_.max.y - bounds_.min.y + 1);
    constexpr std::uint64_t kNoiseBytesPerLayer = 128 << 10;
    return std::max(largest_tile_, height * kNoiseBytesPerLayer >> std::min<std::size_t>(filled_tiles_, 63));
  }

  Result<std::vector<PackedBlock>> packed_tile(NewWorld& world, Vec3i tile) {
    const Box cells = bounds_.at_tier(level_shift(1));
    const Box own{{4 * tile.x, 4 * cells.min.y, 4 * tile.z}, {4 * tile.x + 3, 4 * cells.max.y + 3, 4 * tile.z + 3}};
    CAIRN_ASSIGN(const Index index, finished(own));
    std::vector<PackedBlock> blocks;
    for (Vec3i cell(tile.x, cells.min.y, tile.z); cell.y <= cells.max.y; ++cell.y) {
      Node node;
      for (int number = 0; number < kChildren; ++number) {
        CAIRN_ASSIGN(Slot slot, index.slot(4 * cell + child_position(number)));
        node.add(number, std::move(slot));
      }
      if (node.children.empty()) continue;
      CAIRN_ASSIGN(blocks.emplace_back(), pack_block(world, cell, std::move(node)));
    }
    const std::uint64_t bytes = 2 * index.memory_bytes();
    const std::scoped_lock lock(mutex_);
    largest_tile_ = std::max(largest_tile_, bytes);
    if (!blocks.empty()) ++filled_tiles_;
    return blocks;
  }

 private:
  /// The chunks of one column that are not air.
  using Column = std::vector<PlacedChunk>;

  static bool has_uncolored(const Column& column) {
    return std::ranges::any_of(column, &Chunk::has_uncolored, &PlacedChunk::chunk);
  }

  static std::uint64_t bytes_of(const Column& column) {
    std::uint64_t bytes = 2 * sizeof(Slot);
    for (const PlacedChunk& placed : column) bytes += sizeof placed + placed.chunk.memory_bytes();
    return bytes;
  }

  /// Returns an index in which the chunks in `own` are final. Only uncoloured voxels need the columns beside those,
  /// which decide whether they are exposed.
  Result<Index> finished(const Box& own) {
    CAIRN_ASSIGN(Column chunks, generated({own}));
    if (!has_uncolored(chunks)) return Index{}.with(std::move(chunks));
    std::vector<Vec3i> places;
    for (const PlacedChunk& placed : chunks) places.push_back(placed.index);
    std::vector<Box> sides;
    for (const int axis : {0, 2}) {
      for (const int at : {own.min[axis] - 1, own.max[axis] + 1}) {
        Box& side = sides.emplace_back(own);
        side.min[axis] = side.max[axis] = at;
      }
    }
    CAIRN_ASSIGN(Column halo, generated(sides));
    std::ranges::move(halo, std::back_inserter(chunks));
    CAIRN_ASSIGN(const Index index, Index{}.with(std::move(chunks)));
    return derive_colors(index, places, index, *materials_);
  }

  /// Returns the chunks of all the columns in these boxes of chunks.
  Result<Column> generated(const std::vector<Box>& boxes) {
    std::vector<Vec3i> floors;
    for (const Box& box : boxes) {
      const Box part = box.clipped(bounds_.at_tier(kChunkShift));
      if (part.empty()) continue;
      for_each_cell({part.min, {part.max.x, part.min.y, part.max.z}}, [&](Vec3i floor) { floors.push_back(floor); });
    }
    std::vector<Column> columns(floors.size());
    CAIRN_TRY(parallel_for(floors.size(), [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(columns[i], column_from(floors[i]));
      return {};
    }));
    Column all;
    for (Column& column : columns) std::ranges::move(column, std::back_inserter(all));
    return all;
  }

  /// A column with uncoloured voxels is kept for a while, because the tiles beside its own need it too.
  Result<Column> column_from(Vec3i floor) {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = shared_.find(floor); found != shared_.end()) return found->second;
    }
    Box cells = chunk_box(floor);
    cells.max.y = bounds_.max.y;
    CAIRN_ASSIGN(std::vector<Chunk> chunks, ColumnDraft::generate(generator_, voxels_, cells.clipped(bounds_)));
    Column column;
    for (int y = 0; y < std::ssize(chunks); ++y) {
      if (!chunks[y].is_air()) column.push_back({floor + Vec3i(0, y, 0), std::move(chunks[y])});
    }
    if (has_uncolored(column)) share(floor, column);
    return column;
  }

  void share(Vec3i floor, const Column& column) {
    const std::scoped_lock lock(mutex_);
    if (!shared_.emplace(floor, column).second) return;
    arrivals_.push_back(floor);
    for (shared_bytes_ += bytes_of(column); shared_bytes_ > most_shared_bytes_; arrivals_.pop_front())
      shared_bytes_ -= bytes_of(shared_.extract(arrivals_.front()).mapped());
  }

  const Generator& generator_;
  MaterialNames::Table materials_;
  std::vector<Voxel> voxels_;
  Box bounds_;
  std::uint64_t most_shared_bytes_;

  std::mutex mutex_;  // Guards the members below.
  std::map<Vec3i, Column, CellOrder> shared_;
  std::deque<Vec3i> arrivals_;
  std::uint64_t shared_bytes_ = 0;
  std::uint64_t largest_tile_ = 0;
  std::size_t filled_tiles_ = 0;
};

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
  const ProgressRange progress_range{options.progress, "full detail", 0, kPiecesShare};
  TileGenerator tiles(generator, state);
  FullDetail full_detail{.largest_piece = [&] { return tiles.largest_tile(); }};
  std::vector<Vec3i>& pieces = full_detail.pieces;
  if (const Box all = generator.bounds().clipped(shard_bounds).at_tier(level_shift(1)); !all.empty())
    for_each_cell({all.min, {all.max.x, all.min.y, all.max.z}}, [&](Vec3i tile) { pieces.push_back(tile); });
  std::ranges::sort(pieces, StripOrder{});
  full_detail.prepare = [&](std::size_t i) -> Result<FullDetail::Write> {
    CAIRN_ASSIGN(std::vector<PackedBlock> blocks, tiles.packed_tile(*world, pieces[i]));
    return [&, i, packed = std::move(blocks)]() mutable -> Result<Blocks> {
      CAIRN_TRY(progress_range.report(static_cast<double>(i + 1), static_cast<double>(pieces.size())));
      return write_packed_blocks(*world, packed);
    };
  };
  return finish_with_ladder(*world, std::move(state), full_detail, progress_range, share);
}

}  // namespace

Result<void> create_world(const std::filesystem::path& path, const Generator& generator, const CreateOptions& options) {
  return named(path, stream_world(path, generator, options));
}

}  // namespace cairn
