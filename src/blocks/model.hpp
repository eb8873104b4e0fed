#pragma once

// A block's model: quads in its own cell, which runs from 0 to 1 on each axis.

#include <array>
#include <glm/mat3x2.hpp>
#include <optional>
#include <span>
#include <vector>

#include "base/texture.hpp"
#include "cairn/geometry.hpp"
#include "cairn/material.hpp"

namespace cairn {

/// The two axes that lie in a face, for each axis of its normal.
inline constexpr std::array<int, 3> kAxisU{1, 0, 1};
inline constexpr std::array<int, 3> kAxisV{2, 2, 0};

/// This is above the rounding error of a rotation, and far below the finest detail of a model.
inline constexpr float kModelTolerance = 1e-5f;

/// A quad in the form for ray intersection. A point p of its plane has `dot(p, normal) == offset`, and the coordinates
/// `dot(p, u_axis), dot(p, v_axis)`, which run from `low` to `high` on the quad.
struct QuadPlane {
  /// Set if the quad is a rectangle along the cell's axes. Its coordinates are then those on `kAxisU` and `kAxisV`.
  std::optional<Face> facing;
  glm::vec3 normal{};
  float offset = 0;
  glm::vec3 u_axis{};
  glm::vec3 v_axis{};
  glm::vec2 low{};
  glm::vec2 high{};
  glm::mat3x2 to_texture{};  ///< Maps (u, v, 1) to texture coordinates.
};

/// A one-sided parallelogram.
struct ModelQuad {
  std::array<glm::vec3, 4> corners{};  ///< Anticlockwise from the front.
  std::array<glm::vec2, 4> uvs{};      ///< Coordinates in `texture`.
  const Texture* texture = nullptr;    ///< Null for flat colour.
  Color color{255, 255, 255};          ///< Multiplies the texture's sRGB bytes, as the game's tints do.
  std::uint8_t opacity = 255;          ///< Multiplies its alpha.
  std::optional<Face> cull;            ///< The side whose neighbour can hide it.
  bool shaded = true;  ///< False for plants and flames, which are lit like level ground and cast no shadow.

  // `BlockModel` fills these in.
  Coverage coverage = Coverage::opaque;
  QuadPlane plane;

  bool casts_shadow() const { return shaded && coverage != Coverage::translucent; }

  /// The colour and opacity at these coordinates of its plane. `footprint` is a pixel's width there, in cells.
  Pixel shown_at(glm::vec2 point, float footprint) const;
};

class BlockModel {
 public:
  /// Leaves out quads with no area.
  explicit BlockModel(std::vector<ModelQuad> quads);

  /// Of two coplanar quads, the later is drawn over the earlier.
  std::span<const ModelQuad> quads() const { return quads_; }

  /// Whether every quad is a whole side of the cell, and every side has one.
  bool is_cube() const { return is_cube_; }

  /// For a cube, returns the quads on one side, bottom layer first.
  std::span<const ModelQuad> side(Face face) const {
    const auto number = static_cast<std::size_t>(face);
    return quads().subspan(sides_[number], sides_[number + 1] - sides_[number]);
  }

  /// The bounds of the quads, clamped to the cell.
  glm::vec3 low() const { return low_; }
  glm::vec3 high() const { return high_; }

 private:
  std::vector<ModelQuad> quads_;
  std::array<std::size_t, 7> sides_{};
  glm::vec3 low_{1};
  glm::vec3 high_{0};
  bool is_cube_ = false;
};

/// Returns the quad on one side of a box, with the game's default texture coordinates. The corners start at the top
/// left. A side that lies on the cell's boundary is culled by the neighbour there.
ModelQuad side_of_box(glm::vec3 low, glm::vec3 high, Face face);

/// These map a point of a face to the game's default texture coordinates, and back to a point on the cell's boundary.
glm::vec2 default_uv(glm::vec3 point, Face face);
glm::vec3 point_at_uv(glm::vec2 uv, Face face);

/// Returns the face whose normal is `direction`, if that is an axis.
std::optional<Face> face_along(glm::vec3 direction);

}  // namespace cairn
