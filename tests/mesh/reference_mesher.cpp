#include "reference_mesher.hpp"

#include <algorithm>
#include <optional>

#include "view/lighting-glsl.hpp"
#include "world/column_reader.hpp"

namespace cairn {
namespace {

constexpr int kPadded = kChunkSize + 2;

struct ReferenceFace {
  FacePaint paint;
  bool translucent = false;
  std::uint32_t shades = 0;
};

class ReferenceMesher {
 public:
  ReferenceMesher(const WorldState& world, const TierChunk& chunk, MeshOptions options, Sides capped)
      : materials_(world.materials()),
        reader_(world.tiers[chunk.tier]),
        origin_(chunk.index * kChunkSize),
        options_(std::move(options)) {
    Box open{Vec3i(-1), Vec3i(kChunkSize)};
    for (int axis = 0; axis < 3; ++axis) {
      open.min[axis] += capped >> (2 * axis) & 1;
      open.max[axis] -= capped >> (2 * axis + 1) & 1;
    }
    for_each_cell({Vec3i(-1), Vec3i(1)}, [&](Vec3i step) {
      const Chunk part = world.tiers[chunk.tier].chunk(chunk.index + step).value();
      if (part.is_air()) return;
      for_each_cell(chunk_box(step).clipped(open), [&](Vec3i cell) { at(cell) = part.at(cell); });
    });
  }

  void add_layer(Face face, int depth, ChunkMesh& mesh) {
    // Runs go along Y, or else along Z.
    const int axis = static_cast<int>(face) / 2;
    along_ = axis == 1 ? 2 : 1;
    across_ = 3 - axis - along_;
    depth_ = depth;
    bool any = false;
    for (int row = 0; row < kChunkSize; ++row) {
      for (int i = 0; i < kChunkSize; ++i) {
        layer_[row][i] = face_of(cell_at(row, i), face);
        any = any || layer_[row][i];
      }
    }
    for (int row = 0; row < kChunkSize && any; ++row) {
      for (int first = 0; first < kChunkSize; ++first) {
        if (!layer_[row][first] || merges(row, first, row, first - 1)) continue;
        int last = first;
        while (merges(row, last, row, last + 1)) ++last;
        if (repeats(row, first, last, row - 1)) continue;
        int last_row = row;
        while (repeats(row, first, last, last_row + 1)) ++last_row;
        add_quad({cell_at(row, first), cell_at(last_row, last)}, face, mesh);
      }
    }
  }

 private:
  Voxel& at(Vec3i cell) { return cells_[((cell.z + 1) * kPadded + cell.x + 1) * kPadded + cell.y + 1]; }

  Vec3i cell_at(int row, int i) const {
    Vec3i cell(depth_);
    cell[across_] = row;
    cell[along_] = i;
    return cell;
  }

  std::string name_of(Voxel voxel) const {
    const std::string block = voxel.is_material() ? materials_[voxel.material_id()].block : "";
    return block.substr(0, block.find('['));
  }

  /// It uses the renderers' own rule, which the mesher restates for whole columns.
  std::uint32_t shades_of(Vec3i front, Face face) {
    std::uint32_t solid = 0;
    for (int i = 0; i < 9; ++i) {
      Vec3i cell = front;
      cell[width_axis(face)] += i % 3 - 1;
      cell[height_axis(face)] += i / 3 - 1;
      solid |= (at(cell).in(Layer::opaque) ? 1u : 0u) << i;
    }
    return glsl::corner_occlusion(solid);
  }

  std::optional<ReferenceFace> face_of(Vec3i cell, Face face) {
    Voxel voxel = at(cell);
    if (!voxel.in(Layer::visible) || voxel.is_slight()) return std::nullopt;
    const Voxel front = at(cell + normal(face));
    if (front.opacity(materials_) == 255 && !front.is_slight()) return std::nullopt;
    const bool translucent = voxel.opacity(materials_) < 255;
    if (translucent && front.in(Layer::visible) && !front.is_slight()) {
      const bool like_colors = front.is_colored() && voxel.is_colored() && front.opacity({}) == voxel.opacity({});
      if (front == voxel || like_colors || (!name_of(voxel).empty() && name_of(voxel) == name_of(front)))
        return std::nullopt;
    }
    if (voxel.is_uncolored() || voxel.is_derived()) {
      voxel = Voxel::colored(reader_.surface(origin_ + cell).value().color(materials_).value_or(kEarthColor));
    }
    return ReferenceFace{{voxel.is_material() ? voxel.material_id() : voxel.bits()},
                         translucent,
                         options_.occlusion && !translucent ? shades_of(cell + normal(face), face) : 0};
  }

  bool merges(int row, int i, int other_row, int other_i) const {
    if (std::min(other_row, other_i) < 0 || std::max(other_row, other_i) >= kChunkSize) return false;
    const auto& a = layer_[row][i];
    const auto& b = layer_[other_row][other_i];
    return a && b && a->translucent == b->translucent && a->shades == b->shades &&
           (options_.coloring != Coloring::per_quad || a->paint == b->paint);
  }

  /// Whether row `other` has exactly this run.
  bool repeats(int row, int first, int last, int other) const {
    for (int i = first; i <= last; ++i) {
      if (!merges(row, i, other, i)) return false;
    }
    return !merges(other, first, other, first - 1) && !merges(other, last, other, last + 1);
  }

  void add_quad(const Box& cells, Face face, ChunkMesh& mesh) {
    const auto face_at = [&](Vec3i cell) { return layer_[cell[across_]][cell[along_]].value_or(ReferenceFace{}); };
    const ReferenceFace first = face_at(cells.min);
    const Vec3i reach = cells.max - cells.min;
    Quad quad{
        static_cast<std::uint32_t>(cells.min.x | cells.min.y << 5 | cells.min.z << 10 | reach[width_axis(face)] << 15 |
                                   reach[height_axis(face)] << 20 | static_cast<int>(face) << 25),
        first.shades << 24};
    if (first.translucent) quad.place |= Quad::kTranslucent;
    if (options_.coloring == Coloring::per_quad) {
      if (first.paint.is_material()) quad.place |= Quad::kMaterial;
      quad.look |= first.translucent ? first.paint.bits : first.paint.bits & 0xFFFFFF;
    }
    if (options_.coloring == Coloring::per_face) {
      quad.look |= static_cast<std::uint32_t>(mesh.paints.size());
      for (int i = 0; i < quad.width() * quad.height(); ++i) {
        Vec3i cell = cells.min;
        cell[width_axis(face)] += i % quad.width();
        cell[height_axis(face)] += i / quad.width();
        mesh.paints.push_back(face_at(cell).paint);
      }
    }
    mesh.quads.push_back(quad);
  }

  std::span<const Material> materials_;
  ColumnReader reader_;
  Vec3i origin_;
  MeshOptions options_;
  std::vector<Voxel> cells_ = std::vector<Voxel>(std::size_t{kPadded} * kPadded * kPadded);
  std::array<std::array<std::optional<ReferenceFace>, kChunkSize>, kChunkSize> layer_;
  int along_ = 0;
  int across_ = 0;
  int depth_ = 0;
};

}  // namespace

ChunkMesh reference_mesh(const WorldState& world, const TierChunk& chunk, const MeshOptions& options, Sides capped) {
  ReferenceMesher mesher(world, chunk, options, capped);
  ChunkMesh mesh;
  for (int face = 0; face < 6; ++face) {
    for (int depth = 0; depth < kChunkSize; ++depth) mesher.add_layer(static_cast<Face>(face), depth, mesh);
  }
  return mesh;
}

ChunkMesh in_order(const ChunkMesh& mesh) {
  ChunkMesh sorted;
  sorted.quads = mesh.quads;
  std::ranges::sort(sorted.quads, {}, &Quad::place);
  if (mesh.paints.empty()) return sorted;
  for (Quad& quad : sorted.quads) {
    const auto paints =
        std::span(mesh.paints).subspan(quad.first_paint(), static_cast<std::size_t>(quad.width()) * quad.height());
    quad.look += static_cast<std::uint32_t>(sorted.paints.size()) - quad.first_paint();
    sorted.paints.insert(sorted.paints.end(), paints.begin(), paints.end());
  }
  return sorted;
}

}  // namespace cairn
