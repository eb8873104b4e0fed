#include "publish/openings.hpp"

#include <mutex>

#include "blocks/block_traits.hpp"

namespace cairn::published {
namespace {

/// The game draws its neighbours' faces behind these, but they hide them all the same. A closed door seals a room.
constexpr std::string_view kSealingBlocks = "*_door *_trapdoor *shulker_box powder_snow";

bool covers(const BlockBoxes& boxes, int face) {
  const int axis = face / 2;
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  std::array<std::uint32_t, 16> rows{};
  for (const BlockBox& box : boxes) {
    if (face % 2 == 0 ? box.min[axis] > 0 : box.max[axis] < 16) continue;
    const int first = std::max(box.min[u], 0);
    const int last = std::min(box.max[u], 16) - 1;
    for (int row = std::max(box.min[v], 0); first <= last && row < std::min(box.max[v], 16); ++row)
      rows[row] |= bit_range(first, last);
  }
  return std::ranges::all_of(rows, [](std::uint32_t row) { return row == 0xFFFF; });
}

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
  for (int face = 0; face < 6; ++face) faces |= (covers(boxes, face) ? 1u : 0u) << face;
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
