#pragma once

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <memory>

#include "collision/probe.hpp"
#include "collision/recent_chunks.hpp"
#include "collision/shape_table.hpp"

namespace cairn::collision {

/// The world, or one object.
struct Body {
  Snapshot snapshot;
  const Index* index = nullptr;  ///< The snapshot's full detail. It is null if the body does not collide.
  std::shared_ptr<ShapeTable> shapes;
  std::optional<ObjectId> object;
  Placement placement;
};

struct FoundVoxel {
  const Body* body = nullptr;
  Vec3i cell{};
  Voxel voxel;
  const VoxelShape* shape = nullptr;

  /// Returns `contact` with this voxel's identity.
  Contact named(Contact contact) const {
    contact.cell = cell;
    contact.object = body->object;
    contact.material = body->shapes->material(voxel);
    return contact;
  }
};

/// Finds the voxels of one body that a probe may meet. A short probe reads the masks of the few bricks around it. A
/// long one descends the index from front to back, and enters only the slots that lie on its path.
///
/// A `Query` has `wants(VoxelShape)`, `visit(Probe, FoundVoxel)`, and a `limit` that it may lower. The search skips
/// what the probe enters no earlier than that.
template <typename Probe, typename Query>
class VoxelSearch {
 public:
  VoxelSearch(const Body& body, const Probe& probe, Query& query, RecentChunks& chunks)
      : body_(body), probe_(probe), query_(query), chunks_(chunks), range_(probe.cells(0, 1, overhang())) {}

  Result<void> run() {
    const Box& bounds = body_.index->bounds();
    range_ = {glm::max(range_.min, bounds.min), glm::min(range_.max, bounds.max)};
    if (range_.empty()) return {};
    const Vec3l span = Vec3l(range_.max) - Vec3l(range_.min);
    if (span.x + span.y + span.z <= kShortSpan) return search_nearby();
    const Index::Root& root = body_.index->root();
    return search_node(*root.node, root.origin, root.level);
  }

 private:
  static constexpr int kShortSpan = 16;

  /// Up to 64 children of a node or a chunk, to be visited in the order in which the probe enters them.
  class Children {
   public:
    using Child = std::pair<double, int>;

    void add(double enter, int number) { all_[count_++] = {enter, number}; }
    std::span<const Child> sorted() {
      std::sort(all_.begin(), all_.begin() + count_);
      return std::span(all_).first(count_);
    }

   private:
    std::array<Child, kChildren> all_;
    std::size_t count_ = 0;
  };

  const Aabb& overhang() const { return body_.shapes->overhang(); }

  Crossing crossing_of(const Box& cells) const {
    if (cells.clipped(range_).empty()) return {.enter = kNever};
    return crossing(probe_, {Vec3d(cells.min) + overhang().low, Vec3d(cells.max) + 1.0 + overhang().high});
  }

  Result<void> search_nearby() {
    const Box bricks{range_.min >> kBrickShift, range_.max >> kBrickShift};
    for (int z = bricks.min.z; z <= bricks.max.z; ++z) {
      for (int x = bricks.min.x; x <= bricks.max.x; ++x) {
        for (int y = bricks.min.y; y <= bricks.max.y; ++y) {
          const Vec3i place(x, y, z);
          CAIRN_ASSIGN(const Chunk* chunk, chunks_.at(*body_.index, place >> 2));
          search_brick(chunk->brick(child_number(place)), place * kBrickSize, range_);
        }
      }
    }
    return {};
  }

  /// `node` has children of `level`, and the first of them is the cell `origin`.
  Result<void> search_node(const Node& node, Vec3i origin, int level) {
    Children children;
    node.for_each_child([&](int number, const Slot& slot) {
      if (slot.is_uniform() && !Query::wants(body_.shapes->of(std::get<Chunk>(slot.content).uniform()))) return;
      const Crossing times = crossing_of(moved(slot.bounds, (origin + child_position(number)) << level_shift(level)));
      if (times.is_before(query_.limit)) children.add(times.enter, number);
    });
    for (const auto& [enter, number] : children.sorted()) {
      if (enter >= query_.limit) break;
      const Vec3i cell = origin + child_position(number);
      if (level == 0) {
        CAIRN_ASSIGN(const Chunk chunk, body_.index->load(node.at(number), cell));
        search_chunk(chunk, cell * kChunkSize);
      } else {
        CAIRN_ASSIGN(const NodePtr below, body_.index->children(node.at(number), level, cell));
        CAIRN_TRY(search_node(*below, cell * 4, level - 1));
      }
    }
    return {};
  }

  void search_chunk(const Chunk& chunk, Vec3i corner) {
    const auto cells_of = [&](int number) {
      const Vec3i first = corner + child_position(number) * kBrickSize;
      return Box{first, first + (kBrickSize - 1)};
    };
    Children children;
    for (int number = 0; number < kChildren; ++number) {
      const Brick brick = chunk.brick(number);
      if (brick.is_air() || (brick.is_uniform() && !Query::wants(body_.shapes->of(brick.fill())))) continue;
      const Crossing times = crossing_of(cells_of(number));
      if (times.is_before(query_.limit)) children.add(times.enter, number);
    }
    // Only the part of the path that is in a brick counts there. The margin of a cell covers any rounding.
    const Aabb margin{overhang().low - 1.0, overhang().high + 1.0};
    for (const auto& [enter, number] : children.sorted()) {
      if (enter >= query_.limit) break;
      const Box cells = cells_of(number);
      const Crossing times = crossing_of(cells);
      const Box near = probe_.cells(std::max(times.touch, 0.0), std::min(times.exit, 1.0), margin);
      const Box both = near.clipped(range_).clipped(cells);
      if (!both.empty()) search_brick(chunk.brick(number), cells.min, both);
    }
  }

  /// `cells` must touch the brick whose first cell is `corner`.
  void search_brick(const Brick& brick, Vec3i corner, const Box& cells) {
    const Vec3i first = glm::max(cells.min, corner) - corner;
    const Vec3i last = glm::min(cells.max, corner + (kBrickSize - 1)) - corner;
    const std::uint64_t columns = (~std::uint64_t{0} << (8 * first.x)) & (~std::uint64_t{0} >> (8 * (7 - last.x)));
    const std::uint64_t wanted = columns & (bit_range(first.y, last.y) * std::uint64_t{0x0101010101010101});
    const std::uint64_t* words = brick.words(Layer::present);
    for (int z = first.z; z <= last.z; ++z) {
      for_each_bit(words[z] & wanted, [&](int bit) {
        const Voxel voxel = brick.at(64 * z + bit);
        const VoxelShape& shape = body_.shapes->of(voxel);
        if (Query::wants(shape)) query_.visit(probe_, {&body_, corner + cell_position(64 * z + bit), voxel, &shape});
      });
    }
  }

  const Body& body_;
  const Probe& probe_;
  Query& query_;
  RecentChunks& chunks_;
  Box range_;
};

}  // namespace cairn::collision
