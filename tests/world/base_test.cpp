#include <gtest/gtest.h>

#include <atomic>
#include <limits>
#include <numeric>

#include "base/error.hpp"
#include "base/job_queue.hpp"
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

TEST(JobQueue, CommitsInOrderOnTheCallersThreadAndKeepsToItsWindow) {
  constexpr int kWindow = 6;
  std::vector<int> expected(2000);
  std::iota(expected.begin(), expected.end(), 0);
  for (const int threads : {1, 2, 5}) {
    std::vector<int> order;
    std::atomic<int> uncommitted = 0;
    const auto job = [&, caller = std::this_thread::get_id()](int number) -> Result<JobQueue::Commit> {
      EXPECT_LE(++uncommitted, kWindow);
      if (number % 50 == 0) std::this_thread::sleep_for(std::chrono::microseconds(300));
      return [&, caller, number]() -> Result<void> {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        order.push_back(number);
        --uncommitted;
        return {};
      };
    };
    with_threads(threads, [&] {
      must(JobQueue::run(kWindow, [&](JobQueue& jobs) -> Result<void> {
        for (const int number : expected) CAIRN_TRY(jobs.add([&, number] { return job(number); }));
        return {};
      }));
    });
    EXPECT_EQ(order, expected);
  }
}

TEST(JobQueue, TheFirstErrorOrExceptionInOrderStopsIt) {
  int commits = 0;
  const auto run = [&](int failing, int throwing) {
    commits = 0;
    const auto job = [&](int number) -> Result<JobQueue::Commit> {
      if (number == throwing) throw std::bad_alloc();
      if (number >= failing) return fail(ErrorCode::damaged, "job {}", number);
      return [&]() -> Result<void> {
        ++commits;
        return {};
      };
    };
    return JobQueue::run(16, [&](JobQueue& jobs) -> Result<void> {
      for (int number = 0; number < 100; ++number) CAIRN_TRY(jobs.add([&, number] { return job(number); }));
      return {};
    });
  };
  for (const int threads : {1, 2, 5}) {
    with_threads(threads, [&] {
      EXPECT_EQ(error_of(run(40, 41)), "job 40");
      EXPECT_EQ(commits, 40);
      EXPECT_THROW(std::ignore = run(41, 40), std::bad_alloc);
      EXPECT_EQ(commits, 40);
    });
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
