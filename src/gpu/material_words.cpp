#include "gpu/material_words.hpp"

#include <cstring>
#include <map>

#include "gpu/frame_data.hpp"

namespace cairn::gpu {
namespace {

using glsl::MaterialRecord;
using glsl::QuadRecord;

class MaterialWordsWriter {
 public:
  std::vector<std::uint32_t> write(const MaterialTable& table) && {
    words_.resize(2 * table.material_count());
    for (std::uint32_t entry = 0; entry < 2 * table.material_count(); ++entry) {
      const std::uint32_t place = add(table.of(entry / 2, static_cast<int>(entry % 2)));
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
    const auto number = [](std::optional<Face> face) {
      return face ? static_cast<std::uint32_t>(*face) : glsl::kNoFace;
    };
    const QuadPlane& plane = quad.plane;
    return {number(plane.facing) | number(quad.cull) << 3 | static_cast<std::uint32_t>(quad.coverage) << 6 |
                (quad.shaded ? 256 : 0),
            pack_rgba(quad.color, quad.opacity),
            quad.texture != nullptr ? add(*quad.texture) : 0,
            plane.offset,
            plane.normal,
            plane.u_axis,
            plane.v_axis,
            plane.low,
            plane.high,
            plane.to_texture,
            quad.corners[0],
            quad.corners[1] - quad.corners[0],
            quad.corners[3] - quad.corners[0]};
  }

  std::uint32_t add(const BlockModel& model) {
    std::vector<QuadRecord> quads;
    quads.reserve(model.quads().size());
    for (const ModelQuad& quad : model.quads()) quads.push_back(record_of(quad));
    std::array<std::uint32_t, glsl::kModelHeaderWords> head{static_cast<std::uint32_t>(quads.size())};
    for (int side = 0; side < 6 && model.is_cube(); ++side) {
      head[side + 2] = head[side + 1] + static_cast<std::uint32_t>(model.side(static_cast<Face>(side)).size());
    }
    const std::uint32_t place = append<std::uint32_t>(head);
    if (!quads.empty()) append<QuadRecord>(quads);
    return place;
  }

  std::uint32_t add(const RenderMaterial& material) {
    if (const auto known = places_.find(&material); known != places_.end()) return known->second;
    std::vector<std::uint32_t> models;
    models.reserve(material.variants.size());
    for (const BlockModel& model : material.variants) models.push_back(add(model));
    MaterialRecord record{.parameters = static_cast<const MaterialParameters&>(material),
                          .color = pack_rgba(material.color, material.opacity),
                          .flags = (material.is_water ? glsl::kMaterialIsWater : 0) |
                                   (material.casts_shadow ? glsl::kMaterialCastsShadow : 0),
                          .variant_count = static_cast<std::uint32_t>(models.size())};
    if (material.filling != nullptr) record.filling = material.filling == &material ? end() : add(*material.filling);
    const std::uint32_t place = append<MaterialRecord>({&record, 1});
    words_.insert(words_.end(), models.begin(), models.end());
    return places_[&material] = place;
  }

  std::vector<std::uint32_t> words_;
  std::map<const void*, std::uint32_t> places_;
};

}  // namespace

std::vector<std::uint32_t> material_words(const MaterialTable& table) { return MaterialWordsWriter().write(table); }

}  // namespace cairn::gpu
