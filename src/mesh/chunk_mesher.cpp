#include "mesh/chunk_mesher.hpp"

#include <mutex>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "world/column_reader.hpp"

namespace cairn {
namespace {

constexpr std::array kEveryFace{Face::negative_x, Face::positive_x, Face::negative_y,
                                Face::positive_y, Face::negative_z, Face::positive_z};

bool is_opaque_throughout(const Chunk& chunk) { return chunk.is_uniform() && chunk.uniform().in(Layer::opaque); }

/// The sides of a chunk that a step to another one crosses.
Sides sides_crossed(Vec3i step) {
  int sides = 0;
  for (int axis = 0; axis < 3; ++axis) sides |= (step[axis] != 0 ? 1 : 0) << (2 * axis + (step[axis] > 0 ? 1 : 0));
  return static_cast<Sides>(sides);
}

/// Gives the uncoloured ones among `cells` of the brick at `corner` the colour of their run's top.
Result<bool> color_runs(const BrickMask& cells, Vec3i corner, ColumnReader& reader, std::span<const Material> materials,
                        CellValues& values) {
  bool any = false;
  for (int z = 0; z < kBrickSize; ++z) {
    Vec3i top(Box::everywhere().max);
    Voxel shown;
    for (std::uint64_t left = cells.words[z]; left != 0; left &= left - 1) {
      const Vec3i cell = corner + cell_position(64 * z + std::countr_zero(left));
      std::uint32_t& value = values.bits[chunk_cell_number(cell)];
      if (!Voxel::from_bits(value).is_uncolored()) continue;
      if (shown.is_air() || cell.x != top.x || cell.y > top.y) {
        top = cell;
        CAIRN_ASSIGN(top.y, reader.run_top(cell));
        CAIRN_ASSIGN(shown, reader.at(top));
      }
      value = Voxel::colored(shown.color(materials).value_or(kEarthColor)).bits();
      any = true;
    }
  }
  return any;
}

}  // namespace

/// Returns false if the chunk is sure to have no faces.
Result<bool> ChunkMesher::read_around(const Index& index, const MeshRequest& request) {
  const auto read = [&](Vec3i step) -> Result<void> {
    const bool capped = (sides_crossed(step) & request.capped) != 0;
    CAIRN_ASSIGN(around_.at(step), capped ? Result<Chunk>() : index.chunk(request.chunk.index + step));
    return {};
  };
  if (!kAllChunks.contains(request.chunk.index)) return false;
  CAIRN_TRY(read({0, 0, 0}));
  if (own().is_uniform() && !own().uniform().in(Layer::visible)) return false;
  bool buried = true;
  for (const Face face : kEveryFace) {
    CAIRN_TRY(read(normal(face)));
    buried = buried && is_opaque_throughout(around_.at(normal(face)));
  }
  if (buried && is_opaque_throughout(own())) return false;
  for (int number = 0; number < 27 && options_.occlusion; ++number) {
    const Vec3i step = Vec3i(number % 3, number / 3 % 3, number / 9) - 1;
    if (std::popcount(sides_crossed(step)) > 1) CAIRN_TRY(read(step));
  }
  return true;
}

/// Finds the cells that the opaque layer does not account for, and reads their values.
void ChunkMesher::sort_partial_cells() {
  read_layer(own(), Layer::visible, partial_);
  for (int column = 0; column < kChunkColumns; ++column) partial_[column] &= ~opaque_[column];
  gather_bricks({&partial_, 1}, wanted_);
  read_values(own(), wanted_, values_);
  compare_values(values_, wanted_, equal_);
  for (int column = 0; column < kChunkColumns; ++column) {
    translucent_[column] = 0;
    // A run of equal cells is sorted at once.
    for (std::uint32_t left = partial_[column]; left != 0;) {
      const std::uint32_t ends = left & ~(equal_[1][column] & left >> 1);
      const std::uint32_t run = left & (ends ^ (ends - 1));
      const Build build = rules_->build(values_[cell_in_column(column, std::countr_zero(left))]);
      if (build == Build::nothing) partial_[column] &= ~run;
      if (build == Build::translucent_cube) translucent_[column] |= run;
      left &= ~run;
    }
  }
}

/// Settles the faces that touch partial cells of the same chunk.
void ChunkMesher::hide_within(Face face) {
  const int axis = static_cast<int>(face) / 2;
  const int sign = normal(face)[axis];
  const int step = sign * kColumnStrides[axis];
  const auto ahead = [&](const Columns& cells, int column) {
    if (axis == 1) return sign > 0 ? cells[column] >> 1 : cells[column] << 1;
    return axis == 0 && (column + step) >> kChunkShift != column >> kChunkShift ? 0 : cells[column + step];
  };
  Columns& faces = faces_[static_cast<int>(face)];
  for (int column = 0; column < kChunkColumns; ++column) {
    const std::uint32_t touching = faces[column] & ahead(partial_, column);
    if (touching == 0) continue;
    const std::uint32_t equal = partial_[column] & (sign > 0 ? equal_[axis][column] : ahead(equal_[axis], column));
    faces[column] &= ~(touching & equal);
    for_each_bit(touching & ~equal, [&](int y) {
      const int cell = cell_in_column(column, y);
      const Voxel voxel = (partial_[column] >> y & 1) != 0 ? values_[cell] : own().at(chunk_cell_position(cell));
      if (rules_->hides(voxel, values_[cell + sign * kCellStrides[axis]])) faces[column] &= ~(1u << y);
    });
  }
}

/// The same for those in `bricks` of the next chunk.
void ChunkMesher::hide_across(Face face, std::uint64_t bricks) {
  const int axis = static_cast<int>(face) / 2;
  Columns& faces = faces_[static_cast<int>(face)];
  for_each_bit(bricks, [&](int number) {
    const Brick theirs = around_.at(normal(face)).brick(number);
    const BrickMask partial = theirs.mask(Layer::visible) & ~theirs.mask(Layer::opaque);
    Vec3i corner = child_position(number) * kBrickSize;
    corner[axis] = normal(face)[axis] > 0 ? kChunkSize - 1 : 0;
    const Brick ours = own().brick(brick_number(corner));
    if (ours.is_air()) return;
    Vec3i last = corner + (kBrickSize - 1);
    last[axis] = corner[axis];
    for_each_cell({corner, last}, [&](Vec3i cell) {
      const int beyond = cell_number(cell + normal(face));
      if (!faces.test(cell) || !partial.test(beyond)) return;
      if (rules_->hides(ours.at(cell_number(cell)), theirs.at(beyond))) faces.reset(cell);
    });
  });
}

Result<void> ChunkMesher::read_colors(const WorldState& world, const TierChunk& chunk) {
  gather_bricks(faces_, wanted_);
  if (std::uint64_t uncolored = read_values(own(), wanted_, values_); uncolored != 0) {
    ColumnReader reader(world.tiers[chunk.tier]);
    for (; uncolored != 0; uncolored &= uncolored - 1) {
      const int number = std::countr_zero(uncolored);
      const Vec3i corner = chunk.index * kChunkSize + child_position(number) * kBrickSize;
      CAIRN_ASSIGN(const bool any, color_runs(wanted_.masks[number], corner, reader, world.materials(), values_));
      looked_up_ = looked_up_ || any;
    }
  }
  if (options_.coloring == Coloring::per_quad) compare_values(values_, wanted_, equal_);
  return {};
}

void ChunkMesher::add_paints(std::span<Quad> quads, ChunkMesh& mesh) const {
  std::size_t next = mesh.paints.size();
  for (Quad& quad : quads) {
    quad.look = static_cast<std::uint32_t>(next);
    next += static_cast<std::size_t>(quad.width()) * quad.height();
  }
  mesh.paints.resize(next);
  for (const Quad quad : quads) {
    const int along = kCellStrides[width_axis(quad.face())];
    const int across = kCellStrides[height_axis(quad.face())];
    FacePaint* paint = &mesh.paints[quad.look];
    for (int v = 0; v < quad.height(); ++v) {
      for (int u = 0; u < quad.width(); ++u) {
        const Voxel voxel = values_[static_cast<int>(quad.place % kChunkCells) + u * along + v * across];
        *paint++ = {voxel.is_colored() ? voxel.bits() : voxel.material_id()};
      }
    }
  }
}

void ChunkMesher::add_quads(const Columns& faces, Face face, bool translucent, ChunkMesh& mesh) {
  const bool shaded = options_.occlusion && !translucent;
  const AxisColumns* mergeable = options_.coloring == Coloring::per_quad ? &equal_ : nullptr;
  if (shaded) mergeable = &occlusion_.narrow(faces, face, mergeable);
  if (shaded || face == Face::negative_x) scratch_.turned = nullptr;
  const std::span<const std::uint32_t> places = merge_faces(faces, face, mergeable, scratch_);
  mesh.quads.resize(mesh.quads.size() + places.size());
  const std::span<Quad> quads = std::span(mesh.quads).last(places.size());
  if (options_.coloring == Coloring::per_quad) {
    paint_quads(places, values_, translucent, quads.data());
  } else {
    const std::uint32_t flag = translucent ? Quad::kTranslucent : 0;
    std::ranges::transform(places, quads.begin(), [&](std::uint32_t place) { return Quad{place | flag, 0}; });
  }
  if (options_.coloring == Coloring::per_face) add_paints(quads, mesh);
  if (shaded) occlusion_.shade(quads, face);
  const int group = static_cast<int>(face) + (translucent ? 6 : 0);
  std::fill(mesh.starts.begin() + group + 1, mesh.starts.end(), static_cast<std::uint32_t>(mesh.quads.size()));
}

Result<void> ChunkMesher::mesh(const WorldState& world, const MeshRequest& request, ChunkMesh& mesh) {
  mesh.quads.clear();
  mesh.paints.clear();
  mesh.starts = {};
  looked_up_ = false;
  CAIRN_ASSIGN(const Index* index, world.tier(request.chunk.tier));
  CAIRN_ASSIGN(const bool may_show, read_around(*index, request));
  if (!may_show) return {};
  if (!rules_ || !rules_->is_for(world)) rules_.emplace(world.material_table);

  const bool any_partial = read_layer(own(), Layer::opaque, opaque_);
  if (any_partial) {
    sort_partial_cells();
    for (int column = 0; column < kChunkColumns; ++column) spare_[column] = opaque_[column] | partial_[column];
  }
  find_faces(any_partial ? spare_ : opaque_, opaque_, faces_);
  for (const Face face : kEveryFace) {
    if (any_partial) hide_within(face);
    const Chunk& beyond = around_.at(normal(face));
    if (!beyond.is_air()) hide_across(face, hide_side(faces_[static_cast<int>(face)], face, beyond));
  }
  if (request.trim) request.trim(faces_);

  if (options_.coloring != Coloring::none) CAIRN_TRY(read_colors(world, request.chunk));
  if (options_.occlusion) occlusion_.read(around_);
  for (int group = 0; group < (any_partial ? 12 : 6); ++group) {
    const Columns& faces = faces_[group % 6];
    const std::uint32_t others = group < 6 ? ~0u : 0;
    for (int column = 0; column < kChunkColumns && any_partial; ++column) {
      spare_[column] = faces[column] & (translucent_[column] ^ others);
    }
    add_quads(any_partial ? spare_ : faces, kEveryFace[group % 6], group >= 6, mesh);
  }
  return {};
}

Result<void> mesh_in_parallel(std::size_t count, std::vector<std::unique_ptr<ChunkMesher>>& meshers,
                              const MeshOptions& options,
                              const std::function<Result<void>(std::size_t, ChunkMesher&)>& work) {
  std::mutex mutex;
  return parallel_for(count, [&](std::size_t i) {
    std::unique_ptr<ChunkMesher> mesher;
    if (const std::lock_guard lock(mutex); !meshers.empty()) {
      mesher = std::move(meshers.back());
      meshers.pop_back();
    }
    if (mesher == nullptr) mesher = std::make_unique<ChunkMesher>(options);
    Result<void> done = work(i, *mesher);
    const std::lock_guard lock(mutex);
    meshers.push_back(std::move(mesher));
    return done;
  });
}

struct Mesher::State : ChunkMesher {
  using ChunkMesher::ChunkMesher;
};

Mesher::Mesher(const MeshOptions& options) : state_(std::make_unique<State>(options)) {}
Mesher::Mesher(Mesher&& other) noexcept = default;
Mesher& Mesher::operator=(Mesher&& other) noexcept = default;
Mesher::~Mesher() = default;

Result<void> Mesher::mesh(const Snapshot& world, const TierChunk& chunk, ChunkMesh& mesh, Sides capped) {
  return state_->mesh(Internals::state(world), {chunk, capped}, mesh);
}

}  // namespace cairn
