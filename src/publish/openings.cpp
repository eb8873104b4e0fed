#include "publish/openings.hpp"

#include <mutex>

#include "blocks/near_block.hpp"

namespace cairn::published {
namespace {

/// The game draws its neighbours' faces behind these, but they hide them all the same. A closed door seals a room.
constexpr std::string_view kSealingBlocks = "*_door *_trapdoor *shulker_box powder_snow";

}  // namespace

void Openings::close(const ChunkMask& cells) {
  const ChunkMask kept = ~cells;
  clear &= kept;
  for (ChunkMask& mask : by_face) mask &= kept;
}

unsigned covered_faces(const Material& material) {
  // Coarser tiers leave out snow and carpets, and show what they lie on.
  if (material.form != Form::shaped || material.opacity < 1) return 0;
  const Result<BlockState> state = BlockState::parse(material.block);
  if (!state) return 0;
  const BlockTraits traits = traits_of(*state);
  const BlockBoxes& boxes = matches(kSealingBlocks, state->path()) ? traits.boxes : traits.occlusion;
  unsigned faces = 0;
  for (int face = 0; face < 6; ++face) faces |= (covers_side(boxes, static_cast<Face>(face)) ? 1u : 0u) << face;
  return faces;
}

unsigned OpeningFinder::covered_by(Voxel voxel) {
  {
    const std::shared_lock lock(mutex_);
    if (const auto found = known_.find(voxel.material_id()); found != known_.end()) return found->second;
  }
  const unsigned faces = covered_faces(material_(voxel.material_id()));
  const std::scoped_lock lock(mutex_);
  return known_[voxel.material_id()] = faces;
}

Openings OpeningFinder::of(const Chunk& chunk) {
  Openings openings{~chunk.mask(Layer::opaque), {}};
  Voxel last;
  unsigned last_faces = 0;
  const auto faces_of = [&](Voxel voxel) {
    if (!voxel.is_shaped()) return 0u;
    if (std::exchange(last, voxel) != voxel) last_faces = covered_by(voxel);
    return last_faces;
  };
  for (int number = 0; number < kChildren; ++number) {
    const Brick brick = chunk.brick(number);
    if (brick.words(Layer::visible) == brick.words(Layer::opaque)) continue;
    brick.cells_where([&](Voxel voxel) { return faces_of(voxel) != 0; }).for_each([&](int cell) {
      if (openings.by_face.empty()) openings.by_face.assign(6, openings.clear);
      const Vec3i at = child_position(number) * kBrickSize + cell_position(cell);
      const int bit = column_number(at.x, at.z) * kChunkSize + at.y;
      openings.clear.reset(bit);
      for_each_bit(faces_of(brick.at(cell)), [&](int face) { openings.by_face[face].reset(bit); });
    });
  }
  return openings;
}

}  // namespace cairn::published
