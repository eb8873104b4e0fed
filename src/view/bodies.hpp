#pragma once

#include "blocks/material_table.hpp"
#include "world/chunk.hpp"

namespace cairn {

/// Classifies the cells of one tier's bricks by how they are drawn.
struct Bodies {
  const MaterialTable* render_materials = nullptr;
  int tier = 0;

  /// Returns whether the brick's solid cells are exactly its opaque layer, with nothing else visible.
  bool is_plain(const Brick& brick) const {
    // Equal masks share their words.
    return brick.words(Layer::visible) == brick.words(Layer::opaque) && render_materials->keeps_cubes(brick, tier);
  }

  BrickMask cells(const Brick& brick, Body body) const {
    return brick.cells_where([&](Voxel voxel) { return render_materials->body(voxel, tier) == body; });
  }
};

}  // namespace cairn
