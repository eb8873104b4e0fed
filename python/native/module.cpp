#include "module.hpp"

#include "common/times_of_day.hpp"
#include "job.hpp"

NB_MODULE(_core, module) {
  using namespace cairn::python;
  // Objects that a notebook or a daemon thread still holds at exit are not leaks.
  nb::set_leak_warnings(false);
  Py_AtExit(wait_for_jobs);

  module.attr("version") = CAIRN_VERSION;
  nb::dict hours;
  for (const auto& [name, minute] : cairn::cli::kNamedTimes) hours[name] = minute / 60.0;
  module.attr("named_hours") = hours;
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
