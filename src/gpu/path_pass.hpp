#pragma once

#include "gpu/backend.hpp"
#include "path/passes.hpp"
#include "path/path_frame.hpp"

namespace cairn::gpu {

/// Path-traces a frame with shaders/path.comp, over the cuts that the ray caster has on the device. The host makes the
/// same tables as for the CPU, and denoises and develops the film.
class PathPass {
 public:
  PathPass(const Device& device, Heap& heap) : device_(device), heap_(heap) {}

  /// Uploads the frame's tables. If the heap is full, it is called again with a coarser frame.
  Result<void> prepare(const Scene& scene, const FramePlan& plan, const RenderOptions& options,
                       std::span<const ShownSpace> spaces, const RayScene& rays);

  Result<void> draw(paths::Passes& passes, Frame& frame);

  /// Gives the heap back what the last frame took.
  void release();

 private:
  Result<void> make_band(Size size);

  /// Leaves the sums of a band in `download_`, unless the passes are stopped first.
  Result<void> trace_band(Area band, paths::Pass pass, paths::Passes& passes);
  Result<void> trace_piece(Area band, int first_row, int rows, paths::Pass samples);

  const Device& device_;
  Heap& heap_;
  paths::PathCache cache_;
  paths::PathScene scene_{};
  glsl::RayArguments arguments_{};
  VkPipelineLayout layout_ = nullptr;
  VkPipeline pipeline_ = nullptr;
  std::map<std::array<std::uint32_t, 5>, VkPipeline> pipelines_;
  Cleanup cleanup_;

  Block tables_;
  Block record_;
  Block materials_;
  Block sums_;
  int band_rows_ = 0;
  std::size_t row_words_ = 0;
  DeviceBuffer download_;
  std::size_t download_words_ = 0;
  Cleanup download_cleanup_;

  double piece_paths_ = 0;  ///< How many paths one submission has. It follows the device's speed.
};

}  // namespace cairn::gpu
