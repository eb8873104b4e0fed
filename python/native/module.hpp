#pragma once

// The parts of `cairn._core`, which python/cairn/_core.pyi describes.

#include <memory>

#include "cairn/world.hpp"
#include "convert.hpp"

namespace cairn::python {

/// A world that can be closed. The Python layer lets one thread at a time change it.
struct WorldHandle {
  WorldHandle() = default;
  explicit WorldHandle(World opened) : world(std::make_shared<World>(std::move(opened))) {}

  /// Raises if the world is closed. The caller's reference keeps it alive if another thread closes it meanwhile.
  std::shared_ptr<World> use() const;

  std::shared_ptr<World> world;
};

void bind_worlds(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_files(nb::module_& module);
void bind_cells(nb::module_& module);
void bind_edits(nb::module_& module);
void bind_meshes(nb::module_& module);
void bind_rays(nb::module_& module);
void bind_pictures(nb::module_& module);

}  // namespace cairn::python
