#include "query/medium_walk.hpp"

#include <glm/common.hpp>

#include "base/error.hpp"
#include "blocks/fluid_faces.hpp"
#include "query/model_hit.hpp"
#include "world/brick_flood.hpp"
#include "world/terrain_water.hpp"

namespace cairn {
namespace {

/// Finds a hit on the block model in the cell of `entry`, and leaves out any water around it.
Result<SceneHit> model_hit_in(const SceneHit& entry, const Ray& ray, double max_distance) {
  const Grid& grid = *entry.grid;
  const Voxel voxel = entry.detail.voxel;
  SceneHit found;
  if (grid.shapes->stop(voxel, grid.tier, kWaterKind) != Stop::quads) return found;
  CAIRN_ASSIGN(const std::optional<Hit> hit,
               intersect_cell(grid, partial_cell(entry.hit, voxel, *grid.shapes, voxel, kWaterKind), ray, max_distance,
                              found.detail));
  return hit ? SceneHit{&grid, entry.instance, *hit, found.detail} : SceneHit{};
}

}  // namespace

const RenderMaterial* filling_of(const Grid& grid, Voxel voxel) {
  const MaterialTable& table = grid.shapes->table();
  if (voxel.is_material()) return table.of(voxel.material_id(), grid.tier).filling;
  return voxel.is_colored() && voxel.opacity({}) == kTerrainWaterOpacity ? table.terrain_water() : nullptr;
}

std::uint32_t medium_of(const Grid& grid, Voxel voxel) {
  if (voxel.in(Layer::opaque) || voxel.is_air()) return 0;
  const RenderMaterial* filling = filling_of(grid, voxel);
  if (filling != nullptr) return filling->medium;
  return voxel.is_material() ? 0 : voxel.opacity({});
}

Result<SceneHit> with_flush_quad(const SceneHit& entry, const Ray& ray) {
  CAIRN_ASSIGN(const SceneHit flush, model_hit_in(entry, ray, entry.hit.distance * (1 + 0x1p-20) + 1e-4));
  return flush.grid != nullptr ? flush : entry;
}

void MediumWalker::Remembered::make_mask(int brick) {
  const auto is_medium = [&](Voxel voxel) { return medium_of(*grid, voxel) == medium; };
  const MaterialTable& table = grid->shapes->table();
  BrickMask& plain = masks[brick] = chunk.brick(brick).cells_where(is_medium);
  if (grid->tier == 0 && grid->shapes->has_partial_cells()) {
    // A fluid is sure to fill its cell only under more of itself.
    constexpr int kLayer = 16;
    const BrickMask over =
        brick + kLayer < kChildren ? chunk.brick(brick + kLayer).cells_where(is_medium) : BrickMask{};
    BrickMask under_more;
    for (int z = 0; z < kBrickSize; ++z)
      under_more.words[z] = (plain.words[z] >> 1 & ~kTopCells) | (over.words[z] << 7 & kTopCells);
    plain &=
        under_more | ~chunk.brick(brick).cells_where([&](Voxel voxel) { return table.fluid(voxel, 0) != Fluid::none; });
    plain &= ~chunk.brick(brick).cells_where([&](Voxel voxel) { return table.body(voxel, 0) == Body::model; });
  }
  known |= std::uint64_t{1} << brick;
}

class MediumWalker::Walk {
 public:
  Walk(MediumWalker& walker, std::span<const Grid> grids, const SceneHit& inside, const Ray& ray)
      : walker_(walker), grids_(grids), ray_(ray), at_(inside), medium_(medium_of(*inside.grid, inside.detail.voxel)) {
    for (int axis = 0; axis < 3; ++axis) {
      forward_[axis] = ray.direction[axis] >= 0;
      inverse_[axis] = (forward_[axis] ? 1 : -1) / std::max(std::abs(ray.direction[axis]), 1e-7);
    }
    enter(*inside.grid, inside.hit.cell);
  }

  Result<SceneHit> run(double max_distance) {
    for (;;) {
      CAIRN_TRY(skip_plain_cells(max_distance));
      if (at_.hit.distance >= max_distance) return SceneHit{};
      CAIRN_TRY(read_cell());
      if (medium_of(*at_.grid, at_.detail.voxel) != medium_) return beyond();
      if (at_.grid->tier == 0 && at_.detail.voxel.is_material()) {
        CAIRN_ASSIGN(const SceneHit met, meet_in_cell(std::min({exits_.x, exits_.y, exits_.z})));
        if (met.grid != nullptr) return met.hit.distance < max_distance ? met : SceneHit{};
      }
      step();
    }
  }

 private:
  void enter(const Grid& grid, Vec3l cell) {
    at_.grid = &grid;
    cell_ = cell;
    chunk_ = nullptr;
    strides_ = glm::abs(inverse_) * grid.cell_size();
    per_cell_ = 1 / grid.cell_size();
    exits_ = ((Vec3d(cell) + Vec3d(forward_)) * grid.cell_size() - ray_.origin) * inverse_;
  }

  void step() {
    const int first = exits_.x <= exits_.y ? 0 : 1;
    const int axis = exits_[first] <= exits_.z ? first : 2;
    cross(axis, exits_[axis]);
    exits_[axis] += strides_[axis];
    cell_[axis] += forward_[axis] ? 1 : -1;
  }

  void cross(int axis, double distance) {
    at_.hit.distance = std::max(at_.hit.distance, distance);
    at_.hit.face = static_cast<Face>(2 * axis + (forward_[axis] ? 0 : 1));
  }

  /// Makes `chunk_` the one that holds a cell. Returns false if no world reaches that far.
  Result<bool> find_chunk(Vec3l cell) {
    if (cell != Vec3l(Vec3i(cell))) return false;
    if (chunk_ == nullptr || chunk_->index != chunk_of(cell)) {
      CAIRN_ASSIGN(chunk_, walker_.remember(*at_.grid, chunk_of(cell), medium_));
    }
    return true;
  }

  Result<void> skip_plain_cells(double max_distance) {
    while (at_.hit.distance < max_distance) {
      CAIRN_ASSIGN(const bool is_there, find_chunk(cell_));
      if (!is_there || !skip_in_chunk()) break;
    }
    return {};
  }

  /// Returns whether the ray leaves the chunk. The loop is in fixed point, and chooses its axis with no branch.
  bool skip_in_chunk() {
    const auto fixed = [&](Vec3d distances) { return Vec3l(glm::clamp(distances * per_cell_, -1.0, 0x1p24) * 0x1p32); };
    const Vec3i first(cell_ & std::int64_t{kChunkSize - 1});
    if (!chunk_->plain_cells(brick_number(first)).test(cell_number(first))) return false;
    const Vec3i steps = 2 * Vec3i(forward_) - 1;
    const Vec3l strides = fixed(strides_);
    Vec3l exits = fixed(exits_ - at_.hit.distance);
    Vec3i at = first;
    Vec3i moved(0);  // It is -1 on the axis of the last step.
    bool inside = true;
    do {
      moved.x = -(static_cast<int>(exits.x <= exits.y) & static_cast<int>(exits.x <= exits.z));
      moved.y = ~moved.x & -static_cast<int>(exits.y <= exits.z);
      moved.z = ~(moved.x | moved.y);
      exits += strides & Vec3l(moved);
      at += steps & moved;
      inside = ((at.x | at.y | at.z) & ~(kChunkSize - 1)) == 0;
    } while (inside && chunk_->plain_cells(brick_number(at)).test(cell_number(at)));

    cell_ += Vec3l(at - first);
    exits_ += strides_ * Vec3d(glm::abs(at - first));
    const int axis = -moved.y - 2 * moved.z;
    cross(axis, exits_[axis] - strides_[axis]);
    return !inside;
  }

  Result<Voxel> voxel_at(Vec3l cell) {
    CAIRN_ASSIGN(const bool is_there, find_chunk(cell));
    return is_there ? chunk_->chunk.at(cell) : Voxel{};
  }

  /// In a cut, each grid is air where another tier is shown. So only air sends the search on to the other grids.
  Result<void> read_cell() {
    CAIRN_ASSIGN(at_.detail.voxel, voxel_at(cell_));
    if (grids_.size() > 1 && at_.detail.voxel.is_air() && at_.hit.face) {
      const int axis = static_cast<int>(*at_.hit.face) / 2;
      const Vec3l low = cell_ << std::int64_t{at_.grid->tier};
      const Vec3l high = low + ((std::int64_t{1} << at_.grid->tier) - 1);
      Vec3l voxel = glm::clamp(Vec3l(glm::floor(ray_.origin + at_.hit.distance * ray_.direction)), low, high);
      voxel[axis] = forward_[axis] ? low[axis] : high[axis];
      // Tiers meet only at the sides of chunks.
      const bool is_new_chunk = (cell_[axis] & (kChunkSize - 1)) == (forward_[axis] ? 0 : kChunkSize - 1);
      for (std::size_t i = 0; is_new_chunk && i < grids_.size() && at_.detail.voxel.is_air(); ++i) {
        enter(grids_[i], voxel >> std::int64_t{grids_[i].tier});
        CAIRN_ASSIGN(at_.detail.voxel, voxel_at(cell_));
      }
    }
    at_.hit.cell = cell_;
    return {};
  }

  /// Returns the height of the fluid in the current cell, above the cell's floor.
  Result<double> fluid_top() {
    const MaterialTable& table = at_.grid->shapes->table();
    if (table.fluid(at_.detail.voxel, at_.grid->tier) == Fluid::none) return 1.0;
    CAIRN_ASSIGN(const Voxel above, voxel_at(cell_ + Vec3l(0, 1, 0)));
    return static_cast<double>(glsl::fluid_height(fluid_level(table, at_.detail.voxel, above)));
  }

  double height_in_cell(double distance) const {
    return ray_.origin.y - static_cast<double>(cell_.y) + distance * ray_.direction.y;
  }

  SceneHit into_air(double distance, std::optional<Face> face) const {
    return {at_.grid, at_.instance, {at_.hit.cell, face, distance}, {}};
  }

  /// Finds the nearer of the top of the cell's fluid and its block model, if the ray meets either before `end`.
  Result<SceneHit> meet_in_cell(double end) {
    SceneHit met;
    const double first = height_in_cell(at_.hit.distance);
    const RenderMaterial* filling = filling_of(*at_.grid, at_.detail.voxel);
    if (std::max(first, height_in_cell(end)) > static_cast<double>(glsl::fluid_height(filling->fluid_level))) {
      CAIRN_ASSIGN(const double top, fluid_top());
      if (top < 1 && first > top && at_.hit.face) return into_air(at_.hit.distance, at_.hit.face);
      if (top < 1 && forward_.y && height_in_cell(end) > top) {
        end = at_.hit.distance + std::max(top - first, 0.0) * inverse_.y;
        met = into_air(end, Face::negative_y);
      }
    }
    CAIRN_ASSIGN(const SceneHit model, model_hit_in(at_, ray_, end));
    return model.grid != nullptr ? model : met;
  }

  /// Describes the boundary between the medium and the cell that the ray has just entered.
  Result<SceneHit> beyond() {
    const Stop stop = at_.grid->shapes->stop(at_.detail.voxel, at_.grid->tier, 0);
    if (stop == Stop::cube) return at_;
    CAIRN_ASSIGN(const SceneHit flush, with_flush_quad(at_, ray_));
    if (flush.detail.quad != nullptr) return flush;
    if (stop == Stop::fluid) {
      CAIRN_ASSIGN(const double top, fluid_top());
      if (top == 1 || height_in_cell(at_.hit.distance) < top) return at_;
    }
    return into_air(at_.hit.distance, at_.hit.face);
  }

  MediumWalker& walker_;
  std::span<const Grid> grids_;
  const Ray& ray_;
  Vec3d inverse_{};
  glm::bvec3 forward_{};

  SceneHit at_;  ///< Where the ray entered the current cell.
  std::uint32_t medium_;
  Vec3l cell_{};
  Vec3d exits_{};  ///< When the ray gets to each of that cell's far sides.
  Vec3d strides_{};
  double per_cell_ = 1;
  Remembered* chunk_ = nullptr;
};

Result<SceneHit> MediumWalker::leave(std::span<const Grid> grids, const SceneHit& inside, const Ray& ray,
                                     double max_distance) {
  return Walk(*this, grids, inside, ray).run(max_distance);
}

Result<MediumWalker::Remembered*> MediumWalker::remember(const Grid& grid, Vec3i index, std::uint32_t medium) {
  const unsigned place = (index.x & 7) | (index.z & 7) << 3 | (index.y & 3) << 6;
  std::unique_ptr<Remembered>& known = chunks_[(place + 37 * grid.tier + 101 * medium) % chunks_.size()];
  if (known == nullptr) known = std::make_unique<Remembered>();
  if (known->grid == &grid && known->index == index && known->medium == medium) return known.get();
  CAIRN_ASSIGN(known->chunk, grid.chunk(index));
  known->grid = &grid;
  known->index = index;
  known->medium = medium;
  known->known = 0;
  return known.get();
}

}  // namespace cairn
