// Interleaved flood fills, as used for decremental connectivity. One flood starts at each side of the
// removed voxels, and floods that meet become one. They take turns, so the last one, which is the ground, has done
// about as much work as the largest piece when it is stopped.
//
// The unit of work is a *patch*: connected cells of one brick. Two union-find forests group the patches. A *part* is
// what one flood has reached, and a *body* is the parts that were joined before the edit.

#include "destruction/support_search.hpp"

#include <map>
#include <numeric>
#include <unordered_map>

#include "base/error.hpp"
#include "collision/recent_chunks.hpp"
#include "destruction/structure.hpp"
#include "world/brick_flood.hpp"
#include "world/index_pair.hpp"

namespace cairn::destruction {
namespace {

using PatchId = std::uint32_t;
constexpr PatchId kNoPatch = ~PatchId{0};

struct Patch {
  BrickCells own;
  bool is_removed = false;
  PatchId next_in_brick = kNoPatch;
  PatchId next_in_queue = kNoPatch;
  PatchId part = 0;  ///< Its parents in the two forests.
  PatchId body = 0;

  // These are valid at the root of a part. Its queue has the patches whose neighbours are yet to be visited.
  std::uint64_t voxels = 0;
  PatchId queue_front = kNoPatch;
  PatchId queue_back = kNoPatch;
  bool is_held = false;  ///< Whether it has an anchor, or is too large to fall.

  bool has_support = false;  ///< At the root of a body: whether it has a held part, or has lost an anchor.
};

struct SearchedBrick {
  BrickMask unclaimed;  ///< The joining cells that are in no patch yet.
  BrickMask anchors;
  PatchId first = kNoPatch;
};

/// The state of a body's parts that are not held.
struct Race {
  int running = 0;
  std::uint64_t most_voxels = 0;  ///< Of those that have finished.
};

/// Larger parts come first, and among equals the lower.
bool is_before(const LoosePart& a, const LoosePart& b) {
  const auto key = [](const LoosePart& part) {
    return std::tuple(~part.voxels, part.bounds.min.y, part.bounds.min.z, part.bounds.min.x);
  };
  return key(a) < key(b);
}

class SupportSearch {
 public:
  SupportSearch(const WorldState& before, const WorldState& after, const SupportRules& rules)
      : before_(before.tiers[0]),
        after_(after.tiers[0]),
        max_voxels_(rules.max_piece_voxels),
        max_bytes_(after.memory_cap / 4),
        boxes_(rules, before_),
        old_(before, rules, boxes_),
        new_(after, rules, boxes_) {
    chunks_.reset(after.memory_cap / 16);
  }

  Result<std::vector<LoosePart>> run() {
    CAIRN_TRY(for_each_difference(before_, after_, [&](Vec3i cell, int level, const Slot& old, const Slot& now) {
      return add_removed(cell, level, old, now);
    }));
    const auto removed = static_cast<PatchId>(patches_.size());
    for (PatchId id = 0; id < removed; ++id) CAIRN_TRY(visit_neighbors(id));
    std::vector<PatchId> floods(patches_.size() - removed);
    std::iota(floods.begin(), floods.end(), removed);
    CAIRN_TRY(race(floods));
    return loose_parts(floods);
  }

 private:
  PatchId root(PatchId id, PatchId Patch::* parent) {
    while (patches_[id].*parent != id) id = patches_[id].*parent = patches_[patches_[id].*parent].*parent;
    return id;
  }
  PatchId part_of(PatchId id) { return root(id, &Patch::part); }
  PatchId body_of(PatchId id) { return root(id, &Patch::body); }

  void hold_if(bool has_anchor, PatchId part) {
    if (!has_anchor && patches_[part].voxels <= max_voxels_) return;
    patches_[part].is_held = true;
    patches_[body_of(part)].has_support = true;
  }

  /// Records that two patches touch. The older root stays, so each part's root is one of the first floods.
  void join(PatchId a, PatchId b) {
    const auto [body, other_body] = std::minmax({body_of(a), body_of(b)});
    patches_[other_body].body = body;
    patches_[body].has_support = patches_[body].has_support || patches_[other_body].has_support;
    if (patches_[a].is_removed || patches_[b].is_removed) return;

    const auto [part, other_part] = std::minmax({part_of(a), part_of(b)});
    if (part == other_part) return;
    Patch& kept = patches_[part];
    Patch& other = patches_[other_part];
    other.part = part;
    kept.voxels += other.voxels;
    if (other.queue_front != kNoPatch) {
      (kept.queue_front == kNoPatch ? kept.queue_front : patches_[kept.queue_back].next_in_queue) = other.queue_front;
      kept.queue_back = other.queue_back;
    }
    hold_if(other.is_held, part);
  }

  Result<SearchedBrick*> brick_at(Vec3i place) {
    if (const auto found = bricks_.find(place); found != bricks_.end()) return &found->second;
    CAIRN_ASSIGN(const Chunk* chunk, chunks_.at(after_, place >> 2));
    const Brick brick = chunk->brick(child_number(place));
    SearchedBrick searched{new_.joining(brick)};
    CAIRN_ASSIGN(searched.anchors, new_.anchors(brick, place, searched.unclaimed));
    return &bricks_.emplace(place, searched).first->second;
  }

  /// Adds a patch that is a part and a body by itself.
  Result<PatchId> add_patch(SearchedBrick& brick, const BrickCells& own, bool is_removed) {
    if (patches_.size() * sizeof(Patch) + bricks_.size() * sizeof(SearchedBrick) > max_bytes_) {
      return fail(ErrorCode::too_large,
                  "the search for loose pieces needs more memory than is allowed; make smaller edits, or lower "
                  "`max_piece_voxels`");
    }
    const auto id = static_cast<PatchId>(patches_.size());
    patches_.push_back({.own = own,
                        .is_removed = is_removed,
                        .next_in_brick = std::exchange(brick.first, id),
                        .part = id,
                        .body = id,
                        .voxels = static_cast<std::uint64_t>(own.cells.count()),
                        .queue_front = id,
                        .queue_back = id});
    return id;
  }

  Result<bool> add_removed(Vec3i cell, int level, const Slot& old, const Slot& now) {
    if (old.is_air()) return false;
    if (level > 0 && !(old.is_uniform() && now.is_uniform())) return true;
    CAIRN_ASSIGN(const Chunk from, before_.load(old, cell));
    CAIRN_ASSIGN(const Chunk to, after_.load(now, cell));
    if (level > 0 && (old_.joining(from.brick(0)) & ~new_.joining(to.brick(0))).none()) return false;
    const Box bricks = cell_box(cell, level).at_tier(kBrickShift);
    for (int z = bricks.min.z; z <= bricks.max.z; ++z) {
      for (int y = bricks.min.y; y <= bricks.max.y; ++y) {
        for (int x = bricks.min.x; x <= bricks.max.x; ++x) CAIRN_TRY(add_removed_in({x, y, z}, from, to));
      }
    }
    return false;
  }

  Result<void> add_removed_in(Vec3i place, const Chunk& from, const Chunk& to) {
    const Brick was = from.brick(child_number(place));
    BrickMask removed = old_.joining(was) & ~new_.joining(to.brick(child_number(place)));
    if (removed.none()) return {};
    CAIRN_ASSIGN(const BrickMask anchors, old_.anchors(was, place, removed));
    CAIRN_ASSIGN(SearchedBrick* const brick, brick_at(place));
    while (!removed.none()) {
      const BrickMask cells = flooded(first_cell_of(removed), removed);
      removed &= ~cells;
      CAIRN_ASSIGN(const PatchId id, add_patch(*brick, {place, cells}, true));
      patches_[id].has_support = !(cells & anchors).none();
    }
    return {};
  }

  /// Joins a patch to all that lies in `touched`, and makes patches of what is unclaimed there.
  Result<void> touch(PatchId from, const BrickCells& touched) {
    if (touched.cells.none() || !kAllChunks.contains(touched.place >> 2)) return {};
    CAIRN_ASSIGN(SearchedBrick* const brick, brick_at(touched.place));
    for (PatchId id = brick->first; id != kNoPatch; id = patches_[id].next_in_brick) {
      if (!(patches_[id].own.cells & touched.cells).none()) join(from, id);
    }
    while (!(touched.cells & brick->unclaimed).none()) {
      const BrickMask cells = flooded(first_cell_of(touched.cells & brick->unclaimed), brick->unclaimed);
      brick->unclaimed &= ~cells;
      CAIRN_ASSIGN(const PatchId id, add_patch(*brick, {touched.place, cells}, false));
      hold_if(!(cells & brick->anchors).none(), id);
      join(from, id);
    }
    return {};
  }

  Result<void> visit_neighbors(PatchId id) {
    const BrickCells own = patches_[id].own;
    if (patches_[id].is_removed) CAIRN_TRY(touch(id, {own.place, dilated(own.cells)}));
    for (int side = 0; side < 6; ++side) {
      const auto face = static_cast<Face>(side);
      CAIRN_TRY(touch(id, {own.place + normal(face), touched_across(own.cells, face)}));
    }
    return {};
  }

  bool is_running(PatchId part) const { return !patches_[part].is_held && patches_[part].queue_front != kNoPatch; }

  /// Takes up to `steps` patches off the queue of a flood.
  Result<void> advance(PatchId flood, std::size_t steps) {
    for (; steps > 0 && is_running(flood = part_of(flood)); --steps) {
      const PatchId id = patches_[flood].queue_front;
      patches_[flood].queue_front = patches_[id].next_in_queue;
      CAIRN_TRY(visit_neighbors(id));
    }
    return {};
  }

  /// Drops the floods that have joined another or are held, and returns the state of each body that has any left.
  std::unordered_map<PatchId, Race> standings(std::vector<PatchId>& floods) {
    std::erase_if(floods, [&](PatchId id) { return part_of(id) != id || patches_[id].is_held; });
    std::unordered_map<PatchId, Race> races;
    for (const PatchId id : floods) {
      Race& race = races[body_of(id)];
      race.running += is_running(id) ? 1 : 0;
      if (!is_running(id)) race.most_voxels = std::max(race.most_voxels, patches_[id].voxels);
    }
    return races;
  }

  /// Runs the floods in rounds of doubling length, until each has finished or is known to stay.
  Result<void> race(std::vector<PatchId>& floods) {
    for (std::size_t steps = 1;; steps *= 2) {
      auto races = standings(floods);
      std::vector<PatchId> undecided;
      for (const PatchId id : floods) {
        const Race& race = races[body_of(id)];
        const bool is_largest = race.running == 1 && patches_[id].voxels > race.most_voxels;
        if (is_running(id) && (patches_[body_of(id)].has_support || !is_largest)) undecided.push_back(id);
      }
      if (undecided.empty()) return {};
      for (const PatchId id : undecided) {
        if (steps == 1 || part_of(id) == id) CAIRN_TRY(advance(id, steps));
      }
    }
  }

  std::vector<LoosePart> loose_parts(std::vector<PatchId>& floods) {
    auto races = standings(floods);
    std::map<PatchId, LoosePart> finished;
    for (PatchId id = 0; id < patches_.size(); ++id) {
      const PatchId part = part_of(id);
      if (patches_[id].is_removed || patches_[part].is_held || is_running(part)) continue;
      const BrickCells& own = patches_[id].own;
      LoosePart& found = finished[part];
      found.bricks.push_back(own);
      found.bounds = found.bounds.joined(moved(bounds_of(own.cells), own.place * kBrickSize));
      found.voxels = patches_[part].voxels;
    }
    std::erase_if(floods, [&](PatchId id) { return is_running(id); });
    std::ranges::stable_sort(floods, [&](PatchId a, PatchId b) { return is_before(finished[a], finished[b]); });
    std::vector<LoosePart> loose;
    for (const PatchId id : floods) {
      // In a body with no support the largest part stays: the one that is still running, or else the first.
      const bool has_larger = races[body_of(id)].running++ > 0;
      if (has_larger || patches_[body_of(id)].has_support) loose.push_back(std::move(finished[id]));
    }
    return loose;
  }

  const Index& before_;
  const Index& after_;
  std::uint64_t max_voxels_;
  std::uint64_t max_bytes_;
  AnchorBoxes boxes_;
  Structure old_;
  Structure new_;
  collision::RecentChunks chunks_;
  std::unordered_map<Vec3i, SearchedBrick, CellHash> bricks_;
  std::vector<Patch> patches_;  // The removed ones come first.
};

}  // namespace

Result<std::vector<LoosePart>> find_loose_parts(const WorldState& before, const WorldState& after,
                                                const SupportRules& rules) {
  return SupportSearch(before, after, rules).run();
}

}  // namespace cairn::destruction
