#include <fmt/format.h>

#include "../tests/mesh/plain_mesher.hpp"
#include "harness.hpp"

namespace cairn::bench {
namespace {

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

void mesh_map(const char* map, const Snapshot& world, const MeshMode& mode) {
  constexpr int kRounds = 15;
  const WorldState& state = Internals::state(world);
  Mesher mesher(mode.options);
  ChunkMesh mesh;
  const double ours = median_times(kRounds, {[&] {
                                     for (const Vec3i index : must(state.tiers[0].chunks_in()))
                                       must(mesher.mesh(world, {0, index}, mesh));
                                   }})[0];
  double plain = 0;
  std::vector<Quad> quads;
  for (const Vec3i index : must(state.tiers[0].chunks_in())) {
    ChunkMesh twin;
    plain += time_of([&] { twin = plain_mesh(state, {0, index}, mode.options); });
    must(mesher.mesh(world, {0, index}, mesh));
    if (in_order(mesh) != in_order(twin)) throw std::runtime_error("the mesher differs from its plain twin");
    quads.insert(quads.end(), mesh.quads.begin(), mesh.quads.end());
  }
  print_row({map, mode.name, std::to_string(quads.size()), fmt::format("{:.0f}", plain), fmt::format("{:.2f}", ours),
             fmt::format("{:.0f}", plain / ours), hash_of(std::as_bytes(std::span(quads)))});
}

}  // namespace

void meshing() {
  print_heading("Meshing a whole map on one thread",
                {"Map", "Merged by", "Quads", "Plain twin, ms", "Cairn, ms", "Ratio", "Hash"});
  for (const char* map : kAceOfSpadesMaps) {
    const Snapshot world = must(open(ace_of_spades_map(map))).snapshot();
    for (const MeshMode& mode : kMeshModes) mesh_map(map, world, mode);
  }
}

}  // namespace cairn::bench
