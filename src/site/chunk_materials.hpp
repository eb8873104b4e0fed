#pragma once

#include <set>

#include "world/brick_bytes.hpp"
#include "world/looks.hpp"

namespace cairn::published {

/// Adds the id of each material that a cell or a look of `chunk` has. What is merely in a brick's palette does not
/// count.
inline void add_materials_of(const Chunk& chunk, std::set<std::uint32_t>& ids) {
  for (int number = 0; number < (chunk.is_uniform() ? 1 : kChildren); ++number) {
    const Brick brick = chunk.brick(number);
    const auto add = [&](Voxel voxel) {
      if (!voxel.is_material() || ids.contains(voxel.material_id())) return;
      if (!brick.cells_where([&](Voxel other) { return other == voxel; }).none()) ids.insert(voxel.material_id());
    };
    add(brick.fill());
    if (brick.is_uniform()) continue;
    const DetailValues values(brick);
    for (std::size_t i = 0; i < values.size(); ++i) add(values[i]);
  }
  for (int channel = 0; channel < Looks::kDrop && chunk.has_looks(); ++channel)
    add_materials_of(chunk.look(channel), ids);
}

}  // namespace cairn::published
