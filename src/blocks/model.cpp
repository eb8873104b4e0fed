#include "blocks/model.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

namespace cairn {
namespace {

/// For each `Face`, the directions in which a texture's u and v grow.
constexpr std::array<std::array<glm::vec3, 2>, 6> kTextureAxes{{{{{0, 0, 1}, {0, -1, 0}}},
                                                                {{{0, 0, -1}, {0, -1, 0}}},
                                                                {{{1, 0, 0}, {0, 0, -1}}},
                                                                {{{1, 0, 0}, {0, 0, 1}}},
                                                                {{{-1, 0, 0}, {0, -1, 0}}},
                                                                {{{1, 0, 0}, {0, -1, 0}}}}};

QuadPlane plane_of(const ModelQuad& quad) {
  const glm::vec3 down = quad.corners[1] - quad.corners[0];
  const glm::vec3 right = quad.corners[3] - quad.corners[0];
  QuadPlane plane{.normal = glm::normalize(glm::cross(down, right))};
  if (face_along(down) && face_along(right)) plane.facing = face_along(plane.normal);
  if (plane.facing) {
    const int axis = static_cast<int>(*plane.facing) / 2;
    plane.normal = normal(*plane.facing);
    plane.u_axis[kAxisU[axis]] = plane.v_axis[kAxisV[axis]] = 1;
  } else {
    // Each axis is perpendicular to the other edge, so that the quad is a rectangle in these coordinates.
    plane.u_axis = glm::normalize(glm::cross(plane.normal, down));
    plane.v_axis = glm::normalize(glm::cross(plane.normal, right));
  }
  plane.offset = glm::dot(quad.corners[0], plane.normal);

  const auto flat = [&](glm::vec3 v) { return glm::vec2(glm::dot(v, plane.u_axis), glm::dot(v, plane.v_axis)); };
  plane.low = glm::min(flat(quad.corners[0]), flat(quad.corners[2]));
  plane.high = glm::max(flat(quad.corners[0]), flat(quad.corners[2]));
  const glm::mat2 scale = glm::mat2(quad.uvs[1] - quad.uvs[0], quad.uvs[3] - quad.uvs[0]) *
                          glm::inverse(glm::mat2(flat(down), flat(right)));
  plane.to_texture = {scale[0], scale[1], quad.uvs[0] - scale * flat(quad.corners[0])};
  return plane;
}

/// Returns the side of the cell that the quad covers exactly, or 6 if there is none.
int whole_side(const ModelQuad& quad) {
  const QuadPlane& plane = quad.plane;
  if (!plane.facing || plane.low != glm::vec2(0) || plane.high != glm::vec2(1)) return 6;
  const int side = static_cast<int>(*plane.facing);
  return plane.offset == static_cast<float>(side % 2) ? side : 6;
}

}  // namespace

Pixel ModelQuad::shown_at(glm::vec2 point, float footprint) const {
  if (texture == nullptr) return {color.r, color.g, color.b, opacity};
  const glm::vec2 inside = glm::min(glm::max(point, plane.low + kModelTolerance), plane.high - kModelTolerance);
  // An entity's texture spans several cells, so a pixel covers less of it.
  const float scale = std::min(glm::length(glm::vec2(plane.to_texture[0].x, plane.to_texture[1].x)), 1.0f);
  const Pixel texel = texture->sample(plane.to_texture * glm::vec3(inside, 1), footprint * scale);
  const auto times = [](int a, int b) { return static_cast<std::uint8_t>((a * b + 127) / 255); };
  return {times(texel.r, color.r), times(texel.g, color.g), times(texel.b, color.b), times(texel.a, opacity)};
}

BlockModel::BlockModel(std::vector<ModelQuad> quads) : quads_(std::move(quads)) {
  std::erase_if(quads_, [](const ModelQuad& quad) {
    const glm::vec3 area = glm::cross(quad.corners[1] - quad.corners[0], quad.corners[3] - quad.corners[0]);
    return !(glm::length(area) > kModelTolerance * kModelTolerance);
  });
  for (ModelQuad& quad : quads_) {
    for (glm::vec3& corner : quad.corners) {
      // Snap away rounding errors, so that a rotated box still meets its neighbours exactly.
      const glm::vec3 rounded = glm::round(corner * 256.0f) / 256.0f;
      corner = glm::mix(corner, rounded, glm::lessThan(glm::abs(corner - rounded), glm::vec3(kModelTolerance)));
      low_ = glm::max(glm::min(low_, corner), 0.0f);
      high_ = glm::min(glm::max(high_, corner), 1.0f);
    }
    quad.plane = plane_of(quad);
    if (quad.texture != nullptr) quad.coverage = quad.texture->coverage;
    if (quad.opacity < 255) quad.coverage = Coverage::translucent;
    if (const int side = whole_side(quad); side < 6) ++sides_[side + 1];
  }
  is_cube_ = std::ranges::count(sides_, 0) == 1;
  for (int side = 0; side < 6; ++side) sides_[side + 1] += sides_[side];
  is_cube_ = is_cube_ && sides_.back() == quads_.size();
  if (is_cube_) std::ranges::stable_sort(quads_, {}, whole_side);
}

glm::vec2 default_uv(glm::vec3 point, Face face) {
  const auto& [u, v] = kTextureAxes[static_cast<int>(face)];
  return glm::vec2(glm::dot(point - 0.5f, u), glm::dot(point - 0.5f, v)) + 0.5f;
}

glm::vec3 point_at_uv(glm::vec2 uv, Face face) {
  const auto& [u, v] = kTextureAxes[static_cast<int>(face)];
  return 0.5f + 0.5f * glm::vec3(normal(face)) + (uv.x - 0.5f) * u + (uv.y - 0.5f) * v;
}

ModelQuad side_of_box(glm::vec3 low, glm::vec3 high, Face face) {
  constexpr std::array<glm::vec2, 4> kCorners{{{0, 0}, {0, 1}, {1, 1}, {1, 0}}};
  ModelQuad quad;
  for (std::size_t i = 0; i < 4; ++i) {
    quad.corners[i] = glm::mix(low, high, glm::greaterThan(point_at_uv(kCorners[i], face), glm::vec3(0.5f)));
    quad.uvs[i] = default_uv(quad.corners[i], face);
  }
  const int number = static_cast<int>(face);
  if (quad.corners[0][number / 2] == static_cast<float>(number % 2)) quad.cull = face;
  return quad;
}

std::optional<Face> face_along(glm::vec3 direction) {
  const glm::vec3 size = glm::abs(direction);
  for (int axis = 0; axis < 3; ++axis) {
    if (size[(axis + 1) % 3] + size[(axis + 2) % 3] < kModelTolerance * size[axis]) {
      return static_cast<Face>(2 * axis + (direction[axis] > 0 ? 1 : 0));
    }
  }
  return std::nullopt;
}

}  // namespace cairn
