// The current state is the last one that was saved, with the unsaved steps on top. Each of those is kept as the chunks
// that it changed. The saver replays them on the stored history, and the next edit starts from what that has become,
// so a chunk stays in memory only until it is saved.

#include "edit/background_history.hpp"

#include <condition_variable>
#include <deque>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "lod/ladder.hpp"
#include "world/index_pair.hpp"
#include "world/metadata.hpp"

namespace cairn {
namespace {

/// A writer that is this far ahead of the disk waits for it.
constexpr std::size_t kMostUnsavedSteps = 1024;

/// What one or more steps changed.
class Unsaved {
 public:
  static Result<Unsaved> between(const WorldState& before, const WorldState& after) {
    Unsaved made;
    made.materials_ = after.material_table;
    made.source_ = after.source;
    CAIRN_TRY(made.add(std::nullopt, before.tiers[0], after.tiers[0]));
    CAIRN_TRY(for_each_metadata_pair(
        before, after, [&](Metadata kind, const Index& from, const Index& to) { return made.add(kind, from, to); }));
    return made;
  }

  void append(const Unsaved& later) {
    materials_ = later.materials_;
    source_ = later.source_;
    for (const auto& [tree, chunks] : later.trees_) {
      for (const auto& [place, chunk] : chunks) put(tree, place, chunk);
    }
  }

  Result<WorldState> applied_to(WorldState state) const {
    if (materials_ == nullptr) return state;
    state = with_lazy_tiers(std::move(state));
    state.material_table = materials_;
    state.source = source_;
    for (const auto& [tree, chunks] : trees_) {
      std::vector<PlacedChunk> changes;
      changes.reserve(chunks.size());
      for (const auto& [place, chunk] : chunks) changes.push_back({place, chunk});
      CAIRN_ASSIGN(Index changed, (tree ? state.tree(*tree) : state.tiers[0]).with(std::move(changes)));
      if (tree) {
        state.set_tree(*tree, std::move(changed));
      } else {
        state.tiers[0] = std::move(changed);
      }
    }
    return state;
  }

  std::uint64_t bytes() const { return bytes_; }

 private:
  using Tree = std::optional<Metadata>;  // None for full detail.

  void put(Tree tree, Vec3i place, Chunk chunk) {
    const auto [entry, is_new] = trees_[tree].try_emplace(place);
    bytes_ += (is_new ? sizeof(Slot) : 0) + chunk.memory_bytes() - entry->second.memory_bytes();
    entry->second = std::move(chunk);
  }

  Result<void> add(Tree tree, const Index& before, const Index& after) {
    CAIRN_ASSIGN(const std::vector<Vec3i> places, changed_chunks(before, after));
    for (const Vec3i place : places) {
      CAIRN_ASSIGN(Chunk chunk, after.chunk(place));
      put(tree, place, std::move(chunk));
    }
    return {};
  }

  History::Materials materials_;
  Source source_;
  std::map<Tree, std::map<Vec3i, Chunk, CellOrder>> trees_;
  std::uint64_t bytes_ = 0;
};

class BackgroundHistory final : public History {
 public:
  explicit BackgroundHistory(std::unique_ptr<History> stored) : stored_(std::move(stored)) {
    settle(stored_->snapshot());
  }
  BackgroundHistory(const BackgroundHistory&) = delete;
  BackgroundHistory& operator=(const BackgroundHistory&) = delete;

  ~BackgroundHistory() override {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
    is_stopped_ = false;
    changed_.notify_all();
  }

  Result<Snapshot> begin() override {
    if (!is_writer_) {
      CAIRN_ASSIGN(Snapshot current, stored_->begin());
      settle(std::move(current));
      is_writer_ = true;
    }
    if (!in_stroke()) CAIRN_TRY(take_saved());
    return snapshot();
  }

  Result<void> commit(WorldState state) override {
    if (has_spilled_) return commit_now(std::move(state));
    CAIRN_ASSIGN(Unsaved step, Unsaved::between(Internals::full_detail(settled()), state));
    const std::uint64_t most_bytes = state.memory_cap / 16;
    Snapshot next = Internals::snapshot(std::move(state));
    {
      std::unique_lock lock(mutex_);
      CAIRN_TRY(wait_until(lock, [&] { return queue_.size() < kMostUnsavedSteps && queued_bytes_ <= most_bytes; }));
      enqueue(std::move(step));
    }
    settle(std::move(next));
    return {};
  }

  Result<WorldState> spill(WorldState state) override {
    CAIRN_TRY(flush());
    has_spilled_ = true;
    // The file takes these ids, even if the edit is abandoned.
    keep_materials(state.material_table);
    return stored_->spill(std::move(state));
  }

  Result<bool> undo() override { return walk(&History::undo); }
  Result<bool> redo() override { return walk(&History::redo); }
  bool is_stored() const override { return true; }

  Result<void> flush() override {
    std::unique_lock lock(mutex_);
    return wait_until(lock, [&] { return queue_.empty(); });
  }

  SaveStatus save_status() const override {
    const std::scoped_lock lock(mutex_);
    return status_;
  }

 private:
  struct Queued {
    Unsaved chunks;
    std::uint64_t change = 0;  ///< The last one that it includes.
    bool is_kept = true;       ///< Whether it is a step of the history. Others may be saved together.
  };

  /// Has the saver try again if it had stopped, and fails if it stops before `is_done`.
  Result<void> wait_until(std::unique_lock<std::mutex>& lock, const std::function<bool()>& is_done) {
    if (std::exchange(is_stopped_, false)) changed_.notify_all();
    changed_.wait(lock, [&] { return is_stopped_ || is_done(); });
    if (is_done() || !status_.error) return {};
    return *status_.error;
  }

  void enqueue(Unsaved step) {
    // The saver may be reading the first of the queue.
    if (queue_.size() < 2 || keeps_steps() || queue_.back().is_kept) {
      queue_.push_back({std::move(step), 0, keeps_steps()});
    } else {
      queued_bytes_ -= queue_.back().chunks.bytes();
      queue_.back().chunks.append(step);
    }
    queued_bytes_ += queue_.back().chunks.bytes();
    queue_.back().change = ++status_.made;
    if (!saver_) saver_.emplace([this] { save_queue(); });
    changed_.notify_all();
  }

  /// Makes the current state the last saved one, with the queue on top.
  Result<void> take_saved() {
    std::optional<Snapshot> saved;
    Unsaved rest;
    {
      const std::scoped_lock lock(mutex_);
      saved = std::exchange(saved_, std::nullopt);
      if (!saved) return {};
      for (const Queued& each : queue_) rest.append(each.chunks);
    }
    CAIRN_ASSIGN(WorldState state, rest.applied_to(Internals::state(*saved)));
    state.material_table = longest_materials(state.material_table);
    settle(Internals::snapshot(std::move(state)));
    return {};
  }

  /// Notes a change that was made to the stored history directly, while the queue was empty.
  void take_stored() {
    settle(stored_->snapshot());
    const std::scoped_lock lock(mutex_);
    saved_.reset();
    status_.durable = ++status_.made;
  }

  Result<void> commit_now(WorldState state) {
    stored_->set_keeps_steps(keeps_steps());
    CAIRN_TRY(stored_->commit(std::move(state)));
    has_spilled_ = false;
    take_stored();
    return {};
  }

  Result<bool> walk(Result<bool> (History::*step)()) {
    CAIRN_TRY(flush());
    CAIRN_TRY(begin());
    stored_->set_keeps_steps(keeps_steps());
    CAIRN_ASSIGN(const bool moved, std::invoke(step, *stored_));
    if (moved) take_stored();
    abandon();
    return moved;
  }

  Result<void> save(const Queued& step) {
    try {
      CAIRN_ASSIGN(const Snapshot last, stored_->begin());
      CAIRN_ASSIGN(WorldState state, step.chunks.applied_to(Internals::state(last)));
      stored_->set_keeps_steps(step.is_kept);
      return stored_->commit(std::move(state));
    } catch (const std::exception& thrown) {
      return fail(ErrorCode::io, "cannot save a step: {}", thrown.what());
    }
  }

  void save_queue() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return is_closing_ || (!queue_.empty() && !is_stopped_); });
      if (queue_.empty() || is_stopped_) return;
      const Queued& step = queue_.front();
      lock.unlock();
      Result<void> outcome = save(step);
      lock.lock();
      if (outcome) {
        saved_ = stored_->snapshot();
        status_.durable = step.change;
        status_.error.reset();
        queued_bytes_ -= step.chunks.bytes();
        queue_.pop_front();
      } else {
        status_.error = std::move(outcome.error());
        is_stopped_ = true;
      }
      changed_.notify_all();
    }
  }

  std::unique_ptr<History> stored_;  // The saver has it while the queue is not empty, and the writer otherwise.
  bool is_writer_ = false;
  bool has_spilled_ = false;  // The edit under way is too large to keep in memory, so its step is saved at once.

  mutable std::mutex mutex_;  // Guards the members below.
  std::condition_variable changed_;
  std::deque<Queued> queue_;
  std::uint64_t queued_bytes_ = 0;
  std::optional<Snapshot> saved_;  // Set if a step was saved that the current state is not yet built on.
  SaveStatus status_;
  bool is_stopped_ = false;
  bool is_closing_ = false;
  std::optional<BackgroundThread> saver_;  // Declared last, so that it empties the queue while the rest lives.
};

}  // namespace

std::unique_ptr<History> background_history(std::unique_ptr<History> stored) {
  return std::make_unique<BackgroundHistory>(std::move(stored));
}

}  // namespace cairn
