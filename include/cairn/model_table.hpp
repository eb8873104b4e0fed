#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <memory>
#include <optional>
#include <span>

#include "cairn/block_models.hpp"
#include "cairn/image.hpp"

namespace cairn {

class FaceRules;

enum class Blending : std::uint8_t {
  opaque,       ///< The texture's alpha is ignored.
  cutout,       ///< Alpha below a half is a hole.
  translucent,  ///< Blended with what lies behind.
};

/// One quad of a block, in its own cell, which runs from 0 to 1 on each axis. It is seen from one side.
struct ModelFace {
  std::array<glm::vec3, 4> corners{};      ///< Anticlockwise from the front.
  std::array<glm::vec2, 4> uvs{};          ///< From the texture's top left corner. Textures repeat.
  std::optional<std::uint32_t> texture{};  ///< An index into `ModelTable::textures`.
  Pixel color{255, 255, 255};              ///< Multiplies the texture's bytes, if there is one.
  Blending blending = Blending::opaque;
  std::uint8_t layer = 0;  ///< How many of the block's quads have the same corners, and lie beneath it.
  float emission = 0;
};

/// The appearance of a `Quad` of one material. For a waterlogged block, it is that of the water.
struct CubeLook {
  Pixel color{};
  float emission = 0;
  /// With a resource pack, holds for each `Face` the textured quads to repeat in each cell, in place of the colour.
  std::array<std::span<const ModelFace>, 6> sides{};
};

/// Resolves the face and material indices in a mesh of block models. It depends only on the world's materials and the
/// models, and indices stay valid when an edit adds materials. Copies share the data, and reading is thread-safe.
class ModelTable {
 public:
  static Result<ModelTable> of(const Snapshot& world, const BlockModels& models);

  /// Indexed by `PlacedFace::face`.
  std::span<const ModelFace> faces() const;
  std::span<const Image> textures() const;
  const CubeLook& cube(std::uint32_t material, int tier = 0) const;

 private:
  ModelTable() = default;

  std::shared_ptr<const FaceRules> rules_;
};

}  // namespace cairn
