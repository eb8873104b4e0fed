// Brushes. Python gives each shape and each edit as a tuple that starts with its name.

#include "cairn/long_edits.hpp"
#include "job.hpp"
#include "module.hpp"

namespace cairn::python {
namespace {

FacePatch patch_of(nb::handle it) { return {as<Vec3i>(it[1]), as<Face>(it[2]), as<Box>(it[3]), as<bool>(it[4])}; }

Shape shape_of(nb::handle it) {
  const auto kind = as<std::string>(it[0]);
  if (kind == "box") return as<Box>(it[1]);
  if (kind == "sphere") return Sphere{as<Vec3d>(it[1]), as<double>(it[2])};
  if (kind == "cylinder") return Cylinder{as<Vec3d>(it[1]), as<Vec3d>(it[2]), as<double>(it[3])};
  if (kind == "line") return Line{as<Vec3d>(it[1]), as<Vec3d>(it[2]), as<double>(it[3])};
  if (kind == "flood") return Flood{as<Vec3i>(it[1]), as<Box>(it[2]), as<bool>(it[3])};
  if (kind == "patch") return patch_of(it);
  return Stencil{nb::cast<Snapshot>(it[1])};
}

std::optional<Shape> shape_or_none(nb::handle it) { return it.is_none() ? std::nullopt : std::optional(shape_of(it)); }

Ink ink_of(nb::handle it) { return nb::isinstance<nb::tuple>(it) ? Ink(as<Color>(it)) : Ink(as<Material>(it)); }

Edit edit_of(nb::handle it) {
  const auto kind = as<std::string>(it[0]);
  if (kind == "add") return Add{shape_of(it[1]), ink_of(it[2])};
  if (kind == "remove") return Remove{shape_of(it[1]), as<bool>(it[2])};
  if (kind == "paint") return Paint{shape_of(it[1]), ink_of(it[2])};
  if (kind == "smooth") return Smooth{shape_of(it[1]), as<int>(it[2])};
  if (kind == "replace") return Replace{ink_of(it[1]), ink_of(it[2]), shape_or_none(it[3])};
  if (kind == "replace_blocks") {
    ReplaceBlocks replace{.from = as<std::string>(it[1]), .within = shape_or_none(it[3])};
    if (nb::isinstance<nb::str>(it[2])) {
      replace.to = as<std::string>(it[2]);
    } else {
      replace.to = ink_of(it[2]);
    }
    return replace;
  }
  if (kind == "extrude")
    return Extrude{patch_of(it[1]), as<int>(it[2]), it[3].is_none() ? std::nullopt : std::optional(ink_of(it[3]))};
  return Stamp{nb::cast<Snapshot>(it[1]), as<Vec3i>(it[2]), as<Vec3i>(it[3]), glm::bvec3(as<Vec3i>(it[4]))};
}

/// Returns how many voxels changed, and how many stamped blocks could not turn.
nb::tuple apply_edits(const WorldHandle& self, nb::handle list, nb::handle progress) {
  std::vector<Edit> edits;
  for (const nb::handle each : list) edits.push_back(edit_of(each));
  std::uint64_t unturned = 0;
  Job job(progress);
  const std::uint64_t changed = job.run([&, world = self.use()]() -> Result<std::uint64_t> {
    for (const Edit& edit : edits) {
      const Stamp* stamp = std::get_if<Stamp>(&edit);
      if (stamp == nullptr) continue;
      CAIRN_TRY(validate(edit));
      CAIRN_ASSIGN(const std::uint64_t count, count_unturned_blocks(*stamp));
      unturned += count;
    }
    return apply_with_progress(*world, edits, job.progress());
  });
  return nb::make_tuple(changed, unturned);
}

}  // namespace

void bind_edits(nb::module_& module) { module.def("apply", apply_edits, nb::arg(), nb::arg(), nb::arg().none()); }

}  // namespace cairn::python
