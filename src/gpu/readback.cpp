#include "gpu/readback.hpp"

#include <cstring>

#include "base/parallel.hpp"

namespace cairn::gpu {
namespace {

/// The buffer starts with the count of each tier's pixels.
constexpr std::size_t kCountBytes = sizeof(std::uint32_t) * glsl::kTierCounts;

std::array<std::uint32_t, 4> layers_of(const Band& band) {
  return {band.pixels, band.depths, band.radiances, band.alphas};
}

/// One thread cannot copy a large image as fast as a GPU draws it.
Result<void> copy_in_parallel(void* to, const std::byte* from, std::size_t bytes) {
  constexpr std::size_t kPiece = std::size_t{1} << 20;
  return parallel_for((bytes + kPiece - 1) / kPiece, [&](std::size_t i) -> Result<void> {
    std::memcpy(static_cast<std::byte*>(to) + i * kPiece, from + i * kPiece, std::min(kPiece, bytes - i * kPiece));
    return {};
  });
}

}  // namespace

Result<void> Readback::reserve(Size size, const Band& band, int rows) {
  constexpr std::array kPixelBytes{sizeof(Pixel), sizeof(float), sizeof(Radiance), sizeof(float)};
  size_ = size;
  std::size_t bytes = kCountBytes;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    layers_[i] = {.row_bytes = layers_of(band)[i] != 0 ? kPixelBytes[i] * size.width : 0, .offset = bytes};
    bytes += layers_[i].row_bytes * rows;
  }
  if (bytes <= bytes_) return {};
  cleanup_.run();
  bytes_ = 0;
  CAIRN_ASSIGN(buffer_, device_.buffer(bytes, Side::download, cleanup_));
  bytes_ = bytes;
  return {};
}

void Readback::record(VkCommandBuffer commands, VkBuffer heap, const Band& band, const Band& pixel_rows) {
  std::vector<VkBufferCopy> copies{{VkDeviceSize{4} * band.counts, 0, kCountBytes}};
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    Layer& layer = layers_[i];
    const Band& own = i == 0 ? pixel_rows : band;
    if (layer.row_bytes == 0 || own.rows == 0) continue;
    if (layer.rows == 0) layer.first_row = own.first_row;
    copies.push_back({VkDeviceSize{4} * layers_of(band)[i], layer.offset + layer.row_bytes * layer.rows,
                      layer.row_bytes * own.rows});
    layer.rows += own.rows;
  }
  vkCmdCopyBuffer(commands, heap, buffer_.handle, static_cast<std::uint32_t>(copies.size()), copies.data());
}

Result<void> Readback::deliver(Frame& frame) {
  const auto* const mapped = static_cast<const std::byte*>(buffer_.mapped);
  const auto take = [&](auto& image, Layer& layer) {
    auto* const pixels = resized(image, size_, layer.row_bytes != 0);
    if (pixels == nullptr) return Result<void>();
    return copy_in_parallel(pixels + static_cast<std::size_t>(layer.first_row) * size_.width, mapped + layer.offset,
                            layer.row_bytes * std::exchange(layer.rows, 0));
  };
  CAIRN_TRY(take(frame.image, layers_[0]));
  CAIRN_TRY(take(frame.depth, layers_[1]));
  CAIRN_TRY(take(frame.radiance, layers_[2]));
  CAIRN_TRY(take(frame.alpha, layers_[3]));
  std::copy_n(static_cast<const std::uint32_t*>(buffer_.mapped), frame.pixels_by_tier.size(),
              frame.pixels_by_tier.begin());
  return {};
}

}  // namespace cairn::gpu
