#pragma once

#include <memory>

#include "view/frame_plan.hpp"

namespace cairn::paths {

struct PathCache;

/// Path-traces a frame on the CPU. It makes `cache` if that is null.
Result<void> draw_on_cpu(const Scene& scene, const FramePlan& plan, const RenderOptions& options,
                         std::shared_ptr<PathCache>& cache, Frame& frame);

}  // namespace cairn::paths
