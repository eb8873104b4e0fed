#include <fmt/format.h>
#include <unistd.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>

#include "harness.hpp"
#include "openvdb_peer.hpp"
#include "world/world_state.hpp"

namespace cairn::bench {
namespace {

constexpr int kMeshCells = 1024;

/// A rippled tube along a trefoil knot, `kMeshCells` long, in `rings` x `rings` / 8 quads.
TriangleMesh knotted_tube(std::uint32_t rings) {
  const std::uint32_t around = rings / 8;
  const auto path = [](double t) {
    return Vec3d(std::sin(t) + 2 * std::sin(2 * t), std::cos(t) - 2 * std::cos(2 * t), -std::sin(3 * t));
  };
  TriangleMesh mesh;
  Vec3d low(0);
  Vec3d high(0);
  for (std::uint32_t ring = 0; ring <= rings; ++ring) {
    const double t = glm::two_pi<double>() * ring / rings;
    const Vec3d ahead = glm::normalize(path(t + 1e-4) - path(t));
    const Vec3d side = glm::normalize(glm::cross(ahead, Vec3d(0, 0, 1)));
    for (std::uint32_t step = 0; step <= around; ++step) {
      const double angle = glm::two_pi<double>() * step / around;
      const double radius = 0.5 + 0.04 * std::sin(40 * t) * std::sin(5 * angle);
      mesh.positions.push_back(path(t) + radius * (std::cos(angle) * side + std::sin(angle) * glm::cross(ahead, side)));
      mesh.uvs.emplace_back(8.0 * ring / rings, 1.0 * step / around);
      low = glm::min(low, mesh.positions.back());
      high = glm::max(high, mesh.positions.back());
      if (ring == rings || step == around) continue;
      const std::uint32_t first = ring * (around + 1) + step;
      mesh.triangles.push_back({{first, first + 1, first + around + 2}});
      mesh.triangles.push_back({{first, first + around + 2, first + around + 1}});
    }
  }
  const Vec3d size = high - low;
  for (Vec3d& position : mesh.positions)
    position = (position - low) * (kMeshCells / std::max({size.x, size.y, size.z}));
  return mesh;
}

TriangleMesh with_texture(TriangleMesh mesh) {
  constexpr int kSide = 1024;
  Image& texture = mesh.pictures.emplace_back(Image{.size = {kSide, kSide}});
  for (int i = 0; i < kSide * kSide; ++i) {
    texture.pixels.push_back({static_cast<std::uint8_t>(i / 4), static_cast<std::uint8_t>(i / kSide / 4),
                              static_cast<std::uint8_t>(i ^ i / kSide)});
  }
  mesh.materials.push_back({.picture = 0});
  return mesh;
}

std::string hash_of_voxels(const Snapshot& world) {
  const Index& index = Internals::state(world).tiers[0];
  std::string hashes;
  for (const Vec3i place : must(index.chunks_in())) {
    const ChunkMask cells = must(index.chunk(place)).mask();
    hashes += hash_of(std::as_bytes(std::span(cells.words)));
  }
  return hash_of(std::as_bytes(std::span(hashes)));
}

}  // namespace

void voxelizing() {
  constexpr int kRounds = 3;
  print_heading("The surface of a knotted tube at 1,024 cells, on all cores, with no coarser tiers",
                {"Triangles", "OpenVDB, ms", "Its voxels", "Cairn, ms", "Ratio", "With a texture, ms", "Ratio",
                 "Cairn's voxels", "Hash"});
  double least_ratio = std::numeric_limits<double>::infinity();
  for (const std::uint32_t rings : {256u, 2048u}) {
    const TriangleMesh plain = knotted_tube(rings);
    const TriangleMesh textured = with_texture(plain);
    std::array<std::vector<double>, 3> times;
    PeerVolume peer;
    Snapshot world;
    const auto time_ours = [&](TriangleMesh mesh) {
      world = {};
      return time_of([&] {
        world =
            must(from_triangles(std::move(mesh), {.voxelize = {.resolution = kMeshCells}, .full_detail_only = true}))
                .snapshot();
      });
    };
    for (int round = 0; round < kRounds; ++round) {
      peer = openvdb_mesh_to_volume(plain);
      times[0].push_back(peer.milliseconds);
      times[1].push_back(time_ours(plain));
      times[2].push_back(time_ours(textured));
    }
    const std::array medians{median(times[0]), median(times[1]), median(times[2])};
    print_row({std::to_string(plain.triangles.size()), fmt::format("{:.0f}", medians[0]), std::to_string(peer.voxels),
               fmt::format("{:.0f}", medians[1]), fmt::format("{:.2f}", medians[0] / medians[1]),
               fmt::format("{:.0f}", medians[2]), fmt::format("{:.2f}", medians[0] / medians[2]),
               std::to_string(must(world.statistics()).voxels), hash_of_voxels(world)});
    least_ratio = std::min(least_ratio, medians[0] / medians[1]);
  }
  print_at_least("Speed against OpenVDB's meshToVolume", least_ratio, 2);
}

void map_conversion() {
  constexpr int kRounds = 3;
  print_heading("A whole run of `cairn convert` from lq_e0m3 to a .cairn file",
                {"Voxel size", "Time, s", "Peak, MiB", "Voxels", "File, MiB", "Hash"});
  const auto output = std::filesystem::temp_directory_path() / fmt::format("cairn-bench-{}.cairn", getpid());
  std::vector<double> seconds;
  for (const char* size : {"8", "4", "2"}) {
    std::uint64_t peak = 0;
    const auto convert = [&] {
      peak = peak_memory_of_cairn(
          {"convert", corpus_file("q2bsp/lq_e0m3-quake2.bsp"), output, "--voxel-size", size, "--threads=2", "--force"});
    };
    seconds.push_back(median_times(kRounds, {convert}).front() / 1000);
    const Snapshot world = must(open(output)).snapshot();
    print_row({size, fmt::format("{:.2f}", seconds.back()), std::to_string(peak >> 20),
               std::to_string(must(world.statistics()).voxels),
               fmt::format("{:.1f}", static_cast<double>(file_size(output)) / (1 << 20)), hash_of_voxels(world)});
  }
  std::filesystem::remove(output);
  print_at_most("At voxel size 4, s", seconds[1], 2);
  print_at_most("Cost of halving the voxel size", std::max(seconds[1] / seconds[0], seconds[2] / seconds[1]), 5);
}

}  // namespace cairn::bench
