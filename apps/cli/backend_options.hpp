#pragma once

#include <optional>

#include "cairn/gpu.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// --backend and --gpu-memory, and the renderer that they choose.
class Backend {
 public:
  void declare(Options& options);

  /// `auto` takes the CPU unless there is a real GPU.
  Result<void> start();

  /// `auto` goes on with the CPU, after a warning, if the GPU fails.
  Result<void> draw(const Scene& scene, const RenderOptions& options, Frame& frame);

  /// As `--backend` names it.
  std::string name() const;
  std::string device() const { return gpu_ ? gpu_->device() : Renderer::device(); }

  /// Of the last frame. None for the CPU.
  std::optional<GpuStatistics> statistics() const { return gpu_ ? std::optional(gpu_->statistics()) : std::nullopt; }

 private:
  enum class Choice : std::uint8_t { automatic, cpu, gpu, raster };

  Choice choice_ = Choice::automatic;
  GpuOptions options_;
  Renderer cpu_;
  std::optional<GpuRenderer> gpu_;
  bool warned_ = false;
};

}  // namespace cairn::cli
