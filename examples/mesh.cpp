// Streams a world into an engine's own vertex buffers: fine chunks near the eye and coarse ones far from it. After the
// first frame, only those that the eye's flight or an edit changed are meshed.

#include <array>
#include <cairn/cairn.hpp>
#include <cmath>
#include <cstdio>
#include <glm/geometric.hpp>
#include <map>
#include <vector>

namespace {

struct Vertex {
  cairn::Vec3i position;
  cairn::Color color;
};

/// Stands for your engine: a list of triangles for each chunk.
using Buffers = std::map<cairn::TierChunk, std::vector<Vertex>>;

std::vector<Vertex> triangles_of(const cairn::MeshUpdate& update, const cairn::Snapshot& world) {
  std::vector<Vertex> vertices;
  for (const cairn::Quad& quad : update.mesh.quads) {
    const cairn::FacePaint paint = quad.paint();
    const cairn::Color color = paint.is_material() ? world.materials()[paint.material()].color : paint.color();
    const cairn::Vec3i normal = cairn::normal(quad.face());
    const bool is_positive = normal.x + normal.y + normal.z > 0;
    // Anticlockwise from the front.
    for (const int corner : is_positive ? std::array{0, 1, 3, 0, 3, 2} : std::array{0, 3, 1, 0, 2, 3}) {
      const cairn::Vec3i cell = update.chunk.index * cairn::kChunkSize + quad.corner(corner);
      vertices.push_back({cell << update.chunk.tier, color});
    }
  }
  return vertices;
}

/// Takes each of a box of chunks that lies within `bounds`, or if it is near the eye, the eight of the next finer tier.
void choose(int tier, const cairn::Box& chunks, const cairn::Box& bounds, cairn::Vec3d eye,
            std::vector<cairn::TierChunk>& chosen) {
  constexpr double kNear = 3;  // In widths of the chunk. More gives more detail.
  const double width = std::ldexp(cairn::kChunkSize, tier);
  const cairn::Box held = chunks.clipped(bounds.at_tier(tier + 5));  // A chunk spans 2^5 cells.
  for (cairn::Vec3i index = held.min; index.x <= held.max.x; ++index.x) {
    for (index.y = held.min.y; index.y <= held.max.y; ++index.y) {
      for (index.z = held.min.z; index.z <= held.max.z; ++index.z) {
        if (tier > 0 && glm::distance(eye, (cairn::Vec3d(index) + 0.5) * width) < kNear * width) {
          choose(tier - 1, {2 * index, 2 * index + 1}, bounds, eye, chosen);
        } else {
          chosen.push_back({tier, index});
        }
      }
    }
  }
}

cairn::Result<void> refresh(Buffers& buffers, cairn::WorldMesher& mesher, const cairn::Snapshot& world,
                            cairn::Vec3d eye) {
  const auto bounds = world.view().bounds();
  if (!bounds) return bounds.error();
  std::vector<cairn::TierChunk> chosen;
  choose(world.view().tier_count() - 1, cairn::Box::everywhere(), *bounds, eye, chosen);

  const auto updates = mesher.update(world, chosen);
  if (!updates) return updates.error();
  for (const cairn::MeshUpdate& update : *updates) {
    if (update.mesh.empty()) {
      buffers.erase(update.chunk);
    } else {
      buffers[update.chunk] = triangles_of(update, world);
    }
  }
  std::size_t vertices = 0;
  for (const auto& [chunk, buffer] : buffers) vertices += buffer.size();
  std::printf("%zu updates; %zu chunks with %zu triangles\n", updates->size(), buffers.size(), vertices / 3);
  return {};
}

cairn::Result<void> mesh(const char* input) {
  // A .cairn world of any size is loaded as the mesher asks for its chunks, within this cap.
  const auto opened = cairn::open(input, {.max_memory = 256 << 20});
  if (!opened) return opened.error();
  cairn::World world(opened->snapshot());
  cairn::WorldMesher mesher({.coloring = cairn::Coloring::per_quad});
  Buffers buffers;
  for (const double x : {200, 100, 0}) {
    CAIRN_TRY(refresh(buffers, mesher, world.snapshot(), {x, 40, 0}));
  }
  const auto dug = world.apply(cairn::Remove{cairn::Box{{10, 2, 2}, {14, 5, 5}}});
  if (!dug) return dug.error();
  return refresh(buffers, mesher, world.snapshot(), {0, 40, 0});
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
