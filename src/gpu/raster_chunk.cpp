#include "gpu/raster_chunk.hpp"

#include <cstring>

#include "gpu/empty_boxes.hpp"
#include "gpu/raster_layout-glsl.hpp"
#include "gpu/visible_faces.hpp"
#include "view/face_color.hpp"
#include "world/column_reader.hpp"
#include "world/derive_colors.hpp"
#include "world/looks.hpp"

namespace cairn::gpu {
namespace {

// The top bits of `Quad::place` mark the quads that do not come from the mesher. Both are set for a `FluidSpan`.
constexpr std::uint32_t kSkirtQuad = 1u << 30;
constexpr std::uint32_t kModelQuad = 2u << 30;

/// Loads a chunk and its 26 neighbours, with the slice applied.
Result<Neighborhood> neighborhood_of(const ShownWorld& world, const TierChunk& place) {
  Neighborhood around;
  for (int number = 0; number < 27; ++number) {
    const Vec3i step = Vec3i(number % 3, number / 3 % 3, number / 9) - 1;
    CAIRN_ASSIGN(around.at(step), world.chunk({place.tier, place.index + step}));
  }
  return around;
}

/// Builds a world of only those chunks, in which the cells that the slice exposes have their colours.
Result<WorldState> sliced_world(const ShownWorld& world, const TierChunk& place) {
  WorldState state = Internals::state(world.snapshot);
  CAIRN_ASSIGN(const Neighborhood around, neighborhood_of(world, place));
  std::vector<PlacedChunk> chunks;
  for_each_cell({Vec3i(-1), Vec3i(1)}, [&](Vec3i step) {
    if (!around.at(step).is_air()) chunks.push_back({place.index + step, around.at(step)});
  });
  Index& tier = state.tiers[place.tier];
  CAIRN_ASSIGN(const Index sliced, Index{}.with(std::move(chunks)));
  CAIRN_ASSIGN(tier, derive_colors(sliced, {&place.index, 1}, tier, state.materials()));
  return state;
}

/// Makes the quads of one group on one side of a chunk, as strips that merge where they are equal.
class SkirtMaker {
 public:
  SkirtMaker(const ShownWorld& world, const TierChunk& place, const VisibleFaces& own)
      : own_(own), place_(place), reader_(Internals::state(world.snapshot).tiers[place.tier]) {}

  Result<void> add(int side, QuadGroup group, std::vector<Quad>& quads) {
    const int axis = side / 2;
    // Strips run along Y, or on the top and the bottom along X.
    const int along = axis == 1 ? 0 : 1;
    const int across = 3 - axis - along;
    std::optional<Strip> last;
    const auto flush = [&] {
      if (last) quads.push_back(quad_of(*last, side, group));
    };
    Vec3i cell(0);
    cell[axis] = side % 2 * (kChunkSize - 1);
    for (; cell[across] < kChunkSize; ++cell[across]) {
      for (std::uint32_t left = row(cell, along, side, group); left != 0;) {
        Strip strip{{cell, cell}};
        strip.cells.min[along] = std::countr_zero(left);
        strip.cells.max[along] = strip.cells.min[along] + std::countr_one(left >> strip.cells.min[along]) - 1;
        left &= ~bit_range(strip.cells.min[along], strip.cells.max[along]);
        CAIRN_ASSIGN(strip.paint, paint_of(strip.cells.max));
        if (last && last->paint == strip.paint && last->cells.max[across] + 1 == cell[across] &&
            last->cells.min[along] == strip.cells.min[along] && last->cells.max[along] == strip.cells.max[along]) {
          ++last->cells.max[across];
          continue;
        }
        flush();
        last = strip;
      }
    }
    flush();
    return {};
  }

 private:
  struct Strip {
    Box cells;
    std::uint32_t paint = 0;
  };

  std::uint32_t row(Vec3i cell, int along, int side, QuadGroup group) const {
    const auto column = [&](int x) {
      const int number = column_number(x, cell.z);
      const std::uint32_t solid = own_.solid.words[number];
      // The mesher gives a lowered cell its own sides.
      const std::uint32_t whole = along == 1 ? ~dropped_.words[number] : ~0u;
      const std::uint32_t water_top =
          own_.open[static_cast<int>(Face::positive_y)].words[number] & ~solid & ~own_.lowered.words[number];
      return (group == QuadGroup::skirt ? solid : water_top) & whole & ~own_.open[side].words[number];
    };
    if (along == 1) return column(cell.x);
    std::uint32_t bits = 0;
    for (int x = 0; x < kChunkSize && group == QuadGroup::skirt; ++x) bits |= (column(x) >> cell.y & 1) << x;
    return bits;
  }

  /// A fully buried chunk is not worth the walk to the top of its runs to find its colours.
  Result<std::uint32_t> paint_of(Vec3i cell) {
    Voxel voxel = own_.chunk.at(cell);
    if (voxel.is_uncolored() && !own_.chunk.is_uniform()) {
      CAIRN_ASSIGN(voxel, reader_.surface(place_.index * kChunkSize + cell));
      if (!voxel.in(Layer::opaque)) voxel = Voxel::uncolored();
    }
    if (voxel.is_uncolored() || voxel.is_derived()) voxel = Voxel::colored(voxel.color({}).value_or(kEarthColor));
    return voxel.bits();
  }

  static Quad quad_of(const Strip& strip, int side, QuadGroup group) {
    const auto face = static_cast<Face>(side);
    const Vec3i size = strip.cells.max - strip.cells.min;
    const int place = chunk_cell_number(strip.cells.min) | size[width_axis(face)] << Quad::kWidthShift |
                      size[height_axis(face)] << Quad::kHeightShift | side << Quad::kFaceShift;
    return {static_cast<std::uint32_t>(place) | kSkirtQuad | (group == QuadGroup::step ? Quad::kTranslucent : 0),
            strip.paint};
  }

  const VisibleFaces& own_;
  ChunkMask dropped_ = own_.chunk.look(Looks::kDrop).mask();
  TierChunk place_;
  ColumnReader reader_;
};

/// Lists the quads of block models, because the mesher's own list uses a different table from the shaders'. Each entry
/// has a quad's number in its cell's model, its material and its ambient occlusion. Transparent quads come second.
Result<std::array<std::vector<Quad>, 2>> model_quads(const ShownWorld& world, const TierChunk& place,
                                                     const ChunkMask& cells) {
  std::array<std::vector<Quad>, 2> quads;
  if (cells.none()) return quads;
  CAIRN_ASSIGN(const Neighborhood around, neighborhood_of(world, place));
  const MaterialTable& render_materials = *world.render_materials;
  const auto voxel_at = [&](Vec3i cell) { return around.at(chunk_of(cell)).at(cell); };
  const auto is_solid = [&](Vec3i cell) { return render_materials.body(voxel_at(cell), 0) == Body::solid; };
  cells.for_each([&](int bit) {
    const Vec3i cell = mask_cell(bit);
    const Voxel voxel = voxel_at(cell);
    const RenderMaterial& render_material = render_materials.of(voxel.material_id());
    const auto all = render_material.variants[render_material.variant_at(place.index * kChunkSize + cell)].quads();
    for (std::uint32_t number = 0; number < all.size(); ++number) {
      const ModelQuad& quad = all[number];
      if (quad.cull && !render_materials.shows(voxel, voxel_at(cell + normal(*quad.cull)), *quad.cull)) continue;
      quads[quad.coverage == Coverage::translucent ? 1 : 0].push_back(
          {static_cast<std::uint32_t>(chunk_cell_number(cell)) | number << 15 | kModelQuad,
           voxel.material_id() | quad_shades(cell, quad, is_solid) << 24});
    }
  });
  return quads;
}

Result<PackedChunk> assemble(const ShownWorld& world, const TierChunk& place, const VisibleFaces& own,
                             const ChunkMesh& mesh) {
  PackedChunk packed{.faces = static_cast<std::uint32_t>(mesh.paints.size())};
  std::vector<Quad> quads;
  SkirtMaker skirts(world, place, own);
  for (int side = 0; side < 6; ++side) {
    for (const QuadGroup group : {QuadGroup::opaque, QuadGroup::clear, QuadGroup::skirt, QuadGroup::step}) {
      const std::size_t before = quads.size();
      const auto face = static_cast<Face>(side);
      if (group >= QuadGroup::skirt) {
        CAIRN_TRY(skirts.add(side, group, quads));
      } else {
        std::ranges::copy(group == QuadGroup::opaque ? mesh.opaque(face) : mesh.translucent(face),
                          std::back_inserter(quads));
      }
      packed.notes[QuadCounts::note(side, group)] |= static_cast<std::uint32_t>(quads.size() - before)
                                                     << QuadCounts::shift(group);
    }
  }
  CAIRN_ASSIGN(const auto models, model_quads(world, place, own.models));
  for (std::size_t kind = 0; kind < 2; ++kind) {
    packed.notes[QuadCounts::kModels + kind] = static_cast<std::uint32_t>(models[kind].size());
    std::ranges::copy(models[kind], std::back_inserter(quads));
  }
  packed.notes[QuadCounts::kBounds] = pack_box(own.chunk.bounds());
  packed.notes[QuadCounts::kPaints] = static_cast<std::uint32_t>(2 * quads.size());
  packed.words.reserve(2 * quads.size() + mesh.paints.size());
  for (const Quad quad : quads) packed.words.insert(packed.words.end(), {quad.place, quad.look});
  for (const FacePaint paint : mesh.paints) packed.words.push_back(paint.bits);
  return packed;
}

}  // namespace

Result<std::shared_ptr<const FaceRules>> RasterPacker::rules_for(const ShownWorld& world) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = rules_.find(world.render_materials); known != rules_.end()) return known->second;
  std::erase_if(rules_, [](const auto& entry) { return entry.first.expired(); });
  CAIRN_ASSIGN(auto made,
               FaceRules::make(Internals::state(world.snapshot), world.render_materials->models(), FluidShape::levels));
  return rules_[world.render_materials] = std::move(made);
}

Result<PackedChunk> RasterPacker::pack(const ShownWorld& world, const TierChunk& place) {
  const auto own = VisibleFaces::of(world, place);
  if (!own) return tl::unexpected(own.error());
  if (own->chunk.is_air()) return PackedChunk{};
  CAIRN_ASSIGN(const auto rules, rules_for(world));
  std::optional<WorldState> sliced;
  if (world.layers({place.tier, place.index + Vec3i(0, 1, 0)}) == 0) {
    CAIRN_ASSIGN(sliced, sliced_world(world, place));
  }
  ChunkMesh mesh;
  std::vector<std::uint8_t> drops;
  const MeshRequest request{
      .chunk = place,
      .shows_face_looks = true,
      .drops = &drops,
      .has_lowered_skirts = true,
      .redraw = [&](Chunk chunk) { return world.with_sheer_cells(std::move(chunk), place.tier); }};
  CAIRN_TRY(meshers_.for_each(1, [&](std::size_t /*only*/, ChunkMesher& mesher) {
    return mesher.mesh(sliced ? *sliced : Internals::state(world.snapshot), *rules, request, mesh);
  }));
  for (std::size_t i = 0; i < drops.size(); ++i) mesh.quads[i].look |= std::uint32_t{drops[i]} << glsl::kQuadDropShift;
  return assemble(world, place, *own, mesh);
}

}  // namespace cairn::gpu
