#include <gtest/gtest.h>

#include <atomic>
#include <limits>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/srgb.hpp"
#include "cairn/threads.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

TEST(ParallelFor, VisitsEachIndexOnceAtAnyThreadCount) {
  for (const int threads : {1, 2, 5}) {
    std::vector<std::atomic<int>> visits(1000);
    with_threads(threads, [&] {
      EXPECT_EQ(thread_count(), threads);
      must(parallel_for(visits.size(), [&](std::size_t i) -> Result<void> {
        ++visits[i];
        return {};
      }));
    });
    EXPECT_TRUE(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
  }
}

TEST(ParallelFor, ReportsTheErrorOfTheLowestIndex) {
  const auto work = [](std::size_t i) -> Result<void> {
    if (i >= 49'999) return fail(ErrorCode::damaged, "item {}", i);
    return {};
  };
  for (const int threads : {1, 2, 5}) {
    with_threads(threads, [&] { EXPECT_EQ(error_of(parallel_for(100'000, work)), "item 49999"); });
  }
}

TEST(Srgb, EveryByteSurvivesARoundTrip) {
  for (int byte = 0; byte < 256; ++byte) EXPECT_EQ(to_srgb(to_linear(static_cast<std::uint8_t>(byte))), byte);
}

TEST(Srgb, MidGreyIsAFifthOfTheLightAndOtherValuesAreClamped) {
  EXPECT_NEAR(to_linear(128), 0.216, 0.0005);
  EXPECT_EQ(to_srgb(0.5f), 188);
  EXPECT_EQ(to_srgb(-1), 0);
  EXPECT_EQ(to_srgb(7), 255);
  EXPECT_EQ(to_srgb(std::numeric_limits<float>::quiet_NaN()), 0);
}

}  // namespace
}  // namespace cairn
