#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "harness.hpp"

namespace cairn::bench {
namespace {

struct Benchmark {
  std::string_view name;
  void (*run)();
};

constexpr std::array kBenchmarks{
    Benchmark{"visibility", visibility},
    Benchmark{"visibility-avx2", visibility_avx2},
    Benchmark{"shading", shading},
    Benchmark{"threads", threads},
    Benchmark{"loading", loading},
    Benchmark{"ladder", ladder},
    Benchmark{"store", store},
    Benchmark{"brushes", brushes},
    Benchmark{"terrain", terrain},
    Benchmark{"far-views", far_views},
    Benchmark{"forest", forest},
    Benchmark{"meshing", meshing},
    Benchmark{"block-meshing", block_meshing},
    Benchmark{"export", exporting},
    Benchmark{"faces", faces},
    Benchmark{"import", save_import},
    Benchmark{"large-save", large_save},
    Benchmark{"maps", map_conversion},
    Benchmark{"voxelize", voxelizing},
};

void run(const std::vector<std::string_view>& names) {
  std::vector<std::string_view> known(kBenchmarks.size());
  std::ranges::transform(kBenchmarks, known.begin(), &Benchmark::name);
  for (const std::string_view name : names) {
    if (std::ranges::count(known, name) != 0) continue;
    throw std::runtime_error(fmt::format("there is no benchmark '{}', only {}", name, fmt::join(known, ", ")));
  }
  fmt::print("# Cairn on {}\n", Renderer::device());
  for (const Benchmark& benchmark : kBenchmarks) {
    if (names.empty() || std::ranges::count(names, benchmark.name) != 0) benchmark.run();
  }
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) {
  try {
    cairn::bench::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cairn_bench: %s\n", error.what());
    return 2;
  }
}
