#include <fmt/format.h>

#include "harness.hpp"
#include "terrain_file.hpp"

namespace cairn::bench {
namespace {

constexpr std::uint64_t kTerrainCap = 512 << 20;

double in_mebibytes(std::uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

struct TerrainFigures {
  double make_seconds = 0;
  double make_memory = 0;
  double cold_seconds = 0;
  double cold_memory = 0;
  double warm_ms = 0;
  double stored_view_ms = 0;
  double coarser_ms = 0;
};

TerrainFigures measure_terrain(int size) {
  const TerrainFile file(size);
  TerrainFigures found;
  const auto run = [](const std::vector<std::string>& words, double& seconds, double& memory) {
    seconds = time_of([&] { memory = in_mebibytes(peak_memory_of_cairn(words)); }) / 1000;
  };
  run({"generate", file.world(), "--size", std::to_string(size)}, found.make_seconds, found.make_memory);
  file.evict_from_page_cache();
  const auto point = [](Vec3d v) { return fmt::format("{},{},{}", v.x, v.y, v.z); };
  run({"render", file.world(), "-o", file.image(), "--eye", point(kToHorizon.eye), "--target", point(kToHorizon.target),
       "--max-memory", std::to_string(kTerrainCap)},
      found.cold_seconds, found.cold_memory);

  const Snapshot world = must(open(file.world(), {.max_memory = kTerrainCap})).snapshot();
  Renderer renderer;
  Frame frame;
  const auto warm = [&](const RenderOptions& options) {
    return median_times(15, {[&] { must(renderer.draw(world, options, frame)); }})[0];
  };
  found.stored_view_ms = warm({.camera = world.source().camera});
  found.coarser_ms = warm({.camera = kToHorizon, .lod_pixels = 2});
  found.warm_ms = warm({.camera = kToHorizon});
  print_row({std::to_string(size), fmt::format("{:.1f}", found.make_seconds), fmt::format("{:.0f}", found.make_memory),
             fmt::format("{:.0f}", in_mebibytes(std::filesystem::file_size(file.world()))),
             fmt::format("{:.2f}", found.cold_seconds), fmt::format("{:.0f}", found.cold_memory),
             fmt::format("{:.0f}", found.warm_ms), fmt::format("{:.0f}", found.coarser_ms),
             fmt::format("{:.0f}", found.stored_view_ms), hash_of(frame.image)});
  return found;
}

}  // namespace

void terrain() {
  print_heading("Generated terrain, and a view to its horizon at 1920x1080 with --max-memory 512M",
                {"Columns a side", "Making, s", "Its peak, MiB", "File, MiB", "Cold picture, s", "Its peak, MiB",
                 "Warm frame, ms", "With --lod-pixels 2", "From the stored camera", "Picture's hash"});
  const TerrainFigures narrow = measure_terrain(1024);
  const TerrainFigures wide = measure_terrain(16'384);
  print_at_most("Making the wide world, s", wide.make_seconds, 600);
  print_at_most("Its peak memory, MiB", wide.make_memory, 512);
  print_at_most("Its cold picture, s", wide.cold_seconds, 3);
  print_at_most("That picture's peak memory, MiB", wide.cold_memory, in_mebibytes(kTerrainCap) + 64);
  print_at_most("Its warm frame against the narrow world's", wide.warm_ms / narrow.warm_ms, 2);
}

}  // namespace cairn::bench
