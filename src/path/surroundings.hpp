#pragma once

#include "path/tables.hpp"
#include "view/frame_plan.hpp"

namespace cairn::paths {

/// Sets up a frame's sky, sun or moon, and haze, and adds their tables.
Result<PathSky> add_surroundings(const FramePlan& plan, const RenderOptions& options, Tables& tables);

}  // namespace cairn::paths
