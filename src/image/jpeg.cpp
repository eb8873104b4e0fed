#include <stb_image_write.h>

#include <algorithm>

#include "base/file.hpp"
#include "cairn/image_files.hpp"
#include "formats/common/check_raster.hpp"

namespace cairn {

Result<void> write_jpeg(const Image& image, const std::filesystem::path& path, int quality) {
  CAIRN_TRY(check_raster(image, path));
  const auto [width, height] = image.size;
  if (quality < 1 || quality > 100)
    return fail(ErrorCode::invalid_argument, "{}: the quality must be from 1 to 100, not {}", path.string(), quality);
  if (std::max(width, height) > kMaxJpegSide)
    return fail(ErrorCode::too_large, "{}: a JPEG has at most {} pixels a side", path.string(), kMaxJpegSide);
  if (!std::ranges::all_of(image.pixels, [](Pixel pixel) { return pixel.a == 255; }))
    return fail(ErrorCode::invalid_argument, "{}: a JPEG cannot be transparent; write a PNG", path.string());

  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path));
  std::string jpeg;
  const auto append = [](void* text, void* bytes, int count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_jpg_to_func(append, &jpeg, width, height, sizeof(Pixel), image.pixels.data(), quality) == 0)
    return fail(ErrorCode::io, "{}: cannot encode a JPEG", path.string());
  CAIRN_TRY(file.write(jpeg));
  return file.commit();
}

}  // namespace cairn
