#include "path/chunk_lamps.hpp"

#include "base/error.hpp"
#include "blocks/fluid_faces.hpp"
#include "world/neighbors.hpp"

namespace cairn::paths {
namespace {

constexpr uint kAllSides = 63;

/// A chunk, and those around it that the surface of a fluid in it can depend on.
class Vicinity {
 public:
  Vicinity(const Grid& grid, Vec3i index) : grid_(grid), table_(grid.shapes->table()), index_(index) {}

  Result<void> load(Vec3i offset) {
    CAIRN_ASSIGN(chunks_[place_of(offset)], grid_.chunk(index_ + offset));
    return {};
  }

  const Chunk& chunk(Vec3i offset) const { return chunks_[place_of(offset)]; }

  /// `cell` is relative to the middle chunk.
  Voxel at(Vec3i cell) const { return chunk(chunk_of(cell)).at(cell); }

  float top(Vec3i cell) const {
    const Voxel voxel = at(cell);
    if (table_.fluid(voxel, grid_.tier) == Fluid::none || table_.body(voxel, 0) == Body::model) return 1;
    return glsl::fluid_height(fluid_level(table_, voxel, at(cell + Vec3i(0, 1, 0))));
  }

  uint open_sides(Vec3i cell) const {
    const Voxel own = at(cell);
    const Body body = table_.body(own, grid_.tier);
    const uint medium = body == Body::clear ? table_.medium(own, grid_.tier) : 0;
    const float height = top(cell);
    uint sides = height < 1 ? 1u << static_cast<int>(Face::positive_y) : 0;
    for (int side = 0; side < 6; ++side) {
      const Vec3i next = cell + normal(static_cast<Face>(side));
      const bool merges =
          medium != 0 && table_.medium(at(next), grid_.tier) == medium && (side / 2 == 1 || top(next) >= height);
      if (!merges && table_.body(at(next), grid_.tier) != Body::solid) sides |= 1u << side;
    }
    return sides != 0 && (body == Body::model || body == Body::none) ? kAllSides : sides;
  }

 private:
  static int place_of(Vec3i offset) { return 13 + offset.x + 3 * offset.y + 9 * offset.z; }

  const Grid& grid_;
  const MaterialTable& table_;
  Vec3i index_;
  std::array<Chunk, 27> chunks_;
};

/// Returns the emissive cells that are not plainly buried, so that a sea of lava costs only its surface.
ChunkMask near_surface(const Vicinity& vicinity, const ChunkMask& emissive) {
  const ChunkMask opaque = vicinity.chunk({}).mask(Layer::opaque);
  const auto backed = [&](const ChunkMask& cells, Face face) {
    return covered(cells, vicinity.chunk(normal(face)), face, Layer::opaque);
  };
  // Lava is opaque, but with nothing above it, it leaves a gap.
  const ChunkMask whole = opaque & (~emissive | backed(opaque, Face::positive_y));
  ChunkMask buried = backed(opaque, Face::positive_y);
  for (const Face face : {Face::negative_x, Face::positive_x, Face::negative_y, Face::negative_z, Face::positive_z})
    buried &= backed(whole, face);
  return emissive & ~buried;
}

}  // namespace

Result<std::vector<EmissiveCell>> emissive_cells(const Grid& grid, const WorldMaterials& materials, Vec3i chunk) {
  std::vector<EmissiveCell> cells;
  Vicinity vicinity(grid, chunk);
  CAIRN_TRY(vicinity.load({}));
  const auto emitter_in = [&](Voxel voxel) {
    return voxel.is_material() ? materials.of(voxel, grid.tier).emitter : nullptr;
  };
  const ChunkMask emissive = vicinity.chunk({}).cells_where([&](Voxel voxel) { return emitter_in(voxel) != nullptr; });
  if (emissive.none()) return cells;
  for (const Vec3i offset : std::span(kFluidNeighbors).subspan(1)) CAIRN_TRY(vicinity.load(offset));
  near_surface(vicinity, emissive).for_each([&](int bit) {
    const Vec3i cell(bit / kChunkSize % kChunkSize, bit % kChunkSize, bit / (kChunkSize * kChunkSize));
    if (const uint sides = vicinity.open_sides(cell); sides != 0)
      cells.push_back({chunk * kChunkSize + cell, sides, vicinity.top(cell), emitter_in(vicinity.at(cell))});
  });
  return cells;
}

}  // namespace cairn::paths
