#include "base/error.hpp"
#include "cairn/store.hpp"
#include "store/new_world.hpp"
#include "store/node_codec.hpp"
#include "world/index_pair.hpp"
#include "world/metadata.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

class Verifier {
 public:
  Verifier(const Store& store, const ProgressCallback& progress, Verification& found)
      : store_(store), progress_range_{progress, "checking"}, found_(found) {}

  Result<void> run() {
    // The current state's pin keeps all the history that the file has now.
    CAIRN_ASSIGN(const Store::Current current, store_.current());
    const auto work = [&](Tables& tables) -> Result<void> {
      CAIRN_ASSIGN(records_left_, tables.file_bytes());
      return {};
    };
    CAIRN_TRY(store_.file->read(work));
    for (const Index& index : current.state.tiers) total_ += static_cast<double>(index.voxel_count());
    CAIRN_TRY(check_state(WorldState{}, current.state));
    if (found_.damage.empty()) CAIRN_TRY(check_counts(current.state));
    CAIRN_TRY(check_history(current, current.header.oldest_step));
    CAIRN_TRY(check_history(current, current.header.newest_step));
    if (found_.damage.empty()) CAIRN_TRY(check_pages());
    return progress_range_.report(1, 1);
  }

 private:
  struct Waiting {
    Vec3i cell;
    Slot slot;
  };

  /// Records an error about damage, and passes other errors on.
  Result<void> note(const Error& error, std::optional<int> tier = {}, const Box& cells = {}) {
    if (error.code != ErrorCode::damaged) return tl::unexpected(error);
    found_.damage.push_back({tier, cells, error.message + suffix_});
    return {};
  }

  Result<void> note_at(const Error& error, int tier, Vec3i cell, int level) {
    return note(error, tier, cell_box(cell, level));
  }

  /// Checks the records that are in `state` and not in `known`.
  Result<void> check_state(const WorldState& known, const WorldState& state) {
    for (int tier = 0; tier < std::ssize(state.tiers); ++tier)
      CAIRN_TRY(check_tree(tier < std::ssize(known.tiers) ? known.tiers[tier] : Index{}, state.tiers[tier], tier));
    for (const auto& [kind, index] : state.metadata) {
      // Any other source is a view of an older step.
      if (index.source() == store_.cache) CAIRN_TRY(check_tree(known.tree(kind), index, 0, kind));
    }
    return {};
  }

  Result<void> check_tree(const Index& before, const Index& index, int tier, std::optional<Metadata> kind = {}) {
    const auto visit = [&](Vec3i cell, int level, const Slot& old, const Slot& slot) -> Result<bool> {
      if (slot.is_uniform() || slot.is_unmade()) return false;
      if (std::holds_alternative<NodePtr>(slot.content)) return before.children(old, level).has_value();
      if (records_left_-- == 0) return fail(ErrorCode::damaged, "the index lists more records than the file can hold");
      if (level > 0) {
        CAIRN_ASSIGN(const bool valid, check_node(index, tier, cell, level, slot));
        return valid && before.children(old, level).has_value();
      }
      waiting_.push_back({cell, slot});
      if (waiting_.size() == kBatch) CAIRN_TRY(check_chunks(index, tier, kind));
      return false;
    };
    CAIRN_TRY(for_each_difference(before, index, visit));
    return check_chunks(index, tier, kind);
  }

  Result<bool> check_node(const Index& index, int tier, Vec3i cell, int level, const Slot& slot) {
    Result<NodePtr> node = index.children(slot, level, cell);
    if (node) {
      const Slot summary = Slot::of(**node, level);
      if (summary.bounds == slot.bounds && summary.voxels == slot.voxels) {
        if (level == 1) CAIRN_TRY(check_summary(index, tier, cell, std::get<StoredKey>(slot.content)));
        return true;
      }
      node = tl::unexpected(index.located({ErrorCode::damaged, "it does not hold what the index says"}, cell, level));
    }
    CAIRN_TRY(note_at(node.error(), tier, cell, level));
    return false;
  }

  Result<void> check_summary(const Index& index, int tier, Vec3i cell, StoredKey key) {
    WorldFile& file = *store_.file;
    CAIRN_ASSIGN(const SummarizedNode stored, load_summarized(file, key));
    if (stored.summary.empty()) return {};
    std::array<StateHashes, kChildren> states;
    const Result<void> read = parallel_for(states.size(), [&](std::size_t i) -> Result<void> {
      const StoredKey* child = std::get_if<StoredKey>(&stored.node.at(static_cast<int>(i)).content);
      if (child == nullptr || is_generated(*child) || level_of(*child) != 0) return {};
      CAIRN_ASSIGN(const Blob frame, file.frame(*child));
      CAIRN_ASSIGN(states[i], states_in_frame(frame, file.packer(), *file.names()));
      return {};
    });
    if (!read) return read.error().code == ErrorCode::damaged ? Result<void>() : read;  // `check_chunks` reports it.
    BlockSummary actual;
    for (int number = 0; number < kChildren; ++number) add_states(actual, number, states[number]);
    if (actual == stored.summary) return {};
    return note_at(index.located({ErrorCode::damaged, "its summary of blocks is wrong"}, cell, 1), tier, cell, 1);
  }

  Result<void> check_chunks(const Index& index, int tier, std::optional<Metadata> kind) {
    std::vector<std::optional<Error>> errors(waiting_.size());
    CAIRN_TRY(parallel_for(waiting_.size(), [&](std::size_t i) -> Result<void> {
      if (const auto checked = check_leaf(index, waiting_[i].slot, waiting_[i].cell, kind); !checked)
        errors[i] = checked.error();
      return {};
    }));
    for (std::size_t i = 0; i < waiting_.size(); ++i) {
      if (const auto& error = errors[i]) CAIRN_TRY(note_at(*error, tier, waiting_[i].cell, 0));
      done_ += static_cast<double>(waiting_[i].slot.voxels);
    }
    found_.chunks += waiting_.size();
    waiting_.clear();
    return progress_range_.report(std::min(done_, total_), 2 * total_);  // Counting is the other half.
  }

  Result<void> check_counts(const WorldState& state) {
    for (int tier = 0; tier < std::ssize(state.tiers); ++tier) {
      const Index& index = state.tiers[tier];
      if (index.counts() == nullptr) continue;
      CAIRN_ASSIGN(const TierCounts counts, recount(Index{}, index));
      if (counts == *index.counts()) continue;
      CAIRN_TRY(note({ErrorCode::damaged, fmt::format("the stored counts of tier {} are wrong", tier)}, tier));
    }
    return {};
  }

  /// Checks each step from the current one to `last`.
  Result<void> check_history(const Store::Current& current, std::uint64_t last) {
    WorldState known = current.state;
    for (std::uint64_t step = current.header.current_step; step != last;) {
      const std::uint64_t later = last > step ? ++step : step--;
      suffix_ = fmt::format(" (only in the history, at step {})", step);
      std::optional<WorldState> state;
      const auto read = store_.file->read([&](Tables& tables) -> Result<void> {
        // A writer may have rewritten the history meanwhile.
        CAIRN_ASSIGN(const Header header, tables.header());
        if (header.generation != current.header.generation) return {};
        CAIRN_TRY(tables.changes(later));
        CAIRN_ASSIGN(const Blob encoded, tables.state(step));
        CAIRN_ASSIGN(state, store_.state(encoded, step, nullptr));
        return {};
      });
      if (!read) return note(read.error());
      if (!state) break;
      CAIRN_TRY(check_state(known, *state));
      known = std::move(*state);
    }
    suffix_.clear();
    return {};
  }

  Result<void> check_pages() {
    return store_.file->read([&](Tables& tables) -> Result<void> {
      CAIRN_ASSIGN(std::vector<std::string> faults, tables.check_pages());
      if (faults.empty()) {
        CAIRN_ASSIGN(faults, tables.check_unread_rows());
      }
      for (const std::string& fault : faults)
        CAIRN_TRY(note({ErrorCode::damaged, "the database is damaged: " + fault}));
      return {};
    });
  }

  static constexpr std::size_t kBatch = 256;

  const Store& store_;
  ProgressRange progress_range_;
  Verification& found_;
  std::vector<Waiting> waiting_;
  std::string suffix_;
  std::uint64_t records_left_ = 0;  // This limits the walk, as nodes that share children could make it endless.
  double done_ = 0;
  double total_ = 0;
};

Result<void> verify_file(const std::filesystem::path& path, const MaintenanceOptions& options, Verification& found) {
  CAIRN_TRY(Store::check_cap(options.max_memory));
  CAIRN_ASSIGN(auto file, WorldFile::open(path));
  return Verifier(Store(std::move(file), options.max_memory), options.progress, found).run();
}

}  // namespace

Result<Verification> verify(const std::filesystem::path& path, const MaintenanceOptions& options) {
  Verification found;
  const Result<void> ran = verify_file(path, options, found);
  if (!ran && ran.error().code != ErrorCode::damaged) return tl::unexpected(named(path, ran).error());
  if (!ran) found.damage.push_back({.message = ran.error().message});
  return found;
}

}  // namespace cairn
