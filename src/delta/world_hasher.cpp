#include "delta/world_hasher.hpp"

#include <xxhash.h>

#include <algorithm>
#include <atomic>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "cairn/delta.hpp"
#include "world/generation.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

/// `part` is the number of a brick, or 64 plus that of a tree of metadata.
std::uint64_t hash_term(Vec3i place, int part, std::uint64_t content) {
  const std::array where{place.x, place.y, place.z, part};
  return XXH3_64bits_withSeed(where.data(), sizeof where, content);
}

std::uint64_t brick_term(const WorldContent& world, Vec3i place, int number, const Brick& brick) {
  if (brick.is_air()) return 0;
  if (brick.is_uniform()) return hash_term(place, number, world.code(brick.fill()));
  const CellCodes codes = world.codes(brick);
  const bool is_mixed = std::ranges::adjacent_find(codes, std::not_equal_to()) != codes.end();
  if (is_mixed) return hash_term(place, number, XXH3_64bits(codes.data(), sizeof codes));
  return codes[0] != 0 ? hash_term(place, number, codes[0]) : 0;
}

std::uint64_t leaf_term(Metadata kind, Vec3i place, const Chunk& leaf) {
  const Bytes payload = leaf.payload();
  if (payload.empty()) return 0;
  return hash_term(place, kChildren + static_cast<int>(kind), XXH3_64bits(payload.data(), payload.size()));
}

std::uint64_t generator_term(const std::optional<Endless>& endless) {
  if (!endless) return 0;
  Blob bytes;
  put(bytes, endless->bounds);
  put_bytes(bytes, as_bytes(endless->generator));
  return XXH3_64bits(bytes.data(), bytes.size());
}

using HashChange = std::function<std::uint64_t(Vec3i place, const Chunk& old, const Chunk& now)>;

/// Sums `change` over the chunks that two trees do not share. It holds one batch of places, however many there are.
Result<std::uint64_t> sum_of_changes(const Index& before, const Index& after, const HashChange& change) {
  constexpr std::size_t kBatchPlaces = 1024;
  if (before.root().node == after.root().node) return 0;
  std::atomic<std::uint64_t> sum = 0;
  std::vector<Vec3i> batch;
  const auto add_batch = [&] {
    const std::vector<Vec3i> places = std::exchange(batch, {});
    return parallel_for(places.size(), [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(const Chunk old, before.chunk(places[i]));
      CAIRN_ASSIGN(const Chunk now, after.chunk(places[i]));
      sum += change(places[i], old, now);
      return {};
    });
  };
  const auto gather = [&](Vec3i cell, int level, const Slot& old, const Slot& now) -> Result<bool> {
    if (level > 0 && !(old.is_uniform() && now.is_uniform())) return true;
    Result<void> added;
    for_each_cell(cell_box(cell, level).at_tier(kChunkShift), [&](Vec3i place) {
      if (!added) return;
      batch.push_back(place);
      if (batch.size() == kBatchPlaces) added = add_batch();
    });
    CAIRN_TRY(added);
    return false;
  };
  CAIRN_TRY(for_each_difference(before, after, gather));
  CAIRN_TRY(add_batch());
  return sum.load();
}

/// Returns the later hash minus the earlier. The worlds must share their ids and their generator.
Result<std::uint64_t> hash_difference(const Comparison& pair) {
  const auto of_voxels = [&](Vec3i place, const Chunk& old, const Chunk& now) {
    std::uint64_t change = 0;
    for (int number = 0; number < kChildren; ++number) {
      const Brick from = old.brick(number);
      const Brick to = now.brick(number);
      if (pair.are_copies(from, to)) continue;
      change += brick_term(pair.after(), place, number, to) - brick_term(pair.before(), place, number, from);
    }
    return change;
  };
  CAIRN_ASSIGN(std::uint64_t sum, sum_of_changes(pair.before().voxels(), pair.after().voxels(), of_voxels));
  for (const Metadata kind : kContentTrees) {
    const auto of_leaves = [kind](Vec3i place, const Chunk& old, const Chunk& now) {
      return leaf_term(kind, place, now) - leaf_term(kind, place, old);
    };
    CAIRN_ASSIGN(const std::uint64_t more,
                 sum_of_changes(pair.before().state.tree(kind), pair.after().state.tree(kind), of_leaves));
    sum += more;
  }
  return sum;
}

}  // namespace

Result<std::uint64_t> WorldHasher::hash(const WorldState& world) {
  WorldContent next = WorldContent::of(world, last_.names);
  if (const Comparison pair(last_, next); pair.shares_ids() && last_.state.endless == world.endless) {
    CAIRN_ASSIGN(const std::uint64_t change, hash_difference(pair));
    hash_ += change;
  } else {
    const WorldContent unedited{{.tiers = {unedited_detail(world)}, .material_table = world.material_table},
                                next.names};
    CAIRN_ASSIGN(const std::uint64_t change, hash_difference({unedited, next}));
    hash_ = generator_term(world.endless) + change;
  }
  last_ = std::move(next);
  return hash_;
}

Result<std::uint64_t> content_hash(const Snapshot& snapshot) {
  return WorldHasher().hash(Internals::full_detail(snapshot));
}

}  // namespace cairn
