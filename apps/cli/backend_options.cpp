#include "backend_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "common/store_options.hpp"
#include "common/text.hpp"

namespace cairn::cli {
namespace {

/// Whether an orthographic view starts inside the world's bounds. The GPU holds only surfaces, so it cannot colour such
/// a cross-section.
bool cuts_the_world(const Scene& scene, const std::optional<Camera>& camera) {
  const Box bounds = scene.world().view().bounds().value_or(Box{});
  if (!camera || camera->projection != Projection::orthographic || bounds.empty()) return false;
  const Vec3d forward = camera->target - camera->eye;
  const Vec3d nearest = glm::mix(Vec3d(bounds.min), Vec3d(bounds.max) + 1.0, glm::lessThan(forward, Vec3d(0)));
  return glm::dot(nearest - camera->eye, forward) < 0;
}

/// Estimates whether a GPU would draw `frames` sooner than the CPU, counting the time that it takes to start.
/// docs/gpu.md has the measurements behind these numbers.
bool gpu_finishes_first(const RenderOptions& options, double frames) {
  constexpr double kGpuStartSeconds = 1;
  constexpr double kFlatRaySeconds = 8e-9;
  constexpr double kLitRaySeconds = 20e-9;
  constexpr double kPathSeconds = 300e-9;
  // This is for eight cores on every machine, because the back ends' pixels differ, and no result may depend on
  // threads.
  constexpr double kSpeedUp = 6;
  const bool is_traced = options.shading == Shading::path;
  const double pixels = static_cast<double>(options.size.width) * options.size.height;
  const int default_samples = is_traced ? kDefaultPathSamples : 1;
  const int samples = options.samples != 0 ? options.samples : default_samples;
  const double ray = options.shading == Shading::flat ? kFlatRaySeconds : kLitRaySeconds;
  double cpu = pixels * samples * (is_traced ? kPathSeconds : ray) / kSpeedUp;
  if (is_traced) cpu = std::min(cpu, options.path.seconds.value_or(cpu));
  return frames * cpu > kGpuStartSeconds;
}

}  // namespace

void Backend::declare(Options& options) {
  options.add(
      "--backend", choice_,
      choice_value<Choice>(
          {{"auto", Choice::automatic}, {"cpu", Choice::cpu}, {"gpu", Choice::gpu}, {"raster", Choice::raster}}),
      "gpu casts rays in a compute shader, and raster draws quads; auto takes a real GPU for a long job");
  options.add("--gpu-memory", options_.memory, bytes_value(kLeastGpuMemory),
              "What the GPU may hold; 512M by default. A view that needs more gets coarser");
}

Result<void> Backend::start(Shading shading) {
  if (choice_ == Choice::raster && shading == Shading::path)
    return usage_error("--backend raster cannot trace paths; use --backend gpu or cpu");
  if (choice_ == Choice::cpu || choice_ == Choice::automatic) return {};
  const Result<void> started = start_gpu();
  return started ? started : Error{started.error().code, started.error().message + "; or use --backend cpu"};
}

void Backend::plan(const RenderOptions& options, double frames) {
  if (choice_ == Choice::automatic && gpu_finishes_first(options, frames)) std::ignore = start_gpu();
}

Result<void> Backend::start_gpu() {
  options_.method = choice_ == Choice::raster ? GpuMethod::raster : GpuMethod::rays;
  options_.allow_software = choice_ != Choice::automatic;
  auto made = GpuRenderer::create(options_);
  if (!made) return made.error();
  renderer_ = std::make_unique<GpuRenderer>(std::move(*made));
  return {};
}

Result<void> Backend::draw(const Scene& scene, const RenderOptions& options, Frame& frame, ProgressBar& bar) {
  const bool may_fall_back = choice_ == Choice::automatic && status().gpu;
  if (may_fall_back && cuts_the_world(scene, options.camera)) {
    fall_back_to_cpu();
    return renderer_->draw(scene, options, frame);
  }
  Result<void> drawn = renderer_->draw(scene, options, frame);
  const double coarsening = status().gpu.value_or(GpuStatistics{}).coarsening;
  // A still image should not lose detail to a choice that the user did not make.
  const bool gives_way =
      drawn ? coarsening > 1 : drawn.error().code == ErrorCode::device || drawn.error().code == ErrorCode::too_large;
  if (may_fall_back && gives_way) {
    bar.wipe();
    warn(fmt::format("{}; drawing on the CPU", drawn ? "the view does not fit --gpu-memory" : drawn.error().message));
    fall_back_to_cpu();
    return renderer_->draw(scene, options, frame);
  }
  if (drawn && coarsening > 1 && !std::exchange(warned_, true)) {
    bar.wipe();
    warn(fmt::format("cells are up to {:.2g} times coarser than asked, to fit --gpu-memory", coarsening));
  }
  return drawn;
}

void Backend::fall_back_to_cpu() { renderer_ = std::make_unique<Renderer>(); }

}  // namespace cairn::cli
