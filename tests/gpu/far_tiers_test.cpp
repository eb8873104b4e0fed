#include "gpu/gpu_fixture.hpp"
#include "lod/far_checks.hpp"

namespace cairn {
namespace {

TEST_P(Gpu, CoarseTiersAreTrue) {
  GpuRenderer gpu = renderer();
  expect_a_shell_hides_the_sky(gpu);
  expect_faces_keep_their_colors(gpu);
  expect_flat_surfaces_keep_their_height(gpu);
  expect_thin_things_keep_their_weight(gpu);
}

TEST_P(Gpu, FarPixelsAreFilteredAcrossBands) {
  GpuRenderer gpu = renderer(kLeastGpuMemory);
  expect_far_pixels_are_filtered(gpu, 701);
}

}  // namespace
}  // namespace cairn
