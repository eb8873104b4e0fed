#pragma once

// Drawing with Vulkan. This header belongs to the library cairn::gpu, which loads the driver at run time.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cairn/render.hpp"

namespace cairn {

enum class GpuMethod : std::uint8_t {
  rays,    ///< A compute shader casts rays.
  raster,  ///< The mesher's quads are drawn as instances.
};

/// The range of `GpuOptions::memory`, in bytes. Memory above the upper limit is not used.
inline constexpr std::uint64_t kLeastGpuMemory = std::uint64_t{1} << 20;
inline constexpr std::uint64_t kMostGpuMemory = std::uint64_t{2} << 30;

struct GpuOptions {
  GpuMethod method = GpuMethod::rays;
  std::uint64_t memory = std::uint64_t{512} << 20;  ///< A view that needs more is drawn with coarser detail.
  bool allow_software = true;                       ///< Whether to accept a driver that runs on the CPU.

  /// More Vulkan extensions, for a host that shows the frames in a window.
  std::vector<std::string> instance_extensions{};
  std::vector<std::string> device_extensions{};
};

/// The renderer's Vulkan handles, with which a host creates its surface, swapchain and user interface. They last as
/// long as the renderer. The queue supports graphics, and the host must not use it during a call to the renderer.
struct VulkanHandles {
  void* instance = nullptr;
  void* physical_device = nullptr;
  void* device = nullptr;
  void* queue = nullptr;
  std::uint32_t queue_family = 0;
};

/// An image that the host owns, such as a swapchain's. It must have the frame's size and four bytes a pixel, and be
/// usable as a transfer destination.
struct VulkanImage {
  void* image = nullptr;
  bool blue_first = false;  ///< For the formats B8G8R8A8, rather than R8G8B8A8. The bytes are sRGB either way.
  void* wait = nullptr;     ///< A semaphore to wait for before the image is written, if any.
};

/// Draws the same images as `Renderer`, on a GPU. It keeps the surfaces of the visible chunks in the GPU's memory.
///
/// After an error with `ErrorCode::device`, create a new renderer. After any other error it is still usable.
class GpuRenderer final : public FrameRenderer {
 public:
  /// Picks the best device with Vulkan 1.2. If there is none, it fails with `ErrorCode::unsupported` and says why.
  static Result<GpuRenderer> create(const GpuOptions& options = {});

  GpuRenderer(GpuRenderer&&) noexcept;
  GpuRenderer& operator=(GpuRenderer&&) noexcept;
  ~GpuRenderer() override;

  using FrameRenderer::draw;
  Result<void> draw(const Scene& scene, const RenderOptions& options, Frame& frame) override;
  RendererStatus status() const override;

  /// Draws into the host's image, with no copy through the CPU, and returns once the work is on the queue. The image is
  /// left in the layout TRANSFER_DST_OPTIMAL: what the host submits next needs a barrier from that transfer. Of
  /// `frame`, only `lod` and `complete` are filled. The `progress` callback is not called.
  Result<void> draw_into(const VulkanImage& image, const Scene& scene, const RenderOptions& options, Frame& frame);

  /// These two are `draw` in halves, so that reading one frame back overlaps drawing the next. `queue` returns once the
  /// frame is on the device's queue, and reports no progress. `take` waits for the oldest queued frame. At most two can
  /// be queued, and none that is path-traced.
  Result<void> queue(const Scene& scene, const RenderOptions& options);
  Result<void> take(Frame& frame);

  /// Returns the name of the device, as in "NVIDIA H100 80GB HBM3".
  std::string device() const;
  VulkanHandles vulkan() const;
  GpuStatistics statistics() const;

 private:
  class State;
  explicit GpuRenderer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace cairn
