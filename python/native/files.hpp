#pragma once

#include "cairn/io.hpp"
#include "job.hpp"

namespace cairn::python {

OpenOptions open_options(const nb::dict& given, Job& job);

/// Returns the option "packs", or else the built-in models.
BlockModels models_in(const nb::dict& given);

}  // namespace cairn::python
