#include "formats/minecraft/block_mapper.hpp"

#include "base/error.hpp"
#include "base/losses.hpp"
#include "blocks/block_list.hpp"
#include "blocks/block_traits.hpp"

namespace cairn::minecraft {

Result<BlockMapper> BlockMapper::create(std::span<const Material> materials, const MinecraftWriteOptions& options,
                                        int target) {
  CAIRN_ASSIGN(std::vector<BlockState> set, chosen_blocks(options, target));
  return BlockMapper(materials, std::move(set), options.dither, target);
}

BlockMapper::BlockMapper(std::span<const Material> materials, std::vector<BlockState> set, bool dither, int target)
    : materials_(materials),
      matcher_(std::make_shared<const ColorMatcher>(std::move(set))),
      dither_(dither),
      target_(target),
      set_numbers_(matcher_->blocks().size(), kUnnumbered),
      by_material_(materials.size()) {
  number_of_state({"minecraft:air", {}});
}

std::uint32_t BlockMapper::add(Voxel voxel, Vec3i cell) {
  if (voxel.is_air()) return 0;
  Mapping& mapping = mapping_of(voxel);
  ++(voxel.is_material() ? mapping.count : plain_colors_);
  return number_at(mapping, cell);
}

std::uint32_t BlockMapper::number(Voxel voxel, Vec3i cell) {
  return voxel.is_air() ? 0 : number_at(mapping_of(voxel), cell);
}

Losses BlockMapper::losses() const {
  Losses lost;
  add_loss(lost, "colors", plain_colors_);
  for (const auto& mapping : by_material_) {
    if (mapping && mapping->loss != nullptr) add_loss(lost, mapping->loss, mapping->count);
  }
  return lost;
}

std::uint64_t BlockMapper::tinted_blocks() const {
  std::uint64_t count = 0;
  for (const auto& mapping : by_material_) count += mapping && mapping->is_tinted ? mapping->count : 0;
  return count;
}

BlockMapper::Mapping& BlockMapper::mapping_of(Voxel voxel) {
  if (voxel.is_material()) {
    std::optional<Mapping>& known = by_material_[voxel.material_id()];
    return known ? *known : known.emplace(new_mapping(voxel));
  }
  constexpr int kCacheBits = 15;
  constexpr std::uint32_t kGoldenRatio = 0x9E3779B1;
  by_color_.resize(std::size_t{1} << kCacheBits);
  auto& slot = by_color_[voxel.bits() * kGoldenRatio >> (32 - kCacheBits)];
  if (slot.first != voxel) slot = {voxel, new_mapping(voxel)};
  return slot.second;
}

BlockMapper::Mapping BlockMapper::new_mapping(Voxel voxel) {
  if (voxel.is_material()) {
    const Material& material = materials_[voxel.material_id()];
    if (auto state = BlockState::parse(material.block)) {
      modernize(*state);
      const TranslatedBlock block = translate_block(*state, target_);
      return {.number = number_of_state(block.state),
              .loss = block.loss,
              .is_tinted = material.tint != BiomeTints().of(recorded_tint(traits_of(*state)))};
    }
  }
  if (!voxel.in(Layer::visible)) {
    const BlockState barrier{"minecraft:barrier", {}};
    return {.number = number_of_state(translate_block(barrier, target_).state), .loss = "colors"};
  }
  const Color color = voxel.color(materials_).value_or(kEarthColor);
  const bool is_opaque = voxel.opacity(materials_) == 255;
  if (dither_) return {.pattern = matcher_->pattern(color, is_opaque), .loss = "colors"};
  return {.number = number_in_set(matcher_->nearest(color, is_opaque)), .loss = "colors"};
}

std::uint32_t BlockMapper::number_at(const Mapping& mapping, Vec3i cell) {
  return mapping.number != kUnnumbered ? mapping.number : number_in_set(mapping.pattern[ColorMatcher::threshold(cell)]);
}

std::uint32_t BlockMapper::number_of_state(const BlockState& state) {
  const auto [entry, is_new] = numbers_.try_emplace(state.text(), states_.size());
  if (is_new) states_.push_back(state);
  return entry->second;
}

std::uint32_t BlockMapper::number_in_set(std::uint16_t index) {
  std::uint32_t& number = set_numbers_[index];
  if (number == kUnnumbered) number = number_of_state(translate_block(matcher_->blocks()[index], target_).state);
  return number;
}

}  // namespace cairn::minecraft
