#include "blocks/cuboids.hpp"

#include <glm/common.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace cairn {
namespace {

/// Returns where a point of one face lies in the net. `point` is relative to the box's lowest corner.
glm::vec2 place_in_net(glm::vec3 point, glm::vec3 size, Face face) {
  const float row = size.z + point.y;
  switch (face) {
    case Face::negative_y: return {size.z + point.x, size.z - point.z};
    case Face::positive_y: return {size.z + size.x + point.x, size.z - point.z};
    case Face::negative_x: return {size.z - point.z, row};
    case Face::positive_x: return {size.z + size.x + point.z, row};
    default: break;
  }
  return {face == Face::negative_z || size.z == 0 ? size.z + point.x : 2 * (size.z + size.x) - point.x, row};
}

/// Returns the side of the cell that the quad lies in and faces out of, if any.
std::optional<Face> side_touched(const ModelQuad& quad) {
  const auto face = face_along(glm::cross(quad.corners[1] - quad.corners[0], quad.corners[3] - quad.corners[0]));
  if (!face) return face;
  const int side = static_cast<int>(*face);
  return std::abs(quad.corners[0][side / 2] - static_cast<float>(side % 2)) < kModelTolerance ? face : std::nullopt;
}

}  // namespace

Pose Pose::moved(glm::vec3 offset) const {
  Pose pose;
  pose.matrix_ = glm::translate(matrix_, offset);
  return pose;
}

Pose Pose::turned(int axis, float degrees) const {
  Pose pose;
  pose.matrix_ = glm::rotate(matrix_, glm::radians(degrees), glm::vec3(normal(static_cast<Face>(2 * axis + 1))));
  return pose;
}

Pose Pose::scaled(float factor) const {
  Pose pose;
  pose.matrix_ = glm::scale(matrix_, glm::vec3(factor));
  return pose;
}

void add_cuboid(const Cuboid& cuboid, const Pose& pose, const EntityTexture& texture, std::vector<ModelQuad>& quads) {
  if (texture.image == nullptr) return;
  const Size pixels = texture.image->image().size;
  const glm::vec2 texels = glm::vec2(pixels.width, pixels.height) * (texture.width / static_cast<float>(pixels.width));
  const glm::vec3 low = cuboid.from - cuboid.grow;
  const glm::vec3 high = cuboid.from + cuboid.size + cuboid.grow;
  const glm::vec3 shrink = cuboid.grow == 0 ? glm::vec3(1) : cuboid.size / (high - low);
  const glm::vec3 kept_low = glm::max(low, cuboid.keep_from);
  const glm::vec3 kept_high = glm::min(high, cuboid.keep_to);
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const bool is_cut = side % 2 == 0 ? kept_low[axis] > low[axis] : kept_high[axis] < high[axis];
    if (is_cut || cuboid.size[kAxisU[axis]] == 0 || cuboid.size[kAxisV[axis]] == 0) continue;
    ModelQuad quad = side_of_box(kept_low, kept_high, static_cast<Face>(side));
    for (std::size_t i = 0; i < 4; ++i) {
      const glm::vec3 point = (quad.corners[i] - low) * shrink;
      quad.uvs[i] = (cuboid.uv + place_in_net(point, cuboid.size, static_cast<Face>(side))) / texels;
      quad.corners[i] = pose(quad.corners[i]) / 16.0f;
    }
    quad.texture = texture.image;
    quad.color = texture.tint;
    quad.cull = side_touched(quad);
    quads.push_back(quad);
  }
}

std::optional<BlockModel> fitted_to_cell(std::vector<ModelQuad> quads) {
  glm::vec3 low(1);
  glm::vec3 high(0);
  for (const ModelQuad& quad : quads) {
    for (const glm::vec3 corner : quad.corners) {
      low = glm::min(low, corner);
      high = glm::max(high, corner);
    }
  }
  if (std::max({-low.x, -low.y, -low.z, high.x - 1, high.y - 1, high.z - 1}) < kModelTolerance) return std::nullopt;

  // What is only too tall keeps its width.
  const glm::vec3 size = high - low;
  glm::vec3 scale(1 / std::max({size.x, size.z, 1.0f}));
  scale.y = std::min(scale.y, 1 / size.y);
  const glm::vec3 foot(0.5f, 0, 0.5f);
  const glm::vec3 start = glm::min(glm::max((low - foot) * scale + foot, 0.0f), 1.0f - size * scale);
  for (ModelQuad& quad : quads) {
    for (glm::vec3& corner : quad.corners) corner = (corner - low) * scale + start;
    quad.cull = side_touched(quad);
  }
  return BlockModel(std::move(quads));
}

}  // namespace cairn
