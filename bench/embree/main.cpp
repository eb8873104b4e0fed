// The benchmarks beside Embree. They are a program of their own, because Embree brings its own oneTBB and libstdc++.

#include <cstdlib>

#include "harness.hpp"

namespace cairn::bench {
namespace {

constexpr std::array kEmbreeBenchmarks{Benchmark{"rays", rays}, Benchmark{"rays-avx2", rays_avx2},
                                       Benchmark{"loading", loading}, Benchmark{"queries", queries}};

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) {
  setenv("CAIRN_MINECRAFT", "none", 1);  // NOLINT(concurrency-mt-unsafe): there are no other threads yet.
  return cairn::bench::run_benchmarks(cairn::bench::kEmbreeBenchmarks, {argv + 1, argv + argc});
}
