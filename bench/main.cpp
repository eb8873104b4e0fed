#include <cstdlib>

#include "harness.hpp"

namespace cairn::bench {
namespace {

constexpr std::array kBenchmarks{
    Benchmark{"shading", shading},
    Benchmark{"lamps", lamps},
    Benchmark{"threads", threads},
    Benchmark{"scaling", scaling},
    Benchmark{"ladder", ladder},
    Benchmark{"store", store},
    Benchmark{"brushes", brushes},
    Benchmark{"characters", characters},
    Benchmark{"cells", cells},
    Benchmark{"deltas", deltas},
    Benchmark{"terrain", terrain},
    Benchmark{"endless-flight", endless_flight},
    Benchmark{"endless-horizon", endless_horizon},
    Benchmark{"far-views", far_views},
    Benchmark{"true-horizon", true_horizon},
    Benchmark{"forest", forest},
    Benchmark{"meshing", meshing},
    Benchmark{"block-meshing", block_meshing},
    Benchmark{"export", exporting},
    Benchmark{"faces", faces},
    Benchmark{"import", save_import},
    Benchmark{"bedrock", bedrock_import},
    Benchmark{"large-save", large_save},
    Benchmark{"publish", publishing},
    Benchmark{"terrain-shards", terrain_shards},
    Benchmark{"save-shards", save_shards},
    Benchmark{"maps", map_conversion},
    Benchmark{"voxelize", voxelizing},
};

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) {
  setenv("CAIRN_MINECRAFT", "none", 1);  // NOLINT(concurrency-mt-unsafe): there are no other threads yet.
  return cairn::bench::run_benchmarks(cairn::bench::kBenchmarks, {argv + 1, argv + argc});
}
