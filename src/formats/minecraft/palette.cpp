#include "formats/minecraft/palette.hpp"

#include <set>

#include "base/error.hpp"
#include "blocks/block_colors.hpp"
#include "blocks/block_list.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::size_t kMaxImportedMaterials = std::size_t{1} << 20;
constexpr std::size_t kMostCachedEntries = std::size_t{1} << 13;

}  // namespace

Result<std::string> entry_text(const Nbt& entry) {
  std::string text(entry.text());
  for (const std::string_view key : {"Name", "id", ""}) {
    if (text.empty()) text = entry[key].text();
  }
  if (text.empty()) return fail(ErrorCode::damaged, "a palette entry is of an unknown form");
  char separator = '[';
  for (const Nbt& property : entry["Properties"].exists() ? entry["Properties"] : entry["properties"]) {
    const auto number = property.integer();
    text += fmt::format("{}{}={}", std::exchange(separator, ','), property.name(),
                        number ? std::to_string(*number) : std::string(property.text()));
  }
  if (separator != '[') text += ']';
  return text;
}

Result<BlockState> parse_entry(std::string_view text) {
  auto block = BlockState::parse(text);
  if (!block) return fail(ErrorCode::damaged, "in a palette, {}", block.error().message);
  return block;
}

Voxel MaterialInterner::voxel(const Material& material) {
  const std::string key = fmt::format("{} {} {} {}", material.block, material.tint.r, material.tint.g, material.tint.b);
  const std::scoped_lock lock(mutex_);
  if (materials_.size() > kMaxImportedMaterials) return {};
  const auto [entry, is_new] = ids_.try_emplace(key, materials_.size());
  if (is_new) materials_.push_back(material);
  return Voxel::of_material(entry->second, materials_[entry->second]);
}

std::size_t MaterialInterner::size() const {
  const std::scoped_lock lock(mutex_);
  return materials_.size();
}

Material MaterialInterner::at(std::uint32_t id) const {
  const std::scoped_lock lock(mutex_);
  return materials_[id];
}

Result<MaterialNames::Table> MaterialInterner::table() const {
  const std::scoped_lock lock(mutex_);
  if (materials_.size() > kMaxImportedMaterials) {
    return fail(ErrorCode::too_large, "it passes the limit of {} different block states", kMaxImportedMaterials);
  }
  return std::make_shared<const MaterialList>(materials_);
}

PaletteEntry::PaletteEntry(BlockState state, const BiomeTable& biomes, MaterialInterner& table)
    : state_(std::move(state)),
      biomes_(&biomes),
      table_(&table),
      air_(state_.is_air()),
      tinted_(recorded_tint(traits_of(state_)) != Tint::none) {}

Voxel PaletteEntry::add_voxel(std::size_t place) {
  voxels_.resize(std::max(voxels_.size(), place + 1));
  return voxels_[place] =
             table_->voxel(material_of(state_, traits_of(state_), biomes_->tints(static_cast<Biome>(place))));
}

Result<PaletteEntry*> PaletteCache::add(std::string_view key, std::string_view state, int data_version) {
  CAIRN_TRY(budget_->work(1500 + 8 * key.size()));
  CAIRN_ASSIGN(BlockState block, parse_entry(state));
  modernize(block, data_version);
  auto& known = by_bytes_[has_first_names(data_version) ? 1 : 0];
  return &known.try_emplace(std::string(key), std::move(block), registries_->biomes, *table_).first->second;
}

Result<PaletteEntry*> PaletteCache::named(std::string_view state, int data_version) {
  return add(state, state, data_version);
}

PaletteEntry* PaletteCache::numbered(LegacyState legacy) {
  const auto found = by_number_.find(legacy);
  if (found != by_number_.end()) return &found->second;
  budget_->spend(1500);
  const auto block = static_cast<LegacyBlock>(legacy);
  BlockState state = block < kFirstModdedBlock ? state_of(legacy) : legacy_blocks_.modded_state(block);
  return &by_number_.try_emplace(legacy, std::move(state), registries_->biomes, *table_).first->second;
}

Result<void> PaletteCache::read(const Nbt& list, int data_version, std::vector<PaletteEntry*>& entries) {
  entries.clear();
  auto& known = by_bytes_[has_first_names(data_version) ? 1 : 0];
  for (const Nbt& item : list) {
    if (const auto found = known.find(item.raw()); found != known.end()) {
      entries.push_back(&found->second);
      continue;
    }
    CAIRN_ASSIGN(const std::string text, entry_text(item));
    CAIRN_ASSIGN(entries.emplace_back(), add(item.raw(), text, data_version));
  }
  if (list.type() != NbtType::list || entries.empty()) return fail(ErrorCode::damaged, "a palette is missing or empty");
  return budget_->work(entries.size(), 20);
}

Biome PaletteCache::biome(std::string_view name) {
  const auto found = biomes_.find(name);
  if (found != biomes_.end()) return found->second;
  budget_->spend(500);
  return biomes_.emplace(name, registries_->biomes.named(name)).first->second;
}

void PaletteCache::trim() {
  const std::size_t entries = by_bytes_[0].size() + by_bytes_[1].size() + by_number_.size() + biomes_.size();
  if (std::max(entries, legacy_blocks_.limit() - kFirstModdedBlock) > kMostCachedEntries) {
    *this = PaletteCache(*registries_, *table_, *budget_);
  }
}

std::string describe_newer_version(int data_version) {
  if (data_version <= kNewestDataVersion) return {};
  return fmt::format(
      "it is from a newer Minecraft (data version {}) than Cairn knows ({}, data version {}), so some of it may be "
      "misread; look for a newer Cairn",
      data_version, kNewestRelease, kNewestDataVersion);
}

std::string describe_unknown_blocks(std::span<const Material> materials) {
  std::set<std::string_view> names;
  for (const Material& material : materials) names.insert(block_name(material.block));
  std::erase_if(names, [](std::string_view name) {
    const BlockState block{std::string(name), {}};
    return name.empty() || is_listed(block) || (block.is_vanilla() && color_of(block));
  });
  if (names.empty()) return {};
  return fmt::format("unknown blocks are kept, and drawn as their names suggest: {}{}", *names.begin(),
                     names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "");
}

}  // namespace cairn::minecraft
