#pragma once

#include <memory>

#include "cairn/gpu.hpp"
#include "common/options.hpp"
#include "common/progress_bar.hpp"

namespace cairn::cli {

/// Handles --backend and --gpu-memory, and owns the renderer that they choose.
class Backend {
 public:
  void declare(Options& options);

  /// Starts a GPU that was asked for by name.
  Result<void> start(Shading shading);

  /// Makes the choice of `auto`, for a job of this many frames. It looks for a real GPU only if one would finish first.
  void plan(const RenderOptions& options, double frames);

  /// If the GPU fails, `auto` warns and falls back to the CPU. `bar` is wiped before a warning.
  Result<void> draw(const Scene& scene, const RenderOptions& options, Frame& frame, ProgressBar& bar);

  RendererStatus status() const { return renderer_->status(); }

 private:
  enum class Choice : std::uint8_t { automatic, cpu, gpu, raster };

  Result<void> start_gpu();

  /// Permanently replaces the GPU that `auto` chose with the CPU.
  void fall_back_to_cpu();

  Choice choice_ = Choice::automatic;
  GpuOptions options_;
  std::unique_ptr<FrameRenderer> renderer_ = std::make_unique<Renderer>();
  bool warned_ = false;
};

}  // namespace cairn::cli
