#include "store/ladder_writer.hpp"

#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/job_queue.hpp"
#include "lod/collapse.hpp"
#include "world/index_pair.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

/// A block waits for this many jobs after the last one that it depends on. No more are ever in flight, so its input is
/// written by then. It is a constant because it decides the order of the file.
constexpr std::size_t kLag = 48;

/// Returns how many jobs of this size may be in flight. They get a third of the memory cap.
std::size_t window_for(const NewWorld& world, std::uint64_t job_bytes) {
  return static_cast<std::size_t>(std::clamp<std::uint64_t>(world.memory_cap() / 3 / (job_bytes + 1), 1, kLag));
}

/// Makes the block at `cell` of the next tier from `below`, and counts its children into `tally` if that is given.
Result<PackedBlock> collapse_block(NewWorld& world, const Index& below, Vec3i cell, LodRule rule, TierTally* tally) {
  const Vec3i first = cell * (8 * kChunkSize);
  CAIRN_ASSIGN(const std::vector<Vec3i> children, below.chunks_in({first, first + (8 * kChunkSize - 1)}));
  std::uint64_t occupied = 0;
  for (const Vec3i child : children) occupied |= std::uint64_t{1} << child_number(child >> 1);
  std::vector<int> numbers;
  for_each_bit(occupied, [&](int number) { numbers.push_back(number); });

  std::vector<Chunk> chunks(numbers.size());
  std::vector<EncodedChunk> records(numbers.size());
  const std::shared_ptr<const MaterialNames> names = world.names();
  CAIRN_TRY(parallel_for(numbers.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(const Family family, family_of(below, 4 * cell + child_position(numbers[i])));
    for (int number = 0; number < 8 && tally != nullptr; ++number) {
      const Vec3i at = octant_position(number);
      tally->add(family[at], {family[at - Vec3i(1, 0, 0)], family[at - Vec3i(0, 1, 0)], family[at - Vec3i(0, 0, 1)]});
    }
    chunks[i] = collapse(family, rule);
    if (!chunks[i].is_uniform()) records[i] = pack_chunk(chunks[i], *names, world.file().packer());
    return {};
  }));

  PackedBlock block{.cell = cell};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (chunks[i].is_air()) continue;
    block.node.add(numbers[i], Slot::of(std::move(chunks[i])));
    block.records.push_back(std::move(records[i]));
  }
  return block;
}

/// Schedules the blocks of all tiers. It tracks dependencies by columns of blocks, because the heights at which a
/// column has any are not known until it is made. A column's *inputs* are the 4x4 around it in the tier below.
class LadderWriter {
 public:
  /// `places` has a cell in each column of full detail. `counted` is as in `FullDetail`.
  LadderWriter(NewWorld& world, LodRule rule, std::vector<Vec3i> places, const Index& counted, bool has_coarser_tiers)
      : world_(world), rule_(rule), counted_(counted), detail_source_(world.source()) {
    tiers_.resize(has_coarser_tiers ? tier_count_for(Box::everywhere()) : 1);
    for (Tier& tier : tiers_) {
      for (Vec3i& place : places) place.y = 0;
      std::ranges::sort(places, CellOrder{});
      places.erase(std::ranges::unique(places).begin(), places.end());
      tier.columns.reserve(places.size());
      for (Vec3i& place : places) tier.columns.push_back({std::exchange(place, place >> 1)});
    }
    for (int tier = 1; tier < std::ssize(tiers_); ++tier) {
      for (Column& column : tiers_[tier].columns) {
        for_each_column(tier - 1, inputs_of(column), [&](Column& input) {
          ++column.missing_inputs;
          ++input.readers;
        });
      }
    }
    grow_bounds({}, 0);
  }

  /// Writes full detail, and the coarser blocks that become due meanwhile.
  Result<void> add_pieces(JobQueue& jobs, const FullDetail& full_detail) {
    const std::vector<Vec3i>& pieces = full_detail.pieces;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (full_detail.largest_piece) {
        const std::size_t window = window_for(world_, full_detail.largest_piece());
        CAIRN_TRY(jobs.commit_first(jobs.added() - std::min(jobs.added(), window - 1)));
      }
      Column* column = find(0, pieces[i]);
      CAIRN_TRY(jobs.add([this, &jobs, &full_detail, column, i]() -> Result<JobQueue::Commit> {
        CAIRN_ASSIGN(FullDetail::Write prepared, full_detail.prepare(i));
        return [this, &jobs, column, write = std::move(prepared)]() -> Result<void> {
          CAIRN_ASSIGN(Blocks blocks, write());
          for (const auto& [cell, slot] : blocks)
            grow_bounds(moved(slot.bounds, cell_box(cell, 1).min), jobs.committed());
          return keep(*column, std::move(blocks));
        };
      }));
      if (i + 1 == pieces.size() || find(0, pieces[i + 1]) != column) close(0, *column, jobs.added());
      CAIRN_TRY(add_due(jobs, 1));
    }
    return {};
  }

  /// Takes the blocks of a full detail that is stored already, in `StripOrder`.
  void take_stored(const Index& full_detail, Blocks blocks) {
    detail_source_ = full_detail.source();
    is_detail_own_ = false;
    grow_bounds(full_detail.bounds(), 0);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      Column* column = find(0, blocks[i].first);
      column->blocks.push_back(std::move(blocks[i]));
      if (i + 1 == blocks.size() || find(0, blocks[i + 1].first) != column) close(0, *column, 0);
    }
  }

  /// Adds the blocks that are left once all of full detail has been added.
  Result<void> add_rest(JobQueue& jobs, ProgressRange progress_range) {
    const std::size_t detail_jobs = jobs.added();
    for (int tier = 1; tier < tier_count_; ++tier) {
      // A stage also makes most of the coarser tiers' blocks, so it takes most of the time that is left.
      progress_range.stage = fmt::format("tier {}", tier);
      progress_range.first = std::exchange(progress_range.last, std::lerp(progress_range.last, 1.0, 0.9));
      const std::deque<Ready>& ready = tiers_[tier].ready;
      const auto total = static_cast<double>(ready.size());
      while (!ready.empty()) {
        // The last pieces still report their own progress.
        if (jobs.committed() >= detail_jobs)
          CAIRN_TRY(progress_range.report(total - static_cast<double>(ready.size()), total));
        CAIRN_TRY(add_column(jobs, tier));
        CAIRN_TRY(add_due(jobs, tier + 1));
      }
      CAIRN_TRY(jobs.commit_first(detail_jobs));  // The count of tiers is then final.
      CAIRN_TRY(progress_range.report(1, 1));
    }
    return {};
  }

  /// Writes the nodes above the blocks, once every job is committed, and returns the tiers.
  Result<std::vector<Index>> finish() {
    std::vector<Index> indices;
    for (int tier = 0; tier < tier_count_; ++tier) {
      Index index = counted_;
      if (tier != 0 || is_detail_own_) {
        Blocks blocks;
        for (Column& column : std::exchange(tiers_[tier].columns, {}))
          std::ranges::move(std::exchange(column.blocks, {}), std::back_inserter(blocks));
        CAIRN_ASSIGN(index, world_.add_tier(tree_over(std::move(blocks), world_.source(), tier), tier));
      }
      if (!needs_counts(tier)) {
        index = index.with_counts_of(counted_);
      } else if (tier + 1 < tier_count_) {
        index = index.with_counts(std::move(tiers_[tier].counts));
      } else if (tier != 0) {
        CAIRN_ASSIGN(TierCounts counts, counts_of(index));
        index = index.with_counts(std::move(counts));
      }
      indices.push_back(std::move(index));
    }
    return indices;
  }

 private:
  struct Column {
    Vec3i place{};
    std::uint8_t missing_inputs = 0;  ///< Those that still have jobs to be added.
    std::uint8_t readers = 0;         ///< The unwritten columns whose input it is.
    Blocks blocks{};                  ///< Those that are written.
  };

  /// A column whose inputs are all written by the first `after` jobs.
  struct Ready {
    Column* column = nullptr;
    std::size_t after = 0;
  };

  struct Tier {
    std::vector<Column> columns;  ///< In `CellOrder`.
    std::deque<Ready> ready;
    std::size_t needed_after = 0;  ///< How many jobs it took for the world to be so large as to have this tier.
    TierCounts counts;
  };

  static Box inputs_of(const Column& column) {
    return {2 * column.place - Vec3i(1, 0, 1), 2 * column.place + Vec3i(2, 0, 2)};
  }

  Column* find(int tier, Vec3i cell) {
    cell.y = 0;
    std::vector<Column>& columns = tiers_[tier].columns;
    const auto found = std::ranges::lower_bound(columns, cell, CellOrder{}, &Column::place);
    return found != columns.end() && found->place == cell ? &*found : nullptr;
  }

  template <typename Visit>
  void for_each_column(int tier, const Box& places, const Visit& visit) {
    for_each_cell(places, [&](Vec3i place) {
      if (Column* column = find(tier, place)) visit(*column);
    });
  }

  bool needs_counts(int tier) const { return tier != 0 || counted_.counts() == nullptr; }

  /// Notes that the first `jobs` have written full detail as far as `cells`.
  void grow_bounds(const Box& cells, std::size_t jobs) {
    bounds_ = bounds_.joined(cells);
    const int count = std::min(tier_count_for(bounds_), static_cast<int>(tiers_.size()));
    for (; tier_count_ < count; ++tier_count_) tiers_[tier_count_].needed_after = jobs;
  }

  /// Notes that the first `jobs` include all those of `column`.
  void close(int tier, const Column& column, std::size_t jobs) {
    if (tier + 1 == std::ssize(tiers_)) return;
    const Box around{column.place - Vec3i(1, 0, 1), column.place + Vec3i(1, 0, 1)};
    for_each_column(tier + 1, around.at_tier(1), [&](Column& reader) {
      if (--reader.missing_inputs == 0) tiers_[tier + 1].ready.push_back({&reader, jobs});
    });
  }

  Result<void> keep(Column& column, Blocks written) {
    std::ranges::move(written, std::back_inserter(column.blocks));
    // The cache may drop a chunk before its readers come, and they must then find it in the file.
    return world_.writer().flush();
  }

  /// Frees the cache of the inputs that `column` was the last to read.
  void release_inputs(int tier, const Column& column) {
    if (tier == 1 && !is_detail_own_) return;
    for_each_column(tier - 1, inputs_of(column), [&](Column& input) {
      if (--input.readers != 0) return;
      for (const auto& [cell, slot] : input.blocks) {
        if (const StoredKey* key = std::get_if<StoredKey>(&slot.content)) world_.cache().forget(*key);
      }
    });
  }

  /// Adds the columns from `finest` up that have waited for `kLag` jobs.
  Result<void> add_due(JobQueue& jobs, int finest) {
    const auto is_due = [&](const Tier& tier) {
      return !tier.ready.empty() && std::max(tier.ready.front().after, tier.needed_after) + kLag <= jobs.added();
    };
    while (finest < tier_count_) {
      const auto end = tiers_.begin() + tier_count_;
      const auto due = std::find_if(tiers_.begin() + finest, end, is_due);
      if (due == end) break;
      CAIRN_TRY(add_column(jobs, static_cast<int>(due - tiers_.begin())));
    }
    return {};
  }

  /// Returns the 4x4x4 blocks of the tier below that the block at `cell` depends on.
  Index tree_below(int tier, const Column& column, Vec3i cell) {
    const Vec3i origin = 2 * cell - 1;
    std::array<const Slot*, kChildren> slots{};
    for_each_column(tier - 1, inputs_of(column), [&](const Column& input) {
      const auto height = [](const auto& block) { return block.first.y; };
      auto next = std::ranges::lower_bound(input.blocks, origin.y, {}, height);
      for (; next != input.blocks.end() && next->first.y < origin.y + 4; ++next)
        slots[child_number(next->first - origin)] = &next->second;
    });
    Node node;
    for (int number = 0; number < kChildren; ++number) {
      if (slots[number] != nullptr) node.add(number, *slots[number]);
    }
    return {{std::make_shared<const Node>(std::move(node)), 1, origin},
            tier == 1 ? detail_source_ : world_.source(),
            tier - 1};
  }

  /// Adds a job for each block of the first ready column of `tier`.
  Result<void> add_column(JobQueue& jobs, int tier) {
    const Ready next = tiers_[tier].ready.front();
    tiers_[tier].ready.pop_front();
    CAIRN_TRY(jobs.commit_first(next.after));
    Column& column = *next.column;
    std::vector<int> heights;
    for_each_column(tier - 1, {2 * column.place, 2 * column.place + Vec3i(1, 0, 1)}, [&](const Column& input) {
      for (const auto& [cell, slot] : input.blocks) heights.push_back(cell.y >> 1);
    });
    std::ranges::sort(heights);
    heights.erase(std::ranges::unique(heights).begin(), heights.end());
    for (const int y : heights) CAIRN_TRY(jobs.add(block_job(tier, column, y, y == heights.back())));
    if (heights.empty()) release_inputs(tier, column);
    close(tier, column, jobs.added());
    return {};
  }

  JobQueue::Job block_job(int tier, Column& column, int y, bool is_last) {
    const Vec3i cell(column.place.x, y, column.place.z);
    return [this, tier, &column, cell, is_last, below = tree_below(tier, column, cell)]() -> Result<JobQueue::Commit> {
      TierTally tally;
      CAIRN_ASSIGN(PackedBlock made,
                   collapse_block(world_, below, cell, rule_, needs_counts(tier - 1) ? &tally : nullptr));
      return
          [this, tier, &column, is_last, block = std::move(made), counts = tally.counts()]() mutable -> Result<void> {
            tiers_[tier - 1].counts += counts;
            if (is_last) release_inputs(tier, column);
            CAIRN_ASSIGN(Blocks written, write_packed_blocks(world_, {&block, 1}));
            return keep(column, std::move(written));
          };
    };
  }

  NewWorld& world_;
  LodRule rule_;
  const Index& counted_;  // It is full detail itself if that is stored already.
  std::shared_ptr<ChunkSource> detail_source_;
  bool is_detail_own_ = true;  // Whether this writes full detail too.
  std::vector<Tier> tiers_;    // All that the world may turn out to have.
  int tier_count_ = 0;         // Those that it is known to have.
  Box bounds_;
};

/// Runs `feed` and then the rest of `writer`'s jobs.
Result<WorldState> run_ladder(NewWorld& world, WorldState state, LadderWriter& writer, std::uint64_t job_bytes,
                              const ProgressRange& progress_range, const std::function<Result<void>(JobQueue&)>& feed) {
  CAIRN_TRY(JobQueue::run(window_for(world, job_bytes), [&](JobQueue& jobs) {
    return feed(jobs).and_then([&] { return writer.add_rest(jobs, progress_range); });
  }));
  CAIRN_ASSIGN(state.tiers, writer.finish());
  if (state.tiers.size() == 1) return state;
  state.has_outdated_tiers = false;
  CAIRN_TRY(ProgressRange{progress_range.callback, "finishing"}.report(1, 1));
  return state;
}

}  // namespace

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

Result<Blocks> blocks_of(const Index& index) {
  Blocks blocks;
  const auto gather = [&](Vec3i cell, int level, const Slot& /*air*/, const Slot& slot) -> Result<bool> {
    if (level > 1 && !slot.is_uniform()) return true;
    const Slot block = level > 1 ? Slot::of(std::get<Chunk>(slot.content), 1) : slot;
    for_each_cell(cell_box(cell, level).at_tier(level_shift(1)), [&](Vec3i at) { blocks.emplace_back(at, block); });
    return false;
  };
  CAIRN_TRY(for_each_difference(Index{}, raised(index, 1), gather));
  std::ranges::stable_sort(blocks, CellOrder{}, &Blocks::value_type::first);
  return blocks;
}

Result<PackedBlock> pack_block(NewWorld& world, Vec3i cell, Node node) {
  PackedBlock block{cell, std::move(node)};
  block.records.resize(block.node.children.size());
  const std::shared_ptr<const MaterialNames> names = world.names();
  CAIRN_TRY(parallel_for(block.records.size(), [&](std::size_t i) -> Result<void> {
    const Chunk& chunk = std::get<Chunk>(block.node.children[i].content);
    if (!chunk.is_uniform()) block.records[i] = pack_chunk(chunk, *names, world.file().packer());
    return {};
  }));
  return block;
}

Result<Blocks> write_packed_blocks(NewWorld& world, std::span<PackedBlock> blocks) {
  const Index stored({}, world.source());
  Blocks written;
  for (PackedBlock& block : blocks) {
    Node node;
    auto record = block.records.begin();
    block.node.for_each_child([&](int number, const Slot& slot) {
      node.add(number, world.writer().write_packed(slot, std::move(*record++)));
    });
    CAIRN_ASSIGN(Slot slot, world.writer().write(stored, Slot::of(std::move(node), 1), block.cell, 1));
    if (!slot.is_air()) written.emplace_back(block.cell, std::move(slot));
  }
  return written;
}

bool StripOrder::operator()(Vec3i a, Vec3i b) const {
  // A strip ends at an even x, which is the last input of a column of the next tier.
  constexpr int kStripShift = 4;
  const auto rank = [](Vec3i cell) { return std::tuple((cell.x - 1) >> kStripShift, cell.z, cell.x, cell.y); };
  return rank(a) < rank(b);
}

Result<WorldState> write_with_ladder(NewWorld& world, WorldState state, const FullDetail& full_detail,
                                     const ProgressRange& progress_range) {
  LadderWriter writer(world, state.lod_rule, full_detail.pieces, full_detail.counted, full_detail.has_coarser_tiers);
  return run_ladder(world, std::move(state), writer, full_detail.job_bytes, progress_range,
                    [&](JobQueue& jobs) { return writer.add_pieces(jobs, full_detail); });
}

Result<WorldState> with_ladder(NewWorld& world, WorldState state, const ProgressRange& progress_range) {
  const Index full_detail = state.tiers[0];
  CAIRN_ASSIGN(Blocks blocks, blocks_of(full_detail));
  std::ranges::sort(blocks, StripOrder{}, &Blocks::value_type::first);
  std::vector<Vec3i> places;
  places.reserve(blocks.size());
  for (const auto& [cell, slot] : blocks) places.push_back(cell);
  LadderWriter writer(world, state.lod_rule, std::move(places), full_detail, true);
  writer.take_stored(full_detail, std::move(blocks));
  return run_ladder(world, std::move(state), writer, FullDetail{}.job_bytes, progress_range,
                    [](JobQueue& /*jobs*/) { return Result<void>(); });
}

}  // namespace cairn
