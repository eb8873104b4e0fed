#pragma once

#include <memory>

#include "cairn/gpu.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// Handles --backend and --gpu-memory, and owns the renderer that they choose.
class Backend {
 public:
  void declare(Options& options);

  /// `auto` takes the CPU unless there is a real GPU.
  Result<void> start();

  /// If the GPU fails, `auto` warns and falls back to the CPU.
  Result<void> draw(const Scene& scene, const RenderOptions& options, Frame& frame);

  RendererStatus status() const { return renderer_->status(); }

 private:
  enum class Choice : std::uint8_t { automatic, cpu, gpu, raster };

  /// Shows a progress bar if the frame takes long.
  Result<void> draw_once(const Scene& scene, RenderOptions options, Frame& frame);

  /// Permanently replaces the GPU that `auto` chose with the CPU.
  void fall_back_to_cpu();

  Choice choice_ = Choice::automatic;
  GpuOptions options_;
  std::unique_ptr<FrameRenderer> renderer_ = std::make_unique<Renderer>();
  bool warned_ = false;
};

}  // namespace cairn::cli
