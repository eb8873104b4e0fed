#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "cairn/render.hpp"

#if HWY_ARCH_ARM_A64
namespace cairn {
namespace {

TEST(Arm, TheKernelsUseNeonWhateverElseTheProcessorHasOrLacks) {
  // Highway reports only its plain targets for a processor without AES.
  for (const std::int64_t reported : {HWY_SCALAR | HWY_EMU128, HWY_NEON, HWY_NEON | HWY_SVE | HWY_SVE2}) {
    hwy::SetSupportedTargetsForTest(reported);
    EXPECT_THAT(Renderer::device(), testing::EndsWith("NEON")) << reported;
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace cairn
#endif
