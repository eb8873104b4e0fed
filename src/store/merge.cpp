// Joins the parts of a job. Full detail is copied as it is stored. So is each coarser tier, except for the bricks that
// a border between shards can affect, which are rebuilt from the tier below.

#include <cmath>

#include "base/error.hpp"
#include "cairn/store.hpp"
#include "lod/difference.hpp"
#include "lod/ladder.hpp"
#include "store/part_set.hpp"
#include "store/streamed_ladder.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

/// Roughly the share of the time that full detail takes.
constexpr double kCopyShare = 0.4;

/// The bricks of the chunk at `place` that lie wholly in `cells`.
BrickSet bricks_within(const Box& cells, Vec3i place) {
  BrickSet bricks = 0;
  for (int number = 0; number < kChildren; ++number) {
    const Vec3i first = place * kChunkSize + child_position(number) * kBrickSize;
    if (cells.contains(Box{first, first + (kBrickSize - 1)})) bricks |= BrickSet{1} << number;
  }
  return bricks;
}

/// Adds the part's name to an error about damage.
template <typename T>
Result<T> read_from(const PartSet::Part& part, Result<T> result) {
  return !result && result.error().code == ErrorCode::damaged ? named(part.path, std::move(result)) : result;
}

/// Builds one coarser tier from the parts' tiers, and counts the tier below while its border chunks are loaded.
class TierMerger {
 public:
  TierMerger(PartSet& parts, NewWorld& world, const Index& below, int tier)
      : parts_(parts), world_(world), below_(below), tier_(tier) {
    for (const PartSet::Part& part : parts.parts()) {
      final_.push_back(tier < part.tier_count ? part.share.shard_bounds.final_cells(tier) : Box{});
      settled_below_.push_back(tier <= part.tier_count ? part.share.shard_bounds.settled_cells(tier - 1) : Box{});
    }
  }

  Result<Index> run(const ProgressRange& progress_range) {
    CAIRN_ASSIGN(const std::vector<Vec3i> cells, parent_blocks(below_));
    // Sort by part, so that each is opened about once.
    std::vector<std::pair<std::size_t, Vec3i>> queue;
    queue.reserve(cells.size());
    for (const Vec3i cell : cells) queue.emplace_back(first_to_touch(cell_box(cell, 1)), cell);
    std::ranges::stable_sort(queue, {}, &std::pair<std::size_t, Vec3i>::first);
    double done = 0;
    for (const auto& [part, cell] : queue) {
      const bool is_sure = part < final_.size() && final_[part].contains(cell_box(cell, 1));
      CAIRN_TRY(is_sure ? copy_block(part, cell) : repair_block(cell));
      CAIRN_TRY(progress_range.report(++done, static_cast<double>(queue.size())));
    }
    return world_.add_tier(tree_over(std::move(blocks_), world_.source(), tier_), tier_);
  }

  TierCounts counts_below() const {
    TierCounts counts = parts_.settled_counts(tier_ - 1);
    return counts += rim_.counts();
  }

  std::uint64_t rebuilt_chunks() const { return rebuilt_chunks_; }

 private:
  /// One chunk of a block on a border.
  struct Piece {
    Vec3i place{};
    BrickSet kept = 0;  ///< The bricks that are already correct in its part.
    std::size_t part = 0;
    Index own;  ///< That part's tier.
    Slot slot;
    EncodedChunk record;  ///< Empty if the slot is uniform or was rebuilt.
  };

  /// Returns the first part whose final cells touch `cells`, or the number of parts if there is none.
  std::size_t first_to_touch(const Box& cells) const {
    const auto touches = [&](const Box& sure) { return !sure.clipped(cells).empty(); };
    return std::ranges::find_if(final_, touches) - final_.begin();
  }

  Result<void> copy_block(std::size_t part, Vec3i cell) {
    CAIRN_ASSIGN(const Index own, parts_.tier(part, tier_));
    const Index tall = raised(own, std::max(own.root().level, 1));
    CAIRN_ASSIGN(const Slot slot, read_from(parts_.parts()[part], tall.slot(cell, 1)));
    if (slot.is_air()) return {};
    CAIRN_ASSIGN(Slot written, read_from(parts_.parts()[part], world_.writer().write(tall, slot, cell, 1)));
    blocks_.emplace_back(cell, std::move(written));
    return {};
  }

  Result<void> repair_block(Vec3i cell) {
    const Vec3i first = cell * (8 * kChunkSize);
    CAIRN_ASSIGN(std::vector<Vec3i> children, below_.chunks_in({first, first + (8 * kChunkSize - 1)}));
    CAIRN_ASSIGN(std::vector<Piece> pieces, pieces_over(cell, children));
    CAIRN_TRY(parallel_for(pieces.size(), [&](std::size_t i) { return repair(pieces[i]); }));

    std::erase_if(children, [&](Vec3i place) {
      return std::ranges::any_of(settled_below_, [&](const Box& cells) { return cells.contains(chunk_box(place)); });
    });
    CAIRN_TRY(tally_chunks(below_, children, rim_));

    Node node;
    for (Piece& piece : pieces) {
      if (piece.record.frame.empty() && !piece.slot.is_uniform()) ++rebuilt_chunks_;
      node.add(child_number(piece.place), world_.writer().write_packed(piece.slot, std::move(piece.record)));
    }
    CAIRN_ASSIGN(Slot block, world_.writer().write(below_, Slot::of(std::move(node), 1), cell, 1));
    if (!block.is_air()) blocks_.emplace_back(cell, std::move(block));
    return {};
  }

  /// The parents of `children`, in the order of their block.
  Result<std::vector<Piece>> pieces_over(Vec3i cell, std::span<const Vec3i> children) {
    std::uint64_t parents = 0;
    for (const Vec3i child : children) parents |= std::uint64_t{1} << child_number(child >> 1);
    std::vector<Piece> pieces;
    for_each_bit(parents, [&](int number) { pieces.push_back({4 * cell + child_position(number)}); });
    for (Piece& piece : pieces) {
      piece.part = first_to_touch(chunk_box(piece.place));
      if (piece.part < final_.size()) piece.kept = bricks_within(final_[piece.part], piece.place);
      if (piece.kept == 0) continue;
      CAIRN_ASSIGN(piece.own, parts_.tier(piece.part, tier_));
    }
    return pieces;
  }

  Result<void> repair(Piece& piece) const {
    const PartSet::Part& part = parts_.parts()[piece.kept != 0 ? piece.part : 0];
    CAIRN_ASSIGN(piece.slot, read_from(part, piece.own.slot(piece.place)));
    if (const BrickSet stale = ~piece.kept; stale != 0) {
      CAIRN_ASSIGN(const Chunk before, read_from(part, piece.own.load(piece.slot, piece.place)));
      CAIRN_ASSIGN(const Family family, family_of(below_, piece.place, stale));
      Chunk after = collapse(family, parts_.whole().lod_rule, stale, before);
      if (!difference(before, after, stale).empty()) {
        piece.slot = Slot::of(std::move(after));
        return {};
      }
    }
    if (piece.slot.is_uniform()) return {};
    CAIRN_ASSIGN(piece.record, read_from(part, world_.writer().record_of(piece.own, piece.slot, piece.place)));
    return {};
  }

  PartSet& parts_;
  NewWorld& world_;
  const Index& below_;
  int tier_;
  std::vector<Box> final_;          // Each part's `final_cells` in this tier.
  std::vector<Box> settled_below_;  // Each part's `settled_cells` in the tier below.
  Blocks blocks_;
  TierTally rim_;
  std::uint64_t rebuilt_chunks_ = 0;
};

/// Gives `state` the full detail and the metadata of all the parts.
Result<void> copy_full_detail(PartSet& parts, NewWorld& world, const ProgressRange& progress_range, WorldState& state) {
  Blocks voxels;
  std::map<Metadata, Blocks> metadata;
  for (std::size_t part = 0; part < parts.parts().size(); ++part) {
    const auto copy = [&](const Index& own, Blocks& blocks) -> Result<void> {
      CAIRN_ASSIGN(const Blocks stored, read_from(parts.parts()[part], blocks_of(own)));
      double done = 0;
      for (const auto& [cell, slot] : stored) {
        CAIRN_ASSIGN(Slot written, read_from(parts.parts()[part], world.writer().write(own, slot, cell, 1)));
        blocks.emplace_back(cell, std::move(written));
        const double share = &blocks == &voxels ? ++done / static_cast<double>(stored.size()) : 1;
        CAIRN_TRY(progress_range.report(static_cast<double>(part) + share, static_cast<double>(parts.parts().size())));
      }
      return {};
    };
    CAIRN_ASSIGN(const WorldState* own, parts.state(part));
    CAIRN_TRY(copy(own->tiers[0], voxels));
    for (const auto& [kind, index] : own->metadata) CAIRN_TRY(copy(index, metadata[kind]));
  }
  for (auto& [kind, blocks] : metadata)
    state.set_tree(kind, tree_over(std::move(blocks), world.source(), kMetadataTier));
  CAIRN_ASSIGN(state.tiers.emplace_back(), world.add_tier(tree_over(std::move(voxels), world.source(), 0), 0));
  return {};
}

Result<Merged> write_merged(const std::filesystem::path& path, PartSet& parts, const MergeOptions& options) {
  WorldState state = parts.whole();
  CAIRN_ASSIGN(const auto world,
               NewWorld::create(path, state.material_table,
                                {options.overwrite ? IfExists::replace : IfExists::refuse, options.max_memory}));
  ProgressRange progress_range{options.progress, "full detail", 0, kCopyShare};
  CAIRN_TRY(copy_full_detail(parts, *world, progress_range, state));
  Merged merged;
  for (int tier = 1; tier < tier_count_for(state.tiers[0].bounds()); ++tier) {
    // Each tier has half the border of the last.
    progress_range.stage = fmt::format("tier {}", tier);
    progress_range.first = std::exchange(progress_range.last, std::lerp(progress_range.last, 1.0, 0.5));
    TierMerger merger(parts, *world, state.tiers.back(), tier);
    CAIRN_ASSIGN(Index index, merger.run(progress_range));
    state.tiers.back() = state.tiers.back().with_counts(merger.counts_below());
    state.tiers.push_back(std::move(index));
    merged.mended_chunks += merger.rebuilt_chunks();
  }
  CAIRN_ASSIGN(TierCounts counts, counts_of(state.tiers.back()));
  state.tiers.back() = state.tiers.back().with_counts(std::move(counts));
  CAIRN_TRY(ProgressRange{options.progress, "finishing"}.report(1, 1));
  CAIRN_TRY(world->finish(state));
  return merged;
}

}  // namespace

Result<Merged> merge(const std::filesystem::path& path, std::span<const std::filesystem::path> parts,
                     const MergeOptions& options) {
  for (const std::filesystem::path& part : parts) {
    if (std::error_code error; std::filesystem::equivalent(path, part, error))
      return fail(ErrorCode::invalid_argument, "{}: it is both the output and a part", path.string());
  }
  CAIRN_ASSIGN(PartSet set, PartSet::of(parts));
  Result<Merged> merged = write_merged(path, set, options);
  const auto is_blamed = [&](const std::filesystem::path& part) {
    return merged.error().message.starts_with(part.string() + ": ");
  };
  return merged || std::ranges::any_of(parts, is_blamed) ? merged : named(path, std::move(merged));
}

}  // namespace cairn
