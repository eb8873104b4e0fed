// Keeps an engine's own vertex buffers in step with a world: all chunks at first, then only those that an edit touched.

#include <array>
#include <cairn/cairn.hpp>
#include <cstdio>
#include <map>
#include <tuple>
#include <vector>

namespace {

struct Vertex {
  cairn::Vec3i position;
  cairn::Color color;
};

/// Stands for your engine: a list of triangles for each chunk.
using Buffers = std::map<std::tuple<int, int, int>, std::vector<Vertex>>;

std::vector<Vertex> triangles_of(const cairn::MeshUpdate& update, const cairn::Snapshot& world) {
  std::vector<Vertex> vertices;
  for (const cairn::Quad& quad : update.mesh.quads) {
    const cairn::FacePaint paint = quad.paint();
    const cairn::Color color = paint.is_material() ? world.materials()[paint.material()].color : paint.color();
    const cairn::Vec3i normal = cairn::normal(quad.face());
    const bool is_positive = normal.x + normal.y + normal.z > 0;
    // Anticlockwise from the front.
    for (const int corner : is_positive ? std::array{0, 1, 3, 0, 3, 2} : std::array{0, 3, 1, 0, 2, 3}) {
      vertices.push_back({update.chunk.index * cairn::kChunkSize + quad.corner(corner), color});
    }
  }
  return vertices;
}

cairn::Result<void> refresh(Buffers& buffers, cairn::WorldMesher& mesher, const cairn::Snapshot& world) {
  const auto updates = mesher.update(world);
  if (!updates) return tl::unexpected(updates.error());
  for (const cairn::MeshUpdate& update : *updates) {
    const auto key = std::tuple(update.chunk.index.x, update.chunk.index.y, update.chunk.index.z);
    if (update.mesh.empty()) {
      buffers.erase(key);
    } else {
      buffers[key] = triangles_of(update, world);
    }
  }
  std::size_t vertices = 0;
  for (const auto& [key, buffer] : buffers) vertices += buffer.size();
  std::printf("uploaded %zu of %zu chunks; %zu triangles in all\n", updates->size(), buffers.size(), vertices / 3);
  return {};
}

cairn::Result<void> mesh(const char* input) {
  const auto opened = cairn::open(input);
  if (!opened) return tl::unexpected(opened.error());
  cairn::World world(opened->snapshot());
  cairn::WorldMesher mesher({.coloring = cairn::Coloring::per_quad});
  Buffers buffers;
  if (auto first = refresh(buffers, mesher, world.snapshot()); !first) return first;

  const auto added = world.apply(cairn::Add{cairn::Box{{-20, 8, -20}, {-12, 16, -12}}, cairn::Color{200, 30, 30}});
  if (!added) return tl::unexpected(added.error());
  return refresh(buffers, mesher, world.snapshot());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: example_mesh INPUT\n", stderr);
    return 2;
  }
  const auto done = mesh(argv[1]);
  if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
