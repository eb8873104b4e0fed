#include "path/materials.hpp"

#include <algorithm>

#include "path/color.hpp"
#include "path/scalar.hpp"
#include "world/terrain_water.hpp"

namespace cairn::paths {
namespace {

static_assert(kPlainWaterOpacity == kTerrainWaterOpacity);

/// The words of a material, in the order of their offsets.
struct MaterialWords {
  uint flags = 0;
  float emission = 0;
  float roughness = 1;
  float metalness = 0;
  float ior = glsl::kMatte.ior;
  vec3 light{};
  float softening = 0;
  float area = 1;
  vec3 absorption{};
  float scattering = 0;
  vec3 scatter_color{};
  float anisotropy = 0;
  uint filling = 0;
};
static_assert(sizeof(MaterialWords) == sizeof(uint) * kPathMaterialWords);

/// A block's emission makes it about as bright as daylight. Under tone mapping it needs more to look like a light.
constexpr float kBlockGlow = 2;

/// The game's torches leave no hot spot on the wall that holds them.
constexpr float kTorchSoftening = 2;

vec3 optical_depth_of(vec3 color) { return -glm::log(glm::max(color, 1e-3f)); }

/// Water keeps the hue of its colour. Squaring leaves the middle channel clearer, so shallows are turquoise.
vec3 water_absorption(Color color) {
  const vec3 linear = glm::max(linear_color(color), 1e-3f);
  const vec3 depth = glm::min(optical_depth_of(linear / peak_of(linear)), 3.5f);
  return 0.03f + 0.03f * depth * depth;
}

void set_medium(const RenderMaterial& material, bool is_water, MaterialWords& words) {
  const vec3 color = linear_color(material.color);
  words.absorption = is_water ? water_absorption(material.color) : optical_depth_of(color) * material.absorption;
  words.scattering = material.scattering;
  words.scatter_color = material.scattering > 0 ? color : vec3(0);
  words.anisotropy = material.anisotropy;
  if (is_water) {
    words.flags |= kIsUntinted | kRipples;
    words.roughness = 1;
  } else if (material.ior == 1) {
    words.flags |= kIsUntinted;
  } else if (material.is_block) {
    words.flags |= kIsFilter;
  }
}

bool has_translucent_quads(const RenderMaterial& material) {
  return std::ranges::any_of(material.variants, [](const BlockModel& model) {
    return std::ranges::count(model.quads(), Coverage::translucent, &ModelQuad::coverage) > 0;
  });
}

std::array<vec2, std::size_t{kGlossRows} * kGlossColumns> integrate_gloss() {
  constexpr uint kSamples = 256;
  std::array<vec2, std::size_t{kGlossRows} * kGlossColumns> table{};
  std::array<vec2, kSamples> points{};
  for (uint i = 0; i < kSamples; ++i)
    points[i] = {(scalar::to_real(i) + 0.5f) / kSamples,
                 scalar::fraction_of(scalar::reverse_bits(i)) + 0.5f / kSamples};
  const vec3 normal(0, 0, 1);
  for (uint entry = 0; entry < table.size(); ++entry) {
    const float alpha =
        scalar::squared(std::max(scalar::to_real(entry / kGlossColumns) / (kGlossRows - 1), scalar::kPolished));
    const float cosine = std::max(scalar::squared(scalar::to_real(entry % kGlossColumns) / (kGlossColumns - 1)), 1e-4f);
    const vec3 outgoing(std::sqrt(1 - cosine * cosine), 0, cosine);
    vec2 sum(0);
    for (const vec2 point : points) {
      const vec3 facet = scalar::sample_facet(normal, outgoing, alpha, point);
      const float rise = std::max(scalar::mirrored(-outgoing, facet).z, 0.0f);
      sum += 2 * rise * scalar::unmasked(rise, alpha) * vec2(1, scalar::schlick_weight(glm::dot(facet, outgoing)));
    }
    table[entry] = {sum.x / kSamples, sum.y / sum.x};
  }
  return table;
}

}  // namespace

PathMaterials::PathMaterials(Tables& tables) {
  addresses_[std::bit_cast<Record>(MaterialWords{})] = tables.add(MaterialWords{});
  tables.add(MaterialWords{.flags = kIsUntinted, .ior = 1});
  tables.add(MaterialWords{.flags = kIsFilter});
  tables.add(MaterialWords{});
  tables.add(MaterialWords{});
}

const WorldMaterials& PathMaterials::of(const MaterialTable& table, Tables& tables) {
  const auto [known, added] = worlds_.try_emplace(&table);
  WorldMaterials& world = known->second;
  if (!added) return world;
  world.entries.reserve(2 * table.material_count());
  for (uint id = 0; id < table.material_count(); ++id) {
    world.entries.push_back(entry_for(table.of(id), table, tables));
    const bool is_same = &table.of(id, 1) == &table.of(id);
    world.entries.push_back(is_same ? world.entries.back() : entry_for(table.of(id, 1), table, tables));
  }
  if (table.terrain_water() != nullptr) world.plain_water = entry_for(*table.terrain_water(), table, tables).material;
  world.address = tables.add(world.plain_water);
  for (const WorldMaterials::Entry& entry : world.entries) {
    tables.add(entry.material);
    world.has_emitters = world.has_emitters || entry.emitter != nullptr;
  }
  return world;
}

WorldMaterials::Entry PathMaterials::entry_for(const RenderMaterial& material, const MaterialTable& table,
                                               Tables& tables) {
  WorldMaterials::Entry entry{.color = pack_rgba(material.color, material.body == Body::solid ? 255 : material.opacity),
                              .has_quads = !material.variants.empty()};
  MaterialWords words{.emission = material.emission * (material.is_block ? kBlockGlow : 1),
                      .roughness = material.roughness,
                      .metalness = material.metalness,
                      .ior = material.ior};
  if (const std::optional<Emitter> emitter = emitter_of(material)) {
    entry.emitter = &(emitters_[&material] = *emitter);
    words.flags = kEmits | (emitter->casts_own ? kCastsOwnLight : 0);
    words.light = emitter->casts_own ? emitter->radiance : vec3(0);
    words.softening = material.body == Body::model ? kTorchSoftening : 0;
    words.area = emitter->area;
  }
  if (material.body == Body::clear && material.opacity < 255)
    set_medium(material, material.is_water || &material == table.terrain_water(), words);
  if (material.body == Body::model && has_translucent_quads(material)) words.flags |= kIsSheet | kIsFilter;
  if (material.filling != nullptr && material.filling != &material) {
    const WorldMaterials::Entry water = entry_for(*material.filling, table, tables);
    words.filling = water.material;
    entry.color = water.color;
  }

  const auto [known, added] = addresses_.try_emplace(std::bit_cast<Record>(words), tables.end());
  if (added) tables.add(words);
  entry.material = known->second;
  entry.filling = words.filling != 0 ? words.filling : entry.material;
  return entry;
}

uint add_gloss_table(Tables& tables) {
  static const auto table = integrate_gloss();
  return tables.add(table);
}

}  // namespace cairn::paths
