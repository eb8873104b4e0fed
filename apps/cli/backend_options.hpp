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

  /// `auto` takes the CPU unless there is a real GPU.
  Result<void> start(Shading shading);

  /// If the GPU fails, `auto` warns and falls back to the CPU. `bar` is wiped before a warning.
  Result<void> draw(const Scene& scene, const RenderOptions& options, Frame& frame, ProgressBar& bar);

  RendererStatus status() const { return renderer_->status(); }

 private:
  enum class Choice : std::uint8_t { automatic, cpu, gpu, raster };

  /// Permanently replaces the GPU that `auto` chose with the CPU.
  void fall_back_to_cpu();

  Choice choice_ = Choice::automatic;
  GpuOptions options_;
  std::unique_ptr<FrameRenderer> renderer_ = std::make_unique<Renderer>();
  bool warned_ = false;
};

}  // namespace cairn::cli
