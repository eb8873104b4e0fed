// Writes scattered cells. They are sorted into chunks and bricks, so that each of those is rebuilt once.

#include <numeric>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "edit/editor.hpp"
#include "world/cell_reader.hpp"
#include "world/derive_colors.hpp"

namespace cairn {
namespace {

/// Cells grouped by chunk, and within that by brick. Writes to one cell keep their order.
class SortedWrites {
 public:
  explicit SortedWrites(std::span<const CellVoxel> cells) : writes_(cells.size()) {
    // This is a radix sort: by brick, and then by chunk.
    std::array<std::size_t, kChildren + 1> next{};
    std::vector<std::uint32_t> groups(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      groups[i] = group_of(chunk_of(cells[i].cell));
      ++groups_[groups[i]].count;
      ++next[brick_number(cells[i].cell) + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<std::size_t> by_brick(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) by_brick[next[brick_number(cells[i].cell)]++] = i;
    for (std::size_t first = 0; Group & group : groups_) {
      group.first = first;
      first += std::exchange(group.count, 0);
    }
    for (const std::size_t i : by_brick) {
      Group& group = groups_[groups[i]];
      const auto number =
          static_cast<std::uint32_t>(brick_number(cells[i].cell) * kBrickCells + cell_number(cells[i].cell));
      writes_[group.first + group.count++] = {number, cells[i].voxel};
    }
    // Each spill updates the coarser tiers over the chunks so far, which costs least if those are neighbours.
    // An uncoloured voxel takes its colour from the top of its run, so each column goes from the top down.
    std::ranges::sort(groups_, CellOrder{}, [](const Group& group) { return group.place * Vec3i(1, -1, 1); });
  }

  std::size_t chunk_count() const { return groups_.size(); }
  Vec3i place(std::size_t chunk) const { return groups_[chunk].place; }
  std::span<const Chunk::Write> writes(std::size_t chunk) const {
    return std::span(writes_).subspan(groups_[chunk].first, groups_[chunk].count);
  }

 private:
  struct Group {
    Vec3i place;
    std::size_t first = 0;
    std::size_t count = 0;
  };

  /// Returns the slot of the linear-probing table that has this chunk, or should.
  std::uint32_t& slot_of(Vec3i place) {
    for (std::size_t at = CellHash{}(place);; ++at) {
      std::uint32_t& slot = table_[at & (table_.size() - 1)];
      if (slot == 0 || groups_[slot - 1].place == place) return slot;
    }
  }

  std::uint32_t group_of(Vec3i place) {
    if (4 * groups_.size() >= table_.size()) {
      table_.assign(std::max<std::size_t>(4 * table_.size(), 4), 0);
      for (std::uint32_t slot = 0; const Group& group : groups_) slot_of(group.place) = ++slot;
    }
    std::uint32_t& slot = slot_of(place);
    if (slot == 0) {
      groups_.push_back({place});
      slot = static_cast<std::uint32_t>(groups_.size());
    }
    return slot - 1;
  }

  std::vector<std::uint32_t> table_;  // An index into `groups_` plus one, or 0 when free.
  std::vector<Group> groups_;
  std::vector<Chunk::Write> writes_;
};

struct PatchedChunk {
  Chunk chunk;
  std::uint64_t changed = 0;
  std::vector<Vec3i> exposed{};  ///< Cells that the writes may have left both uncoloured and exposed.
};

/// Adds the neighbours of an opened cell, but for those in its own chunk if that has no uncoloured voxel.
void add_neighbors(Vec3i cell, bool has_uncolored, std::vector<Vec3i>& cells) {
  for (int face = 0; face < 6; ++face) {
    const int own = cell[face / 2];
    const bool is_low = face % 2 == 0;
    if (!has_uncolored && (own & 31) != (is_low ? 0 : 31)) continue;
    if (own != (is_low ? Box::everywhere().min.x : Box::everywhere().max.x))
      cells.push_back(cell + normal(static_cast<Face>(face)));
  }
}

Result<PatchedChunk> patch_chunk(const Index& index, Vec3i place, std::span<const Chunk::Write> writes) {
  CAIRN_ASSIGN(const Chunk before, index.chunk(place));
  std::vector<Chunk::Write> replaced(writes.begin(), writes.end());
  PatchedChunk patch{before.patched(replaced)};
  const bool has_uncolored = patch.chunk.has_uncolored();
  for (std::size_t i = 0; i < writes.size(); ++i) {
    const auto [number, voxel] = writes[i];
    if (replaced[i].voxel == voxel) continue;
    ++patch.changed;
    const Vec3i cell = place * kChunkSize + child_position(static_cast<int>(number / kBrickCells)) * kBrickSize +
                       cell_position(static_cast<int>(number % kBrickCells));
    if (voxel.is_uncolored()) patch.exposed.push_back(cell);
    if (replaced[i].voxel.in(Layer::opaque) && !voxel.in(Layer::opaque))
      add_neighbors(cell, has_uncolored, patch.exposed);
  }
  return patch;
}

Result<std::vector<PatchedChunk>> patch_chunks(const Index& index, const SortedWrites& sorted, std::size_t first,
                                               std::size_t count) {
  std::vector<PatchedChunk> patches(count);
  CAIRN_TRY(parallel_for(count, [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(patches[i], patch_chunk(index, sorted.place(first + i), sorted.writes(first + i)));
    return {};
  }));
  return patches;
}

Result<bool> is_exposed(CellReader& cells, Vec3i cell) {
  std::vector<Vec3i> around;
  add_neighbors(cell, true, around);
  for (const Vec3i next : around) {
    CAIRN_ASSIGN(const Voxel voxel, cells.at(next));
    if (!voxel.in(Layer::opaque)) return true;
  }
  return around.size() < 6;
}

/// Returns the derived colours that the cells of `patches` need, as `derive_colors` would give them.
Result<std::vector<CellVoxel>> derived_cells(std::span<const PatchedChunk> patches, const Index& before,
                                             const Index& after, std::span<const Material> materials) {
  std::vector<CellVoxel> derived;
  if (std::ranges::all_of(patches, [](const PatchedChunk& patch) { return patch.exposed.empty(); })) return derived;
  CellReader cells(after, patches.size() > 8 ? 3 : 1);
  RunColors colors(before, after);
  for (const PatchedChunk& patch : patches) {
    for (const Vec3i cell : patch.exposed) {
      const Chunk* chunk = cells.chunk_at(cell);
      if (chunk == nullptr) return cells.error();
      if (!chunk->has_uncolored() || !chunk->at(cell).is_uncolored()) continue;
      CAIRN_ASSIGN(const bool shows, is_exposed(cells, cell));
      CAIRN_ASSIGN(const Voxel top, shows ? colors.at(cell) : Voxel{});
      if (const auto color = top.color(materials)) derived.push_back({cell, Voxel::derived(*color)});
    }
  }
  return derived;
}

std::vector<PlacedChunk> changed_among(std::span<PatchedChunk> patches, const SortedWrites& sorted, std::size_t first) {
  std::vector<PlacedChunk> chunks;
  chunks.reserve(patches.size());
  for (std::size_t i = 0; i < patches.size(); ++i) {
    if (patches[i].changed != 0) chunks.push_back({sorted.place(first + i), std::move(patches[i].chunk)});
  }
  return chunks;
}

}  // namespace

Result<void> Editor::write(std::span<const CellVoxel> cells) {
  const SortedWrites sorted(cells);
  const Index before = state_.tiers[0];
  for (std::size_t first = 0; first < sorted.chunk_count(); first += batch_size()) {
    const std::size_t count = std::min(batch_size(), sorted.chunk_count() - first);
    CAIRN_ASSIGN(std::vector<PatchedChunk> patches, patch_chunks(state_.tiers[0], sorted, first, count));
    std::vector<Vec3i> edited;
    for (std::size_t i = 0; i < count; ++i) {
      changed_ += patches[i].changed;
      if (patches[i].changed != 0) edited.push_back(sorted.place(first + i));
    }
    if (edited.empty()) continue;
    CAIRN_ASSIGN(Index after, with_chunks(state_.tiers[0], changed_among(patches, sorted, first)));
    CAIRN_ASSIGN(const std::vector<CellVoxel> derived, derived_cells(patches, before, after, state_.materials()));
    if (!derived.empty()) {
      const SortedWrites colors(derived);
      CAIRN_ASSIGN(patches, patch_chunks(after, colors, 0, colors.chunk_count()));
      CAIRN_ASSIGN(after, with_chunks(after, changed_among(patches, colors, 0)));
    }
    CAIRN_TRY(take(std::move(after), before, edited));
  }
  return {};
}

}  // namespace cairn
