#include "formats/minecraft/data_translation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "base/error.hpp"
#include "blocks/block_list.hpp"
#include "formats/minecraft/layout_change.hpp"

namespace cairn::minecraft {
namespace layout {
namespace {

struct BlockEntityKind {
  std::string_view names;
  std::string_view id{};  ///< Empty if it is the block's own name.
};

constexpr auto kBlockEntityKinds = std::to_array<BlockEntityKind>({
    {"*copper_chest", "chest"},
    {"*_hanging_sign", "hanging_sign"},
    {"sign *_sign", "sign"},
    {"*_banner", "banner"},
    {"*shulker_box", "shulker_box"},
    {"*_bed", "bed"},
    {"*_shelf", "shelf"},
    {"*_skull *zombie_head *player_head *creeper_head *dragon_head *piglin_head *_wall_head", "skull"},
    {"*command_block", "command_block"},
    {"*campfire", "campfire"},
    {"*copper_golem_statue", "copper_golem_statue"},
    {"bee_nest", "beehive"},
    {"spawner", "mob_spawner"},
    {"moving_piston", "piston"},
    {"suspicious_*", "brushable_block"},
    {"chest trapped_chest ender_chest barrel furnace smoker blast_furnace dispenser dropper hopper crafter jukebox "
     "brewing_stand enchanting_table beacon conduit comparator daylight_detector end_portal end_gateway "
     "structure_block "
     "jigsaw lectern bell beehive sculk_sensor calibrated_sculk_sensor sculk_catalyst sculk_shrieker "
     "chiseled_bookshelf "
     "decorated_pot trial_spawner vault creaking_heart test_block test_instance_block potent_sulfur"},
});

/// Returns an empty id for a block that has no block entity.
std::string_view block_entity_id(std::string_view block) {
  const BlockEntityKind* kind = first_match(kBlockEntityKinds, block);
  if (kind == nullptr) return {};
  return kind->id.empty() ? block : kind->id;
}

/// Whether data of one kind means the same in a block entity of another, as when a chest stands for a barrel.
bool is_interchangeable(std::string_view id, std::string_view other) {
  constexpr auto kGroups = std::to_array<std::string_view>(
      {"*chest barrel", "*furnace smoker", "*sign", "dropper crafter", "suspicious_sand brushable_block"});
  return id == other ||
         std::ranges::any_of(kGroups, [&](auto group) { return matches(group, id) && matches(group, other); });
}

bool is_modded(std::string_view id) { return bare_id(id).find(':') != std::string_view::npos; }

/// Where one holder keeps others, in any version. A path may end at a compound or a list of them, and `*` stands for
/// each item of a list on the way.
struct Nesting {
  Holder outer;
  Holder inner;
  std::string_view paths;
};

constexpr std::string_view kSpawnedPaths =
    "SpawnData SpawnData>entity SpawnPotentials*Entity SpawnPotentials*data>entity";

constexpr auto kNestings = std::to_array<Nesting>({
    {Holder::item, Holder::item,
     "tag>Items tag>ChargedProjectiles components>minecraft:container*item components>minecraft:bundle_contents "
     "components>minecraft:charged_projectiles components>minecraft:use_remainder"},
    {Holder::item, Holder::block_entity, "tag>BlockEntityTag components>minecraft:block_entity_data"},
    {Holder::item, Holder::entity,
     "tag>EntityTag components>minecraft:entity_data components>minecraft:bees*entity_data"},
    {Holder::block_entity, Holder::item, "Items RecordItem Book item config>key_item"},
    {Holder::block_entity, Holder::entity, kSpawnedPaths},
    {Holder::block_entity, Holder::entity, "Bees*EntityData bees*entity_data spawn_data>entity"},
    {Holder::entity, Holder::item,
     "Item item Items Inventory ArmorItems HandItems ArmorItem SaddleItem DecorItem body_armor_item Trident "
     "FireworksItem "
     "weapon equipment>feet equipment>legs equipment>chest equipment>head equipment>mainhand equipment>offhand "
     "equipment>body equipment>saddle Offers>Recipes*buy Offers>Recipes*buyB Offers>Recipes*sell"},
    {Holder::entity, Holder::entity, kSpawnedPaths},
    {Holder::entity, Holder::entity, "Passengers"},
});

/// One conversion, applied to a compound and to all that it holds.
class Pass {
 public:
  Pass(std::function<void(NbtValue&, const Step&)> convert, bool outer_first)
      : convert_(std::move(convert)), outer_first_(outer_first) {}

  /// `step.id` is the id to assume if the compound has none.
  void run(NbtValue& nbt, Step step) const {
    if (nbt.type != NbtType::compound || !read_id(nbt, step)) return;
    if (outer_first_) {
      convert_(nbt, step);
      if (!read_id(nbt, step)) return;
    }
    for (const Nesting& nesting : kNestings) {
      if (nesting.outer != step.holder) continue;
      const Step inner{step.from, step.to, step.lost, nesting.inner, implied_id(step, nesting.inner)};
      for (std::string_view paths = nesting.paths; !paths.empty();) run_at(nbt, take_until(paths, ' '), inner);
    }
    if (!outer_first_) convert_(nbt, step);
  }

 private:
  /// Returns whether the compound is one to convert. A mod's item is, because the game itself reads every item.
  static bool read_id(const NbtValue& nbt, Step& step) {
    const NbtValue& id = nbt["id"];
    if (id.exists() && (step.holder != Holder::block_entity || step.id.empty())) step.id = bare_id(id.text);
    return step.holder == Holder::item ? id.exists() : !step.id.empty() && !is_modded(step.id);
  }

  static std::string implied_id(const Step& outer, Holder inner) {
    if (outer.holder != Holder::item || inner == Holder::item) return {};
    if (inner == Holder::entity) return outer.id.substr(0, outer.id.find("_spawn_egg"));
    return std::string(outer.is("shield") ? "banner" : block_entity_id(outer.id));
  }

  /// Returns whether a compound was dropped, and so was removed.
  bool run_at(NbtValue& owner, std::string_view path, const Step& step) const {
    const std::string_view start = take_until(path, '*');
    NbtValue* tag = find_at(owner, start);
    if (tag == nullptr) return false;
    const auto is_dropped = [&](NbtValue& each) {
      // A trade that wants no second item may name air, and remains valid without it.
      if (!path.empty()) return run_at(each, path, step) && path != "buyB";
      if (each.children.empty()) return false;
      run(each, step);
      return each.children.empty();
    };
    if (tag->type != NbtType::list) return is_dropped(*tag) && take_at(owner, start).exists();
    std::vector<NbtValue> kept;
    for (NbtValue& each : tag->children) {
      // In these lists an item's place is its slot.
      if (!is_dropped(each) || matches("ArmorItems HandItems", start)) kept.push_back(std::move(each));
    }
    tag->children = std::move(kept);
    return false;
  }

  std::function<void(NbtValue&, const Step&)> convert_;
  bool outer_first_;
};

using ChangesByVersion = std::map<int, std::vector<Change>>;

const ChangesByVersion& all_changes() {
  static const ChangesByVersion all = [] {
    ChangesByVersion made;
    for (const auto changes :
         {block_entity_changes(), component_changes(), entity_changes(), tag_changes(), text_changes()}) {
      for (const Change& change : changes) made[change.data_version].push_back(change);
    }
    return made;
  }();
  return all;
}

/// Removes what NBT cannot hold, which damaged data may have become: overlong strings, and lists of mixed types.
void make_writable(NbtValue& nbt, const Step& step) {
  const NbtType item_type = nbt.children.empty() ? NbtType::end : nbt.children[0].type;
  const auto is_unwritable = [&](const NbtValue& child) {
    return std::max(child.text.size(), child.name.size()) > kMaxNbtStringBytes || !child.exists() ||
           (nbt.type == NbtType::list && child.type != item_type);
  };
  if (std::erase_if(nbt.children, is_unwritable) != 0) step.lose();
  for (NbtValue& child : nbt.children) make_writable(child, step);
}

void convert(NbtValue& nbt, const Step& step) {
  if (step.from == step.to) return;
  if (step.from < kFirstFlatVersion) Pass(flatten, true).run(nbt, step);
  std::vector<const std::vector<Change>*> between;
  for (const auto& [version, changes] : all_changes()) {
    if ((step.from < version) != (step.to < version)) between.push_back(&changes);
  }
  if (!step.is_upgrade()) std::ranges::reverse(between);
  for (const std::vector<Change>* changes : between) {
    const auto apply = [&](NbtValue& each, const Step& at) {
      for (const Change& change : *changes) {
        if (change.holder == at.holder && (change.ids.empty() || at.is(change.ids))) change.convert(each, at);
      }
    };
    Pass(apply, false).run(nbt, step);
  }
  Pass(fit_names, false).run(nbt, step);
  make_writable(nbt, step);
}

}  // namespace
}  // namespace layout

std::optional<NbtValue> blank_block_entity(const BlockState& block, int target) {
  constexpr int kFirstVersionOfBrushableBlocks = 3438;
  std::string_view id = block.is_vanilla() ? layout::block_entity_id(block.path()) : "";
  if (id == "brushable_block" && target < kFirstVersionOfBrushableBlocks) id = "suspicious_sand";
  if (id.empty()) return std::nullopt;
  NbtValue nbt = NbtValue::compound();
  nbt.set("id", layout::id_tag(id));
  return nbt;
}

Result<std::optional<NbtValue>> translate_block_entity(const BlockEntity& entity, const BlockState& block, int target,
                                                       Losses& lost) {
  const auto leave_out = [&] {
    add_loss(lost, "block_entities", entity.is_blank ? 0 : 1);
    return std::optional<NbtValue>();
  };
  if (entity.data_version == kBedrockData) return leave_out();
  CAIRN_ASSIGN(NbtValue nbt, NbtValue::parse(entity.nbt));
  if (!nbt["id"].exists()) layout::put_at(nbt, "id", nbt.take("Id"));
  const std::string own_id = nbt["id"].text;
  const std::optional<NbtValue> blank = blank_block_entity(block, target);
  BlockState current = block;
  modernize(current, target);
  if (own_id.empty()) nbt.set("id", blank ? (*blank)["id"] : NbtValue::of_text(block.name));
  if (layout::is_modded(own_id) || !is_listed(current) || entity.data_version == target)
    return std::optional(std::move(nbt));

  const bool is_flat = entity.data_version >= kFirstFlatVersion;
  // The state of a note block or a flower pot has all that its block entity had.
  if (!blank) return is_flat || !matches("note_block flower_pot potted_*", block.path()) ? leave_out() : std::nullopt;
  const std::string id(bare_id((*blank)["id"].text));
  if (is_flat && !own_id.empty() && !layout::is_interchangeable(bare_id(own_id), id)) return leave_out();
  nbt.set("id", (*blank)["id"]);
  // A banner's colour is in its block's name from 1.13 on.
  if (!is_flat) nbt.take("Base");
  layout::convert(nbt, {entity.data_version, target, &lost, layout::Holder::block_entity, id});
  return std::optional(std::move(nbt));
}

Result<std::optional<NbtValue>> translate_entity(const Entity& entity, int target, Losses& lost) {
  NbtValue nbt;
  if (entity.data_version != kBedrockData) {
    CAIRN_ASSIGN(nbt, NbtValue::parse(entity.nbt));
    if (!nbt["id"].exists()) layout::put_at(nbt, "id", nbt.take("Id"));
  }
  if (nbt["id"].text.empty()) {
    add_loss(lost, "entities");
    return std::optional<NbtValue>();
  }
  layout::convert(nbt, {entity.data_version, target, &lost, layout::Holder::entity});
  return nbt.children.empty() ? std::nullopt : std::optional(std::move(nbt));
}

}  // namespace cairn::minecraft
