#pragma once

// Surfaces as voxels. `open` reads glTF, OBJ and Quake 2 maps this way, and `from_triangles` takes a mesh in memory.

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

/// An input takes the options that are for its kind, and no notice of the others.
struct VoxelizeOptions {
  /// The width of a voxel in the input's own units. For a map it is 8 by default.
  std::optional<double> voxel_size{};

  /// For a mesh, in place of `voxel_size`: the voxels along its longest side. With neither it is 256.
  std::optional<int> resolution{};
  /// For a mesh: whether all that air cannot reach from outside becomes solid.
  bool fill = false;

  /// For a map: folders or archives with its textures. The first that has a file gives it.
  std::vector<std::filesystem::path> game_folders{};
  /// For a map: how many voxels deep its walls go where the map is solid. It is 4 by default.
  std::optional<int> wall_thickness{};
  bool keep_sky = false;  ///< For a map: whether the sky is a wall, which seals the level.
  bool lightmaps = true;  ///< For a map: whether its light is baked into the colours.
};

/// Coloured triangles, as glTF has them: a point's colour is that of its material, times its picture's and its own.
struct TriangleMesh {
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  enum class Alpha : std::uint8_t {
    opaque,  ///< Alpha means nothing.
    mask,    ///< Alpha below `cutoff` is a hole.
    blend,   ///< Alpha is the voxel's opacity.
  };

  struct Material {
    glm::vec4 color{1};                    ///< Linear red, green and blue, and alpha.
    std::optional<std::uint32_t> picture;  ///< A place in `pictures`.
    std::array<Wrap, 2> wrap{};            ///< Across the picture, and down it.
    Alpha alpha = Alpha::opaque;
    float cutoff = 0.5f;
    /// As in `cairn::Material`. They are kept if the surface is all of one colour, and otherwise count as skipped.
    float emission = 0;
    float roughness = 1;
    float metalness = 0;
  };

  struct Triangle {
    std::array<std::uint32_t, 3> corners{};  ///< Places in `positions`, anticlockwise from the front.
    std::uint32_t material = 0;
  };

  std::vector<Vec3d> positions{};
  std::vector<glm::vec2> uvs{};     ///< None, or one for each position. (0, 0) is a picture's top left corner.
  std::vector<glm::vec4> colors{};  ///< None, or one for each position, in linear light.
  std::vector<Triangle> triangles{};
  std::vector<Material> materials{};  ///< With none, there is one of the defaults.
  std::vector<Image> pictures{};
};

}  // namespace cairn
