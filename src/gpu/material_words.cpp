#include "gpu/material_words.hpp"

#include <cstring>
#include <map>

#include "view/face_color.hpp"

namespace cairn::gpu {
namespace {

struct QuadRecord {
  std::uint32_t flags;
  Pixel color;
  std::uint32_t texture;
  float offset;
  glm::vec3 normal;
  glm::vec3 u_axis;
  glm::vec3 v_axis;
  glm::vec2 low;
  glm::vec2 high;
  glm::mat3x2 to_texture;
  glm::vec3 corner;
  std::array<glm::vec3, 2> edges;
};
static_assert(sizeof(QuadRecord) == 128);

class MaterialWordsWriter {
 public:
  std::vector<std::uint32_t> write(const MaterialTable& render_materials) && {
    words_.resize(2 * render_materials.material_count());
    for (std::uint32_t entry = 0; entry < 2 * render_materials.material_count(); ++entry) {
      const std::uint32_t place = add(render_materials.of(entry / 2, static_cast<int>(entry % 2)));
      words_[entry] = place;
    }
    return std::move(words_);
  }

 private:
  std::uint32_t end() const { return static_cast<std::uint32_t>(words_.size()); }

  template <typename T>
  std::uint32_t append(std::span<const T> values) {
    const std::uint32_t place = end();
    words_.resize(place + values.size_bytes() / 4);
    std::memcpy(&words_[place], values.data(), values.size_bytes());
    return place;
  }

  std::uint32_t add(const Texture& texture) {
    if (const auto known = places_.find(&texture); known != places_.end()) return known->second;
    std::vector<std::uint32_t> head{static_cast<std::uint32_t>(texture.levels.size())};
    for (const Image& level : texture.levels) {
      const glm::uvec2 size(level.size.width, level.size.height);
      head.insert(head.end(), {size.x, size.y, append<Pixel>(level.pixels)});
    }
    return places_[&texture] = append<std::uint32_t>(head);
  }

  QuadRecord record_of(const ModelQuad& quad) {
    const auto number = [](std::optional<Face> face) { return face ? static_cast<std::uint32_t>(*face) : 7; };
    const QuadPlane& plane = quad.plane;
    return {number(plane.facing) | number(quad.cull) << 3 | static_cast<std::uint32_t>(quad.coverage) << 6 |
                (quad.shaded ? 256 : 0),
            {quad.color.r, quad.color.g, quad.color.b, quad.opacity},
            quad.texture != nullptr ? add(*quad.texture) : 0,
            plane.offset,
            plane.normal,
            plane.u_axis,
            plane.v_axis,
            plane.low,
            plane.high,
            plane.to_texture,
            quad.corners[0],
            {quad.corners[1] - quad.corners[0], quad.corners[3] - quad.corners[0]}};
  }

  std::uint32_t add(const BlockModel& model) {
    std::vector<QuadRecord> quads;
    quads.reserve(model.quads().size());
    for (const ModelQuad& quad : model.quads()) quads.push_back(record_of(quad));
    std::array<std::uint32_t, 8> head{static_cast<std::uint32_t>(quads.size())};
    for (int side = 0; side < 6 && model.is_cube(); ++side) {
      head[side + 2] = head[side + 1] + static_cast<std::uint32_t>(model.side(static_cast<Face>(side)).size());
    }
    const std::uint32_t place = append<std::uint32_t>(head);
    if (!quads.empty()) append<QuadRecord>(quads);
    return place;
  }

  std::uint32_t add(const RenderMaterial& render_material) {
    if (const auto known = places_.find(&render_material); known != places_.end()) return known->second;
    const std::uint32_t flags = (render_material.is_water ? 4 : 0) | (render_material.casts_shadow ? 8 : 0) |
                                (pack_finish(0, render_material.emission) & 0xFF00);
    std::vector<std::uint32_t> head{pack_color(render_material.color) | std::uint32_t{render_material.opacity} << 24,
                                    flags, 0, static_cast<std::uint32_t>(render_material.variants.size())};
    head.reserve(head.size() + render_material.variants.size());
    for (const BlockModel& model : render_material.variants) head.push_back(add(model));
    if (render_material.filling != nullptr)
      head[2] = render_material.filling == &render_material ? end() : add(*render_material.filling);
    return places_[&render_material] = append<std::uint32_t>(head);
  }

  std::vector<std::uint32_t> words_;
  std::map<const void*, std::uint32_t> places_;
};

}  // namespace

std::vector<std::uint32_t> material_words(const MaterialTable& render_materials) {
  return MaterialWordsWriter().write(render_materials);
}

}  // namespace cairn::gpu
