// A tier's exposed faces are six for each solid cell, less two for each contact: a pair of solid cells that share a
// face. A cell of the tree has the contacts inside its children, and those across the walls between them. All sums here
// are differences between two versions, in unsigned arithmetic that wraps around.

#include "world/tier_counts.hpp"

#include <mutex>
#include <numeric>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "world/brick_bytes.hpp"
#include "world/index_pair.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

/// The solid cells of one side of a chunk.
using Wall = Mask<std::uint32_t, kChunkSize>;

/// Returns the side of `chunk` where the coordinate along `axis` is `at`, which is 0 or 31.
Wall wall_of(const Chunk& chunk, int axis, int at) {
  Wall wall;
  for (int i = 0; i < kChunkSize; ++i) {
    if (axis != 1) {
      wall.words[i] = axis == 0 ? chunk.column(at, i) : chunk.column(i, at);
      continue;
    }
    for (int x = 0; x < kChunkSize; x += kBrickSize) {
      const std::uint64_t word = chunk.brick(brick_number({x, at, i})).words(Layer::present)[i & 7];
      // The multiplication gathers the lowest bit of each byte into the top byte.
      wall.words[i] |= static_cast<std::uint32_t>((word >> (at & 7) & 0x0101010101010101) * 0x0102040810204080 >> 56)
                       << x;
    }
  }
  return wall;
}

std::uint64_t contacts_within(const Chunk& chunk) {
  const ChunkMask solid = chunk.mask();
  // Each word holds two columns that are neighbours along X.
  constexpr std::size_t kRowWords = kChunkSize / 2;
  const auto words = std::bit_cast<std::array<std::uint64_t, kChunkSize * kRowWords>>(solid);
  std::uint64_t contacts = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint64_t pair = words[i];
    if (pair == 0) continue;
    const std::uint64_t beside = pair >> 32 | (i % kRowWords != kRowWords - 1 ? words[i + 1] << 32 : 0);
    const std::uint64_t behind = i + kRowWords < words.size() ? words[i + kRowWords] : 0;
    contacts +=
        count_bits(pair & pair >> 1 & 0x7FFFFFFF7FFFFFFF) + count_bits(pair & beside) + count_bits(pair & behind);
  }
  return contacts;
}

bool has_material_detail(const Brick& brick) {
  const DetailValues values(brick);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].is_material()) return true;
  }
  return false;
}

/// Counts cells by material id. A uniform chunk counts as `voxels` cells.
std::map<std::uint32_t, std::uint64_t> materials_in(const Chunk& chunk, std::uint64_t voxels) {
  std::map<std::uint32_t, std::uint64_t> found;
  const auto add = [&](Voxel voxel, std::uint64_t cells) {
    if (voxel.is_material() && cells != 0) found[voxel.material_id()] += cells;
  };
  if (chunk.is_uniform()) add(chunk.uniform(), voxels);
  // A direct-mapped cache of partial sums avoids a map lookup for each cell.
  std::array<std::pair<Voxel, std::uint32_t>, 256> waiting{};
  const auto add_later = [&](Voxel voxel, std::uint32_t cells) {
    if (!voxel.is_material()) return;
    auto& [held, sum] = waiting[voxel.bits() % waiting.size()];
    if (held != voxel) add(std::exchange(held, voxel), std::exchange(sum, 0));
    sum += cells;
  };
  MaterialBrick mix;
  for (int number = 0; number < kChildren && !chunk.is_uniform(); ++number) {
    const Brick brick = chunk.brick(number);
    if (!brick.is_uniform() && mix.read(brick)) {
      const auto values = mix.values();
      for (std::size_t i = MaterialBrick::kFill; i < values.size(); ++i) add_later(values[i], mix.count(i));
      continue;
    }
    if (brick.fill().is_material()) add_later(brick.fill(), (brick.mask() & ~brick.detail()).count());
    if (!brick.is_uniform() && has_material_detail(brick))
      brick.for_each_detail([&](int /*cell*/, Voxel voxel) { add_later(voxel, 1); });
  }
  for (const auto& [voxel, sum] : waiting) add(voxel, sum);
  return found;
}

/// One cell of the tree, before and after.
struct Versions {
  Vec3i cell{};
  std::array<const Slot*, 2> slots{};
};

class Counter {
 public:
  Counter(const Index& before, const Index& after, std::map<std::uint32_t, std::uint64_t>& materials)
      : indices_{&before, &after}, materials_(materials) {}

  /// The change in the contacts within and among cells of `level`. `find` gives any of them, by position.
  template <typename Find>
  Result<std::uint64_t> among(std::span<const Vec3i> cells, int level, const Find& find) {
    // A job is a cell, with an axis for its upper wall or none for its inside. Nearby jobs are kept together, so that
    // they run while their chunks are in the cache.
    struct Job {
      Versions low;
      Versions high;
      int axis = -1;
    };
    std::vector<Job> jobs;
    for (const Vec3i cell : cells) {
      const Versions own = find(cell).value_or(Versions{});
      if (!is_unchanged(own)) jobs.push_back({own});
      for (int axis = 0; axis < 3; ++axis) {
        Vec3i below = cell;
        --below[axis];
        const std::optional<Versions> low = find(below);
        if (low && !(is_unchanged(own) && is_unchanged(*low))) jobs.push_back({*low, own, axis});
      }
    }
    std::vector<std::uint64_t> sums(jobs.size());
    const auto run = [&](std::size_t i) -> Result<void> {
      const Job& job = jobs[i];
      CAIRN_ASSIGN(sums[i], job.axis < 0 ? within(job.low, level) : across(job.low, job.high, job.axis, level));
      return {};
    };
    CAIRN_TRY(parallel_for(jobs.size(), run));
    return std::reduce(sums.begin(), sums.end());
  }

 private:
  /// The children of a cell, before and after.
  struct Below {
    Vec3i origin{};
    std::array<NodePtr, 2> nodes;

    Versions at(Vec3i child) const {
      return {origin + child, {&nodes[0]->at(child_number(child)), &nodes[1]->at(child_number(child))}};
    }
  };

  static constexpr std::array<std::uint64_t, 2> kSigns{~std::uint64_t{0}, 1};

  bool is_unchanged(const Versions& versions) const {
    return is_same(*versions.slots[0], *versions.slots[1], indices_[0]->source() == indices_[1]->source());
  }

  Result<Below> below(const Versions& versions, int level) const {
    Below found{.origin = versions.cell * 4};
    for (int time = 0; time < 2; ++time) {
      CAIRN_ASSIGN(found.nodes[time], indices_[time]->children(*versions.slots[time], level, versions.cell));
    }
    return found;
  }

  Result<std::uint64_t> within(const Versions& versions, int level) {
    if (level > 0 && !(versions.slots[0]->is_uniform() && versions.slots[1]->is_uniform())) {
      CAIRN_ASSIGN(const Below children, below(versions, level));
      std::array<Vec3i, kChildren> cells{};
      for (int number = 0; number < kChildren; ++number) cells[number] = child_position(number);
      return among(cells, level - 1, [&](Vec3i child) {
        return std::min({child.x, child.y, child.z}) >= 0 ? std::optional(children.at(child)) : std::nullopt;
      });
    }
    const std::uint64_t side = std::uint64_t{1} << level_shift(level);
    std::uint64_t change = 0;
    for (int time = 0; time < 2; ++time) {
      const Slot& slot = *versions.slots[time];
      if (slot.is_air()) continue;
      CAIRN_ASSIGN(const Chunk chunk, indices_[time]->load(slot, versions.cell));
      change += kSigns[time] * (chunk.is_uniform() ? 3 * side * side * (side - 1) : contacts_within(chunk));
      count_materials(chunk, slot.voxels, kSigns[time]);
    }
    return change;
  }

  void count_materials(const Chunk& chunk, std::uint64_t voxels, std::uint64_t sign) {
    const auto found = materials_in(chunk, voxels);
    if (found.empty()) return;
    const std::scoped_lock lock(mutex_);
    for (const auto& [id, cells] : found) materials_[id] += sign * cells;
  }

  /// The change in the contacts between `low` and `high`, the next cell along `axis`.
  Result<std::uint64_t> across(const Versions& low, const Versions& high, int axis, int level) const {
    if (is_unchanged(low) && is_unchanged(high)) return 0;
    const std::uint64_t side = std::uint64_t{1} << level_shift(level);
    std::array<bool, 2> touching{};
    bool whole = true;
    for (int time = 0; time < 2; ++time) {
      const Slot& first = *low.slots[time];
      const Slot& second = *high.slots[time];
      touching[time] = std::cmp_equal(first.bounds.max[axis], side - 1) && second.bounds.min[axis] == 0;
      whole = whole && (!touching[time] || (first.is_uniform() && second.is_uniform()));
    }
    if (whole) return ((touching[0] ? kSigns[0] : 0) + (touching[1] ? kSigns[1] : 0)) * side * side;
    if (level == 0) return across_chunks(low, high, axis);

    CAIRN_ASSIGN(const Below lows, below(low, level));
    CAIRN_ASSIGN(const Below highs, below(high, level));
    std::uint64_t change = 0;
    for (int number = 0; number < kChildren; ++number) {
      const Vec3i upper = child_position(number);
      if (upper[axis] != 0) continue;
      Vec3i lower = upper;
      lower[axis] = 3;
      CAIRN_ASSIGN(const std::uint64_t part, across(lows.at(lower), highs.at(upper), axis, level - 1));
      change += part;
    }
    return change;
  }

  /// Returns the wall before and after the change.
  Result<std::array<Wall, 2>> walls_of(const Versions& versions, int axis, int at) const {
    std::array<Wall, 2> walls;
    for (int time = 0; time < 2; ++time) {
      const Slot& slot = *versions.slots[time];
      if (at < slot.bounds.min[axis] || at > slot.bounds.max[axis]) continue;
      if (slot.voxels == kChunkCells) {
        walls[time] = Wall::all();
        continue;
      }
      CAIRN_ASSIGN(const Chunk chunk, indices_[time]->load(slot, versions.cell));
      walls[time] = wall_of(chunk, axis, at);
    }
    return walls;
  }

  Result<std::uint64_t> across_chunks(const Versions& low, const Versions& high, int axis) const {
    // Load the side that changed first. If its wall is the same, the other side need not be loaded.
    const bool low_first = !is_unchanged(low);
    const Versions& other = low_first ? high : low;
    CAIRN_ASSIGN(const auto near, walls_of(low_first ? low : high, axis, low_first ? kChunkSize - 1 : 0));
    if (near[0] == near[1] && is_unchanged(other)) return 0;
    CAIRN_ASSIGN(const auto far, walls_of(other, axis, low_first ? 0 : kChunkSize - 1));
    return static_cast<std::uint64_t>((near[1] & far[1]).count() - (near[0] & far[0]).count());
  }

  std::array<const Index*, 2> indices_;
  std::mutex mutex_;
  std::map<std::uint32_t, std::uint64_t>& materials_;
};

}  // namespace

Result<TierCounts> recount(const Index& before, const Index& after) {
  if (after.is_endless()) return fail(ErrorCode::too_large, "this world is endless; give a region to work on");
  const int level = std::max(before.root().level, after.root().level);
  const Index from = raised(before, level);
  const Index to = raised(after, level);
  const std::vector<Vec3i> cells = top_cells(from, to);
  TierCounts counts = before.counts() != nullptr ? *before.counts() : TierCounts{};
  const auto find = [&](Vec3i cell) {
    return std::optional(Versions{cell, {&from.root().at(cell), &to.root().at(cell)}});
  };
  std::map<std::uint32_t, std::uint64_t> changes;
  CAIRN_ASSIGN(const std::uint64_t contacts, Counter(from, to, changes).among(cells, level, find));
  for (const auto& [id, change] : changes) counts.materials[id] += change;
  counts.exposed_faces += 6 * (after.voxel_count() - before.voxel_count()) - 2 * contacts;
  counts.materials.drop_zeros();
  return counts;
}

void TierTally::add(const Chunk& chunk, const std::array<Chunk, 3>& before) {
  if (chunk.is_air()) return;
  const auto voxels = static_cast<std::uint64_t>(chunk.voxel_count());
  const auto wall = [](const Chunk& of, int axis, int at) {
    return of.voxel_count() == kChunkCells ? Wall::all() : wall_of(of, axis, at);
  };
  constexpr int kFullContacts = 3 * (kChunkCells - kChunkSize * kChunkSize);
  std::uint64_t contacts = voxels == kChunkCells ? kFullContacts : contacts_within(chunk);
  for (int axis = 0; axis < 3; ++axis) {
    if (!before[axis].is_air()) contacts += (wall(chunk, axis, 0) & wall(before[axis], axis, kChunkSize - 1)).count();
  }
  const auto materials = materials_in(chunk, voxels);
  const std::scoped_lock lock(mutex_);
  counts_.exposed_faces += 6 * voxels - 2 * contacts;
  for (const auto& [id, cells] : materials) counts_.materials[id] += cells;
}

Result<TierCounts> counts_of(const Index& index) {
  return index.counts() != nullptr ? *index.counts() : recount(Index{}, index);
}

Result<std::vector<Material>> materials_in_use(const WorldState& state, bool with_palette) {
  std::vector<bool> in_use(state.materials().size());
  std::vector<Index> trees = state.tiers;
  trees.push_back(state.tree(Metadata::imported_blocks));
  for (const Index& index : trees) {
    if (in_use.empty()) break;
    CAIRN_ASSIGN(const TierCounts counts, counts_of(index));
    for (const auto& [id, cells] : counts.materials) in_use[id] = true;
  }
  std::vector<Material> used;
  for (std::size_t id = 0; id < in_use.size(); ++id) {
    if (in_use[id] || (with_palette && state.materials()[id].palette_index)) used.push_back(state.materials()[id]);
  }
  return used;
}

Result<Statistics> Snapshot::statistics(int tier) const {
  CAIRN_ASSIGN(const Index* index, state_->tier(tier));
  CAIRN_ASSIGN(const TierCounts counts, counts_of(*index));
  return Statistics{.voxels = index->voxel_count(), .exposed_faces = counts.exposed_faces};
}

}  // namespace cairn
