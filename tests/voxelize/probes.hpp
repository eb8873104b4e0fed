#pragma once

#include <gtest/gtest.h>

#include <string>

#include "cairn/image.hpp"
#include "world/world_state.hpp"

namespace cairn::probes {

Voxel voxel_at(const Snapshot& world, Vec3i cell);

/// Whether the cell has this colour, give or take `slack` in each channel.
testing::AssertionResult shows(const Snapshot& world, Vec3i cell, Color color, int slack = 1);

/// Whether a flood fill from `start`, through the faces of cells, gets out of the world's bounds.
bool leaks_from(const Snapshot& world, Vec3i start);

std::string png_of(const Image& image);

/// Returns an image with red and green above, and blue and transparent white below.
Image four_squares(int side);

inline constexpr Color kRed{255, 0, 0};
inline constexpr Color kGreen{0, 255, 0};
inline constexpr Color kBlue{0, 0, 255};
inline constexpr Color kWhite{255, 255, 255};

template <typename T>
std::string bytes_in(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace cairn::probes
