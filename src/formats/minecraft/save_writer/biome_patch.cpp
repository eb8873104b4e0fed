#include "formats/minecraft/save_writer/biome_patch.hpp"

#include "formats/minecraft/game_version.hpp"
#include "formats/minecraft/save_writer/section_patch.hpp"
#include "formats/minecraft/section_biomes.hpp"

namespace cairn::minecraft {
namespace {

/// Returns the changed biome at the middle of a box within a section, or else the first one in it, or else 0.
std::uint16_t change_in(const BiomeSection& changes, Vec3i corner, Vec3i size) {
  std::uint16_t found = changes.at(corner + size / 2);
  if (found != 0 || changes.numbers.size() == 1) return found;
  for_each_cell({corner, corner + size - 1}, [&](Vec3i cell) { found = found != 0 ? found : changes.at(cell); });
  return found;
}

constexpr Vec3i biome_cell_corner(int cell) { return 4 * Vec3i(cell & 3, cell >> 4, cell >> 2 & 3); }

class BiomePatcher {
 public:
  BiomePatcher(const ChunkNbt& chunk, const ChunkEdits& edits, std::set<std::string>& missing)
      : chunk_(chunk), edits_(edits), missing_(missing) {}

  /// From 1.18, each section has a palette of names.
  bool patch_named(SectionRange range, NbtValue& sections) {
    BiomeColumn stored;
    read_chunk_biomes(chunk_, edits_.place, stored);
    bool changed = false;
    for (int y = range.lowest; y <= range.highest; ++y) {
      const BiomeSection& before = stored.section({edits_.place.x, y, edits_.place.y});
      const bool by_block = before.numbers.size() > 64;
      std::vector<std::string> names;
      bool differs = false;
      for (int i = 0; i < (by_block ? kSectionCells : 64); ++i) {
        const Vec3i corner = by_block ? section_position(i) : biome_cell_corner(i);
        const std::string& old = stored.name(before.at(corner));
        const std::uint16_t change = change_in(changes_of(y), corner, Vec3i(by_block ? 1 : 4));
        const std::string kept = old.empty() ? "minecraft:plains" : old;
        names.push_back(change != 0 ? translated(change) : kept);
        differs = differs || (change != 0 && names.back() != old);
      }
      if (differs) section_of(sections, y).set("biomes", container_of(names));
      changed = changed || differs;
    }
    return changed;
  }

  /// Before that, the chunk has one array of numbers, by column or by cell.
  bool patch_numbered(SectionRange range, std::vector<std::int64_t>& ids) {
    const std::vector<std::int64_t> before = ids;
    const bool by_column = ids.size() == 256;
    for (int y = range.lowest; y <= range.highest; ++y) {
      for (int i = 0; i < (by_column ? 256 : 64); ++i) {
        const std::uint16_t change = by_column ? change_in(changes_of(y), section_position(i), {1, 16, 1})
                                               : change_in(changes_of(y), biome_cell_corner(i), Vec3i(4));
        const std::size_t at = by_column ? i : std::size_t{64} * (y - range.lowest) + i;
        if (change == 0 || at >= ids.size()) continue;
        const std::optional<int> id = target_biome_number(translated(change), chunk_.data_version());
        if (!id) missing_.insert(edits_.biomes.name(change));
        ids[at] = id.value_or(ids[at]);
      }
    }
    return ids != before;
  }

 private:
  const BiomeSection& changes_of(int y) const { return edits_.biomes.section({edits_.place.x, y, edits_.place.y}); }

  const std::string& translated(std::uint16_t number) {
    const auto [entry, is_new] = translated_.try_emplace(number);
    if (is_new) {
      TranslatedBiome biome = translate_biome(edits_.biomes.name(number), chunk_.data_version());
      if (biome.is_substitute) missing_.insert(edits_.biomes.name(number));
      entry->second = std::move(biome.name);
    }
    return entry->second;
  }

  static NbtValue container_of(std::span<const std::string> names) {
    std::vector<NbtValue> palette;
    std::vector<std::uint16_t> places;
    for (const std::string& name : names) {
      places.push_back(static_cast<std::uint16_t>(std::ranges::find(palette, name, &NbtValue::text) - palette.begin()));
      if (places.back() == palette.size()) palette.push_back(NbtValue::of_text(name));
    }
    NbtValue container = NbtValue::compound();
    const auto bits = static_cast<int>(std::bit_width(palette.size() - 1));
    container.set("palette", NbtValue::of_list(std::move(palette)));
    if (bits != 0) container.set("data", packed_longs(places, bits, Packing::padded));
    return container;
  }

  const ChunkNbt& chunk_;
  const ChunkEdits& edits_;
  std::set<std::string>& missing_;
  std::map<std::uint16_t, std::string> translated_;
};

}  // namespace

NbtValue& section_of(NbtValue& sections, int y) {
  std::vector<NbtValue>& all = sections.children;
  const auto height = [](const NbtValue& section) { return section["Y"].integer; };
  if (const auto found = std::ranges::find(all, y, height); found != all.end()) return *found;
  const auto above = std::ranges::find_if(all, [&](const NbtValue& section) { return height(section) > y; });
  NbtValue& added = *all.insert(above, NbtValue::compound());
  added.set("Y", NbtValue::of_integer(NbtType::int8, y));
  return added;
}

bool patch_biomes(const ChunkNbt& chunk, const ChunkEdits& edits, SectionRange range, NbtValue& level,
                  std::set<std::string>& missing) {
  if (!edits.has_biomes) return false;
  BiomePatcher patcher(chunk, edits, missing);
  if (NbtValue* sections = level.find("sections")) return patcher.patch_named(range, *sections);
  NbtValue* ids = level.find("Biomes");
  return ids != nullptr && patcher.patch_numbered(range, ids->elements);
}

}  // namespace cairn::minecraft
