#pragma once

#include <gtest/gtest.h>

#include "cairn/gpu.hpp"
#include "support/temp_dir.hpp"

namespace cairn {

/// Runs a test for each back end under Vulkan's validation layers, the program's runs too, and fails on any message.
class Gpu : public testing::TestWithParam<GpuMethod> {
 protected:
  void SetUp() override;
  void TearDown() override;

  static GpuRenderer renderer(std::uint64_t memory = 64 << 20);
  static bool is_raster() { return GetParam() == GpuMethod::raster; }

  /// Returns the name that `--backend` uses.
  static std::string backend() { return is_raster() ? "raster" : "gpu"; }

  /// Counts the pixels of many frames, and those that agree with the CPU's.
  struct Agreement {
    /// `steps` is how far a colour may be off.
    void add(const Frame& gpu, const Frame& cpu, int steps);
    void draw(GpuRenderer& renderer, const Scene& scene, const RenderOptions& options);

    /// Whether they agree as closely as the docs say, in an image that is not mostly empty.
    testing::AssertionResult holds(Shading shading = Shading::flat) const;

    double pixels = 0;
    double agreeing = 0;
    double hits = 0;
  };

 private:
  TempDir logs_;
};

/// Hills of many colours over uncoloured rock, with a sea and a cave, and all their tiers.
Snapshot hills_by_the_sea(int width, Vec3i origin = {0, 0, 0});

}  // namespace cairn
