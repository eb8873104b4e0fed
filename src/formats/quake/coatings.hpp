#pragma once

#include <memory>

#include "base/texture.hpp"
#include "formats/formats.hpp"
#include "formats/quake/level.hpp"

namespace cairn::quake {

/// How one `Finish` is painted.
struct Coating {
  std::shared_ptr<const Texture> texture;  ///< Null if the surface has only `color`.
  glm::dvec2 texels{1};                    ///< The size of one repeat of the texture, in the map's texels.
  glm::vec3 color{};                       ///< In linear light.
  std::uint8_t opacity = 255;
  Voxel bulk;  ///< The voxel behind the surface, or within the volume.

  /// For an emissive surface: materials from the darkest to the brightest, each with the brightness that it starts at.
  std::vector<std::pair<float, Voxel>> glows;

  /// Returns air if the surface is not emissive.
  Voxel glow_for(glm::vec3 texel) const;
};

struct Coatings {
  /// Warns, once, of all the textures that it does not find.
  static Result<Coatings> of(std::span<const Finish> finishes, const Reading& reading);

  std::vector<Coating> coatings;  ///< For each finish.
  std::vector<Material> materials;
  std::uint64_t missing_textures = 0;
};

}  // namespace cairn::quake
