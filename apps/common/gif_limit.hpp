#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>

#include "cairn/image_files.hpp"
#include "common/text.hpp"
#include "common/values.hpp"

namespace cairn::cli {

/// Refuses a GIF that is too large, because ffmpeg holds all its frames in memory to fit the palette.
inline Result<void> check_gif_size(const std::filesystem::path& path, Size size, std::uint64_t frames) {
  constexpr std::uint64_t kMostPixels = std::uint64_t{1} << 30;
  if (frames * size.width * size.height <= kMostPixels) return {};
  return usage_error(fmt::format("{}: a GIF's frames may have {} pixels in all; choose a smaller size, or write .mp4",
                                 path.string(), count_text(kMostPixels)));
}

}  // namespace cairn::cli
