#include "query/cell_shapes.hpp"

#include "base/error.hpp"
#include "blocks/block_pattern.hpp"
#include "blocks/block_state.hpp"
#include "blocks/block_traits.hpp"

namespace cairn {
namespace {

/// The plants that are not drawn as two crossed planes.
constexpr std::string_view kFlatPlants =
    "vine glow_lichen lily_pad leaf_litter *_petals wildflowers spore_blossom *_wall_fan";

/// Crossed planes that are no plants.
constexpr std::string_view kCrossedOthers = "cobweb fire soul_fire";

/// Of the block itself, without any water around it.
Kinds kind_of_material(const Material& material) {
  const Kinds otherwise = material.opacity < 1 ? kGlassKind : 0;
  if (material.block.empty()) return otherwise;
  const auto state = BlockState::parse(material.block);
  if (!state) return otherwise;
  if (matches("*glass *glass_pane", state->path())) return kGlassKind;
  if (material.form == Form::cube || matches(kCrossedOthers, state->path())) return otherwise;
  return matches(kFlatPlants, state->path()) || traits_of(*state).cross_height > 0 ? kPlantKind : otherwise;
}

Stop stop_of_body(Body body) {
  if (body == Body::none) return Stop::none;
  return body == Body::model ? Stop::quads : Stop::cube;
}

}  // namespace

Result<std::shared_ptr<const CellShapes>> CellShapes::make(std::span<const Material> materials,
                                                           const BlockModels& models) {
  auto shapes = std::make_shared<CellShapes>();
  CAIRN_ASSIGN(shapes->table_, MaterialTable::make(materials, models));
  shapes->entries_.resize(materials.size());
  for (std::uint32_t id = 0; id < materials.size(); ++id) {
    const Kinds kind = kind_of_material(materials[id]);
    for (int tier = 0; tier < 2; ++tier) {
      const RenderMaterial& drawn = shapes->table_->of(id, tier);
      const bool is_model = drawn.body == Body::model;
      const bool is_fluid = tier == 0 && drawn.fluid != Fluid::none && drawn.filling != nullptr;
      shapes->entries_[id][tier] = {.stop = is_fluid ? Stop::fluid : stop_of_body(drawn.body),
                                    .kind = static_cast<std::uint8_t>(drawn.is_water ? kWaterKind : kind),
                                    .in_water = is_model && drawn.filling != nullptr};
      shapes->has_partial_cells_ |= is_model || is_fluid;
    }
  }
  return shapes;
}

}  // namespace cairn
