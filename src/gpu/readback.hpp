#pragma once

#include "gpu/frame_data.hpp"
#include "gpu/heap.hpp"

namespace cairn::gpu {

/// Brings rows of one frame's images from the heap to the host, through a buffer that both can reach.
class Readback {
 public:
  explicit Readback(const Device& device) : device_(device) {}

  /// Makes room for `rows` rows of each image that `band` has. No earlier copy may still be running.
  Result<void> reserve(Size size, const Band& band, int rows);

  /// Records the copy of a band, whose finished pixels are those of `pixel_rows`. Bands may follow each other until
  /// the reserved rows are full.
  void record(VkCommandBuffer commands, VkBuffer heap, const Band& band, const Band& pixel_rows);

  /// Copies those bands into `frame`, once their commands are done.
  Result<void> deliver(Frame& frame);

 private:
  /// Holds the rows of one image.
  struct Layer {
    std::size_t row_bytes = 0;  ///< This is 0 if the frame has no such image.
    std::size_t offset = 0;
    int first_row = 0;
    int rows = 0;
  };

  const Device& device_;
  Size size_;
  std::array<Layer, 4> layers_{};  // Pixels, depths, radiances and alphas.
  DeviceBuffer buffer_;
  std::size_t bytes_ = 0;
  Cleanup cleanup_;
};

}  // namespace cairn::gpu
