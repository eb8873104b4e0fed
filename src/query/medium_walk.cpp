#include "query/medium_walk.hpp"

#include <glm/common.hpp>

#include "base/error.hpp"
#include "blocks/fluid_faces.hpp"
#include "query/model_hit.hpp"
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

class MediumWalker::Walk {
 public:
  Walk(MediumWalker& walker, std::span<const Grid> grids, const SceneHit& inside, const Ray& ray)
      : walker_(walker),
        grids_(grids),
        ray_(ray),
        at_(inside),
        medium_(medium_of(*inside.grid, inside.detail.voxel)),
        bounds_(inside.grid->bounds()) {
    const Vec3l corner = Vec3l(inside.hit.cell) << std::int64_t{inside.grid->tier};
    voxel_ = glm::clamp(Vec3l(glm::floor(ray.origin)), corner, corner + ((std::int64_t{1} << inside.grid->tier) - 1));
    for (int axis = 0; axis < 3; ++axis) {
      forward_[axis] = ray.direction[axis] >= 0;
      inverse_[axis] = (forward_[axis] ? 1 : -1) / std::max(std::abs(ray.direction[axis]), 1e-100);
    }
  }

  Result<SceneHit> run(double max_distance) {
    CAIRN_TRY(read_cell());
    for (;;) {
      const Exit exit = exit_of_cube();
      if (at_.grid->tier == 0 && at_.detail.voxel.is_material() && at_.grid->shapes->has_partial_cells()) {
        CAIRN_ASSIGN(const SceneHit met, meet_in_cell(exit.distance));
        if (met.grid != nullptr) return met.hit.distance < max_distance ? met : SceneHit{};
      }
      if (exit.distance >= max_distance) return SceneHit{};
      cross(exit);
      const Voxel before = at_.detail.voxel;
      CAIRN_TRY(read_cell());
      if (at_.detail.voxel != before && medium_of(*at_.grid, at_.detail.voxel) != medium_) return beyond();
    }
  }

 private:
  struct Exit {
    int axis = 0;
    double distance = 0;
  };

  /// Finds where the ray leaves the aligned cube of one value that it is in.
  Exit exit_of_cube() const {
    Exit first{0, HUGE_VAL};
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t plane = ((voxel_[axis] >> shift_) + (forward_[axis] ? 1 : 0)) << shift_;
      const double distance = (static_cast<double>(plane) - ray_.origin[axis]) * inverse_[axis];
      if (distance < first.distance) first = {axis, distance};
    }
    return first;
  }

  void cross(const Exit& exit) {
    at_.hit.distance = std::max(at_.hit.distance, exit.distance);
    at_.hit.face = static_cast<Face>(2 * exit.axis + (forward_[exit.axis] ? 0 : 1));
    const std::int64_t within = (std::int64_t{1} << shift_) - 1;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t last = forward_[axis] ? voxel_[axis] | within : voxel_[axis] & ~within;
      if (axis == exit.axis) {
        voxel_[axis] = last + (forward_[axis] ? 1 : -1);
      } else if (within != 0) {
        const auto there =
            static_cast<std::int64_t>(std::floor(ray_.origin[axis] + exit.distance * ray_.direction[axis]));
        voxel_[axis] = std::clamp(there, std::min(voxel_[axis], last), std::max(voxel_[axis], last));
      }
    }
  }

  /// Returns the voxel of the current grid at a position in full-detail voxels, and leaves its chunk in `chunk_`.
  Result<Voxel> voxel_at(Vec3l position) {
    const Vec3l cell = position >> std::int64_t{at_.grid->tier};
    if (cell != Vec3l(Vec3i(cell)) || !bounds_.contains(cell)) return Voxel{};
    if (chunk_ == nullptr || chunk_of(cell) != chunk_index_) {
      chunk_index_ = chunk_of(cell);
      CAIRN_ASSIGN(chunk_, walker_.chunk_at(*at_.grid, chunk_index_));
    }
    return chunk_->at(cell);
  }

  /// In a cut, each grid is air where another tier is shown. So only air sends the search on to the other grids.
  Result<void> read_cell() {
    CAIRN_ASSIGN(at_.detail.voxel, voxel_at(voxel_));
    for (std::size_t i = 0; grids_.size() > 1 && i < grids_.size() && at_.detail.voxel.is_air(); ++i) {
      at_.grid = &grids_[i];
      bounds_ = at_.grid->bounds();
      chunk_ = nullptr;
      CAIRN_ASSIGN(at_.detail.voxel, voxel_at(voxel_));
    }
    at_.hit.cell = voxel_ >> std::int64_t{at_.grid->tier};
    if (at_.detail.voxel.is_air()) return {};
    shift_ = at_.grid->tier;
    // A block model is met cell by cell, and a slice may cut through a brick.
    const bool is_cube = !at_.detail.voxel.is_shaped() && (at_.hit.cell.y | (kBrickSize - 1)) <= bounds_.max.y;
    if (is_cube && chunk_->brick(brick_number(at_.hit.cell)).is_uniform() && !may_be_lowered()) shift_ += kBrickShift;
    return {};
  }

  /// Whether the ray could get to the air above a fluid within its brick, which is uniform.
  bool may_be_lowered() const {
    if (at_.grid->shapes->table().fluid(at_.detail.voxel, at_.grid->tier) == Fluid::none) return false;
    if (!forward_.y) return (voxel_.y & (kBrickSize - 1)) == kBrickSize - 1;
    const Vec3i above(at_.hit.cell.x, (at_.hit.cell.y | (kBrickSize - 1)) + 1, at_.hit.cell.z);
    if (chunk_of(above) != chunk_index_) return true;
    const Brick next = chunk_->brick(brick_number(above));
    return !next.is_uniform() || next.fill() != at_.detail.voxel;
  }

  /// Returns the height of the fluid in the current cell, above the cell's floor.
  Result<double> fluid_top() {
    const MaterialTable& table = at_.grid->shapes->table();
    if (table.fluid(at_.detail.voxel, at_.grid->tier) == Fluid::none) return 1.0;
    CAIRN_ASSIGN(const Voxel above, voxel_at(voxel_ + Vec3l(0, 1, 0)));
    return static_cast<double>(glsl::fluid_height(fluid_level(table, at_.detail.voxel, above)));
  }

  double height_in_cell(double distance) const {
    return ray_.origin.y - static_cast<double>(voxel_.y) + distance * ray_.direction.y;
  }

  SceneHit into_air(double distance, std::optional<Face> face) const {
    return {at_.grid, at_.instance, {at_.hit.cell, face, distance}, {}};
  }

  /// Finds the nearer of the top of the cell's fluid and its block model, if the ray meets either before `end`.
  Result<SceneHit> meet_in_cell(double end) {
    if (shift_ != 0) return SceneHit{};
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
  Vec3l voxel_{};  ///< In full-detail voxels.
  int shift_ = 0;  ///< How many bits of it lie within a cube of one value.
  Box bounds_;     ///< Of the current grid.
  const Chunk* chunk_ = nullptr;
  Vec3i chunk_index_{};
};

Result<SceneHit> MediumWalker::leave(std::span<const Grid> grids, const SceneHit& inside, const Ray& ray,
                                     double max_distance) {
  return Walk(*this, grids, inside, ray).run(max_distance);
}

Result<const Chunk*> MediumWalker::chunk_at(const Grid& grid, Vec3i index) {
  const unsigned place = (index.x & 7) | (index.z & 7) << 3 | (index.y & 1) << 6;
  Remembered& known = chunks_[(place + 37 * grid.tier) % chunks_.size()];
  if (known.grid != &grid || known.index != index) {
    CAIRN_ASSIGN(Grid::Leaf leaf, grid.leaf(index));
    known = {&grid, index, std::move(leaf.chunk)};
  }
  return &known.chunk;
}

}  // namespace cairn
