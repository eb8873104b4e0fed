#include "base/picture.hpp"

#include <stb_image.h>

#include <climits>
#include <memory>

#include "base/error.hpp"

namespace cairn {

Result<Image> decode_picture(Bytes file, std::int64_t max_pixels) {
  const auto bytes = static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
  const auto unreadable = [] {
    return fail(ErrorCode::damaged, "the picture cannot be read: {}", stbi_failure_reason());
  };
  Image image;
  auto& [width, height] = image.size;
  if (stbi_info_from_memory(file.data(), bytes, &width, &height, nullptr) == 0) return unreadable();
  if (std::int64_t{width} * height > max_pixels) {
    return fail(ErrorCode::too_large, "a picture of {}x{} passes the limit of {} pixels", width, height, max_pixels);
  }
  const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(file.data(), bytes, &width, &height, nullptr, sizeof(Pixel)), stbi_image_free);
  if (pixels == nullptr) return unreadable();
  if (width <= 0 || height <= 0) return fail(ErrorCode::damaged, "the picture has no pixels");
  const auto* first = static_cast<const Pixel*>(pixels.get());
  image.pixels.assign(first, first + std::ptrdiff_t{width} * height);
  return image;
}

}  // namespace cairn
