#include "formats/minecraft/save_writer/empty_chunk.hpp"

#include "formats/minecraft/save_writer/biome_patch.hpp"
#include "formats/minecraft/save_writer/section_patch.hpp"

namespace cairn::minecraft {
namespace {

NbtValue finished_status(int data_version) {
  if (data_version < kFirstVersionWithLightFlag) return NbtValue::of_text("postprocessed");
  return NbtValue::of_text(data_version < kFirstVersionWithStatusIds ? "full" : "minecraft:full");
}

/// From 1.18, a section needs both its containers.
void complete_section(NbtValue& section, int data_version) {
  if (!section["block_states"].exists()) {
    if (const auto air = SectionPatch::of(Nbt::missing(), data_version)) air->write(section);
  }
  if (!section["biomes"].exists()) {
    section.set("biomes", NbtValue::compound())
        .set("palette", NbtValue::of_list({NbtValue::of_text("minecraft:plains")}));
  }
}

}  // namespace

NbtValue empty_chunk(ChunkPos place, bool is_overworld, int data_version) {
  const auto integer = [](int value) { return NbtValue::of_integer(NbtType::int32, value); };
  const bool has_level = data_version < kFirstVersionWithoutLevel;
  NbtValue root = NbtValue::compound();
  root.set("DataVersion", integer(data_version));
  NbtValue& level = has_level ? root.set("Level", NbtValue::compound()) : root;
  level.set("xPos", integer(place.x));
  level.set("zPos", integer(place.y));
  level.set("Status", finished_status(data_version));
  for (const char* key : {"LastUpdate", "InhabitedTime"}) level.set(key, NbtValue::of_integer(NbtType::int64, 0));
  NbtValue& structures = level.set(has_level ? "Structures" : "structures", NbtValue::compound());
  for (const char* key : {"References", has_level ? "Starts" : "starts"}) structures.set(key, NbtValue::compound());
  if (has_level) {
    constexpr int kPlainsNumber = 1;
    const std::size_t cells = data_version < kFirstVersionWithBiomeCells ? 256 : 1024;
    level.set("Biomes", NbtValue::of_array(NbtType::int_array, std::vector<std::int64_t>(cells, kPlainsNumber)));
    for (const char* key : {"Sections", "TileEntities", "TileTicks", "LiquidTicks"})
      level.set(key, NbtValue::of_list({}));
    if (data_version < kFirstVersionWithEntityFiles) level.set("Entities", NbtValue::of_list({}));
  } else {
    const SectionRange range = SectionRange::usual(is_overworld, data_version);
    level.set("yPos", integer(range.lowest));
    for (const char* key : {"block_entities", "block_ticks", "fluid_ticks"}) level.set(key, NbtValue::of_list({}));
    NbtValue& sections = level.set("sections", NbtValue::of_list({}));
    for (int y = range.lowest; y <= range.highest; ++y) complete_section(section_of(sections, y), data_version);
  }
  mark_for_relighting(level, data_version, false);
  return root;
}

void mark_for_relighting(NbtValue& level, int data_version, bool is_unfinished) {
  constexpr std::size_t kLightBytes = kSectionCells / 2;
  // The game makes any height map that is missing.
  level.set("Heightmaps", NbtValue::compound());
  NbtValue* sections = level.find(level["sections"].exists() ? "sections" : "Sections");
  if (sections == nullptr) return;

  if (data_version < kFirstVersionWithLightFlag) {
    for (NbtValue& section : sections->children) {
      for (const char* key : {"BlockLight", "SkyLight"}) {
        if (!section[key].exists())
          section.set(key, NbtValue::of_array(NbtType::byte_array, std::vector<std::int64_t>(kLightBytes)));
      }
    }
    // 1.13 has no flag for light. This is the status that its own upgrade gives to a chunk that is built but not lit.
    // Adding a tag may move `sections`, so these come last.
    level.set("Status", NbtValue::of_text("decorated"));
    level.set("TerrainPopulated", NbtValue::of_integer(NbtType::int8, 1));
    return;
  }

  // Servers with the Starlight engine go by tags of their own.
  const auto is_light = [](const NbtValue& tag) { return matches("BlockLight SkyLight starlight.*", tag.name); };
  for (NbtValue& section : sections->children) {
    std::erase_if(section.children, is_light);
    if (section["block_states"].exists() || section["biomes"].exists()) complete_section(section, data_version);
  }
  std::erase_if(sections->children, [](const NbtValue& section) { return section.children.size() <= 1; });
  std::erase_if(level.children, is_light);
  level.set("isLightOn", NbtValue::of_integer(NbtType::int8, 0));
  if (is_unfinished) level.set("Status", finished_status(data_version));
}

bool append_entities(NbtValue& owner, std::vector<NbtValue> entities) {
  // One that an earlier write-back added has since been given a UUID, but has not moved if it hangs or stands still.
  const auto key_of = [](const NbtValue& entity) { return entity["id"].text + entity["Pos"].snbt(); };
  std::set<std::string> present;
  for (const NbtValue& entity : owner["Entities"].children) present.insert(key_of(entity));
  std::erase_if(entities, [&](const NbtValue& entity) { return present.contains(key_of(entity)); });
  if (entities.empty()) return false;
  NbtValue list = owner.take("Entities");
  std::erase_if(list.children, [](const NbtValue& entity) { return entity.type != NbtType::compound; });
  std::ranges::move(entities, std::back_inserter(list.children));
  owner.set("Entities", NbtValue::of_list(std::move(list.children)));
  return true;
}

}  // namespace cairn::minecraft
