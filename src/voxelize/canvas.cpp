#include "voxelize/canvas.hpp"

#include "base/srgb.hpp"

namespace cairn::voxelizer {

Color color_of(glm::vec3 linear) { return {to_srgb(linear.r), to_srgb(linear.g), to_srgb(linear.b)}; }

void Canvas::lay_on(ChunkDraft& draft) const {
  for (const Sum& sum : sums_) {
    const Vec3i cell(sum.cell >> kChunkShift, sum.cell, sum.cell >> (2 * kChunkShift));
    draft.set(cell,
              sum.material.is_air() ? Voxel::colored(color_of(sum.color / sum.weight), sum.opacity) : sum.material);
  }
}

}  // namespace cairn::voxelizer
