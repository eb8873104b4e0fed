#include "formats/mesh_export/surface.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "formats/mesh_export/atlas.hpp"

namespace cairn {
namespace {

// A piece is full at either limit. Its atlas then fits in the 4,096 x 4,096 texels that any viewer accepts.
constexpr std::size_t kPieceQuads = 150'000;
constexpr std::size_t kPieceTexels = 3'000'000;
constexpr std::uint64_t kPieceBytes = std::uint64_t{64} << 20;
constexpr std::size_t kChunksAtOnce = 32;

/// Sorts by anchor, and then in Morton (Z-curve) order, so that a run of chunks is compact.
bool precedes_in_octree(Vec3i a, Vec3i b) {
  const Vec3i anchor = PieceMaker::anchor_of(a);
  if (anchor != PieceMaker::anchor_of(b)) return CellOrder{}(anchor, PieceMaker::anchor_of(b));
  const auto width = [&](int axis) { return std::bit_width(static_cast<std::uint32_t>(a[axis] ^ b[axis])); };
  int axis = width(0) > width(2) ? 0 : 2;
  if (width(1) > width(axis)) axis = 1;
  return a[axis] < b[axis];
}

Sides sides_on_border(Vec3i chunk, const Box& tile) {
  int sides = 0;
  for (const Face face : kEveryFace) sides |= (tile.contains(chunk + normal(face)) ? 0 : 1) << static_cast<int>(face);
  return static_cast<Sides>(sides);
}

/// The chunks collected for one piece.
struct PieceLoad {
  std::vector<MeshedChunk> chunks;
  std::size_t quads = 0;
  std::size_t texels = 0;

  bool has_room_for(Vec3i chunk) const {
    return quads < kPieceQuads && texels < kPieceTexels &&
           PieceMaker::anchor_of(chunk) == PieceMaker::anchor_of(chunks.front().index);
  }

  void add(MeshedChunk chunk) {
    quads += chunk.mesh.quads.size() + chunk.mesh.models.size();
    for (const Quad quad : chunk.mesh.quads) texels += Atlas::texels_for(quad.width(), quad.height());
    chunks.push_back(std::move(chunk));
  }
};

}  // namespace

Result<void> Meter::advance(std::size_t steps) {
  done_ += steps;
  if (!*callback_ ||
      (*callback_)({"meshing", static_cast<double>(done_) / static_cast<double>(std::max(total_, done_))}))
    return {};
  return fail(ErrorCode::cancelled, "the export was cancelled");
}

std::size_t pieces_at_once(const WorldState& world) {
  return std::clamp<std::size_t>(world.memory_cap / 2 / kPieceBytes, 1, thread_count());
}

Surface::Surface(Subject subject, std::shared_ptr<const FaceRules> rules, MesherPool& meshers,
                 const MeshExportOptions& options)
    : subject_(subject),
      rules_(std::move(rules)),
      meshers_(&meshers),
      maker_(subject.world->materials(), rules_, subject.tier, options),
      watertight_(options.watertight) {}

Result<std::unique_ptr<Surface>> Surface::make(Subject subject, std::shared_ptr<const FaceRules> rules,
                                               MesherPool& meshers, const MeshExportOptions& options,
                                               std::optional<Box> open) {
  std::unique_ptr<Surface> surface(new Surface(subject, std::move(rules), meshers, options));
  surface->open_ = open;
  if (options.drop_sealed) {
    CAIRN_ASSIGN(surface->outside_, Outside::of(subject.index()));
  }
  return surface;
}

Result<void> Surface::trim(Vec3i chunk, FaceColumns& faces, Columns& models) const {
  for (const Face face : kEveryFace) {
    if (!open_ || face == Face::positive_y) continue;
    const int axis = static_cast<int>(face) / 2;
    Box wall = Box::everywhere();
    wall.min[axis] = wall.max[axis] = normal(face)[axis] > 0 ? open_->max[axis] : open_->min[axis];
    wall = wall.clipped(chunk_box(chunk));
    if (wall.empty()) continue;
    const ChunkMask cut = box_mask({wall.min & 31, wall.max & 31});
    for (int column = 0; column < kChunkColumns; ++column) faces[static_cast<int>(face)][column] &= ~cut.words[column];
  }
  return outside_ ? outside_->trim(chunk, faces, models) : Result<void>();
}

Result<void> Surface::for_each_mesh(const Box& tile, Meter* meter, const ChunkSink& sink) const {
  CAIRN_ASSIGN(std::vector<Vec3i> places, subject_.index().chunks_in(chunk_box(tile.min).joined(chunk_box(tile.max))));
  std::ranges::sort(places, precedes_in_octree);
  for (std::size_t first = 0; first < places.size(); first += kChunksAtOnce) {
    std::vector<MeshedChunk> made(std::min(kChunksAtOnce, places.size() - first));
    const auto mesh_one = [&](std::size_t i, ChunkMesher& mesher) -> Result<void> {
      const Vec3i place = made[i].index = places[first + i];
      // A watertight mesh needs every corner on the lattice.
      const MeshRequest request{.chunk = {subject_.tier, place},
                                .capped = sides_on_border(place, tile),
                                .trim = [&](FaceColumns& faces, Columns& models) { return trim(place, faces, models); },
                                .shows_face_looks = true,
                                .drops = watertight_ ? nullptr : &made[i].drops};
      CAIRN_TRY(mesher.mesh(*subject_.world, *rules_, request, made[i].mesh));
      maker_.split_by_finish(made[i]);
      return {};
    };
    CAIRN_TRY(meshers_->for_each(made.size(), mesh_one));
    for (MeshedChunk& chunk : made) {
      if (!chunk.mesh.empty()) CAIRN_TRY(sink(chunk));
    }
    if (meter != nullptr) CAIRN_TRY(meter->advance(made.size()));
  }
  return {};
}

Result<void> Surface::stream(const Box& tile, std::size_t at_once, Meter* meter, const Sink& sink) const {
  Seams seams;
  if (watertight_) {
    CAIRN_TRY(for_each_mesh(tile, nullptr, [&](const MeshedChunk& chunk) -> Result<void> {
      seams.add(chunk.index, chunk.mesh);
      return {};
    }));
  }
  std::vector<PieceLoad> loads;
  const auto flush = [&]() -> Result<void> {
    std::vector<Piece> pieces(loads.size());
    CAIRN_TRY(parallel_for(loads.size(), [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(pieces[i], maker_.make(std::exchange(loads[i].chunks, {}), watertight_ ? &seams : nullptr));
      return {};
    }));
    loads.clear();
    for (const Piece& piece : pieces) CAIRN_TRY(sink(piece));
    return {};
  };
  const auto take = [&](MeshedChunk& chunk) -> Result<void> {
    if (loads.empty() || !loads.back().has_room_for(chunk.index)) {
      if (loads.size() == at_once) CAIRN_TRY(flush());
      loads.emplace_back();
    }
    loads.back().add(std::move(chunk));
    return {};
  };
  CAIRN_TRY(for_each_mesh(tile, meter, take));
  return flush();
}

Result<void> Surface::stream(Meter& meter, const Sink& sink) const {
  return stream(kAllChunks, pieces_at_once(*subject_.world), &meter, sink);
}

Result<void> Surface::stream_tile(const Box& tile, const Sink& sink) const { return stream(tile, 1, nullptr, sink); }

Result<std::uint64_t> Surface::count_quads(std::uint64_t enough) const {
  std::uint64_t count = 0;
  const Result<void> done = for_each_mesh(kAllChunks, nullptr, [&](const MeshedChunk& chunk) -> Result<void> {
    count += chunk.mesh.quads.size() + chunk.mesh.models.size();
    return count > enough ? fail(ErrorCode::cancelled, "enough") : Result<void>();
  });
  if (!done && count <= enough) return tl::unexpected(done.error());
  return count;
}

}  // namespace cairn
