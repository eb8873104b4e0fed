// The names of the items, entities, enchantments, paintings and blocks that data refers to.

#include <algorithm>
#include <array>

#include "blocks/block_list.hpp"
#include "formats/minecraft/game_history.hpp"
#include "formats/minecraft/game_version.hpp"
#include "formats/minecraft/layout_change.hpp"

namespace cairn::minecraft::layout {
namespace {

struct Renaming {
  int data_version;
  Holder holder;
  std::string_view pairs;  ///< As in "old=new old=new".
};

constexpr auto kRenamings = std::to_array<Renaming>({
    {1802, Holder::item, "sign=oak_sign stone_slab=smooth_stone_slab"},
    {1901, Holder::item, "rose_red=red_dye dandelion_yellow=yellow_dye cactus_green=green_dye"},
    {2509, Holder::item, "zombie_pigman_spawn_egg=zombified_piglin_spawn_egg"},
    {2509, Holder::entity, "zombie_pigman=zombified_piglin"},
    {2680, Holder::item, "grass_path=dirt_path"},
    {3447, Holder::item,
     "pottery_shard_archer=archer_pottery_sherd pottery_shard_prize=prize_pottery_sherd "
     "pottery_shard_arms_up=arms_up_pottery_sherd pottery_shard_skull=skull_pottery_sherd"},
    {3692, Holder::item, "grass=short_grass"},
    {3800, Holder::item, "scute=turtle_scute"},
    {4306, Holder::entity, "potion=splash_potion"},
    {4541, Holder::item, "chain=iron_chain"},
});

struct LaterNames {
  int data_version;
  std::string_view names;
};

constexpr auto kLaterEnchantments = std::to_array<LaterNames>({{1901, "multishot piercing quick_charge"},
                                                               {2504, "soul_speed"},
                                                               {3066, "swift_sneak"},
                                                               {3821, "density breach wind_burst"},
                                                               {4649, "lunge"}});

constexpr auto kLaterPaintings =
    std::to_array<LaterNames>({{3091, "earth wind water fire"},
                               {3940,
                                "backyard baroque bouquet cavebird changing cotan endboss fern finding humble lowmist "
                                "meditative orb owlemons passage pond prairie_ride sunflowers tides unpacked"},
                               {4436, "dennis"}});

bool is_too_new(std::span<const LaterNames> table, std::string_view id, const Step& step) {
  const LaterNames* row = first_match(table, bare_id(id));
  return row != nullptr && step.to < row->data_version;
}

/// Returns the target's name for an item or an entity, or nothing if it lacks it.
std::optional<std::string_view> name_in_target(std::string_view name, const Step& step) {
  const auto rename = [&](int version, bool forwards) {
    for (const Renaming& each : kRenamings) {
      if (each.holder == step.holder && version < each.data_version)
        name = paired_word(each.pairs, name, forwards).value_or(name);
    }
  };
  rename(step.from, true);
  const std::string_view current = name;
  rename(step.to, false);
  if (step.is_upgrade()) return name;
  const Registry registry = step.holder == Holder::item ? Registry::item : Registry::entity;
  if (!version_has(step.to, registry, registry == Registry::entity ? name : current)) return std::nullopt;
  // An item that the tables do not know came after them.
  const bool is_unknown =
      registry == Registry::item && !first_release(registry, current) && !is_listed({id_tag(current).text, {}});
  if (is_unknown && step.from > kLastListedVersion && step.to <= kLastListedVersion) return std::nullopt;
  return name;
}

void fit_enchantments(NbtValue& item, const Step& step) {
  for (const char* path : {"tag>Enchantments", "tag>StoredEnchantments", "components>minecraft:enchantments",
                           "components>minecraft:stored_enchantments"}) {
    NbtValue* all = find_at(item, path);
    if (all == nullptr) continue;
    if (NbtValue* levels = all->find("levels")) all = levels;
    const auto is_lacking = [&](const NbtValue& each) {
      return is_too_new(kLaterEnchantments, all->type == NbtType::list ? each["id"].text : each.name, step);
    };
    if (std::erase_if(all->children, is_lacking) != 0) step.lose();
  }
  constexpr int kFirstVersionOfTrims = 3320;
  if (step.to < kFirstVersionOfTrims && step.from >= kFirstVersionOfTrims) step.lose(take_at(item, "tag>Trim"));
}

/// The block that a falling block is, that an enderman carries, or that a minecart or a display shows.
void fit_block_state(NbtValue& tag, const Step& step) {
  const bool has_new_keys = tag.type == NbtType::string || tag["id"].exists();
  auto state = BlockState::parse(tag.type == NbtType::string ? tag.text : tag[has_new_keys ? "id" : "Name"].text);
  if (!state) return;
  for (const NbtValue& property : tag[has_new_keys ? "properties" : "Properties"].children)
    state->set(property.name, property.text);
  modernize(*state, step.from);
  const TranslatedBlock same = translate_block(*state, std::max(step.from, kOldestTarget));
  const TranslatedBlock block = translate_block(*state, step.to);
  if (block.state == same.state && has_new_palette_keys(step.from) == has_new_palette_keys(step.to)) return;
  if (block.loss != nullptr) step.lose();
  std::string key = std::move(tag.name);
  tag = block_state_tag(block.state, step.to);
  tag.name = std::move(key);
}

void fit_entity(NbtValue& entity, const Step& step) {
  for (const char* key : {"BlockState", "DisplayState", "carriedBlockState", "block_state", "inBlockState"}) {
    if (NbtValue* state = entity.find(key)) fit_block_state(*state, step);
  }
  if (step.is("painting") &&
      is_too_new(kLaterPaintings, entity[entity["variant"].exists() ? "variant" : "Motive"].text, step)) {
    step.drop(entity);
    return;
  }
  if (step.is("glow_item_frame") && !version_has(step.to, Registry::entity, step.id)) {
    step.lose();
    entity.set("id", id_tag("item_frame"));
  }
}

}  // namespace

void fit_names(NbtValue& nbt, const Step& step) {
  if (step.holder == Holder::block_entity) return;
  step.holder == Holder::item ? fit_enchantments(nbt, step) : fit_entity(nbt, step);
  const std::string id(bare_id(nbt["id"].text));
  if (id.empty() || id.find(':') != std::string::npos) return;
  const auto name = name_in_target(id, step);
  if (!name) {
    step.drop(nbt);
    return;
  }
  if (*name != id) nbt.set("id", id_tag(*name));
}

}  // namespace cairn::minecraft::layout
