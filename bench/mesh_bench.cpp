#include <fmt/format.h>
#include <unistd.h>

#include "../tests/mesh/reference_mesher.hpp"
#include "harness.hpp"

namespace cairn::bench {
namespace {

constexpr int kMeshRounds = 15;

struct MeshMode {
  const char* name;
  MeshOptions options;
};

constexpr std::array kMeshModes{
    MeshMode{"shape", {.coloring = Coloring::none}},
    MeshMode{"colour", {.coloring = Coloring::per_quad}},
    MeshMode{"shape, with a paint for each face", {.coloring = Coloring::per_face}},
    MeshMode{"colour and occlusion", {.coloring = Coloring::per_quad, .occlusion = true}},
};

/// Returns how many quads there are.
std::size_t mesh_all(const Snapshot& world, Mesher& mesher, ChunkMesh& mesh) {
  std::size_t count = 0;
  for (const Vec3i index : must(Internals::state(world).tiers[0].chunks_in())) {
    must(mesher.mesh(world, {0, index}, mesh));
    count += mesh.quads.size() + mesh.models.size();
  }
  return count;
}

double megabytes_under(const std::filesystem::path& folder) {
  std::uint64_t bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  return static_cast<double>(bytes) / 1e6;
}

void mesh_map(const char* map, const Snapshot& world, const MeshMode& mode) {
  const WorldState& state = Internals::state(world);
  Mesher mesher(mode.options);
  ChunkMesh mesh;
  const double ours = median_times(kMeshRounds, {[&] { mesh_all(world, mesher, mesh); }})[0];
  double plain = 0;
  std::vector<Quad> quads;
  for (const Vec3i index : must(state.tiers[0].chunks_in())) {
    ChunkMesh reference;
    plain += time_of([&] { reference = reference_mesh(state, {0, index}, mode.options); });
    must(mesher.mesh(world, {0, index}, mesh));
    if (in_order(mesh) != in_order(reference)) throw std::runtime_error("the mesher differs from its scalar reference");
    quads.insert(quads.end(), mesh.quads.begin(), mesh.quads.end());
  }
  print_row({map, mode.name, std::to_string(quads.size()), fmt::format("{:.0f}", plain), fmt::format("{:.2f}", ours),
             fmt::format("{:.0f}", plain / ours), hash_of(std::as_bytes(std::span(quads)))});
}

}  // namespace

void meshing() {
  print_heading("Meshing a whole map on one thread",
                {"Map", "Merged by", "Quads", "Scalar reference, ms", "Cairn, ms", "Ratio", "Hash"});
  for (const char* map : kAceOfSpadesMaps) {
    const Snapshot world = must(open(ace_of_spades_map(map))).snapshot();
    for (const MeshMode& mode : kMeshModes) mesh_map(map, world, mode);
  }
}

void block_meshing() {
  print_heading("Meshing Minecraft saves by colour on one thread, with the built-in shapes",
                {"Save", "Quads as cubes", "With models", "As cubes, ms", "With models, ms", "Ratio"});
  double worst = 0;
  for (const char* name : {"anvil-1.8.9", "anvil-1.14.4", "anvil-1.18.2", "anvil-1.21.1"}) {
    const Snapshot world = must(open(corpus_file("../minecraft") / name)).snapshot();
    Mesher cubes;
    Mesher models({.models = BlockModels()});
    ChunkMesh mesh;
    std::array<std::size_t, 2> counts{};
    const auto times = median_times(kMeshRounds, {[&] { counts[0] = mesh_all(world, cubes, mesh); },
                                                  [&] { counts[1] = mesh_all(world, models, mesh); }});
    print_row({name, std::to_string(counts[0]), std::to_string(counts[1]), fmt::format("{:.1f}", times[0]),
               fmt::format("{:.1f}", times[1]), fmt::format("{:.2f}", times[1] / times[0])});
    worst = std::max(worst, times[1] / times[0]);
  }
  print_at_most("Greatest ratio", worst, 3);
}

void exporting() {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("cairn-bench-{}", getpid());
  create_directories(folder);
  peak_memory_of_cairn({"generate", folder / "4096.cairn", "--size", "4096", "--seed", "1"});
  print_heading("Whole runs of `cairn convert --max-memory 512M`",
                {"Input", "Output", "Time, s", "Size, MB", "Peak, MiB"});
  const auto convert = [&](const std::filesystem::path& input, const char* output, std::vector<std::string> words) {
    const std::string label = fmt::format("{} {}", output, fmt::join(words, " "));
    words.insert(words.begin(), {"convert", input, folder / "out" / output, "--max-memory", "512M"});
    create_directory(folder / "out");
    double peak = 0;
    const double time = time_of([&] { peak = static_cast<double>(peak_memory_of_cairn(words)) / 0x1p20; });
    print_row({input.filename(), label, fmt::format("{:.1f}", time / 1000),
               fmt::format("{:.1f}", megabytes_under(folder / "out")), fmt::format("{:.0f}", peak)});
    remove_all(folder / "out");
    return peak;
  };
  const auto harbor = ace_of_spades_map("harbor2");
  convert(harbor, "a.glb", {});
  convert(harbor, "a.glb", {"--compress"});
  convert(harbor, "a.glb", {"--vertex-colors"});
  convert(harbor, "a.glb", {"--watertight"});
  const double peak = convert(folder / "4096.cairn", "tileset.json", {"--compress", "--drop-sealed"});
  remove_all(folder);
  print_at_most("Peak memory for the tiles, MiB", peak, 512);
}

}  // namespace cairn::bench
