// Replaces a file with a copy of its current step. A repair also leaves out what cannot be read.

#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "cairn/store.hpp"
#include "store/streamed_ladder.hpp"
#include "store/version1.hpp"
#include "world/derive_colors.hpp"
#include "world/index_pair.hpp"
#include "world/metadata.hpp"

namespace cairn {
namespace {

/// Roughly the share of a repair's time that goes on looking for damage.
constexpr double kSearchShare = 0.25;

/// Reads all of one tree, and leaves out what is damaged. Only the nodes above damage stay in memory.
class Salvager {
 public:
  /// `kind` is none for full detail. What is damaged is taken from `unedited`.
  Salvager(const Index& index, Index unedited, std::optional<Metadata> kind, const ProgressCallback& progress)
      : index_(index),
        unedited_(std::move(unedited)),
        kind_(kind),
        progress_range_{progress, "checking", kind ? kSearchShare : 0, kSearchShare} {}

  const std::vector<Damage>& dropped() const { return dropped_; }

  Result<Index> run(std::span<const Material> materials) {
    Index::Root root = index_.root();
    CAIRN_ASSIGN(Node node, valid_children(*root.node, root.origin, root.level));
    root.node = std::make_shared<const Node>(std::move(node));
    Index valid = index_.with_root(std::move(root));
    if (kind_ || unedited_.is_endless()) return valid;

    // The walls of each hole are now exposed.
    std::set<Vec3i, CellOrder> opened;
    for (const Damage& hole : dropped_) {
      const Box chunks = hole.cells.at_tier(kChunkShift);
      const Box around = Box{chunks.min - 1, chunks.max + 1}.clipped(kAllChunks);
      CAIRN_ASSIGN(const auto walls, valid.chunks_in(chunk_box(around.min).joined(chunk_box(around.max))));
      opened.insert(walls.begin(), walls.end());
    }
    return derive_colors(valid, std::vector(opened.begin(), opened.end()), valid, materials);
  }

 private:
  /// Replaces a damaged record with air, or what the generator makes there. Any other error may be transient, so it
  /// drops nothing.
  Result<Slot> drop(const Error& error, Vec3i cell, int level) {
    if (error.code != ErrorCode::damaged) return tl::unexpected(error);
    dropped_.push_back({0, cell_box(cell, level), error.message});
    return raised(unedited_, level).slot(cell, level);
  }

  Result<Slot> valid_part(const Slot& slot, Vec3i cell, int level) {
    if (slot.is_uniform() || slot.is_unmade()) return slot;
    const std::size_t known = dropped_.size();
    const Result<NodePtr> children = index_.children(slot, level, cell);
    if (!children) return drop(children.error(), cell, level);
    CAIRN_ASSIGN(Node node, valid_children(**children, cell * 4, level - 1));
    Slot kept = Slot::of(std::move(node), level);
    return dropped_.size() == known && kept.voxels == slot.voxels && kept.bounds == slot.bounds ? slot : kept;
  }

  Result<Node> valid_children(const Node& node, Vec3i origin, int level) {
    if (level == 0) return valid_chunks(node, origin);
    Node kept;
    for (int number = 0; number < kChildren; ++number) {
      CAIRN_ASSIGN(Slot slot, valid_part(node.at(number), origin + child_position(number), level));
      kept.add(number, std::move(slot));
    }
    return kept;
  }

  Result<Node> valid_chunks(const Node& node, Vec3i origin) {
    std::array<std::optional<Error>, kChildren> errors;
    CAIRN_TRY(parallel_for(errors.size(), [&](std::size_t i) -> Result<void> {
      const auto number = static_cast<int>(i);
      if (node.at(number).is_unmade()) return {};
      if (const auto chunk = check_leaf(index_, node.at(number), origin + child_position(number), kind_); !chunk) {
        errors[i] = chunk.error();
      }
      return {};
    }));
    Node kept;
    for (int number = 0; number < kChildren; ++number) {
      if (!node.at(number).is_estimate()) done_ += static_cast<double>(node.at(number).voxels);
      if (const auto& error = errors[number]) {
        CAIRN_ASSIGN(Slot instead, drop(*error, origin + child_position(number), 0));
        kept.add(number, std::move(instead));
      } else {
        kept.add(number, node.at(number));
      }
    }
    CAIRN_TRY(progress_range_.report(done_, static_cast<double>(index_.voxel_count())));
    return kept;
  }

  const Index& index_;
  Index unedited_;
  std::optional<Metadata> kind_;
  ProgressRange progress_range_;
  std::vector<Damage> dropped_;
  double done_ = 0;
};

/// Forgets that the chunks in `holes` were edited, so that writing a save back does not empty them there too.
Result<void> forget_edits(WorldState& state, Metadata imported, std::span<const Damage> holes) {
  std::vector<PlacedChunk> removed;
  for (const Damage& hole : holes) {
    CAIRN_ASSIGN(const std::vector<Vec3i> places, state.tree(imported).chunks_in(hole.cells));
    for (const Vec3i place : places) removed.push_back({place});
  }
  return import_metadata(state, {{imported, std::move(removed)}});
}

Result<WorldState> salvage(const WorldState& damaged, const ProgressCallback& progress, std::vector<Damage>& dropped) {
  WorldState state = damaged;
  std::map<Metadata, std::vector<Damage>> holes;  // By the tree that has the originals of what was lost.
  Salvager voxels(damaged.tiers[0], unedited_detail(damaged), std::nullopt, progress);
  CAIRN_ASSIGN(state.tiers[0], voxels.run(state.materials()));
  dropped = holes[Metadata::imported_blocks] = voxels.dropped();
  for (const auto& [kind, index] : damaged.metadata) {
    Salvager salvager(index, {}, kind, progress);
    CAIRN_ASSIGN(Index valid, salvager.run({}));
    state.set_tree(kind, std::move(valid));
    std::ranges::copy(salvager.dropped(), std::back_inserter(dropped));
    if (kind <= Metadata::biomes) holes[imported_tree(kind)] = salvager.dropped();
  }
  for (const auto& [imported, lost] : holes) CAIRN_TRY(forget_edits(state, imported, lost));
  return state;
}

Result<void> save_current(const Store& store, const WorldState& step, const std::filesystem::path& path,
                          const NewWorld::Options& in_place, const MaintenanceOptions& options) {
  if (step.has_outdated_tiers) CAIRN_TRY(store.attach(step, options.generator));
  CAIRN_ASSIGN(const WorldState state, with_all_tiers(with_current_tiers(step)));
  return save_world(state, path, in_place, options.progress);
}

Result<Compaction> compact_file(const std::filesystem::path& path, const MaintenanceOptions& options, bool repairs) {
  CAIRN_TRY(Store::check_cap(options.max_memory));
  CAIRN_ASSIGN(auto file, WorldFile::open(path));
  const Store store(std::move(file), options.max_memory);
  CAIRN_ASSIGN(const LockFile lock, store.file->lock_for_writing());
  CAIRN_ASSIGN(const Store::Current current, store.current());
  std::error_code error;
  Compaction done{.bytes_before = std::filesystem::file_size(path, error),
                  .steps_dropped = current.header.newest_step - current.header.oldest_step};
  const NewWorld::Options in_place{.if_exists = IfExists::replace,
                                   .memory_cap = options.max_memory,
                                   .holds_lock = true,
                                   .drops_unused_materials = !current.state.endless};
  if (repairs) {
    CAIRN_TRY(store.attach(current.state, options.generator));
    CAIRN_ASSIGN(const WorldState state, salvage(current.state, options.progress, done.dropped));
    CAIRN_TRY(save_with_new_ladder(state, path, in_place, options.progress, kSearchShare));
  } else if (Result<void> saved = save_current(store, current.state, path, in_place, options); !saved) {
    if (saved.error().code == ErrorCode::damaged) saved.error().message += "; cairn::repair drops what is damaged";
    return tl::unexpected(saved.error());
  }
  done.bytes_after = std::filesystem::file_size(path, error);
  return done;
}

}  // namespace

Result<Compaction> compact(const std::filesystem::path& path, const MaintenanceOptions& options) {
  return named(path, compact_file(path, options, false));
}

Result<Compaction> repair(const std::filesystem::path& path, const MaintenanceOptions& options) {
  return named(path, compact_file(path, options, true));
}

}  // namespace cairn
