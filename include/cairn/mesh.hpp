#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cairn/block_models.hpp"
#include "cairn/tier_chunk.hpp"
#include "cairn/world.hpp"

namespace cairn {

/// The colour or material of a face. If the top byte is 16 or more, it is the opacity of an RGB colour with red in the
/// lowest byte. Otherwise the low 24 bits are an index into `Snapshot::materials`, which `ModelTable::cube` also takes.
struct FacePaint {
  std::uint32_t bits = 0;

  constexpr bool is_material() const { return bits >> 24 < 16; }
  constexpr std::uint32_t material() const { return bits & 0xFFFFFF; }

  /// `color` and `opacity` are valid only if the paint is not a material.
  constexpr Color color() const {
    return {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8),
            static_cast<std::uint8_t>(bits >> 16)};
  }
  constexpr std::uint8_t opacity() const { return static_cast<std::uint8_t>(bits >> 24); }

  friend constexpr bool operator==(FacePaint, FacePaint) = default;
};

/// These return the axes along a quad's width and height: Y and Z for a normal along X, Z and X for a normal along Y,
/// and X and Y for a normal along Z.
constexpr int width_axis(Face face) { return (static_cast<int>(face) / 2 + 1) % 3; }
constexpr int height_axis(Face face) { return (static_cast<int>(face) / 2 + 2) % 3; }

/// A rectangle of faces within a chunk. The layout is fixed, so that a shader can read it.
struct Quad {
  static constexpr int kWidthShift = 15;
  static constexpr int kHeightShift = 20;
  static constexpr int kFaceShift = 25;
  static constexpr std::uint32_t kMaterial = 1u << 28;
  static constexpr std::uint32_t kTranslucent = 1u << 29;

  /// From the lowest bit, five bits each hold x, y and z of the quad's lowest cell, width - 1 and height - 1. Three
  /// bits for the `Face` and the two flags above follow.
  std::uint32_t place = 0;
  /// The meaning of the low 24 bits depends on `Coloring`. The top byte holds an opaque quad's four ambient occlusion
  /// values, or the opacity of a translucent quad that has a colour.
  std::uint32_t look = 0;

  GLM_CONSTEXPR Vec3i cell() const { return {place & 31, place >> 5 & 31, place >> 10 & 31}; }
  constexpr int width() const { return static_cast<int>(place >> kWidthShift & 31) + 1; }
  constexpr int height() const { return static_cast<int>(place >> kHeightShift & 31) + 1; }
  constexpr Face face() const { return static_cast<Face>(place >> kFaceShift & 7); }
  constexpr bool is_translucent() const { return (place & kTranslucent) != 0; }

  /// Returns a corner relative to the chunk's origin. Bit 0 of `number` steps along the width, and bit 1 along the
  /// height. The order 0, 1, 3, 2 is anticlockwise on a positive face, and clockwise on a negative one.
  GLM_CONSTEXPR Vec3i corner(int number) const {
    const auto along = [](int axis) { return normal(static_cast<Face>(2 * axis + 1)); };
    const int side = static_cast<int>(face());
    return cell() + along(side / 2) * (side % 2) + along(width_axis(face())) * (number & 1) * width() +
           along(height_axis(face())) * (number >> 1) * height();
  }

  /// The ambient occlusion at a corner, from 0 in the open to 3 between two walls.
  constexpr int shade(int number) const {
    return is_translucent() ? 0 : static_cast<int>(look >> (24 + 2 * number) & 3);
  }

  /// Valid only with `Coloring::per_quad`.
  constexpr FacePaint paint() const {
    if ((place & kMaterial) != 0) return {look & 0xFFFFFF};
    return {is_translucent() ? look : look | 0xFF000000};
  }

  /// With `Coloring::per_face`, returns the index of the quad's first face in `ChunkMesh::paints`. The other faces
  /// follow row by row, along the width.
  constexpr std::uint32_t first_paint() const { return look & 0xFFFFFF; }

  friend constexpr bool operator==(Quad, Quad) = default;
};
static_assert(sizeof(Quad) == 8);

/// One quad of a block model in a chunk.
struct PlacedFace {
  std::uint32_t place = 0;  ///< From the lowest bit, five bits each hold x, y and z of the block's cell.
  std::uint32_t face = 0;   ///< An index into `ModelTable::faces`.

  GLM_CONSTEXPR Vec3i cell() const { return Quad{place}.cell(); }

  friend constexpr bool operator==(PlacedFace, PlacedFace) = default;
};

enum class Coloring : std::uint8_t {
  none,      ///< Faces merge by shape alone: for shadows, depth and collision.
  per_face,  ///< Faces merge by shape, and each has its paint in a list beside the quads.
  per_quad,  ///< Only faces of one colour or material merge, and the quad holds it.
};

struct MeshOptions {
  Coloring coloring = Coloring::per_quad;
  /// Whether opaque quads have ambient occlusion at each corner. Faces then merge only where that stays the same.
  bool occlusion = false;
  /// The block models for full detail. Without them, and in coarser tiers, a voxel of `Form::shaped` is a cube and one
  /// of `Form::slight` is left out.
  std::optional<BlockModels> models{};
};

/// The surface of one chunk. Meshing into the same object again reuses its memory.
struct ChunkMesh {
  std::vector<Quad> quads{};  ///< The opaque quads sorted by `Face`, then the translucent ones sorted by `Face`.
  std::array<std::uint32_t, 13> starts{};  ///< Where each of those 12 groups starts, and the last one ends.
  std::vector<FacePaint> paints{};
  std::vector<PlacedFace> models{};  ///< The translucent ones come last.
  std::uint32_t first_translucent_model = 0;

  bool empty() const { return quads.empty() && models.empty(); }
  std::span<const Quad> opaque(Face face) const { return group(static_cast<int>(face)); }
  std::span<const Quad> translucent(Face face) const { return group(6 + static_cast<int>(face)); }

  friend bool operator==(const ChunkMesh&, const ChunkMesh&) = default;

 private:
  std::span<const Quad> group(int number) const {
    return std::span(quads).subspan(starts[number], starts[number + 1] - starts[number]);
  }
};

/// A set of a chunk's sides: bit N for the `Face` whose value is N.
using Sides = std::uint8_t;

/// Meshes one chunk at a time by binary greedy meshing. It owns about half a megabyte of working memory, so keep one
/// for each thread.
///
/// A face is left out if it touches an opaque voxel, or if it and its neighbour are translucent and alike. Invisible
/// voxels have no faces. The quads of block models are culled by `FaceVisibility`.
class Mesher {
 public:
  explicit Mesher(const MeshOptions& options = {});
  Mesher(Mesher&& other) noexcept;
  Mesher& operator=(Mesher&& other) noexcept;
  ~Mesher();

  /// Replaces `mesh`. Beyond each of the `capped` sides the world counts as air, which closes the surface there. Chunks
  /// of different tiers meet without holes if both are capped where they touch.
  Result<void> mesh(const Snapshot& world, const TierChunk& chunk, ChunkMesh& mesh, Sides capped = 0);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A chunk's new mesh. An empty mesh means that the chunk's old mesh should be removed.
struct MeshUpdate {
  TierChunk chunk{};
  ChunkMesh mesh{};
};

/// Follows a world from snapshot to snapshot, and meshes only what a change can have touched, on all threads. It keeps
/// the last snapshot, but no meshes. A call that fails changes nothing.
class WorldMesher {
 public:
  explicit WorldMesher(const MeshOptions& options = {});
  WorldMesher(WorldMesher&& other) noexcept;
  WorldMesher& operator=(WorldMesher&& other) noexcept;
  ~WorldMesher();

  /// Returns the updates that turn the meshes of the last call into those of a whole tier of `world`.
  Result<std::vector<MeshUpdate>> update(const Snapshot& world, int tier = 0);

  /// This overload meshes chosen chunks of any tiers, which should not overlap. A chunk is capped on each side where
  /// its neighbour in the same tier is not in the list.
  Result<std::vector<MeshUpdate>> update(const Snapshot& world, std::span<const TierChunk> chunks);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn
