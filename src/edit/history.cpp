#include "edit/history.hpp"

#include <deque>

#include "base/error.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

/// The memory that `before` holds and `after` does not.
Result<std::uint64_t> bytes_replaced(const WorldState& before, const WorldState& after) {
  const auto node_bytes = [](const Node& node) { return sizeof(Node) + node.children.capacity() * sizeof(Slot); };
  std::uint64_t bytes = sizeof(WorldState) + before.tiers.size() * sizeof(Index);
  if (before.materials().data() != after.materials().data()) bytes += before.materials().size_bytes();
  const auto count = [&](Vec3i /*cell*/, int /*level*/, const Slot& old, const Slot& /*now*/) -> Result<bool> {
    if (const Chunk* chunk = std::get_if<Chunk>(&old.content)) bytes += chunk->memory_bytes();
    const NodePtr* node = std::get_if<NodePtr>(&old.content);
    if (node != nullptr) bytes += node_bytes(**node);
    return node != nullptr;
  };
  for (std::size_t tier = 0; tier < std::min(before.tiers.size(), after.tiers.size()); ++tier) {
    bytes += node_bytes(*before.tiers[tier].root().node);
    CAIRN_TRY(for_each_difference(before.tiers[tier], after.tiers[tier], count));
  }
  for (const auto& [kind, index] : before.metadata) CAIRN_TRY(for_each_difference(index, after.tree(kind), count));
  return bytes;
}

class MemoryHistory final : public History {
 public:
  MemoryHistory(Snapshot first, std::uint64_t most_bytes) : most_bytes_(most_bytes) { settle(std::move(first)); }

  Result<void> commit(WorldState state) override {
    if (keeps_steps()) {
      CAIRN_ASSIGN(const std::uint64_t bytes, bytes_replaced(Internals::full_detail(settled()), state));
      past_.push_back({Internals::full_detail(settled()), bytes});
      past_bytes_ += bytes;
    }
    future_.clear();
    const auto is_too_long = [&] {
      return keeps_steps() ? past_bytes_ > most_bytes_ && past_.size() > 1 : !past_.empty();
    };
    for (; is_too_long(); past_.pop_front()) past_bytes_ -= past_.front().bytes;
    count_change();
    settle(Internals::snapshot(std::move(state)));
    return {};
  }

  Result<bool> undo() override {
    if (!move_one(past_, future_)) return false;
    past_bytes_ -= future_.back().bytes;
    return true;
  }

  Result<bool> redo() override {
    if (!move_one(future_, past_)) return false;
    past_bytes_ += past_.back().bytes;
    return true;
  }

 private:
  struct Step {
    WorldState other_side;  ///< Not a snapshot, which would hold on to the tiers that readers have made for it.
    std::uint64_t bytes = 0;
  };

  bool move_one(std::deque<Step>& from, std::deque<Step>& to) {
    if (from.empty() || !keeps_steps()) {
      abandon();
      return false;
    }
    to.push_back({Internals::full_detail(settled()), from.back().bytes});
    settle(Internals::snapshot(std::move(from.back().other_side)));
    count_change();
    from.pop_back();
    return true;
  }

  std::uint64_t most_bytes_;
  std::uint64_t past_bytes_ = 0;
  std::deque<Step> past_;
  std::deque<Step> future_;
};

}  // namespace

Snapshot History::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return shown_;
}

SaveStatus History::save_status() const {
  const std::uint64_t made = changes_;
  return {.made = made, .durable = is_stored() ? made : 0};
}

History::Materials History::longest_materials(const Materials& current) const {
  const bool is_longer = longest_ != nullptr && longest_->size() > current->size() && longest_->starts_with(*current);
  return is_longer ? longest_ : current;
}

Snapshot History::with_kept_materials(Snapshot snapshot) const {
  const Materials& own = Internals::full_detail(snapshot).material_table;
  if (!keeps_materials_ || longest_materials(own) == own) return snapshot;
  WorldState state = Internals::full_detail(snapshot);
  state.material_table = longest_;
  return Internals::snapshot(std::move(state));
}

void History::keep_materials(Materials table) {
  longest_ = std::move(table);
  keeps_materials_ = true;
  const std::optional<Snapshot> stroke = in_stroke() ? std::optional(with_kept_materials(snapshot())) : std::nullopt;
  settled_ = with_kept_materials(settled_);
  publish(stroke.value_or(settled_));
}

void History::show(WorldState state) { publish(Internals::snapshot(std::move(state))); }

void History::abandon() { publish(settled_); }

void History::keep_hasher(std::shared_ptr<const WorldHasher> hasher) {
  constexpr int kMostStepsBetweenDeltas = 4096;
  hasher_ = std::move(hasher);
  hasher_steps_left_ = kMostStepsBetweenDeltas;
}

void History::settle(Snapshot step) {
  if (hasher_ != nullptr && --hasher_steps_left_ < 0) hasher_ = nullptr;
  settled_ = with_kept_materials(std::move(step));
  longest_ = longest_materials(Internals::full_detail(settled_).material_table);
  publish(settled_);
}

void History::publish(Snapshot shown) {
  // Swap, so that the old state is freed after the lock is released.
  const std::scoped_lock lock(mutex_);
  std::swap(shown_, shown);
}

std::unique_ptr<History> memory_history(Snapshot first, std::uint64_t most_bytes) {
  return std::make_unique<MemoryHistory>(std::move(first), most_bytes);
}

}  // namespace cairn
