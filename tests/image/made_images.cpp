#include "image/made_images.hpp"

#include <libdeflate.h>

#include <cmath>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "formats/files.hpp"

namespace cairn {
namespace {

std::string exr_attribute(const std::string& name, const std::string& type, const std::string& value) {
  return name + '\0' + type + '\0' + raw(static_cast<int>(value.size())) + value;
}

template <typename T>
T take_exr_value(std::string_view& bytes) {
  T value{};
  if (bytes.size() < sizeof value) throw std::runtime_error("the EXR file is cut short");
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

std::string take_exr_name(std::string_view& bytes) {
  std::string name;
  for (char letter = take_exr_value<char>(bytes); letter != 0; letter = take_exr_value<char>(bytes)) name += letter;
  return name;
}

float float_of_half(int bits) {
  const int exponent = bits >> 10 & 31;
  const int mantissa = (bits & 1023) + (exponent == 0 ? 0 : 1024);
  return std::ldexp(static_cast<float>(bits >= 0x8000 ? -mantissa : mantissa), std::max(exponent, 1) - 25);
}

/// Before it deflates a block, OpenEXR separates the even bytes from the odd ones, and takes their differences.
std::string inflated_exr_block(std::string_view packed, std::size_t size) {
  if (packed.size() == size) return std::string(packed);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::string split(size, 0);
  if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), split.data(), size, nullptr) != 0)
    throw std::runtime_error("an EXR block does not inflate");
  for (std::size_t i = 1; i < size; ++i) split[i] = static_cast<char>(split[i - 1] + split[i] - 128);
  std::string plain(size, 0);
  for (std::size_t i = 0; i < size; ++i) plain[i] = split[i / 2 + i % 2 * (size / 2)];
  return plain;
}

}  // namespace

std::string exr_file(Size size, const ExrPlanes& planes) {
  std::string channels;
  for (const auto& [name, values] : planes) channels += name + '\0' + raw(2, 0, 1, 1);
  const std::string window = raw(-3, 5, size.width - 4, size.height + 4);
  std::string file = raw(20000630, 2) + exr_attribute("channels", "chlist", channels + '\0') +
                     exr_attribute("compression", "compression", octets({0})) +
                     exr_attribute("dataWindow", "box2i", window) + exr_attribute("displayWindow", "box2i", window) +
                     exr_attribute("lineOrder", "lineOrder", octets({0})) +
                     exr_attribute("pixelAspectRatio", "float", raw(1.0f)) +
                     exr_attribute("screenWindowCenter", "v2f", raw(0.0f, 0.0f)) +
                     exr_attribute("screenWindowWidth", "float", raw(1.0f)) + '\0';
  const std::size_t first_row = file.size() + sizeof(std::uint64_t) * size.height;
  std::string rows;
  for (int y = 0; y < size.height; ++y) {
    file += raw(std::uint64_t{first_row + rows.size()});
    rows += raw(y + 5, 4 * size.width * static_cast<int>(planes.size()));
    for (const auto& [name, values] : planes) {
      for (int x = 0; x < size.width; ++x) rows += raw(values.at(y * size.width + x));
    }
  }
  return file + rows;
}

ExrPlanes planes_of_exr(const std::string& file) {
  constexpr int kBlockRows = 16;
  std::string_view rest = std::string_view(file).substr(8);
  std::map<std::string, std::string_view> header;
  for (std::string name; !(name = take_exr_name(rest)).empty(); rest.remove_prefix(header[name].size())) {
    take_exr_name(rest);
    const auto length = take_exr_value<std::uint32_t>(rest);
    header[name] = rest.substr(0, length);
  }
  if (header["compression"] != "\3") throw std::runtime_error("the EXR file is not ZIP-compressed");
  const auto window = take_exr_value<std::array<int, 4>>(header["dataWindow"]);
  const int width = window[2] + 1;
  std::map<std::string, bool> is_half;
  std::size_t row_bytes = 0;
  for (std::string name; !(name = take_exr_name(header["channels"])).empty();) {
    is_half[name] = take_exr_value<std::array<int, 4>>(header["channels"]).front() == 1;
    row_bytes += static_cast<std::size_t>(width) * (is_half[name] ? 2 : 4);
  }
  ExrPlanes planes;
  for (int y = 0; y <= window[3]; y += kBlockRows) {
    std::string_view block = std::string_view(file).substr(take_exr_value<std::uint64_t>(rest) + 4);
    const auto length = take_exr_value<std::uint32_t>(block);
    const std::string plain =
        inflated_exr_block(block.substr(0, length), row_bytes * std::min(kBlockRows, window[3] + 1 - y));
    for (std::string_view rows = plain; !rows.empty();) {
      for (const auto& [name, half] : is_half) {
        for (int x = 0; x < width; ++x)
          planes[name].push_back(half ? float_of_half(take_exr_value<std::uint16_t>(rows))
                                      : take_exr_value<float>(rows));
      }
    }
  }
  return planes;
}

std::string hdr_file() {
  return std::string("#?RADIANCE\n# made by a test\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n") +
         octets({2, 2, 0, 8, 136, 128, 136, 64, 136, 32, 136, 130}) +
         octets({2, 2, 0, 8, 136, 128, 136, 128, 136, 128, 136, 128});
}

}  // namespace cairn
