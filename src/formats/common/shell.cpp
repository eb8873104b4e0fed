#include "formats/common/shell.hpp"

#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/common/chunk_stack.hpp"

namespace cairn {

Result<Shell> Shell::create(Vec3i size, const OpenOptions& options) {
  if (std::min({size.x, size.y, size.z}) < 0) {
    return fail(ErrorCode::damaged, "the header gives a size of {} x {} x {}", size.x, size.y, size.z);
  }
  if (std::max({size.x, size.y, size.z}) > kMaxSide) {
    return fail(ErrorCode::too_large, "the header gives a size of {} x {} x {}, past the limit of {} a side", size.x,
                size.y, size.z, kMaxSide);
  }
  return Shell(size, options.max_memory / 16);
}

Result<void> Shell::add(int depth, Voxel voxel, bool solid_above) {
  const bool first = count_ == starts_.back();
  if (depth >= size_.z || (!first && depth <= last_depth_)) {
    const std::size_t number = starts_.size() - 1;
    return fail(ErrorCode::damaged, "column ({}, {}) has a voxel at z = {}, out of order or outside a height of {}",
                number / size_.y, number % size_.y, depth, size_.z);
  }
  last_depth_ = depth;
  ++count_;
  const Entry entry{voxel, static_cast<std::int16_t>(depth), static_cast<std::int16_t>(solid_above ? 1 : 0)};
  return spool_.append({reinterpret_cast<const std::uint8_t*>(&entry), sizeof entry});
}

Result<void> Shell::finish() {
  CAIRN_ASSIGN(entries_, spool_.finish());
  return {};
}

// The fill goes gap by gap, not cell by cell, so its cost is bounded by the file's length. A gap is solid until it is
// reached, so `solid_above` also marks the unvisited gaps.
void Shell::flood() {
  solid_above_.assign(count_, true);

  struct Reached {
    int x;
    int y;
    Gap gap;
  };
  std::vector<Reached> pending;
  const auto reach = [&](int x, int y, Gap air) {
    if (x < 0 || y < 0 || x >= size_.x || y >= size_.y || air.top == air.end) return;
    const std::size_t number = static_cast<std::size_t>(x) * size_.y + y;
    const auto voxels = column(number);
    std::size_t i = std::ranges::upper_bound(voxels, air.top, {}, &Entry::depth) - voxels.begin();
    for (; i < voxels.size() && gap(voxels, i).top < air.end; ++i) {
      if (solid_above_[starts_[number] + i]) pending.push_back({x, y, gap(voxels, i)});
      solid_above_[starts_[number] + i] = false;
    }
  };

  for (int x = 0; x < size_.x; ++x) {
    for (int y = 0; y < size_.y; ++y) {
      // Air comes in from above, from below, and at the grid's border from the side.
      const auto voxels = column(static_cast<std::size_t>(x) * size_.y + y);
      const bool on_border = x == 0 || y == 0 || x == size_.x - 1 || y == size_.y - 1;
      reach(x, y, {-1, on_border ? size_.z : 1});
      pending.push_back({x, y, gap(voxels, voxels.size())});
      while (!pending.empty()) {
        const Reached from = pending.back();
        pending.pop_back();
        reach(from.x - 1, from.y, from.gap);
        reach(from.x + 1, from.y, from.gap);
        reach(from.x, from.y - 1, from.gap);
        reach(from.x, from.y + 1, from.gap);
      }
    }
  }
}

Result<WorldState> Shell::build(Vec3d pivot, std::vector<Material> materials, const Reading& reading) const {
  const auto fill = [&](ChunkStack& stack, const Box& columns) {
    for_each_cell(columns, [&](Vec3i at) {
      const std::size_t number = static_cast<std::size_t>(at.x) * size_.y + at.z;
      const auto voxels = column(number);
      for (std::size_t i = 0; i < voxels.size(); ++i) {
        stack.set(at.x, at.z, voxels[i].depth, voxels[i].voxel);
        if (solid_above_.empty() ? voxels[i].is_solid_above != 0 : solid_above_[starts_[number] + i])
          stack.bury(at.x, at.z, gap(voxels, i).top, voxels[i].depth);
      }
    });
    entries_.drop_pages();
  };
  CAIRN_ASSIGN(WorldState state, build_stacks({size_.x, size_.z, size_.y}, fill, std::move(materials), reading));
  if (2.0 * pivot != Vec3d(size_)) add_loss(state.source.skipped, "pivot");
  return state;
}

}  // namespace cairn
