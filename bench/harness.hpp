#pragma once

// What all benchmarks share. Each prints a Markdown table.

#include <array>
#include <filesystem>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "cairn/cairn.hpp"

namespace cairn::bench {

template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

inline constexpr std::array kAceOfSpadesMaps{"Border_Hallway", "harbor2", "mesa", "normandie", "pinpoint"};

inline constexpr int kFrameRounds = 11;

struct View {
  const char* name;
  Camera camera;
};

inline constexpr std::array kViews{
    View{"corner", {.eye = {-40.3, 190.2, -30.7}, .target = {256, 0, 256}}},
    View{"low", {.eye = {100.3, 62.2, 120.7}, .target = {300, 10, 300}}},
    View{"above", {.eye = {256.3, 420.2, 200.7}, .target = {256, 0, 256}}},
};

/// Returns options that draw only depth, at full detail.
inline RenderOptions visibility_of(const View& view) {
  return {.camera = view.camera, .color = false, .depth = true, .tier = 0};
}

/// Whether the eye is inside a voxel, where there is nothing to measure.
bool is_buried(const View& view, const Snapshot& world);

/// This camera looks from a corner along the diagonal, above the peaks, so nothing hides the far side of the world.
inline constexpr Camera kToHorizon{.eye = {0, 640, 0}, .target = {1000, 400, 1000}};

struct Benchmark {
  std::string_view name;
  void (*run)();
};

/// Runs the named benchmarks, or all if there are no names, and returns the exit status.
int run_benchmarks(std::span<const Benchmark> benchmarks, const std::vector<std::string_view>& names);

/// The maps are in CAIRN_SHARED, or else in a folder named shared beside the source tree.
std::filesystem::path corpus_file(const std::filesystem::path& name);
std::filesystem::path ace_of_spades_map(const std::string& name);
std::filesystem::path voxlap_map();

/// Milliseconds of wall-clock time for one call.
double time_of(const std::function<void()>& work);

/// The median time of each job over `rounds`, after one round to warm up. The jobs take turns, so that a change in the
/// machine's load falls on all of them alike.
std::vector<double> median_times(int rounds, const std::vector<std::function<void()>>& jobs);

double median(std::vector<double> values);
double geometric_mean(std::span<const double> values);

/// The percentage of pixels whose depths are within 0.01.
double agreement(const DepthImage& a, const DepthImage& b);

/// Returns a hash as eight hexadecimal digits.
std::string hash_of(std::span<const std::byte> bytes);

template <typename T>
std::string hash_of(const Raster<T>& raster) {
  return hash_of(std::as_bytes(std::span(raster.pixels)));
}

/// The peak resident memory, in bytes, of a run of the real `cairn` program.
std::uint64_t peak_memory_of_cairn(const std::vector<std::string>& arguments);

void print_heading(const std::string& title, const std::vector<std::string>& columns);
void print_row(const std::vector<std::string>& cells);

/// Prints a figure beside its target, and whether it is met.
void print_at_least(const std::string& what, double value, double target);
void print_at_most(const std::string& what, double value, double target);

/// Makes a .cairn file, or one part of it.
using ShardedJob = std::function<void(const std::filesystem::path&, std::optional<Shard>)>;

/// Prints a table of the cost of shards and of their merge.
void measure_shards(const std::string& title, const ShardedJob& job);

void rays();
void rays_avx2();
void shading();
void lamps();
void threads();
void scaling();
void loading();
void queries();
void ladder();
void store();
void brushes();
void characters();
void deltas();
void cells();
void terrain();
void endless_flight();
void endless_horizon();
void far_views();
void true_horizon();
void forest();
void meshing();
void block_meshing();
void exporting();
void faces();
void save_import();
void bedrock_import();
void large_save();
void publishing();
void terrain_shards();
void save_shards();
void map_conversion();
void voxelizing();

}  // namespace cairn::bench
