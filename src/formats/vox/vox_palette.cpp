#include "formats/vox/vox_palette.hpp"

#include "base/error.hpp"
#include "formats/common/quantize.hpp"
#include "formats/vox/vox_materials.hpp"

namespace cairn {
namespace {

Material material_for(Voxel voxel, std::span<const Material> materials) {
  if (voxel.is_material()) return materials[voxel.material_id()];
  return {.color = voxel.color({}).value_or(kEarthColor), .opacity = static_cast<float>(voxel.opacity({})) / 255};
}

Swatch swatch_for(const Material& material, double weight = 1) {
  return {material.color, material.opacity, material.emission, weight};
}

/// Ids depend on the order of discovery, so materials are sorted by use and then by content.
std::vector<VoxelUse> commonest_first(std::span<const VoxelUse> uses, std::span<const Material> materials) {
  std::vector<VoxelUse> sorted(uses.begin(), uses.end());
  const auto is_material = [](const VoxelUse& use) { return Voxel::from_bits(use.bits).is_material(); };
  std::ranges::stable_sort(sorted.begin(), std::ranges::partition_point(sorted, is_material), {},
                           [&](const VoxelUse& use) {
                             const Material& own = materials[Voxel::from_bits(use.bits).material_id()];
                             return std::tuple(~use.cells, Voxel::colored(own.color).bits(), own.palette_index,
                                               std::string_view(own.block), own.opacity);
                           });
  return sorted;
}

/// Fills the `vacant` entries by quantising `values`, and maps each value to its nearest entry.
Result<void> share_entries(std::span<const VoxelUse> values, std::span<const std::uint8_t> vacant,
                           std::span<const Material> materials, VoxPalette& palette) {
  // Buried voxels matter only once someone digs.
  constexpr double kBuriedWeight = 1.0 / 64;
  std::vector<Swatch> wanted(values.size());
  std::ranges::transform(values, wanted.begin(), [&](const VoxelUse& use) {
    return swatch_for(material_for(Voxel::from_bits(use.bits), materials),
                      static_cast<double>(use.seen) + kBuriedWeight * static_cast<double>(use.cells));
  });
  CAIRN_ASSIGN(const std::vector<Swatch> chosen, quantize(wanted, vacant.size()));
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    palette.entries[vacant[i]] = {
        .color = chosen[i].color, .opacity = chosen[i].opacity, .emission = chosen[i].emission};
  }
  std::vector<Swatch> offered(255);
  for (std::size_t i = 0; i < offered.size(); ++i) offered[i] = swatch_for(palette.entries[i + 1]);
  CAIRN_ASSIGN(const std::vector<std::uint8_t> nearest, nearest_swatches(wanted, offered));
  for (std::size_t i = 0; i < values.size(); ++i) palette.indices[values[i].bits] = nearest[i] + 1;
  return {};
}

/// Compares each value with what a reader will make of its entry.
void count_palette_losses(std::span<const VoxelUse> uses, std::span<const Material> materials,
                          const VoxPalette& palette, Losses& losses) {
  std::vector<Material> stored(palette.entries.size());
  std::ranges::transform(palette.entries, stored.begin(), as_vox_stores_it);
  int largest = 0;
  for (const auto& [bits, cells, seen] : uses) {
    const std::uint8_t index = palette.indices.at(bits);
    const Material own = material_for(Voxel::from_bits(bits), materials);
    const Material& read = stored[index];
    const auto add_if = [&, count = cells](bool lost, const char* kind) {
      if (lost) add_loss(losses, kind, count);
    };
    const auto differ = [](float a, float b) { return std::abs(a - b) > 0.5f / 255; };
    add_if(own.color != read.color, "colors");
    add_if(own.palette_index && own.palette_index != index, "palette_indices");
    add_if(differ(own.opacity, read.opacity), "opacity");
    add_if(differ(own.emission, read.emission), "emission");
    add_if(differ(own.roughness, read.roughness) || differ(own.metalness, read.metalness), "surface_finish");
    add_if(differ(own.ior, read.ior), "refraction");
    add_if(differ(own.absorption, read.absorption) || differ(own.scattering, read.scattering) ||
               differ(own.anisotropy, read.anisotropy),
           "media");
    largest = std::max({largest, std::abs(own.color.r - read.color.r), std::abs(own.color.g - read.color.g),
                        std::abs(own.color.b - read.color.b)});
  }
  add_loss(losses, "largest_color_error", largest);
}

}  // namespace

Result<VoxPalette> VoxPalette::of(std::span<const VoxelUse> uses, std::span<const Material> materials, Losses& losses) {
  VoxPalette palette{.entries = default_vox_materials()};
  // The source's unused entries stay too, unless their indices are needed.
  for (const Material& material : materials) {
    if (material.palette_index) palette.entries[*material.palette_index] = material;
  }
  std::array<bool, 256> taken{true};
  std::vector<VoxelUse> others;
  const auto assign = [&](std::uint32_t bits, std::uint8_t index) {
    palette.entries[index] = material_for(Voxel::from_bits(bits), materials);
    palette.indices[bits] = index;
  };
  for (const VoxelUse& use : commonest_first(uses, materials)) {
    const std::uint8_t index = material_for(Voxel::from_bits(use.bits), materials).palette_index.value_or(0);
    if (std::exchange(taken[index], true)) {
      others.push_back(use);
    } else {
      assign(use.bits, index);
    }
  }
  std::vector<std::uint8_t> vacant;
  for (int index = 1; index < 256; ++index) {
    if (!taken[index]) vacant.push_back(static_cast<std::uint8_t>(index));
  }
  if (others.size() > vacant.size()) {
    CAIRN_TRY(share_entries(others, vacant, materials, palette));
  } else {
    for (std::size_t i = 0; i < others.size(); ++i) assign(others[i].bits, vacant[i]);
  }
  count_palette_losses(uses, materials, palette, losses);
  return palette;
}

}  // namespace cairn
