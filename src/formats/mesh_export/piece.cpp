#include "formats/mesh_export/piece.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <map>

#include "base/error.hpp"
#include "base/srgb.hpp"
#include "formats/common/images.hpp"
#include "formats/mesh_export/atlas.hpp"
#include "mesh/fluid_span.hpp"
#include "world/looks.hpp"

namespace cairn {
namespace {

/// Indices have 16 bits, and their highest value is reserved. One outline has up to 128 points.
constexpr std::size_t kFullPrimitive = 0xFFFF - 4 * kChunkSize;

/// An overlay is offset by this many cells from what it lies on, to avoid z-fighting.
constexpr float kLayerGap = 1.0f / 512;

Color color_of(Pixel pixel) { return {pixel.r, pixel.g, pixel.b}; }

/// The part of `quad` that starts `u` faces along its width and `v` along its height.
Quad part_of(Quad quad, int u, int v, int width, int height) {
  const auto moved_by =
      static_cast<std::uint32_t>((u << 5 * width_axis(quad.face())) + (v << 5 * height_axis(quad.face())));
  const auto size = static_cast<std::uint32_t>((width - 1) << Quad::kWidthShift | (height - 1) << Quad::kHeightShift);
  return FluidSpan::of(quad).applied_to({((quad.place & ~(0x3FFu << Quad::kWidthShift)) + moved_by) | size, 0});
}

/// Returns a corner's position and texture coordinates, lowered or raised to the level of a fluid, or lowered by the
/// `drop` of coarse cells.
std::pair<glm::vec3, glm::vec2> corner_of(Quad quad, int drop, int number, const Atlas::Corners& uvs) {
  glm::vec3 point = quad.corner(number);
  const FluidSpan span = FluidSpan::of(quad);
  if (span.is_whole() && drop == 0) return {point, uvs[number]};
  const int up = width_axis(quad.face()) == 1 ? 1 : 2;
  const bool is_top = quad.face() == Face::positive_y;
  const float height = is_top || (number & up) != 0
                           ? glsl::fluid_height(span.high) - static_cast<float>(drop) / Looks::kDropSteps
                           : glsl::fluid_height(span.low);
  point.y = static_cast<float>(quad.cell().y) + height;
  return {point, is_top ? uvs[number] : glm::mix(uvs[number & ~up], uvs[number | up], height)};
}

/// Greedy meshing: covers rows of `width` kinds with rectangles of one kind each, and calls
/// `visit(u, v, width, height)` for each. It marks cells as done by setting them to 0, which must not be a kind.
template <typename Visit>
void for_each_rectangle(std::span<std::uint32_t> kinds, int width, const Visit& visit) {
  for (int first = 0; first < std::ssize(kinds); ++first) {
    const std::uint32_t kind = kinds[first];
    if (kind == 0) continue;
    int across = 1;
    while (first % width + across < width && kinds[first + across] == kind) ++across;
    int rows = 0;
    for (int row = first; row < std::ssize(kinds) && std::ranges::count(kinds.subspan(row, across), kind) == across;
         row += width) {
      std::ranges::fill(kinds.subspan(row, across), 0);
      ++rows;
    }
    visit(first % width, first / width, across, rows);
  }
}

std::span<const FacePaint> paints_of(const ChunkMesh& mesh, Quad quad) {
  return std::span(mesh.paints).subspan(quad.first_paint(), static_cast<std::size_t>(quad.width()) * quad.height());
}

}  // namespace

/// Builds one piece.
class PieceMaker::Assembly {
 public:
  Assembly(const PieceMaker& maker, std::size_t texels, Vec3i anchor)
      : maker_(maker), atlas_(texels), anchor_(anchor) {}

  void add_chunk(const MeshedChunk& chunk, const Seams* seams) {
    corner_ = (chunk.index - anchor_) * kChunkSize;
    if (seams != nullptr) points_ = seams->corners(chunk.index, chunk.mesh);
    for (std::size_t number = 0; const Quad quad : chunk.mesh.quads) {
      drop_ = chunk.drop_of(number++);
      const FacePaint own = quad.paint();
      add_quad(quad, maker_.vertex_colors_ ? std::span(&own, 1) : paints_of(chunk.mesh, quad));
    }
    for (const PlacedFace placed : chunk.mesh.models)
      add_model_face(placed.cell(), maker_.rules_->faces()[placed.face]);
  }

  Result<Piece> finish() && {
    Piece piece{Vec3d(anchor_) * (kChunkSize * maker_.cell_size_), std::move(primitives_)};
    const Image image = std::move(atlas_).finish();
    if (image.pixels.empty()) return piece;
    for (Primitive& primitive : piece.primitives) {
      if (primitive.finish.source != ColorSource::atlas) continue;
      for (glm::vec2& uv : primitive.uvs) uv /= glm::vec2(image.size.width, image.size.height);
    }
    CAIRN_ASSIGN(piece.atlas, encode_png(image, PngEffort::small));
    return piece;
  }

 private:
  Primitive& primitive_for(const Finish& finish) {
    if (primitives_.empty() || primitives_[last_].finish != finish)
      last_ = open_.try_emplace(finish, primitives_.size()).first->second;
    if (last_ < primitives_.size() && primitives_[last_].positions.size() >= kFullPrimitive)
      last_ = open_[finish] = primitives_.size();
    if (last_ == primitives_.size()) primitives_.push_back({finish});
    return primitives_[last_];
  }

  void add_vertex(Primitive& primitive, glm::vec3 point, glm::vec3 facing, glm::vec2 uv, Color color) const {
    primitive.positions.emplace_back((Vec3d(corner_) + Vec3d(point)) * maker_.cell_size_);
    primitive.normals.push_back(facing);
    if (primitive.finish.is_textured()) primitive.uvs.push_back(uv);
    if (primitive.finish.source == ColorSource::vertices) primitive.colors.push_back(linear_color(color));
  }

  Pixel pixel_of(FacePaint paint) const {
    if (paint.is_material()) return maker_.rules_->cube(paint.material(), maker_.tier_).color;
    return {paint.color().r, paint.color().g, paint.color().b, paint.opacity()};
  }

  Finish finish_of(const ModelFace& face) const {
    if (!face.texture) return maker_.plain_finish(face.color, face.emission, nullptr);
    return {.source = ColorSource::texture,
            .texture = &maker_.rules_->textures()[*face.texture],
            .color = face.color,
            .blending = face.blending,
            .emission = face.emission};
  }

  /// `paints` has one for each face, or one for all.
  void add_quad(Quad quad, std::span<const FacePaint> paints) {
    const FacePaint first = paints.front();
    const CubeLook* cube = first.is_material() ? &maker_.rules_->cube(first.material(), maker_.tier_) : nullptr;
    if (cube != nullptr && !cube->sides.front().empty()) {
      for (const ModelFace& face : cube->sides[static_cast<int>(quad.face())]) add_repeated(quad, face);
      return;
    }
    const Pixel pixel = pixel_of(first);
    Finish finish = cube != nullptr ? maker_.plain_finish(pixel, cube->emission, &maker_.materials_[first.material()])
                                    : maker_.plain_finish(pixel, 0, nullptr);
    // The surface of water is seen from below too.
    finish.two_sided = quad.is_translucent();
    Atlas::Corners uvs{};
    if (finish.source == ColorSource::atlas) {
      colors_.resize(paints.size());
      std::ranges::transform(paints, colors_.begin(), [&](FacePaint paint) { return color_of(pixel_of(paint)); });
      uvs = atlas_.add(colors_, quad.width());
    }
    add_outline(quad, finish, uvs, color_of(pixel), 0);
  }

  /// Tiles the texture of one cell's side across the whole quad.
  void add_repeated(Quad quad, const ModelFace& face) {
    const auto in_plane = [&](glm::vec3 point) {
      return glm::vec2(point[width_axis(quad.face())], point[height_axis(quad.face())]);
    };
    const glm::mat2 edges(in_plane(face.corners[1] - face.corners[0]), in_plane(face.corners[3] - face.corners[0]));
    const glm::mat2 to_texture = glm::mat2(face.uvs[1] - face.uvs[0], face.uvs[3] - face.uvs[0]) * glm::inverse(edges);
    const auto whole = [](glm::vec2 step) { return std::abs(step.x) + std::abs(step.y) == 1 && step.x * step.y == 0; };
    // A texture wraps correctly only along an axis on which the face uses all of it.
    const int width = whole(to_texture[0]) ? quad.width() : 1;
    const int height = whole(to_texture[1]) ? quad.height() : 1;
    const auto uv_at = [&](int u, int v) {
      return face.uvs[0] + to_texture * (glm::vec2(u, v) - in_plane(face.corners[0]));
    };
    Finish finish = finish_of(face);
    finish.two_sided = quad.is_translucent();
    const Atlas::Corners uvs =
        finish.source == ColorSource::atlas
            ? atlas_.add(color_of(face.color))
            : Atlas::Corners{uv_at(0, 0), uv_at(width, 0), uv_at(0, height), uv_at(width, height)};
    for (int v = 0; v < quad.height(); v += height) {
      for (int u = 0; u < quad.width(); u += width)
        add_outline(part_of(quad, u, v, width, height), finish, uvs, color_of(face.color), face.layer);
    }
  }

  void add_outline(Quad quad, const Finish& finish, const Atlas::Corners& uvs, Color color, int layer) {
    Primitive& primitive = primitive_for(finish);
    const auto count = [&] { return static_cast<int>(primitive.positions.size()); };
    const int first = count();
    const glm::vec3 facing = normal(quad.face());
    const glm::vec3 lift = facing * (kLayerGap * static_cast<float>(layer));
    const auto order = static_cast<int>(quad.face()) % 2 == 1 ? std::array{0, 1, 3, 2, 0} : std::array{0, 2, 3, 1, 0};
    int opposite = 0;
    for (int edge = 0; edge < 4; ++edge) {
      if (edge == 2) opposite = count() - first;
      const Vec3i start = quad.corner(order[edge]);
      const auto [point, uv] = corner_of(quad, drop_, order[edge], uvs);
      add_vertex(primitive, point + lift, facing, uv, color);
      if (!points_) continue;
      const int length = (order[edge] ^ order[edge + 1]) == 1 ? quad.width() : quad.height();
      const Vec3i step = (quad.corner(order[edge + 1]) - start) / length;
      const glm::vec2 uv_step = (uvs[order[edge + 1]] - uvs[order[edge]]) / static_cast<float>(length);
      for (int i = 1; i < length; ++i) {
        if (points_->has(start + i * step))
          add_vertex(primitive, start + i * step, facing, uvs[order[edge]] + static_cast<float>(i) * uv_step, color);
      }
    }
    triangulate_outline(count() - first, opposite, first, primitive.indices);
  }

  void add_model_face(Vec3i cell, const ModelFace& face) {
    Primitive& primitive = primitive_for(finish_of(face));
    triangulate_outline(4, 2, static_cast<int>(primitive.positions.size()), primitive.indices);
    const glm::vec3 facing =
        glm::normalize(glm::cross(face.corners[1] - face.corners[0], face.corners[3] - face.corners[0]));
    const glm::vec3 offset = glm::vec3(cell) + facing * (kLayerGap * static_cast<float>(face.layer));
    const Atlas::Corners uvs =
        primitive.finish.source == ColorSource::atlas ? atlas_.add(color_of(face.color)) : face.uvs;
    for (int i = 0; i < 4; ++i) add_vertex(primitive, offset + face.corners[i], facing, uvs[i], color_of(face.color));
  }

  const PieceMaker& maker_;
  Atlas atlas_;
  Vec3i anchor_;
  Vec3i corner_{};  // The current chunk's corner, relative to the anchor's.
  int drop_ = 0;    // That of the current quad.
  std::optional<LatticePoints> points_;
  std::vector<Primitive> primitives_;
  std::map<Finish, std::size_t> open_;
  std::size_t last_ = 0;
  std::vector<Color> colors_;
};

PieceMaker::PieceMaker(std::span<const Material> materials, std::shared_ptr<const FaceRules> rules, int tier,
                       const MeshExportOptions& options)
    : materials_(materials),
      rules_(std::move(rules)),
      tier_(tier),
      cell_size_(std::ldexp(options.scale, tier)),
      vertex_colors_(options.vertex_colors) {
  // A colour's kind is its opacity.
  std::map<Finish, std::uint32_t> known{{plain_finish({}, 0, nullptr), 255}};
  kinds_.reserve(materials.size());
  for (std::uint32_t id = 0; id < materials.size(); ++id) {
    const CubeLook& cube = rules_->cube(id, tier);
    const std::uint32_t own = 256 + id;
    kinds_.push_back(cube.sides.front().empty()
                         ? known.try_emplace(plain_finish(cube.color, cube.emission, &materials[id]), own).first->second
                         : own);
  }
}

Finish PieceMaker::plain_finish(Pixel color, float emission, const Material* material) const {
  Finish finish{.source = vertex_colors_ ? ColorSource::vertices : ColorSource::atlas,
                .color = {255, 255, 255, color.a},
                .blending = color.a < 255 ? Blending::translucent : Blending::opaque,
                .emission = emission};
  // Vertex colours do not affect emission in glTF.
  if (emission > 0) {
    finish.source = ColorSource::nothing;
    finish.color = color;
  }
  if (material != nullptr) {
    finish.roughness = material->roughness;
    finish.metalness = material->metalness;
    finish.ior = material->ior;
  }
  return finish;
}

Vec3i PieceMaker::anchor_of(Vec3i chunk) {
  constexpr int kShift = 7;
  return ((chunk >> kShift) - (chunk >> 31)) * (1 << kShift);
}

void PieceMaker::split_by_finish(MeshedChunk& chunk) const {
  if (vertex_colors_) return;
  ChunkMesh& mesh = chunk.mesh;
  std::vector<std::uint8_t> drops;
  ChunkMesh split;
  std::vector<std::uint32_t> kinds;
  for (std::size_t number = 0; const Quad quad : mesh.quads) {
    const auto paints = paints_of(mesh, quad);
    kinds.resize(paints.size());
    std::ranges::transform(paints, kinds.begin(), [&](FacePaint paint) { return kind_of(paint); });
    for_each_rectangle(kinds, quad.width(), [&](int u, int v, int width, int height) {
      split.quads.push_back(part_of(quad, u, v, width, height));
      split.quads.back().look |= static_cast<std::uint32_t>(split.paints.size());
      for (int row = v; row < v + height; ++row) {
        const auto run = paints.subspan(row * quad.width() + u, width);
        split.paints.insert(split.paints.end(), run.begin(), run.end());
      }
    });
    if (!chunk.drops.empty()) drops.resize(split.quads.size(), chunk.drops[number++]);
  }
  chunk.drops = std::move(drops);
  mesh.quads = std::move(split.quads);
  mesh.paints = std::move(split.paints);
  mesh.starts = {};
}

Result<Piece> PieceMaker::make(std::span<const MeshedChunk> chunks, const Seams* seams) const {
  std::size_t texels = 0;
  for (const MeshedChunk& chunk : chunks) {
    for (const Quad quad : chunk.mesh.quads) texels += Atlas::texels_for(quad.width(), quad.height());
  }
  Assembly assembly(*this, texels, anchor_of(chunks.front().index));
  for (const MeshedChunk& chunk : chunks) assembly.add_chunk(chunk, seams);
  return std::move(assembly).finish();
}

}  // namespace cairn
