#include "blocks/material_table.hpp"

#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

#include "base/error.hpp"
#include "base/srgb.hpp"
#include "blocks/cuboids.hpp"
#include "blocks/entity_models.hpp"
#include "blocks/model_shapes.hpp"
#include "blocks/model_states.hpp"
#include "cairn/blocks.hpp"
#include "world/terrain_water.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMaxAllQuads = 4'000'000;
constexpr float kWaterIor = 1.333f;
constexpr float kMaxIor = 4;
constexpr float kMaxDensity = 1000;
constexpr float kMaxAnisotropy = 0.96875f;

/// This limit keeps sums of radiance finite.
constexpr float kMaxEmission = 1e20f;

/// Clamps a value that may come from a file to the range from 0 to `most`. NaN becomes 0.
float clamped_parameter(float value, float most) { return value > 0 ? std::min(value, most) : 0; }

template <typename Test>
bool any_quad(const RenderMaterial& entry, const Test& test) {
  return std::ranges::any_of(entry.variants,
                             [&](const BlockModel& model) { return std::ranges::any_of(model.quads(), test); });
}

/// Returns a model's colour as seen from afar. Upward faces weigh more, because distant views are mostly from above.
Color model_mean_color(const BlockModel& model) {
  glm::vec4 sum(0);
  for (const ModelQuad& quad : model.quads()) {
    const Pixel mean = quad.shown_at(quad.plane.low, 0x1p20f);
    const glm::vec2 size = quad.plane.high - quad.plane.low;
    const float weight =
        size.x * size.y * static_cast<float>(mean.a + 1) * (1 + 3 * std::max(quad.plane.normal.y, 0.0f));
    sum += weight * glm::vec4(linear_color({mean.r, mean.g, mean.b}), 1);
  }
  return {to_srgb(sum.r / sum.a), to_srgb(sum.g / sum.a), to_srgb(sum.b / sum.a)};
}

/// A cube that Minecraft draws as solid stays solid, whatever the alpha of its textures.
Body body_of(const RenderMaterial& entry, const Material& material) {
  if (!std::ranges::all_of(entry.variants, &BlockModel::is_cube)) return Body::model;
  if (material.form == Form::cube) return material.opacity < 1 ? Body::clear : Body::solid;
  return any_quad(entry, [](const ModelQuad& quad) { return quad.coverage != Coverage::opaque; }) ? Body::model
                                                                                                  : Body::solid;
}

/// Returns whether the block would be `Form::slight` without its water.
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
      RenderMaterial entry = cube_entry(material);
      if (state) entry.light = block_light(*state);
      const RenderMaterial* cube = keep(std::move(entry), {});
      if (is_terrain_water(material)) made_.terrain_water_ = cube;
      list(cube, cube);
      return {};
    }
    const BlockTraits traits = traits_of(*state);
    CAIRN_ASSIGN(RenderMaterial near, block_entry(material, *state, traits));
    RenderMaterial far = near;
    // Lava need not fill its cell, so it must not hide its neighbours' faces.
    const bool is_opaque_fluid = near.fluid != Fluid::none && near.body == Body::solid;
    if (is_opaque_fluid) near.body = Body::clear;
    const bool holds_water = traits.fluid == Fluid::water && !near.is_water;
    if (holds_water && near.body == Body::model) {
      CAIRN_ASSIGN(near.filling, water(recorded_tint(traits) == Tint::water ? material.tint : BiomeTints{}.water));
    }
    const std::string_view kind = near.is_water ? "minecraft:water" : block_name(material.block);
    const RenderMaterial* kept = keep(std::move(near), kind);
    if (kept->body != Body::solid && material.form == Form::cube && material.opacity >= 1) made_.keeps_cubes_ = false;
    if (is_opaque_fluid) {
      list(kept, keep(std::move(far), kind));
    } else if (kept->body != Body::model) {
      list(kept, kept);
    } else if (holds_water && is_slight_when_dry(*state, traits)) {
      list(kept, kept->filling);
    } else {
      far.body = material.opacity < 1 ? Body::clear : Body::solid;
      far.variants.clear();
      far.full_size.reset();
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
  static RenderMaterial cube_entry(const Material& material) {
    const std::uint8_t opacity = Voxel::of_material(0, material).opacity({&material, 1});
    RenderMaterial entry;
    entry.color = material.color;
    entry.opacity = opacity;
    entry.emission = clamped_parameter(material.emission, kMaxEmission);
    entry.roughness = clamped_parameter(material.roughness, 1);
    entry.metalness = clamped_parameter(material.metalness, 1);
    entry.ior = is_terrain_water(material) ? kWaterIor : std::max(clamped_parameter(material.ior, kMaxIor), 1.0f);
    entry.absorption = clamped_parameter(material.absorption, kMaxDensity);
    entry.scattering = clamped_parameter(material.scattering, kMaxDensity);
    entry.anisotropy = clamped_parameter(material.anisotropy + kMaxAnisotropy, 2 * kMaxAnisotropy) - kMaxAnisotropy;
    if (opacity < 255) entry.body = opacity > 0 ? Body::clear : Body::none;
    return entry;
  }

  Result<RenderMaterial> block_entry(const Material& material, const BlockState& state, const BlockTraits& traits) {
    RenderMaterial entry = cube_entry(material);
    entry.is_block = true;
    entry.light = block_light(state);
    const bool is_fluid = traits.fluid != Fluid::none && material.form == Form::cube && !state.is("waterlogged");
    entry.is_water = is_fluid && traits.fluid == Fluid::water;
    if (entry.is_water) entry.ior = kWaterIor;
    if (is_fluid) {
      entry.fluid = traits.fluid;
      const auto level = static_cast<std::uint32_t>(traits.fluid_level);
      if (level < glsl::kSourceFluid) entry.fluid_level = glsl::kSourceFluid - level;
      made_.has_fluids_ = true;
    }
    if (packs_ != nullptr) {
      CAIRN_ASSIGN(const Color tint, pack_tint(material, state, traits));
      if (traits.tint != Tint::none && tint != material.tint) entry.color = tinted(traits.color, tint);
      CAIRN_ASSIGN(entry.variants,
                   is_fluid ? fluid_variants(entry.is_water, tint) : pack_variants(*packs_, state, tint));
      const bool is_known = !entry.variants.empty();
      std::erase_if(entry.variants, [](const BlockModel& model) { return model.quads().empty(); });
      CAIRN_TRY(add_entity_model(state, entry));
      if (!is_known && entry.variants.empty()) made_.missing_.insert(state.name);
    }
    if (!entry.variants.empty()) {
      entry.color = model_mean_color(entry.variants.front());
    } else if (material.form != Form::cube) {
      entry.variants.push_back(built_in_model(traits, entry.color, entry.opacity));
    }
    entry.body = body_of(entry, material);
    const bool textured = any_quad(entry, [](const ModelQuad& quad) { return quad.texture != nullptr; });
    if (entry.body != Body::model && !textured) entry.variants.clear();
    made_.has_textures_ = made_.has_textures_ || textured;
    entry.casts_shadow = any_quad(entry, std::mem_fn(&ModelQuad::casts_shadow));
    entry.has_inner_faces = traits.family != FaceFamily::never && traits.family != FaceFamily::leaves &&
                            any_quad(entry, [](const ModelQuad& quad) { return quad.coverage != Coverage::opaque; });

    for (const BlockModel& model : entry.variants) made_.quad_count_ += model.quads().size();
    if (made_.quad_count_ > kMaxAllQuads) {
      return fail(ErrorCode::too_large, "the world's block models pass the limit of {} faces in all", kMaxAllQuads);
    }
    return entry;
  }

  /// Adds what the game draws in code. A pack's own model takes its place, except for the frame that a bell hangs in.
  Result<void> add_entity_model(const BlockState& state, RenderMaterial& entry) const {
    const bool has_frame = state.name == "minecraft:bell";
    if (entry.variants.empty() == has_frame) return {};
    CAIRN_ASSIGN(std::vector<ModelQuad> quads, entity_quads(*packs_, state));
    if (quads.empty()) return {};
    if (has_frame) std::ranges::copy(entry.variants.front().quads(), std::back_inserter(quads));
    const std::optional<BlockModel> fitted = fitted_to_cell(quads);
    entry.variants = {fitted ? *fitted : BlockModel(quads)};
    if (fitted) entry.full_size.emplace(std::move(quads));
    return {};
  }

  Result<Color> pack_tint(const Material& material, const BlockState& state, const BlockTraits& traits) const {
    const Color own = model_tint(state, traits, material.tint);
    // Petals and potted ferns record no biome, and take the grass of the plains.
    return packs_->mapped_tint(traits.tint == Tint::none && own == BiomeTints{}.grass ? Tint::grass : traits.tint, own);
  }

  /// Minecraft has no model files for fluids, so they become textured cubes.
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
      CAIRN_ASSIGN(RenderMaterial entry, block_entry(material_of(state, traits, {.water = tint}), state, traits));
      known = keep(std::move(entry), state.name);
    }
    return known;
  }

  /// Stores an entry. Transparent entries of one `kind` share a medium, and one with no kind gets a medium of its own.
  const RenderMaterial* keep(RenderMaterial entry, std::string_view kind) {
    RenderMaterial& kept = made_.entries_.emplace_back(std::move(entry));
    if (kept.body != Body::clear) return &kept;
    const auto fresh = static_cast<std::uint32_t>(256 + made_.entries_.size());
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
  auto table = std::make_shared<MaterialTable>();
  table->models_ = models;
  Maker maker(*table);
  for (const Material& material : materials) CAIRN_TRY(maker.add(material));
  CAIRN_TRY(maker.prepare_faces(materials));
  return table;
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
  CAIRN_ASSIGN(const auto table, MaterialTable::make(world.materials(), *this));
  return std::vector(table->missing().begin(), table->missing().end());
}

}  // namespace cairn
