#include "base/image_decoder.hpp"

#include <libdeflate.h>
#include <stb_image.h>

#include <algorithm>
#include <array>
#include <climits>
#include <memory>

#include "base/cursor.hpp"
#include "base/error.hpp"

namespace cairn {
namespace {

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
constexpr std::string_view kJpegSignature = "\xff\xd8";

/// Recognises PNG, JPEG, BMP and TGA. A TGA's only signature is a second byte of 0 or 1.
bool is_usual_image(std::string_view file) {
  return file.starts_with(kPngSignature) || file.starts_with(kJpegSignature) || file.starts_with("BM") ||
         (file.size() > 1 && (file[1] == 0 || file[1] == 1));
}

/// Recognises GIF, Photoshop, Radiance, Softimage and Netpbm.
bool is_rare_image(std::string_view file) {
  constexpr auto kSignatures =
      std::to_array<std::string_view>({"GIF8", "8BPS", "#?RADIANCE", "#?RGBE", "\x53\x80\xf6\x34", "P5", "P6"});
  return std::ranges::any_of(kSignatures, [&](std::string_view signature) { return file.starts_with(signature); });
}

/// Feeds a file to stb_image through callbacks. When it reads from memory, stb_image pads the input with zeros. It then
/// misses truncation in the rare formats, and loops forever on the empty runs of a Radiance file.
struct ImageStream {
  static int read(void* user, char* out, int most) {
    auto& stream = *static_cast<ImageStream*>(user);
    const Bytes taken = stream.rest.first(std::min<std::size_t>(stream.rest.size(), most));
    stream.rest = stream.rest.subspan(taken.size());
    std::fill(std::ranges::copy(as_text(taken), out).out, out + most, stream.filler);
    stream.overran = stream.overran || taken.empty();
    return taken.empty() ? most : static_cast<int>(taken.size());
  }

  static void skip(void* user, int count) {
    Bytes& rest = static_cast<ImageStream*>(user)->rest;
    rest = rest.subspan(std::min<std::size_t>(rest.size(), count));
  }

  static int at_end(void* user) { return static_cast<int>(static_cast<ImageStream*>(user)->rest.empty()); }

  Bytes rest;
  char filler = 0;  // The byte that reads past the end of the file return.
  bool overran = false;
};

/// Checks a PNG's sizes first, because stb_image trusts the lengths of its chunks and inflates its data without limit.
Result<void> check_png(Bytes file, std::uint64_t least_bytes, std::uint64_t most_bytes) {
  Buffer packed;
  Cursor input(file.subspan(kPngSignature.size()));
  while (true) {
    const auto length = input.read<std::array<std::uint8_t, 4>>();
    const std::string_view type = as_text(input.take(4));
    if (type == "IEND") break;
    const Bytes content = input.take(std::uint32_t{length[0]} << 24 | length[1] << 16 | length[2] << 8 | length[3]);
    input.skip(4);
    if (input.overran()) return fail(ErrorCode::damaged, "the picture is cut short, or has a wrong length");
    if (type == "IDAT") packed.insert(packed.end(), content.begin(), content.end());
  }
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (inflater == nullptr) throw std::bad_alloc();
  // Skip zlib's header and checksum, because some programs write a wrong checksum.
  const Bytes stream = Bytes(packed).subspan(std::min<std::size_t>(packed.size(), 2));
  Buffer plain(most_bytes);
  std::size_t size = 0;
  if (libdeflate_deflate_decompress(inflater.get(), stream.data(), stream.size(), plain.data(), plain.size(), &size) ==
          LIBDEFLATE_SUCCESS &&
      size >= least_bytes) {
    return {};
  }
  return fail(ErrorCode::damaged, "the picture's data is damaged, or is more than its size needs");
}

/// Counts a JPEG's scans. Decoding makes one pass over the whole image for each.
std::uint64_t jpeg_scans(std::string_view file) {
  constexpr std::string_view kMarker = "\xff\xda";
  std::uint64_t scans = 0;
  for (std::size_t at = file.find(kMarker); at != std::string_view::npos; at = file.find(kMarker, at + 1)) ++scans;
  return scans;
}

}  // namespace

Result<void> budget_texture(std::uint64_t pixels, ResourceBudget& budget) {
  budget.spend(5 * pixels);
  return budget.hold(pixels, 6);
}

Result<Image> decode_image(Bytes file, std::int64_t max_pixels, ResourceBudget& budget) {
  const bool is_rare = is_rare_image(as_text(file));
  if (!is_rare && !is_usual_image(as_text(file))) {
    return fail(ErrorCode::unsupported,
                "the picture cannot be read: it is not a PNG, JPEG, TGA, BMP, GIF, PSD, HDR, PIC or PNM file");
  }
  const auto bytes = static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
  const auto unreadable = [] {
    return fail(ErrorCode::damaged, "the picture cannot be read: {}", stbi_failure_reason());
  };
  Image image;
  auto& [width, height] = image.size;
  if (stbi_info_from_memory(file.data(), bytes, &width, &height, nullptr) == 0) return unreadable();
  if (width <= 0 || height <= 0) return fail(ErrorCode::damaged, "the picture has no pixels");
  if (std::int64_t{width} * height > max_pixels) {
    return fail(ErrorCode::too_large, "a picture of {}x{} passes the limit of {} pixels", width, height, max_pixels);
  }
  const std::uint64_t count = static_cast<std::uint64_t>(width) * height;
  const std::uint64_t stored_bytes = stbi_is_16_bit_from_memory(file.data(), bytes) != 0 ? 8 : 4;
  // stb_image writes such a file's pixels to a buffer of half the size that it then reads.
  if (stored_bytes == 8 && file[0] == 'P')
    return fail(ErrorCode::unsupported, "the picture cannot be read: it is a PNM file of 16 bits");
  const std::uint64_t scratch_bytes = count * (is_rare ? 17 : 3 * stored_bytes - 7);
  CAIRN_TRY(budget.work(file.size(), as_text(file).starts_with("GIF8") ? 64 : 1));
  CAIRN_TRY(budget_texture(count, budget));
  CAIRN_TRY(budget.hold(scratch_bytes));
  budget.release(scratch_bytes);
  // Each row starts with a filter byte, and interlacing nearly doubles the number of rows.
  if (as_text(file).starts_with(kPngSignature))
    CAIRN_TRY(check_png(file, count / 8, (count + height) * stored_bytes + 1024));
  if (as_text(file).starts_with(kJpegSignature)) CAIRN_TRY(budget.work(jpeg_scans(as_text(file)), count / 8));

  const stbi_io_callbacks callbacks{ImageStream::read, ImageStream::skip, ImageStream::at_end};
  ImageStream stream{file, static_cast<char>(file[0] == '#')};
  const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
      is_rare ? stbi_load_from_callbacks(&callbacks, &stream, &width, &height, nullptr, sizeof(Pixel))
              : stbi_load_from_memory(file.data(), bytes, &width, &height, nullptr, sizeof(Pixel)),
      stbi_image_free);
  if (stream.overran) return fail(ErrorCode::damaged, "the picture is cut short");
  if (pixels == nullptr) return unreadable();
  const auto* first = static_cast<const Pixel*>(pixels.get());
  image.pixels.assign(first, first + std::ptrdiff_t{width} * height);
  return image;
}

Result<Raster<Radiance>> decode_hdr(Bytes file, std::int64_t max_pixels) {
  const auto unreadable = [] {
    return fail(ErrorCode::damaged, "the picture cannot be read: it is not valid RGBE with rows from the top down");
  };
  const auto bytes = static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX));
  Raster<Radiance> map;
  auto& [width, height] = map.size;
  if (stbi_is_hdr_from_memory(file.data(), bytes) == 0 ||
      stbi_info_from_memory(file.data(), bytes, &width, &height, nullptr) == 0 || width <= 0 || height <= 0)
    return unreadable();
  const std::int64_t count = std::int64_t{width} * height;
  if (count > max_pixels) {
    return fail(ErrorCode::too_large, "a picture of {}x{} passes the limit of {} pixels", width, height, max_pixels);
  }
  // A run of 127 pixels takes eight bytes.
  if (count / 16 > bytes) return fail(ErrorCode::damaged, "the picture is cut short");

  const stbi_io_callbacks callbacks{ImageStream::read, ImageStream::skip, ImageStream::at_end};
  ImageStream stream{file, 1};
  const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
      stbi_loadf_from_callbacks(&callbacks, &stream, &width, &height, nullptr, 3), stbi_image_free);
  if (stream.overran) return fail(ErrorCode::damaged, "the picture is cut short");
  if (pixels == nullptr) return unreadable();
  const auto* first = static_cast<const Radiance*>(pixels.get());
  map.pixels.assign(first, first + std::ptrdiff_t{width} * height);
  return map;
}

}  // namespace cairn
