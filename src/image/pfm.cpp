// A Portable Float Map has "PF" for three channels or "Pf" for one, a width, a height, and a scale that is negative for
// little-endian floats. Its rows go from the bottom up.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/cursor.hpp"
#include "base/file.hpp"
#include "cairn/image_files.hpp"
#include "formats/common/check_raster.hpp"
#include "image/decoders.hpp"
#include "platform/numbers.hpp"

namespace cairn {
namespace {

template <typename T>
Result<void> write_float_map(const Raster<T>& raster, std::string_view kind, const std::filesystem::path& path) {
  CAIRN_TRY(check_raster(raster, path));
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path));
  CAIRN_TRY(file.write(fmt::format("{}\n{} {}\n-1.0\n", kind, raster.size.width, raster.size.height)));
  for (int y = raster.size.height - 1; y >= 0; --y) CAIRN_TRY(file.write(row_of(raster, y)));
  return file.commit();
}

/// Removes the spaces and the number at the start of `text`. Returns 0 if there is no number.
template <typename T>
T take_header_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  T number = 0;
  text = read_number(text, number).rest;
  return number;
}

}  // namespace

Result<void> write_pfm(const DepthImage& depth, const std::filesystem::path& path) {
  return write_float_map(depth, "Pf", path);
}

Result<void> write_pfm(const Raster<Radiance>& radiance, const std::filesystem::path& path) {
  return write_float_map(radiance, "PF", path);
}

Result<Raster<Radiance>> decode_pfm(Bytes file, std::int64_t max_pixels) {
  const bool has_color = file[1] == 'F';
  std::string_view rest = as_text(file).substr(2);
  const auto width = take_header_number<int>(rest);
  const auto height = take_header_number<int>(rest);
  const auto scale = take_header_number<double>(rest);
  if (!std::isnormal(scale)) return fail(ErrorCode::damaged, "the PFM header needs a width, a height and a scale");
  CAIRN_TRY(check_map_size(width, height, max_pixels));

  const std::size_t count = static_cast<std::size_t>(width) * height;
  const std::size_t bytes = count * (has_color ? sizeof(Radiance) : sizeof(float));
  Cursor input(as_bytes(rest));
  input.skip(rest.starts_with("\r\n") && rest.size() == bytes + 2 ? 2 : 1);
  if (input.remaining() < bytes) return fail(ErrorCode::damaged, "the picture is cut short");

  const auto next = [&] {
    auto value = input.read<std::array<std::uint8_t, sizeof(float)>>();
    if (scale > 0) std::ranges::reverse(value);
    return std::bit_cast<float>(value);
  };
  Raster<Radiance> map{{width, height}, std::vector<Radiance>(count)};
  for (int y = height - 1; y >= 0; --y) {
    for (Radiance& texel : std::span(map.pixels).subspan(static_cast<std::size_t>(y) * width, width)) {
      texel.r = next();
      texel.g = has_color ? next() : texel.r;
      texel.b = has_color ? next() : texel.r;
    }
  }
  return map;
}

}  // namespace cairn
