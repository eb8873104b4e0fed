#pragma once

// Voxelization of triangles. `open` voxelizes glTF, OBJ and Quake 2 maps, and `from_triangles` takes a mesh in memory.

#include <array>
#include <cstdint>
#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <vector>

#include "cairn/geometry.hpp"
#include "cairn/image.hpp"

namespace cairn {

inline constexpr int kMaxResolution = 16384;
inline constexpr int kMaxWallThickness = 64;

/// Meshes and Quake 2 maps each ignore the options that are for the other.
struct VoxelizeOptions {
  /// The width of a voxel in the input's own units. For a map it is 8 by default.
  std::optional<double> voxel_size{};

  /// For a mesh, in place of `voxel_size`: the number of voxels along its longest side. With neither it is 256.
  std::optional<int> resolution{};
  /// For a mesh: whether to fill the interior, which is every cell that cannot be reached from outside.
  bool fill = false;

  /// For a map: folders or archives with its textures. They are searched in order.
  std::vector<std::filesystem::path> game_folders{};
  /// For a map: how many voxels deep its walls go where the map is solid. It is 4 by default.
  std::optional<int> wall_thickness{};
  bool keep_sky = false;  ///< For a map: whether the sky is a wall, which seals the level.
  bool lightmaps = true;  ///< For a map: whether its light is baked into the colours.
};

/// Coloured triangles, as in glTF. A point's colour is the product of the material's colour, the texture's colour and
/// the vertex colour.
struct TriangleMesh {
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  enum class Alpha : std::uint8_t {
    opaque,  ///< Alpha is ignored.
    mask,    ///< Alpha below `cutoff` is a hole.
    blend,   ///< Alpha is the voxel's opacity.
  };

  struct Material {
    glm::vec4 color{1};                    ///< Linear red, green and blue, and alpha.
    std::optional<std::uint32_t> picture;  ///< The base colour texture, as an index into `pictures`.
    std::array<Wrap, 2> wrap{};            ///< The wrap modes along U and V.
    Alpha alpha = Alpha::opaque;
    float cutoff = 0.5f;
    /// As in `cairn::Material`. They are kept if the surface is all of one colour, and otherwise count as skipped.
    float emission = 0;
    float roughness = 1;
    float metalness = 0;
    float ior = 1.5f;  ///< It is kept along with any of those three.
  };

  struct Triangle {
    std::array<std::uint32_t, 3> corners{};  ///< Indices into `positions`, anticlockwise from the front.
    std::uint32_t material = 0;
  };

  std::vector<Vec3d> positions{};
  std::vector<glm::vec2> uvs{};     ///< Empty, or one for each position. (0, 0) is a texture's top left corner.
  std::vector<glm::vec4> colors{};  ///< Empty, or one for each position, in linear light.
  std::vector<Triangle> triangles{};
  std::vector<Material> materials{};  ///< If it is empty, one default material is used.
  std::vector<Image> pictures{};
};

}  // namespace cairn
