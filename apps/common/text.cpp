#include "common/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cairn/io.hpp"
#include "common/flag_names.hpp"

namespace cairn::cli {

void warn(const std::string& message) { fmt::print(stderr, "cairn: warning: {}\n", with_flag_names(message)); }

void warn_of_losses(const std::string& start, const Losses& losses) {
  for (const auto& [kind, count] : losses) warn(start + ' ' + describe_loss(kind, count));
}

std::string count_text(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string count_text(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string bytes_text(std::uint64_t bytes) {
  const bool large = bytes >= 1 << 20;
  return fmt::format("{:.1f} {}", static_cast<double>(bytes) / (large ? 0x1p20 : 0x1p10), large ? "MiB" : "KiB");
}

std::string cell_text(Vec3i cell) { return fmt::format("{},{},{}", cell.x, cell.y, cell.z); }

std::string point_text(Vec3d point) { return fmt::format("{:.3f},{:.3f},{:.3f}", point.x, point.y, point.z); }

std::string color_text(Color color) { return fmt::format("{:02x}{:02x}{:02x}", color.r, color.g, color.b); }

std::string counts_text(const std::map<std::string, std::uint64_t>& counts) {
  std::string text;
  for (const auto& [name, count] : counts) {
    text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", name, count_text(count));
  }
  std::ranges::replace(text, '_', ' ');
  return text;
}

std::string box_text(const Box& box) {
  if (box.empty()) return "empty";
  const auto length = [&](int axis) { return std::int64_t{box.max[axis]} - box.min[axis] + 1; };
  return fmt::format("{} x {} x {}, from {} to {}", length(0), length(1), length(2), cell_text(box.min),
                     cell_text(box.max));
}

std::string output_formats_text() {
  std::string text;
  for (const OutputFormat& format : output_formats()) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ", format.extension,
                        format.extension == ".json" ? " for 3D Tiles" : "");
  }
  return text;
}

}  // namespace cairn::cli
