#include "mesh/face_rules.hpp"

#include "base/error.hpp"

namespace cairn {
namespace {

constexpr Sides kAllSides = 63;

Blending blending_of(Coverage coverage) {
  if (coverage == Coverage::opaque) return Blending::opaque;
  return coverage == Coverage::cutout ? Blending::cutout : Blending::translucent;
}

}  // namespace

void FaceRules::add_faces(std::span<const ModelQuad> quads, const RenderMaterial& render_material,
                          std::vector<ModelFace>& faces) {
  // An overlay comes soon after the quad beneath it, so a bounded search keeps a huge model's cost linear.
  constexpr std::size_t kMostBeneath = 64;
  for (std::size_t i = 0; i < quads.size(); ++i) {
    const ModelQuad& quad = quads[i];
    const auto beneath =
        std::ranges::count(quads.first(i).last(std::min(i, kMostBeneath)), quad.corners, &ModelQuad::corners);
    ModelFace face{
        .corners = quad.corners,
        .uvs = quad.uvs,
        .color = {quad.color.r, quad.color.g, quad.color.b, quad.opacity},
        .blending = render_material.body == Body::solid && beneath == 0 ? Blending::opaque : blending_of(quad.coverage),
        .layer = static_cast<std::uint8_t>(beneath),
        .emission = render_material.emission};
    if (quad.texture != nullptr) {
      const auto [known, added] = texture_numbers_.try_emplace(quad.texture, textures_.size());
      if (added) textures_.push_back(quad.texture->image());
      face.texture = known->second;
    }
    faces.push_back(face);
  }
}

std::span<const ModelGroups> FaceRules::add_model(const RenderMaterial& render_material) {
  std::vector<ModelGroups>& variants = models_.emplace_back(render_material.variants.size());
  for (std::size_t variant = 0; variant < variants.size(); ++variant) {
    variants[variant][0] = static_cast<std::uint32_t>(faces_.size());
    for (int group = 0; group < 7; ++group) {
      std::vector<ModelQuad> quads;
      std::ranges::copy_if(
          (render_material.full_size ? *render_material.full_size : render_material.variants[variant]).quads(),
          std::back_inserter(quads),
          [&](const ModelQuad& quad) { return (quad.cull ? static_cast<int>(*quad.cull) : 6) == group; });
      add_faces(quads, render_material, faces_);
      variants[variant][group + 1] = static_cast<std::uint32_t>(faces_.size());
    }
  }
  return variants;
}

const CubeLook* FaceRules::add_cube(const RenderMaterial& render_material) {
  const auto [known, added] = cubes_.try_emplace(&render_material);
  CubeLook& cube = known->second;
  if (!added) return &cube;
  cube = {{render_material.color.r, render_material.color.g, render_material.color.b,
           render_material.body == Body::solid ? std::uint8_t{255} : render_material.opacity},
          render_material.emission};
  for (int side = 0; side < 6 && render_material.body != Body::model && !render_material.variants.empty(); ++side) {
    // One quad spans many cells, so they all take the first variant.
    add_faces(render_material.variants.front().side(static_cast<Face>(side)), render_material,
              cube_sides_.emplace_back());
    cube.sides[side] = cube_sides_.back();
  }
  return &cube;
}

void FaceRules::add(std::uint32_t id, int tier) {
  const Material& material = (*materials_)[id];
  const bool is_lava_cube = fluids_ == FluidShape::cubes && render_materials_->of(id).fluid == Fluid::lava;
  const RenderMaterial& render_material = render_materials_->of(id, is_lava_cube ? 1 : tier);
  const RenderMaterial& cube = render_material.filling != nullptr ? *render_material.filling : render_material;
  CellRule rule{.cube = cube.body, .medium = cube.medium};
  if (rule.cube == Body::model || (tier > 0 && material.form == Form::slight && !cube.is_water)) rule = {};
  if (rule.cube == Body::solid) rule.covers = kAllSides;
  if (rule.cube != Body::solid && Voxel::of_material(id, material).in(Layer::opaque)) reshapes_cubes_ = true;
  if (render_material.body == Body::model) {
    rule.model = add_model(render_material);
    for (int side = 0; side < 6; ++side) {
      const bool closed =
          !render_materials_->shows(Voxel::uncolored(), Voxel::of_material(id, material), static_cast<Face>(side ^ 1));
      rule.covers |= static_cast<Sides>((closed ? 1 : 0) << side);
    }
  }
  tiers_[tier].rules.push_back(rule);
  tiers_[tier].cubes.push_back(add_cube(cube));
}

Result<std::shared_ptr<const FaceRules>> FaceRules::make(const WorldState& world,
                                                         const std::optional<BlockModels>& models, FluidShape fluids) {
  auto rules = std::make_shared<FaceRules>();
  rules->fluids_ = fluids;
  rules->materials_ = world.material_table;
  rules->has_models_ = models.has_value();
  CAIRN_ASSIGN(rules->render_materials_, MaterialTable::make(world.materials(), models.value_or(BlockModels{})));
  for (std::uint32_t tag = 1; tag < rules->by_tag_.size(); ++tag) {
    const Voxel voxel = Voxel::from_bits(tag << 24);
    if (voxel.in(Layer::opaque)) {
      rules->by_tag_[tag] = {.cube = Body::solid, .covers = kAllSides};
    } else if (voxel.is_colored()) {
      rules->by_tag_[tag] = {.cube = Body::clear, .medium = rules->render_materials_->medium(voxel, 0)};
    }
  }
  for (std::uint32_t id = 0; id < world.materials().size(); ++id) {
    for (int tier = rules->level(0); tier <= 1; ++tier) rules->add(id, tier);
  }
  return rules;
}

Result<void> FaceRules::refresh(std::shared_ptr<const FaceRules>& rules, const WorldState& world,
                                const std::optional<BlockModels>& models, FluidShape fluids) {
  if (rules != nullptr && rules->materials_ == world.material_table) return {};
  CAIRN_ASSIGN(rules, make(world, models, fluids));
  return {};
}

Result<ModelTable> ModelTable::of(const Snapshot& world, const BlockModels& models) {
  ModelTable table;
  CAIRN_ASSIGN(table.rules_, FaceRules::make(Internals::full_detail(world), models));
  return table;
}

std::span<const ModelFace> ModelTable::faces() const { return rules_->faces(); }
std::span<const Image> ModelTable::textures() const { return rules_->textures(); }
const CubeLook& ModelTable::cube(std::uint32_t material, int tier) const { return rules_->cube(material, tier); }

}  // namespace cairn
