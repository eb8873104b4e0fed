#include "world/node.hpp"
#include <glm/common.hpp>

namespace cairn {

Slot Slot::of(Chunk chunk, int level) {
  const std::uint64_t voxels = chunk.voxel_count();
  if (level == 0 || voxels == 0) {
    const Box bounds = chunk.bounds();
    return {std::move(chunk), bounds, voxels};
  }
  const Vec3i last(static_cast<int>((1u << level_shift(level)) - 1));
  return {std::move(chunk), {{0, 0, 0}, last}, voxels << (6 * level)};
}

Slot Slot::of(Node node, int level) {
  if (node.children.empty()) return {};
  const Chunk* first = std::get_if<Chunk>(&node.children.front().content);
  bool uniform = node.children.size() == kChildren && first != nullptr && first->is_uniform();
  Slot slot;
  node.for_each_child([&](int number, const Slot& child) {
    const Chunk* chunk = std::get_if<Chunk>(&child.content);
    uniform = uniform && chunk != nullptr && chunk->is_same(*first);
    const Vec3i corner = child_position(number) << level_shift(level - 1);
    slot.bounds = {glm::min(slot.bounds.min, corner + child.bounds.min),
                   glm::max(slot.bounds.max, corner + child.bounds.max)};
    slot.voxels = sum_of_counts(slot.voxels, child.voxels);
  });
  if (uniform) return of(*first, level);
  node.children.shrink_to_fit();
  slot.content = std::make_shared<const Node>(std::move(node));
  return slot;
}

}  // namespace cairn
