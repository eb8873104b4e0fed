#include "module.hpp"

#include "job.hpp"

NB_MODULE(_core, module) {
  using namespace cairn::python;
  // Objects that a notebook or a daemon thread still holds at exit are not leaks.
  nb::set_leak_warnings(false);
  Py_AtExit(wait_for_jobs);

  module.attr("version") = CAIRN_VERSION;
  module.def("limit_threads", limit_threads);
  bind_worlds(module);
  bind_scenes(module);
  bind_files(module);
  bind_cells(module);
  bind_edits(module);
  bind_meshes(module);
  bind_rays(module);
  bind_pictures(module);
}
