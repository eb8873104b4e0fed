#include "work/dab.hpp"

#include <cmath>
#include <glm/common.hpp>

#include "cairn/building.hpp"

namespace cairn::editor {
namespace {

Box around(Vec3d from, Vec3d to, double radius) {
  return {cell_at(glm::min(from, to) - radius), cell_at(glm::max(from, to) + radius + 1.0)};
}

struct ShapeBounds {
  Box operator()(const Sphere& sphere) const { return around(sphere.center, sphere.center, sphere.radius); }
  Box operator()(const Box& box) const { return box; }
  Box operator()(const Flood& flood) const { return flood.within; }
  Box operator()(const FacePatch& patch) const { return patch.within; }
  Box operator()(const Stencil& stencil) const { return bounds_of(stencil.model); }
  Box operator()(const auto& rod) const { return around(rod.from, rod.to, rod.radius); }
};

/// A block is turned by where the camera looks, as the game's crosshair is always in the middle. A camera that looks
/// straight down counts as facing the top of the screen.
BlockClick click_on(const Pointer& pointer, const Target& on) {
  return {on.cell, on.face(), on.point, pointer.ahead + 1e-3 * pointer.up};
}

FacePatch patch_at(const Pointer& pointer, const Target& on) {
  return {on.cell, on.face(), box_around(on.cell, kLargestBrush), pointer.brush.crosses_colors};
}

/// Returns the centre of the brush. A cylinder stands on its face, or is sunk into it, and any shape stands on the
/// floor. Other shapes are centred on the first cell, or with an even size on one of its corners.
Vec3d centre_of(const Pointer& pointer, const Target& on) {
  const Brush& brush = pointer.brush;
  Vec3d offset(brush.size % 2 == 0 ? 0.5 : 0);
  if (brush.shape == BrushShape::cylinder || (!on.solid && on.normal.y > 0)) {
    const int axis = axis_of(on.normal);
    offset[axis] = (brush.tool == Tool::add ? 1 : -1) * on.normal[axis] * (brush.size - 1) / 2.0;
  }
  return Vec3d(first_cell(pointer, on)) + offset;
}

Result<Shape> line_between(const Pointer& pointer, Vec3d from, Vec3d to) {
  const double radius = pointer.brush.size / 2.0;
  if (from == to) return Shape(Sphere{to, radius});
  if (pointer.brush.size > 1) return Shape(Line{from, to, radius});
  const Material* block = pointer.block();
  const bool must_join = block != nullptr && block->form == Form::shaped;
  CAIRN_ASSIGN(const std::vector<Vec3i> cells, thin_line(cell_at(from), cell_at(to), must_join));
  CAIRN_ASSIGN(Stencil stencil, stencil_of(cells));
  return Shape(std::move(stencil));
}

Result<Shape> shape_of(const Pointer& pointer, const Target& from, const Target& to) {
  const Brush& brush = pointer.brush;
  const Vec3d centre = centre_of(pointer, to);
  const Vec3i cell = first_cell(pointer, to);
  const double half = (brush.size - 1) / 2.0;
  switch (brush.shape) {
    case BrushShape::box: return Shape(Box{cell_at(centre - half), cell_at(centre + half)});
    case BrushShape::cylinder:
      return Shape(Cylinder{centre - half * Vec3d(to.normal), centre + half * Vec3d(to.normal), brush.size / 2.0});
    case BrushShape::flood: {
      Box within = box_around(cell, std::min(4 * brush.size, kLargestBrush));
      // Like a liquid, an adding flood fill rises no higher than its seed. It does not run under the floor.
      if (brush.tool == Tool::add) {
        within.max.y = cell.y;
        within.min.y = std::max(within.min.y, std::min(pointer.floor, cell.y));
      }
      return Shape(Flood{.seed = cell, .within = within});
    }
    case BrushShape::corners: return Shape(Box{cell, cell});
    case BrushShape::face: return Shape(patch_at(pointer, to));
    case BrushShape::sphere:
    case BrushShape::line: break;
  }
  return line_between(pointer, centre_of(pointer, from), centre);
}

/// A flood that starts in air has nothing in common with one that starts in a voxel.
Result<bool> is_true_image(const Snapshot& world, const Edit& edit, const Edit& image) {
  const auto flood_of = [](const Edit& of) {
    const Add* add = std::get_if<Add>(&of);
    return add != nullptr ? std::get_if<Flood>(&add->shape) : nullptr;
  };
  if (flood_of(edit) == nullptr) return true;
  CAIRN_ASSIGN(const bool is_solid, world.view().solid(flood_of(image)->seed));
  return !is_solid;
}

Result<Edits> with_images(const Snapshot& world, const Symmetry& symmetry, Edits edits) {
  for (int axis = 0; axis < 3; ++axis) {
    const MirrorPlane plane{axis, std::llround(2 * symmetry.centre[axis]) - 1};
    for (std::size_t i = 0, count = symmetry.axes[axis] ? edits.size() : 0; i < count; ++i) {
      CAIRN_ASSIGN(Edit image, mirrored(edits[i], plane));
      CAIRN_ASSIGN(const bool is_wanted, is_true_image(world, edits[i], image));
      if (is_wanted) edits.push_back(std::move(image));
    }
  }
  // The original comes last, so that it wins where an image overlaps it.
  if (symmetry.axes != glm::bvec3(false)) std::ranges::reverse(edits);
  return edits;
}

Ink ink_for(const Pointer& pointer, const Target& on) {
  const Material* block = pointer.block();
  return block != nullptr ? Ink(block_as_placed(*block, click_on(pointer, on))) : pointer.ink;
}

}  // namespace

Vec3i first_cell(const Pointer& pointer, const Target& on) {
  return cell_at(Vec3d(on.cell) + Vec3d(pointer.brush.tool == Tool::add ? on.normal : Vec3i(0)));
}

Result<Edits> tool_over(const Snapshot& world, const Pointer& pointer, const Shape& shape, const Target& on) {
  Edit edit = Remove{shape};
  if (pointer.brush.tool == Tool::add) edit = Add{shape, ink_for(pointer, on)};
  if (pointer.brush.tool == Tool::paint) edit = Paint{shape, pointer.ink};
  if (pointer.brush.tool == Tool::smooth) edit = Smooth{shape, std::clamp(pointer.brush.size / 5, 1, kMaxSmoothRadius)};
  CAIRN_TRY(validate(edit));
  return with_images(world, pointer.symmetry, {edit});
}

Result<Edits> extrusion(const Snapshot& world, const Pointer& pointer, const Target& on, int distance) {
  Extrude extrude{patch_at(pointer, on), distance};
  if (!pointer.brush.repeats_colors) extrude.ink = ink_for(pointer, on);
  CAIRN_ASSIGN(Edits edits, with_images(world, pointer.symmetry, {extrude}));
  // Each image finds its patch on the surface as it is now, which the one before it would change. A face that lies
  // across the mirror would then be pushed twice.
  if (edits.size() == 1 || distance > 0) return edits;
  Edits removals;
  for (const Edit& edit : edits) {
    CAIRN_ASSIGN(Snapshot cells, preview(world, edit));
    removals.emplace_back(Remove{Stencil{std::move(cells)}});
  }
  return removals;
}

Result<Edits> dab(const Snapshot& world, const Pointer& pointer, const Target& from, const Target& to) {
  const Brush& brush = pointer.brush;
  if (pointer.places_one_block()) {
    CAIRN_ASSIGN(Edits placed, place_block(world, *pointer.block(), click_on(pointer, to)));
    return with_images(world, pointer.symmetry, std::move(placed));
  }
  if (brush.shape == BrushShape::face && brush.tool <= Tool::remove)
    return extrusion(world, pointer, to, brush.tool == Tool::add ? 1 : -1);
  CAIRN_ASSIGN(const Shape shape, shape_of(pointer, from, to));
  return tool_over(world, pointer, shape, brush.shape == BrushShape::line ? from : to);
}

Stamp placed_on(Stamp stamp, const Target& target) {
  const Box bounds = bounds_of(stamp.model);
  Vec3d span = Vec3d(bounds.max) - Vec3d(bounds.min);
  if (stamp.turns.y % 2 != 0) std::swap(span.x, span.z);
  const Vec3d normal(target.normal);
  stamp.at = cell_at(Vec3d(target.cell) + normal - glm::floor(span * (1.0 - normal) / 2.0));
  return stamp;
}

Result<Edits> edits_under(const Snapshot& world, const Pointer& pointer, const std::optional<Stamp>& floating) {
  if (!floating && !pointer.brush.sculpts()) return Edits();
  CAIRN_ASSIGN(auto target, floating ? target_of(world, pointer) : brush_target(world, pointer));
  if (!target) return Edits();
  if (floating) return Edits{placed_on(*floating, *target)};
  return dab(world, pointer, *target, *target);
}

Box bounds_of(const Edit& edit) {
  return std::visit(
      [](const auto& each) {
        if constexpr (requires { each.shape; }) {
          return std::visit(ShapeBounds{}, each.shape);
        } else {
          return Box::everywhere();
        }
      },
      edit);
}

}  // namespace cairn::editor
