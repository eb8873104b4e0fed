#include "blocks/material_table.hpp"

#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

#include "base/error.hpp"
#include "base/srgb.hpp"
#include "blocks/model_shapes.hpp"
#include "blocks/model_states.hpp"
#include "cairn/blocks.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMaxAllQuads = 4'000'000;

template <typename Test>
bool any_quad(const RenderMaterial& render_material, const Test& test) {
  return std::ranges::any_of(render_material.variants,
                             [&](const BlockModel& model) { return std::ranges::any_of(model.quads(), test); });
}

/// As it is seen from afar, which is mostly from above.
Color model_mean_color(const BlockModel& model) {
  glm::vec4 sum(0);
  for (const ModelQuad& quad : model.quads()) {
    const Pixel mean = quad.shown_at(quad.plane.low, 0x1p20f);
    const glm::vec2 size = quad.plane.high - quad.plane.low;
    const float weight =
        size.x * size.y * static_cast<float>(mean.a + 1) * (1 + 3 * std::max(quad.plane.normal.y, 0.0f));
    sum += weight * glm::vec4(to_linear(mean.r), to_linear(mean.g), to_linear(mean.b), 1);
  }
  return {to_srgb(sum.r / sum.a), to_srgb(sum.g / sum.a), to_srgb(sum.b / sum.a)};
}

/// A cube that the game draws as solid is so whatever the alpha of its textures.
Body body_of(const RenderMaterial& render_material, const Material& material) {
  if (!std::ranges::all_of(render_material.variants, &BlockModel::is_cube)) return Body::model;
  if (material.form == Form::cube) return material.opacity < 1 ? Body::clear : Body::solid;
  return any_quad(render_material, [](const ModelQuad& quad) { return quad.coverage != Coverage::opaque; })
             ? Body::model
             : Body::solid;
}

/// Whether next to nothing would be left of it without its water.
bool is_slight_when_dry(BlockState state, const BlockTraits& traits) {
  state.erase("waterlogged");
  return traits.cross_height > 0 || traits_of(state).form == Form::slight;
}

}  // namespace

struct MaterialTable::Faces {
  FaceVisibility visibility;
  std::vector<BlockFaces> by_material;
  BlockFaces cube;
};

class MaterialTable::Maker {
 public:
  explicit Maker(MaterialTable& made) : made_(made), packs_(made.models_.packs_.get()) {}

  Result<void> add(const Material& material) {
    const auto state = BlockState::parse(material.block);
    if (material.block.empty() || !state || !(material.opacity > 0)) {
      const RenderMaterial* cube = keep(cube_material(material), {});
      list(cube, cube);
      return {};
    }
    const BlockTraits traits = traits_of(*state);
    CAIRN_ASSIGN(RenderMaterial near, block_render_material(material, *state, traits));
    RenderMaterial far = near;
    const bool holds_water = traits.fluid == Fluid::water && !near.is_water;
    if (holds_water && near.body == Body::model) {
      CAIRN_ASSIGN(near.filling, water(recorded_tint(traits) == Tint::water ? material.tint : BiomeTints{}.water));
    }
    const std::string_view kind = near.is_water ? "minecraft:water" : block_name(material.block);
    const RenderMaterial* kept = keep(std::move(near), kind);
    if (kept->body != Body::solid && material.form == Form::cube && material.opacity >= 1) made_.keeps_cubes_ = false;
    if (kept->body != Body::model) {
      list(kept, kept);
    } else if (holds_water && is_slight_when_dry(*state, traits)) {
      list(kept, kept->filling);
    } else {
      far.body = material.opacity < 1 ? Body::clear : Body::solid;
      far.variants.clear();
      list(kept, keep(std::move(far), kind));
    }
    return {};
  }

  Result<void> prepare_faces(std::span<const Material> materials) {
    if (std::ranges::all_of(materials, [](const Material& material) { return material.block.empty(); })) return {};
    FaceOptions options;
    if (packs_ != nullptr) {
      CAIRN_ASSIGN(options.bars, packs_->block_tag("bars"));
    }
    auto faces = std::make_unique<Faces>();
    CAIRN_ASSIGN(faces->visibility, FaceVisibility::create(options));
    CAIRN_ASSIGN(faces->cube, faces->visibility.prepare("stone"));
    faces->by_material.reserve(materials.size());
    for (std::uint32_t id = 0; id < materials.size(); ++id) {
      const BlockFaces otherwise = made_.of(id).body == Body::solid ? faces->cube : BlockFaces{};
      faces->by_material.push_back(faces->visibility.prepare(materials[id].block).value_or(otherwise));
    }
    made_.faces_ = std::move(faces);
    return {};
  }

 private:
  static RenderMaterial cube_material(const Material& material) {
    const std::uint8_t opacity = Voxel::of_material(0, material).opacity({&material, 1});
    RenderMaterial render_material{.color = material.color, .opacity = opacity, .emission = material.emission};
    if (opacity < 255) render_material.body = opacity > 0 ? Body::clear : Body::none;
    return render_material;
  }

  Result<RenderMaterial> block_render_material(const Material& material, const BlockState& state,
                                               const BlockTraits& traits) {
    RenderMaterial render_material = cube_material(material);
    const bool is_fluid = traits.fluid != Fluid::none && material.form == Form::cube && !state.is("waterlogged");
    render_material.is_water = is_fluid && traits.fluid == Fluid::water;
    if (packs_ != nullptr) {
      CAIRN_ASSIGN(const Color tint, pack_tint(material, state, traits));
      if (traits.tint != Tint::none && tint != material.tint) render_material.color = tinted(traits.color, tint);
      CAIRN_ASSIGN(render_material.variants,
                   is_fluid ? fluid_variants(render_material.is_water, tint) : pack_variants(*packs_, state, tint));
      if (render_material.variants.empty()) made_.missing_.insert(state.name);
      std::erase_if(render_material.variants, [](const BlockModel& model) { return model.quads().empty(); });
    }
    if (!render_material.variants.empty()) {
      render_material.color = model_mean_color(render_material.variants.front());
    } else if (material.form != Form::cube) {
      render_material.variants.push_back(built_in_model(traits, render_material.color, render_material.opacity));
    }
    render_material.body = body_of(render_material, material);
    const bool textured = any_quad(render_material, [](const ModelQuad& quad) { return quad.texture != nullptr; });
    if (render_material.body != Body::model && !textured) render_material.variants.clear();
    made_.has_textures_ = made_.has_textures_ || textured;
    render_material.casts_shadow = any_quad(render_material, std::mem_fn(&ModelQuad::casts_shadow));
    render_material.has_inner_faces =
        traits.family != FaceFamily::never && traits.family != FaceFamily::leaves &&
        any_quad(render_material, [](const ModelQuad& quad) { return quad.coverage != Coverage::opaque; });

    for (const BlockModel& model : render_material.variants) made_.quad_count_ += model.quads().size();
    if (made_.quad_count_ > kMaxAllQuads) {
      return fail(ErrorCode::too_large, "the world's block models pass the limit of {} faces in all", kMaxAllQuads);
    }
    return render_material;
  }

  Result<Color> pack_tint(const Material& material, const BlockState& state, const BlockTraits& traits) const {
    const Color own = model_tint(state, traits, material.tint);
    // Petals and potted ferns record no biome, and take the grass of the plains.
    return packs_->mapped_tint(traits.tint == Tint::none && own == BiomeTints{}.grass ? Tint::grass : traits.tint, own);
  }

  /// The game draws fluids in code.
  Result<std::vector<BlockModel>> fluid_variants(bool is_water, Color tint) const {
    CAIRN_ASSIGN(const Texture* texture, packs_->texture(is_water ? "block/water_still" : "block/lava_still"));
    std::vector<BlockModel> variants;
    if (texture != nullptr) variants.push_back(textured_cube(*texture, tint));
    return variants;
  }

  Result<const RenderMaterial*> water(Color tint) {
    const RenderMaterial*& known = waters_[Voxel::colored(tint).bits()];
    if (known == nullptr) {
      const BlockState state{"minecraft:water", {}};
      const BlockTraits traits = traits_of(state);
      CAIRN_ASSIGN(RenderMaterial render_material,
                   block_render_material(material_of(state, traits, {.water = tint}), state, traits));
      known = keep(std::move(render_material), state.name);
    }
    return known;
  }

  /// Clear looks of one `kind` are alike. With none, it is like no other.
  const RenderMaterial* keep(RenderMaterial render_material, std::string_view kind) {
    RenderMaterial& kept = made_.render_materials_.emplace_back(std::move(render_material));
    if (kept.body != Body::clear) return &kept;
    const auto fresh = static_cast<std::uint32_t>(256 + made_.render_materials_.size());
    kept.medium = kind.empty() ? fresh : media_.emplace(kind, fresh).first->second;
    kept.filling = &kept;
    return &kept;
  }

  void list(const RenderMaterial* near, const RenderMaterial* far) {
    made_.by_tier_[0].push_back(near);
    made_.by_tier_[1].push_back(far);
  }

  MaterialTable& made_;
  const Packs* packs_;
  std::map<std::uint32_t, const RenderMaterial*> waters_;
  std::map<std::string, std::uint32_t> media_;
};

MaterialTable::MaterialTable() = default;
MaterialTable::~MaterialTable() = default;

Result<std::shared_ptr<const MaterialTable>> MaterialTable::make(std::span<const Material> materials,
                                                                 const BlockModels& models) {
  auto render_materials = std::make_shared<MaterialTable>();
  render_materials->models_ = models;
  Maker maker(*render_materials);
  for (const Material& material : materials) CAIRN_TRY(maker.add(material));
  CAIRN_TRY(maker.prepare_faces(materials));
  return render_materials;
}

bool MaterialTable::shows(Voxel block, Voxel neighbor, Face side) const {
  if (faces_ == nullptr) return body(neighbor, 0) != Body::solid;
  static constexpr BlockFaces kAir;
  const auto faces = [&](Voxel voxel) -> const BlockFaces& {
    if (voxel.is_material()) return faces_->by_material[voxel.material_id()];
    return voxel.in(Layer::opaque) ? faces_->cube : kAir;
  };
  // Leaves have holes only with a pack's textures.
  return FaceVisibility::visible(faces(block), faces(neighbor), side, models_.packs_ != nullptr);
}

Result<std::vector<std::string>> BlockModels::missing_for(const Snapshot& world) const {
  CAIRN_ASSIGN(const auto render_materials, MaterialTable::make(world.materials(), *this));
  return std::vector(render_materials->missing().begin(), render_materials->missing().end());
}

}  // namespace cairn
