#pragma once

#include "gpu/frame_data.hpp"
#include "gpu/heap.hpp"

namespace cairn::gpu {

/// Applies the far filter of view/frame_plan.hpp, band by band. A row is final only once the next one is drawn, so the
/// filtered rows lag one behind the drawn ones, and the last band has one more.
class FarFilterPass {
 public:
  /// The memory that it needs for each pixel of a band.
  static constexpr int kScratchWords = 2;

  FarFilterPass(const Device& device, Heap& heap) : device_(device), heap_(heap) {}

  /// Makes room for the bands of an image. The first band is `band`.
  Result<void> reserve(Size image, const Band& band);
  void release() { heap_.release(drawn_); }

  /// Returns the band that a back end must draw in place of `band`.
  Band to_draw(Band band) const;

  /// Returns `band` with the rows that `record` writes to its pixels.
  Band finished(Band band) const;

  /// Follows the commands that draw a band.
  void record(VkCommandBuffer commands, const Band& band) const;

 private:
  /// The rows of a band follow the last two of the band before.
  static constexpr int kKeptRows = 2;

  std::uint32_t row_at(int layer, int row) const;

  const Device& device_;
  Heap& heap_;
  Size size_;
  int band_rows_ = 0;
  Block drawn_;  // This has two layers: the pixels, and then their tiers.
  VkPipelineLayout layout_ = nullptr;
  VkPipeline pipeline_ = nullptr;
  Cleanup cleanup_;
};

}  // namespace cairn::gpu
