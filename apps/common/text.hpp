#pragma once

// Formats values for display.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "cairn/geometry.hpp"
#include "cairn/losses.hpp"
#include "cairn/material.hpp"

namespace cairn::cli {

/// Prints one line on standard error.
void warn(const std::string& message);

/// One warning for each kind, as in "a.vox could not hold" and then "opacity: 12".
void warn_of_losses(const std::string& start, const Losses& losses);

/// As in 2,504,567.
std::string count_text(std::uint64_t count);

/// As in "1 voxel" or "2,504 voxels".
std::string count_text(std::uint64_t count, std::string_view noun);

/// As in 2.7 MiB.
std::string bytes_text(std::uint64_t bytes);

/// These use the syntax of options, so that the text can be pasted.
std::string cell_text(Vec3i cell);
std::string point_text(Vec3d point);
std::string color_text(Color color);

/// As in "palette indices: 1,291; emission: 12".
std::string counts_text(const std::map<std::string, std::uint64_t>& counts);

/// As in "512 x 64 x 512, from 0,0,0 to 511,63,511".
std::string box_text(const Box& box);

/// The extensions that can be written, as in ".cairn, .vox, .json for 3D Tiles".
std::string output_formats_text();

}  // namespace cairn::cli
