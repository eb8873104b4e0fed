#include "edit/reference_brushes.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <set>

#include "cairn/blocks.hpp"

namespace cairn {
namespace {

using Cells = std::vector<Vec3i>;

std::optional<Color> shown_color(const VoxelModel& model, Vec3i cell) {
  if (model.at(cell).is_uncolored()) {
    while (!model.at(cell + Vec3i(0, 1, 0)).is_air()) ++cell.y;
  }
  return model.at(cell).color(model.materials);
}

/// Returns the cells that pass `holds`, among those within `radius` of the box between two points.
template <typename Holds>
Cells cells_near(Vec3d from, Vec3d to, double radius, Holds&& holds) {
  Cells cells;
  const Vec3d low = glm::max(glm::min(from, to) - radius - 1.0, Vec3d(Box::everywhere().min));
  const Vec3d high = glm::min(glm::max(from, to) + radius + 1.0, Vec3d(Box::everywhere().max));
  for_each_cell({low, high}, [&](Vec3i cell) {
    if (holds(Vec3d(cell))) cells.push_back(cell);
  });
  return cells;
}

bool in_ball(Vec3d point, Vec3d center, double radius) {
  return glm::dot(point - center, point - center) <= radius * radius;
}

bool in_cylinder(Vec3d point, Vec3d from, Vec3d to, double radius) {
  if (from == to) return point.y == from.y && in_ball(point, from, radius);
  const double length = glm::dot(to - from, to - from);
  const double along = glm::dot(point - from, to - from);
  return along >= 0 && along <= length &&
         glm::dot(point - from, point - from) * length - along * along <= radius * radius * length;
}

Cells cells_of(const Sphere& s, const VoxelModel& /*model*/) {
  return cells_near(s.center, s.center, s.radius, [&](Vec3d point) { return in_ball(point, s.center, s.radius); });
}

Cells cells_of(const Box& box, const VoxelModel& /*model*/) {
  return cells_near(box.min, box.max, 0, [&](Vec3d point) { return box.contains(Vec3i(point)); });
}

Cells cells_of(const Cylinder& c, const VoxelModel& /*model*/) {
  return cells_near(c.from, c.to, c.radius, [&](Vec3d point) { return in_cylinder(point, c.from, c.to, c.radius); });
}

Cells cells_of(const Line& l, const VoxelModel& /*model*/) {
  return cells_near(l.from, l.to, l.radius, [&](Vec3d p) {
    return in_cylinder(p, l.from, l.to, l.radius) || in_ball(p, l.from, l.radius) || in_ball(p, l.to, l.radius);
  });
}

/// `may_enter` narrows the fill.
template <typename MayEnter>
Cells flooded_cells(const Flood& flood, const VoxelModel& model, MayEnter&& may_enter) {
  const Voxel seed = model.at(flood.seed);
  const auto alike = [&](Voxel voxel) {
    if (voxel.is_air() != seed.is_air()) return false;
    if (flood.any_solid) return true;
    if (voxel.is_material() && seed.is_material()) return voxel == seed;
    return voxel.color(model.materials) == seed.color(model.materials);
  };
  if (!may_enter(flood.seed)) return {};
  Cells cells{flood.seed};
  std::set<Vec3i, CellOrder> seen{flood.seed};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (int face = 0; face < 6; ++face) {
      const Vec3i next = cells[i] + normal(static_cast<Face>(face));
      if (flood.within.contains(next) && alike(model.at(next)) && may_enter(next) && seen.insert(next).second)
        cells.push_back(next);
    }
  }
  return cells;
}

Cells cells_of(const Flood& flood, const VoxelModel& model) {
  return flooded_cells(flood, model, [](Vec3i /*cell*/) { return true; });
}

/// The models of the tests have no plants, so every voxel hides a face.
Cells cells_of(const FacePatch& patch, const VoxelModel& model) {
  const Vec3i out = normal(patch.face);
  return flooded_cells({patch.seed, patch.within, patch.any_solid}, model, [&](Vec3i cell) {
    return (cell - patch.seed) * out == Vec3i(0) && !model.at(cell).is_air() && model.at(cell + out).is_air();
  });
}

Cells cells_of(const Stencil& stencil, const VoxelModel& /*model*/) {
  Cells cells;
  for (const auto& [cell, voxel] : VoxelModel::of(Internals::state(stencil.model)).voxels) cells.push_back(cell);
  return cells;
}

class ReferenceBrush {
 public:
  explicit ReferenceBrush(VoxelModel& model) : model_(model) {}

  void operator()(const Add& add) {
    put_where(add.shape, inked(add.ink), [](Voxel) { return true; });
  }
  void operator()(const Remove& remove) {
    put_where(remove.shape, {}, [](Voxel) { return true; });
  }
  void operator()(const Paint& paint) {
    put_where(paint.shape, inked(paint.ink), [](Voxel v) { return !v.is_air(); });
  }

  void operator()(const Replace& replace) {
    const auto matches = [&](Voxel voxel) {
      if (const Color* color = std::get_if<Color>(&replace.from)) return voxel.color(model_.materials) == *color;
      return voxel.is_material() && model_.materials[voxel.material_id()] == std::get<Material>(replace.from);
    };
    const Voxel to = inked(replace.to);
    if (replace.within) {
      put_where(*replace.within, to, matches);
      return;
    }
    for (const auto& [cell, voxel] : model_.voxels) {
      if (matches(voxel)) put(cell, to);
    }
  }

  /// This supports only patterns that are a whole state.
  void operator()(const ReplaceBlocks& replace) {
    (*this)(Replace{block_material(replace.from).value(), std::get<Ink>(replace.to), replace.within});
  }

  void operator()(const Stamp& stamp) {
    const VoxelModel source = VoxelModel::of(Internals::state(stamp.model));
    std::set<std::uint32_t> used;
    for (const auto& [cell, voxel] : source.voxels) {
      if (voxel.is_material()) used.insert(voxel.material_id());
    }
    for (std::uint32_t id = 0; id < source.materials.size(); ++id) {
      if (used.contains(id) || source.materials[id].palette_index) inked(source.materials[id]);
    }
    const auto turned = [&](Vec3i c) {
      c *= 1 - 2 * Vec3i(stamp.mirror);
      for (int i = 0; i < (stamp.turns.x & 3); ++i) c = {c.x, -c.z, c.y};
      for (int i = 0; i < (stamp.turns.y & 3); ++i) c = {c.z, c.y, -c.x};
      for (int i = 0; i < (stamp.turns.z & 3); ++i) c = {-c.y, c.x, c.z};
      return c;
    };
    Vec3i low = Box{}.min;
    for (const auto& [cell, voxel] : source.voxels) low = glm::min(low, turned(cell));
    for (const auto& [cell, voxel] : source.voxels) {
      put(turned(cell) - low + stamp.at, voxel.is_material() ? inked(source.materials[voxel.material_id()]) : voxel);
    }
  }

  void operator()(const Extrude& extrude) {
    const Vec3i out = normal(extrude.patch.face);
    const std::optional<Voxel> ink =
        extrude.ink && extrude.distance > 0 ? std::optional(inked(*extrude.ink)) : std::nullopt;
    for (const Vec3i cell : cells_of(extrude.patch, model_)) {
      for (int layer = 0; layer > extrude.distance; --layer) put(cell + layer * out, {});
      for (int layer = 1; layer <= extrude.distance; ++layer) {
        if (model_.at(cell + layer * out).is_air()) put(cell + layer * out, ink.value_or(model_.at(cell)));
      }
    }
  }

  void operator()(const Smooth& smooth) {
    const auto is_opaque = [&](Vec3i cell) { return model_.at(cell).in(Layer::opaque); };
    for (const Vec3i cell : std::visit([&](const auto& each) { return cells_of(each, model_); }, smooth.shape)) {
      const bool own = is_opaque(cell);
      const Vec3i first(0, own ? 1 : -1, 0);
      const std::array<Vec3i, 6> steps{{first, {-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}, -first}};
      const auto* const across = std::ranges::find_if(steps, [&](Vec3i step) { return is_opaque(cell + step) != own; });
      if (across == steps.end()) continue;
      int alike = 0;
      for_each_cell({cell - smooth.radius, cell + smooth.radius},
                    [&](Vec3i near) { alike += is_opaque(near) == own ? 1 : -1; });
      if (alike < 0) put(cell, model_.at(cell + *across));
    }
  }

  Cells finish() {
    // Colours are read before anything is written, and written where the result leaves uncoloured voxels bare.
    std::map<Vec3i, Voxel, CellOrder> derived;
    const auto after = [&](Vec3i cell) { return changes_.contains(cell) ? changes_.at(cell) : model_.at(cell); };
    Cells changed;
    for (const auto& [cell, voxel] : changes_) {
      changed.push_back(cell);
      for (int face = 0; face < 6 && !voxel.in(Layer::opaque); ++face) {
        const Vec3i next(Vec3l(cell) + Vec3l(normal(static_cast<Face>(face))));
        const auto color = after(next).is_uncolored() ? shown_color(model_, next) : std::nullopt;
        if (color) derived[next] = Voxel::derived(*color);
      }
    }
    for (const auto& [cell, voxel] : changes_) model_.set(cell, voxel);
    for (const auto& [cell, voxel] : derived) model_.set(cell, voxel);
    return changed;
  }

 private:
  Voxel inked(const Ink& ink) {
    if (const Color* color = std::get_if<Color>(&ink)) return Voxel::colored(*color);
    const auto& material = std::get<Material>(ink);
    const auto found = std::ranges::find(model_.materials, material);
    if (found == model_.materials.end()) return model_.add(material);
    return Voxel::of_material(static_cast<std::uint32_t>(found - model_.materials.begin()), material);
  }

  void put(Vec3i cell, Voxel voxel) {
    if (model_.at(cell) != voxel) changes_[cell] = voxel;
  }

  template <typename Test>
  void put_where(const Shape& shape, Voxel voxel, Test&& test) {
    for (const Vec3i cell : std::visit([&](const auto& each) { return cells_of(each, model_); }, shape)) {
      if (test(model_.at(cell))) put(cell, voxel);
    }
  }

  VoxelModel& model_;
  std::map<Vec3i, Voxel, CellOrder> changes_;
};

}  // namespace

std::vector<Vec3i> reference_apply(VoxelModel& model, const Edit& edit) {
  const std::size_t materials = model.materials.size();
  ReferenceBrush brush(model);
  std::visit(brush, edit);
  Cells changed = brush.finish();
  if (changed.empty()) model.materials.resize(materials);
  return changed;
}

Difference reference_diff(const VoxelModel& before, const VoxelModel& after) {
  const auto appearance = [](const VoxelModel& model, Vec3i cell) {
    const Voxel voxel = model.at(cell);
    const Material material = voxel.is_material() ? model.materials[voxel.material_id()] : Material{};
    return std::tuple(shown_color(model, cell), voxel.opacity(model.materials), material.emission, material.roughness,
                      material.metalness);
  };
  Difference found;
  for (const auto& [cell, voxel] : before.voxels) {
    if (after.at(cell).is_air()) {
      ++found.removed;
    } else if (appearance(before, cell) != appearance(after, cell)) {
      ++found.changed;
    }
  }
  found.added = after.voxels.size() + found.removed - before.voxels.size();
  return found;
}

}  // namespace cairn
