#include "mesh/chunk_mesher.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "mesh/fluid_span.hpp"
#include "world/chunk_draft.hpp"
#include "world/column_reader.hpp"

namespace cairn {
namespace {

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

/// Lava that stands at its level occludes nothing, although it is in the opaque layer.
Neighborhood without_lava(Neighborhood around, const MaterialTable& table) {
  for (Chunk& chunk : around.chunks) {
    const ChunkMask lava = chunk.cells_where([&](Voxel voxel) { return table.fluid(voxel, 0) == Fluid::lava; });
    if (lava.none()) continue;
    ChunkDraft draft(std::move(chunk));
    draft.fill(lava, Voxel{});
    chunk = draft.finish();
  }
  return around;
}

}  // namespace

/// Loads the chunk and its neighbours. Returns false if the chunk certainly has no faces.
Result<bool> ChunkMesher::read_around(const Index& index, const MeshRequest& request, const FaceRules& rules) {
  const auto read = [&](Vec3i step) -> Result<void> {
    const bool capped = (sides_crossed(step) & request.capped) != 0;
    CAIRN_ASSIGN(around_.at(step), capped ? Result<Chunk>() : index.chunk(request.chunk.index + step));
    if (request.redraw) around_.at(step) = request.redraw(std::move(around_.at(step)));
    return {};
  };
  if (!kAllChunks.contains(request.chunk.index)) return false;
  CAIRN_TRY(read({0, 0, 0}));
  const Chunk& own = around_.at({0, 0, 0});
  if (own.is_uniform() && !own.uniform().in(Layer::visible)) return false;
  bool buried = true;
  reshaped_ = rules.reshapes_cubes(own, request.chunk.tier);
  for (const Face face : kEveryFace) {
    CAIRN_TRY(read(normal(face)));
    buried = buried && is_opaque_throughout(around_.at(normal(face)));
    reshaped_ = reshaped_ || rules.reshapes_cubes(around_.at(normal(face)), request.chunk.tier);
  }
  if (buried && !reshaped_ && is_opaque_throughout(own)) return false;
  for (int number = 0; number < 27 && shades_; ++number) {
    const Vec3i step = Vec3i(number % 3, number / 3 % 3, number / 9) - 1;
    if (std::popcount(sides_crossed(step)) > 1) CAIRN_TRY(read(step));
  }
  return true;
}

/// Leaves out the faces that the request's filter has removed, and those against a side that a block model closes.
void ChunkMesher::trim_fluid_sheet(FluidSheet& sheet, const FaceRules& rules) const {
  const int side = static_cast<int>(sheet.face);
  const auto rule = [&](Vec3i cell) -> const CellRule& { return rules.of(around_.at(chunk_of(cell)).at(cell), 0); };
  const bool is_top = sheet.face == Face::positive_y;
  for (int column = 0; column < kChunkColumns; ++column) {
    std::uint32_t& cells = sheet.cells.words[column];
    // Under a solid cube, a cube has no top for the filter to judge.
    std::uint32_t kept = faces_[side][column];
    for (int other = 0; other < 6 && is_top; ++other) kept |= faces_[other][column];
    for_each_bit(cells &= kept, [&](int y) {
      const Vec3i cell(column % kChunkSize, y, column / kChunkSize);
      if ((rule(cell).covers >> side & 1) != 0 || (!is_top && rule(cell + normal(sheet.face)).hides(0, sheet.face)))
        cells &= ~(1u << y);
    });
  }
}

/// Call it once the request's filter has been applied.
Result<void> ChunkMesher::find_fluid_sheets(const Index& index, const MeshRequest& request, const FaceRules& rules) {
  sheets_.clear();
  if (!rules.has_fluid_levels(request.chunk.tier) || partial_.clear_cubes() == nullptr) return {};
  // A level depends on what is really above it, even where the mesh is capped.
  const auto neighbor = [&](Vec3i step) -> Result<Chunk> {
    if (step.y <= 0) return around_.at(step);
    return kAllChunks.contains(request.chunk.index + step) ? index.chunk(request.chunk.index + step) : Chunk{};
  };
  CAIRN_ASSIGN(sheets_, fluid_sheets(around_.at({0, 0, 0}), rules.render_materials(), neighbor));
  std::erase_if(sheets_, std::mem_fn(&FluidSheet::is_whole));
  for (FluidSheet& sheet : sheets_) trim_fluid_sheet(sheet, rules);
  return {};
}

/// Adds the quads of the sheets that face one way, and takes their cells out of `faces_`.
void ChunkMesher::add_fluid_quads(Face face, ChunkMesh& mesh) {
  for (const FluidSheet& sheet : sheets_) {
    if (sheet.face != face) continue;
    for (int column = 0; column < kChunkColumns; ++column) {
      spare_[column] = sheet.cells.words[column];
      faces_[static_cast<int>(face)][column] &= ~spare_[column];
    }
    const std::size_t first = mesh.quads.size();
    add_quads(spare_, face, true, mesh);
    for (Quad& quad : std::span(mesh.quads).subspan(first)) quad = FluidSpan{sheet.low, sheet.high}.applied_to(quad);
  }
}

Result<void> ChunkMesher::read_colors(const WorldState& world, const TierChunk& chunk) {
  gather_bricks(faces_, cells_.wanted);
  if (std::uint64_t uncolored = read_values(around_.at({0, 0, 0}), cells_.wanted, cells_.values); uncolored != 0) {
    ColumnReader reader(world.tiers[chunk.tier]);
    for (; uncolored != 0; uncolored &= uncolored - 1) {
      const int number = std::countr_zero(uncolored);
      const Vec3i corner = chunk.index * kChunkSize + child_position(number) * kBrickSize;
      CAIRN_ASSIGN(const bool any,
                   color_runs(cells_.wanted.masks[number], corner, reader, world.materials(), cells_.values));
      looked_up_ = looked_up_ || any;
    }
  }
  if (coloring_ == Coloring::per_quad) compare_values(cells_.values, cells_.wanted, cells_.equal);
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
    const int along = kChunkCellStrides[width_axis(quad.face())];
    const int across = kChunkCellStrides[height_axis(quad.face())];
    FacePaint* paint = &mesh.paints[quad.look];
    for (int v = 0; v < quad.height(); ++v) {
      for (int u = 0; u < quad.width(); ++u) {
        const Voxel voxel = cells_.values[static_cast<int>(quad.place % kChunkCells) + u * along + v * across];
        *paint++ = {voxel.is_colored() ? voxel.bits() : voxel.material_id()};
      }
    }
  }
}

void ChunkMesher::add_quads(const Columns& faces, Face face, bool translucent, ChunkMesh& mesh) {
  const bool shaded = shades_ && !translucent;
  const AxisColumns* mergeable = coloring_ == Coloring::per_quad ? &cells_.equal : nullptr;
  if (shaded) mergeable = &occlusion_.narrow(faces, face, mergeable);
  if (shaded || face == Face::negative_x) scratch_.transposed_from = nullptr;
  const std::span<const std::uint32_t> places = merge_faces(faces, face, mergeable, scratch_);
  mesh.quads.resize(mesh.quads.size() + places.size());
  const std::span<Quad> quads = std::span(mesh.quads).last(places.size());
  if (coloring_ == Coloring::per_quad) {
    paint_quads(places, cells_.values, translucent, quads.data());
  } else {
    const std::uint32_t flag = translucent ? Quad::kTranslucent : 0;
    std::ranges::transform(places, quads.begin(), [&](std::uint32_t place) { return Quad{place | flag, 0}; });
  }
  if (coloring_ == Coloring::per_face) add_paints(quads, mesh);
  if (shaded) occlusion_.shade(quads, face);
  const int group = static_cast<int>(face) + (translucent ? 6 : 0);
  std::fill(mesh.starts.begin() + group + 1, mesh.starts.end(), static_cast<std::uint32_t>(mesh.quads.size()));
}

/// Adds the sides of solid cells that lowered neighbours uncover.
void ChunkMesher::add_risers(bool at_borders) {
  drops_.emplace(around_.at({0, 0, 0}));
  const Columns* clear = partial_.clear_cubes();
  const ChunkMask visible = around_.at({0, 0, 0}).mask(Layer::visible);
  for (const Face face : {Face::negative_x, Face::positive_x, Face::negative_z, Face::positive_z}) {
    const ChunkMask risers = drops_->risers(face, around_.at(normal(face)));
    for (int column = 0; column < kChunkColumns; ++column) {
      const bool at_border =
          at_borders && chunk_of(Vec3i(column % kChunkSize, 0, column / kChunkSize) + normal(face)) != Vec3i(0);
      const std::uint32_t sides = risers.words[column] | (at_border ? drops_->lowered.words[column] : 0);
      faces_[static_cast<int>(face)][column] |=
          sides & visible.words[column] & ~(clear != nullptr ? (*clear)[column] : 0);
    }
  }
}

/// Gives cells the values of one of their faces, or with `back`, their own again.
void ChunkMesher::swap_face_values(Face face, bool back) {
  if (back) {
    for (const auto& [cell, bits] : replaced_) cells_.values.bits[cell] = bits;
  } else {
    replaced_.clear();
    const Chunk channel = around_.at({0, 0, 0}).look(static_cast<int>(face));
    for (int number = 0; number < kChildren && !channel.is_air(); ++number) {
      channel.brick(number).for_each_voxel([&](int in_brick, Voxel voxel) {
        const int cell = chunk_cell_number(child_position(number) * kBrickSize + cell_position(in_brick));
        replaced_.emplace_back(cell, std::exchange(cells_.values.bits[cell], voxel.bits()));
      });
    }
  }
  if (replaced_.empty() || coloring_ != Coloring::per_quad) return;
  compare_values(cells_.values, cells_.wanted, cells_.equal);
  scratch_.transposed_from = nullptr;
}

/// Works like `add_quads`, with the looks that the request asks for.
void ChunkMesher::add_shaped_quads(const Columns& faces, Face face, bool translucent, const MeshRequest& request,
                                   ChunkMesh& mesh) {
  const bool repaints =
      request.shows_face_looks && request.chunk.tier > 0 && !translucent && coloring_ != Coloring::none;
  if (repaints) swap_face_values(face, false);
  if (!drops_ || face == Face::negative_y) {
    add_quads(faces, face, translucent, mesh);
    if (drops_) request.drops->resize(mesh.quads.size());
  } else {
    const Drops& drops = *drops_;
    for (int drop = 0; drop < Looks::kDropSteps; ++drop) {
      const ChunkMask cells = drops.equal_to(drop);
      std::uint32_t any = 0;
      for (int column = 0; column < kChunkColumns; ++column)
        any |= shaped_[column] = faces[column] & cells.words[column];
      if (drop == 0 || any != 0) add_quads(shaped_, face, translucent, mesh);
      request.drops->resize(mesh.quads.size(), static_cast<std::uint8_t>(drop));
    }
  }
  if (repaints) swap_face_values(face, true);
}

Result<void> ChunkMesher::mesh(const WorldState& world, const FaceRules& rules, const MeshRequest& request,
                               ChunkMesh& mesh) {
  mesh.quads.clear();
  mesh.paints.clear();
  mesh.models.clear();
  mesh.starts = {};
  mesh.first_translucent_model = 0;
  looked_up_ = false;
  drops_.reset();
  if (request.drops != nullptr) request.drops->clear();
  CAIRN_ASSIGN(const Index* index, world.tier(request.chunk.tier));
  CAIRN_ASSIGN(const bool may_show, read_around(*index, request, rules));
  if (!may_show) return {};

  partial_.start(around_, rules, request.chunk, reshaped_, cells_, faces_);
  if (request.trim) CAIRN_TRY(request.trim(faces_, partial_.models()));
  CAIRN_TRY(find_fluid_sheets(*index, request, rules));
  partial_.finish(faces_, mesh);
  if (request.drops != nullptr && request.chunk.tier > 0) add_risers(request.has_lowered_skirts);
  for (const FluidSheet& sheet : sheets_) {
    for (int column = 0; column < kChunkColumns; ++column)
      faces_[static_cast<int>(sheet.face)][column] |= sheet.cells.words[column];
  }
  if (coloring_ != Coloring::none) CAIRN_TRY(read_colors(world, request.chunk));
  if (shades_ && reshaped_ && rules.has_fluid_levels(request.chunk.tier)) {
    occlusion_.read(without_lava(around_, rules.render_materials()));
  } else if (shades_) {
    occlusion_.read(around_);
  }
  add_all_quads(request, mesh);
  return {};
}

void ChunkMesher::add_all_quads(const MeshRequest& request, ChunkMesh& mesh) {
  const Columns* clear = partial_.clear_cubes();
  if (clear == nullptr) {
    for (const Face face : kEveryFace) add_shaped_quads(faces_[static_cast<int>(face)], face, false, request, mesh);
    return;
  }
  for (const bool translucent : {false, true}) {
    const std::uint32_t others = translucent ? 0 : ~0u;
    for (const Face face : kEveryFace) {
      if (translucent) add_fluid_quads(face, mesh);
      const Columns& faces = faces_[static_cast<int>(face)];
      for (int column = 0; column < kChunkColumns; ++column)
        spare_[column] = faces[column] & ((*clear)[column] ^ others);
      add_shaped_quads(spare_, face, translucent, request, mesh);
    }
  }
}

Result<void> MesherPool::for_each(std::size_t count,
                                  const std::function<Result<void>(std::size_t, ChunkMesher&)>& work) {
  return parallel_for(count, [&](std::size_t i) {
    std::unique_ptr<ChunkMesher> mesher;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      mesher = std::move(idle_.back());
      idle_.pop_back();
    }
    if (mesher == nullptr) mesher = std::make_unique<ChunkMesher>(options_);
    Result<void> done = work(i, *mesher);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(mesher));
    return done;
  });
}

struct Mesher::State {
  explicit State(const MeshOptions& options) : mesher(options), models(options.models) {}

  ChunkMesher mesher;
  std::optional<BlockModels> models;
  std::shared_ptr<const FaceRules> rules;
};

Mesher::Mesher(const MeshOptions& options) : state_(std::make_unique<State>(options)) {}
Mesher::Mesher(Mesher&& other) noexcept = default;
Mesher& Mesher::operator=(Mesher&& other) noexcept = default;
Mesher::~Mesher() = default;

Result<void> Mesher::mesh(const Snapshot& world, const TierChunk& chunk, ChunkMesh& mesh, Sides capped) {
  const WorldState& state = Internals::state_for(world, chunk.tier);
  CAIRN_TRY(FaceRules::refresh(state_->rules, state, state_->models));
  return state_->mesher.mesh(state, *state_->rules, {chunk, capped}, mesh);
}

}  // namespace cairn
