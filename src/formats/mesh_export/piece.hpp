#pragma once

// Meshes as files hold them: triangles, grouped by material.

#include "base/bytes.hpp"
#include "cairn/mesh_export.hpp"
#include "formats/mesh_export/seams.hpp"
#include "mesh/face_rules.hpp"

namespace cairn {

/// What multiplies a material's colour.
enum class ColorSource : std::uint8_t { nothing, vertices, atlas, texture };

/// A *finish* is a material of the output file, as opposed to a `Material` of the world.
struct Finish {
  ColorSource source = ColorSource::nothing;
  const Image* texture = nullptr;  ///< A block's repeating texture.
  Pixel color{255, 255, 255};
  Blending blending = Blending::opaque;
  bool two_sided = false;
  float emission = 0;
  float roughness = 1;
  float metalness = 0;
  float ior = Material{}.ior;

  bool is_textured() const { return source == ColorSource::atlas || source == ColorSource::texture; }

  auto key() const {
    return std::tie(source, texture, color.r, color.g, color.b, color.a, blending, two_sided, emission, roughness,
                    metalness, ior);
  }
  friend bool operator==(const Finish&, const Finish&) = default;
  friend bool operator<(const Finish& a, const Finish& b) { return a.key() < b.key(); }
};

struct Primitive {
  Finish finish;
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs;     ///< From the top left. Set only if the finish is textured.
  std::vector<glm::vec3> colors;  ///< In linear light. Set only if the finish uses vertex colours.
  std::vector<std::uint16_t> indices;
};

/// Nearby chunks that share an atlas.
struct Piece {
  Vec3d origin{};  ///< Positions are relative to this, so that floats stay precise far from the world's origin.
  std::vector<Primitive> primitives;
  Buffer atlas;  ///< A PNG, or nothing.
};

struct MeshedChunk {
  Vec3i index{};
  ChunkMesh mesh;
  std::vector<std::uint8_t> drops;  ///< As in `MeshRequest`.

  int drop_of(std::size_t quad) const { return drops.empty() ? 0 : drops[quad]; }
};

/// Turns the meshes of one tier into pieces. It is thread-safe.
class PieceMaker {
 public:
  /// `materials` must outlive it, and it must outlive its pieces.
  PieceMaker(std::span<const Material> materials, std::shared_ptr<const FaceRules> rules, int tier,
             const MeshExportOptions& options);

  /// Returns the chunk at the origin of the piece that holds `chunk`. All chunks of one piece must have the same
  /// anchor. It is 0 within 4,096 cells of the world's origin.
  static Vec3i anchor_of(Vec3i chunk);

  /// Splits the quads of `Coloring::per_face` whose faces need different finishes.
  void split_by_finish(MeshedChunk& chunk) const;

  /// With `seams`, the edges of quads are split at the corners that lie on them.
  Result<Piece> make(std::span<const MeshedChunk> chunks, const Seams* seams) const;

 private:
  class Assembly;

  /// Returns a number that is equal for paints that can share a quad.
  std::uint32_t kind_of(FacePaint paint) const {
    return paint.is_material() ? kinds_[paint.material()] : paint.opacity();
  }

  /// Returns the finish of an untextured surface. `material` may be null.
  Finish plain_finish(Pixel color, float emission, const Material* material) const;

  std::span<const Material> materials_;
  std::shared_ptr<const FaceRules> rules_;
  std::vector<std::uint32_t> kinds_;
  int tier_;
  double cell_size_;
  bool vertex_colors_;
};

}  // namespace cairn
