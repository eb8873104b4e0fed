#pragma once

#include "gpu/frame_data.hpp"
#include "gpu/resident_cut.hpp"

namespace cairn::gpu {

/// The world or an object, with its cut on the device.
struct ShownSpace {
  ResidentCut* cut = nullptr;
  std::uint32_t render_materials = 0;  ///< Where its table of looks is.
  Box voxels;                          ///< Around all that matters of it.
  PlacedObject placed;                 ///< The world has no box.
  DitherMask pixels = kEveryPixel;
};

struct ShownFrame {
  const FramePlan& plan;
  const RenderOptions& options;
  std::span<const ShownSpace> spaces;  ///< The world's first.
  const FrameData& data;
  std::uint32_t data_at = 0;  ///< In the heap.
  const Band& band;           ///< The first, and none has more rows.
};

/// Runs a compute shader that includes shaders/pixels.glsl over a band.
inline void dispatch_over(VkCommandBuffer commands, int width, const Band& band) {
  vkCmdDispatch(commands, (width + 7) / 8, (band.rows + 7) / 8, 1);
}

/// A way to turn resident cuts into pixels.
class Backend {
 public:
  virtual ~Backend() = default;

  /// As `Packer`.
  virtual Result<PackedChunk> pack(const ShownWorld& world, const TierChunk& chunk) = 0;

  /// The words that it needs for each pixel of a band.
  virtual int scratch_words(const RenderOptions& /*options*/) const { return 0; }

  /// Takes its large blocks, before chunks leave only small gaps.
  virtual Result<void> reserve(const Band& /*band*/, const RenderOptions& /*options*/) { return {}; }

  /// Uploads what the frame needs beyond its chunks. If that fails for want of room, it is called again with less.
  virtual Result<void> prepare(const ShownFrame& frame) = 0;

  /// Adds the commands that draw one band of that frame. It must not call on the heap.
  virtual Result<void> record(VkCommandBuffer commands, const Band& band) = 0;
};

Result<std::unique_ptr<Backend>> ray_backend(const Device& device, Heap& heap);

/// Its images take up to a third as much as the heap again.
Result<std::unique_ptr<Backend>> raster_backend(const Device& device, Heap& heap);

}  // namespace cairn::gpu
