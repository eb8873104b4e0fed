#pragma once

#include "gpu/frame_data.hpp"
#include "gpu/ray_layout-glsl.hpp"
#include "gpu/resident_cut.hpp"

namespace cairn::gpu {

/// Describes the world or an object whose cut is on the device.
struct ShownSpace {
  ResidentCut* cut = nullptr;
  std::uint32_t render_materials = 0;  ///< The address of its material table.
  Box voxels;                          ///< The bounds of the voxels that can affect the frame.
  PlacedObject placed;                 ///< Its `box` is not set for the world.
  DitherMask pixels = kEveryPixel;
  std::uint32_t lamps = 0;  ///< The value of `RaySpace::lamps`.
};

struct ShownFrame {
  const FramePlan& plan;
  const RenderOptions& options;
  std::span<const ShownSpace> spaces;  ///< The world comes first.
  const FrameRecord& data;
  std::uint32_t data_at = 0;  ///< The address of `data` in the heap.
  const Band& band;           ///< The first band. No other has more rows.
};

/// What a shader needs to cast rays of its own at the frame that was prepared last.
struct RayScene {
  glsl::RayArguments arguments{};
  VkPipelineLayout layout = nullptr;
  bool has_non_solids = false;
  bool has_objects = false;
  bool has_quads = false;
};

/// Dispatches a compute shader that includes shaders/pixels.glsl over a band.
inline void dispatch_over(VkCommandBuffer commands, int width, const Band& band) {
  vkCmdDispatch(commands, (width + 7) / 8, (band.rows + 7) / 8, 1);
}

/// Turns resident cuts into pixels, by ray casting or by rasterising.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Packs a chunk for the device. It is a `Packer`, so any thread may call it.
  virtual Result<PackedChunk> pack(const ShownWorld& world, const TierChunk& chunk) = 0;

  /// Returns how many words of scratch memory it needs for each pixel of a band.
  virtual int scratch_words(const RenderOptions& /*options*/) const { return 0; }

  /// Allocates its large blocks, before chunks fragment the heap.
  virtual Result<void> reserve(const Band& /*band*/, const RenderOptions& /*options*/) { return {}; }

  /// Uploads what the frame needs besides its chunks. If the heap is full, it is called again with a coarser frame.
  virtual Result<void> prepare(const ShownFrame& frame) = 0;

  /// Only the ray caster has one.
  virtual RayScene ray_scene() const { return {}; }

  /// Records the commands that draw one band of that frame. It must not allocate from the heap or write to it.
  virtual Result<void> record(VkCommandBuffer commands, const Band& band) = 0;
};

Result<std::unique_ptr<Backend>> ray_backend(const Device& device, Heap& heap);

/// Its attachments take up to a third of the heap's size, in addition to the heap.
Result<std::unique_ptr<Backend>> raster_backend(const Device& device, Heap& heap);

}  // namespace cairn::gpu
