#include <gmock/gmock.h>

#include "minecraft/made_saves.hpp"
#include "minecraft/written.hpp"
#include "support/program.hpp"

namespace cairn::made {
namespace {

using minecraft::NbtValue;
using nlohmann::json;
using testing::ElementsAre;

/// Holds a structure file, and converts it from one version to the next.
class DataTranslation : public testing::Test {
 protected:
  void start_with_block(int data_version, const std::string& block, const Members& data) {
    dir.write("a.nbt",
              deflated(nbt_file(structure({{{}, block, data}}, {{"DataVersion", integer(data_version)}})), true));
  }

  void start_with_entity(int data_version, const Members& data) {
    const Tag entity = compound({{"pos", reals({1.5, 2.5, 3.03125})},
                                 {"blockPos", list({integer(1), integer(2), integer(3)})},
                                 {"nbt", compound(data)}});
    dir.write("a.nbt", deflated(nbt_file(structure({{{}, "stone", {}}}, {{"DataVersion", integer(data_version)},
                                                                         {"entities", list({entity})}})),
                                true));
  }

  /// Returns what was lost.
  json convert_to(const std::string& version) {
    const json report = run_cairn(dir, {"convert", "a.nbt", "b.nbt", "--json", "--game-version", version}).json();
    std::filesystem::rename(dir / "b.nbt", dir / "a.nbt");
    return report["lost"];
  }

  NbtValue block_entity() const { return written_nbt(dir, "a.nbt")["blocks"].children.at(0)["nbt"]; }
  NbtValue entity() const { return written_nbt(dir, "a.nbt")["entities"].children.at(0)["nbt"]; }

  const json nothing = json::object();
  TempDir dir;
};

Tag stack_of(const std::string& id, int slot, const Members& more = {}) {
  return compound(joined({{"id", text(id)}, {"Count", byte(3)}, {"Slot", byte(slot)}}, more));
}

TEST_F(DataTranslation, NumericItemsAreFlattened) {
  const auto numeric = [](int id, int damage, const Members& more = {}) {
    return compound(
        joined({{"id", short_int(id)}, {"Damage", short_int(damage)}, {"Count", byte(1)}, {"Slot", byte(0)}}, more));
  };
  const Tag enchanted = compound({{"ench", list({compound({{"id", short_int(16)}, {"lvl", short_int(5)}})})},
                                  {"display", compound({{"Name", text("Old \"one\"")}})}});
  start_with_block(100, "chest",
                   {{"id", text("Chest")},
                    {"Items", list({numeric(35, 14), numeric(276, 9, {{"tag", enchanted}}), numeric(351, 1),
                                    numeric(373, 16421), numeric(4000, 0)})}});
  EXPECT_EQ(convert_to("1.21.5"), json({{"items", 1}}));
  const NbtValue chest = block_entity();
  const std::vector<NbtValue>& items = chest["Items"].children;
  ASSERT_EQ(items.size(), 4U);
  EXPECT_EQ(chest["id"].text, "minecraft:chest");
  EXPECT_EQ(items[0]["id"].text, "minecraft:red_wool");
  EXPECT_EQ(items[1]["components"]["minecraft:damage"].integer, 9);
  EXPECT_EQ(items[1]["components"]["minecraft:enchantments"]["minecraft:sharpness"].integer, 5);
  EXPECT_EQ(items[1]["components"]["minecraft:custom_name"].text, "Old \"one\"");
  EXPECT_EQ(items[2]["id"].text, "minecraft:red_dye");
  EXPECT_EQ(items[3]["id"].text, "minecraft:splash_potion");
  EXPECT_EQ(items[3]["components"]["minecraft:potion_contents"]["potion"].text, "minecraft:strong_healing");
}

TEST_F(DataTranslation, ItemsGoToComponentsAndBackUnchanged) {
  const Tag name = text(R"({"text":"Edge","bold":true})");
  const Tag sword =
      compound({{"Damage", integer(4)},
                {"Unbreakable", byte(1)},
                {"mine", integer(7)},
                {"display", compound({{"Name", name}, {"Lore", list({text(R"({"text":"a"})"), name})}})},
                {"Enchantments", list({compound({{"id", text("minecraft:sweeping")}, {"lvl", short_int(2)}})})}});
  const Tag box = compound({{"BlockEntityTag", compound({{"Items", list({stack_of("minecraft:grass", 5)})}})}});
  const Tag book = compound({{"title", text("T")}, {"author", text("A")}, {"pages", list({name})}});
  start_with_block(3465, "chest",
                   {{"id", text("minecraft:chest")},
                    {"Items", list({stack_of("minecraft:iron_sword", 0, {{"tag", sword}}),
                                    stack_of("minecraft:red_shulker_box", 1, {{"tag", box}}),
                                    stack_of("minecraft:written_book", 2, {{"tag", book}}), stack_of("mod:gem", 3)})}});
  const NbtValue before = block_entity();
  EXPECT_EQ(convert_to("1.21.4"), nothing);
  const std::vector<NbtValue> items = block_entity()["Items"].children;
  EXPECT_EQ(items.at(0)["components"]["minecraft:enchantments"]["levels"]["minecraft:sweeping_edge"].integer, 2);
  EXPECT_EQ(items.at(0)["components"]["minecraft:custom_data"]["mine"].integer, 7);
  EXPECT_EQ(items.at(1)["components"]["minecraft:container"].children.at(0)["item"]["id"].text,
            "minecraft:short_grass");
  EXPECT_EQ(items.at(3)["count"].integer, 3);
  EXPECT_EQ(convert_to("26.1"), nothing);
  EXPECT_EQ(block_entity()["Items"].children.at(0)["components"]["minecraft:custom_name"]["bold"].integer, 1);
  EXPECT_EQ(convert_to("1.20.1"), nothing);
  EXPECT_TRUE(block_entity() == before) << block_entity().snbt();
}

TEST_F(DataTranslation, ABarrelsItemsMoveToAChestButForThoseThatTheTargetLacks) {
  const Tag food = compound({{"id", text("minecraft:chain")}, {"count", integer(2)}, {"Slot", byte(1)}});
  const Tag sign = compound({{"id", text("minecraft:oak_sign")},
                             {"Slot", byte(2)},
                             {"components", compound({{"minecraft:max_stack_size", integer(9)}})}});
  start_with_block(3955, "barrel", {{"Items", list({food, sign})}});
  EXPECT_EQ(convert_to("1.13.2"), json({{"newer_blocks", 1}, {"items", 1}, {"item_data", 1}}));
  const NbtValue chest = block_entity();
  EXPECT_EQ(chest["id"].text, "minecraft:chest");
  EXPECT_EQ(chest["Items"].children.at(0)["id"].text, "minecraft:sign");
  EXPECT_EQ(chest["Items"].children.at(0)["Count"].integer, 1);
}

TEST_F(DataTranslation, SignsCrossBothChangesOfLayout) {
  const std::string clickable = R"({"text":"Go","clickEvent":{"action":"run_command","value":"/spawn"}})";
  start_with_block(2975, "oak_sign",
                   {{"id", text("minecraft:sign")},
                    {"Text1", text(R"({"text":"Hé"})")},
                    {"Text2", text(clickable)},
                    {"Color", text("red")}});
  EXPECT_EQ(convert_to("1.21.5"), nothing);
  const NbtValue front = block_entity()["front_text"];
  ASSERT_EQ(front["messages"].children.size(), 4U);
  EXPECT_EQ(front["messages"].children[0]["text"].text, "Hé");
  EXPECT_EQ(front["messages"].children[1]["click_event"]["command"].text, "/spawn");
  EXPECT_EQ(convert_to("1.16.5"), nothing);
  EXPECT_EQ(block_entity()["Text2"].text, clickable);
  EXPECT_EQ(block_entity()["Color"].text, "red");

  const Tag side = compound({{"messages", list({text("x"), text(""), text(""), text("")})}});
  start_with_block(4325, "oak_sign", {{"id", text("minecraft:sign")}, {"front_text", side}, {"back_text", side}});
  EXPECT_EQ(convert_to("1.19.4"), json({{"block_entity_data", 1}}));
  EXPECT_EQ(block_entity()["Text1"].text, R"({"text":"x"})");
}

TEST_F(DataTranslation, BannersAndSkullsKeepTheirLooks) {
  start_with_block(1343, "standing_banner",
                   {{"id", text("minecraft:banner")},
                    {"Base", integer(1)},
                    {"Patterns", list({compound({{"Pattern", text("cre")}, {"Color", integer(0)}})})}});
  EXPECT_EQ(convert_to("1.21"), nothing);
  EXPECT_EQ(block_entity()["patterns"].children.at(0)["pattern"].text, "minecraft:creeper");
  EXPECT_EQ(block_entity()["patterns"].children.at(0)["color"].text, "black");
  EXPECT_EQ(convert_to("1.14"), nothing);
  EXPECT_EQ(block_entity()["Patterns"].children.at(0)["Color"].integer, 15);

  const Tag skin = compound({{"textures", list({compound({{"Value", text("e30=")}})})}});
  start_with_block(
      1976, "player_head",
      {{"id", text("minecraft:skull")},
       {"Owner",
        compound({{"Name", text("Al")}, {"Id", text("00000001-0000-0002-ffff-ffff00000004")}, {"Properties", skin}})}});
  const NbtValue before = block_entity();
  EXPECT_EQ(convert_to("1.21"), nothing);
  const NbtValue profile = block_entity()["profile"];
  EXPECT_THAT(profile["id"].elements, ElementsAre(1, 2, -1, 4));
  EXPECT_EQ(profile["properties"].children.at(0)["value"].text, "e30=");
  EXPECT_EQ(convert_to("1.14.4"), nothing);
  EXPECT_TRUE(block_entity() == before) << block_entity().snbt();
}

TEST_F(DataTranslation, AModsDataIsNeverChanged) {
  start_with_block(2586, "mod:crate", {{"id", text("mod:crate")}, {"Items", list({stack_of("minecraft:grass", 0)})}});
  const NbtValue before = block_entity();
  EXPECT_EQ(convert_to("26.3"), nothing);
  EXPECT_TRUE(block_entity() == before);
}

TEST_F(DataTranslation, FramesAndPaintingsHangWhereTheyDid) {
  start_with_entity(1343, {{"id", text("minecraft:item_frame")},
                           {"Facing", byte(0)},
                           {"TileX", integer(900)},
                           {"Item", stack_of("minecraft:dye", 0, {{"Damage", short_int(4)}})}});
  EXPECT_EQ(convert_to("1.21.5"), nothing);
  EXPECT_EQ(entity()["Facing"].integer, 3);
  EXPECT_THAT(entity()["block_pos"].elements, ElementsAre(1, 2, 3));
  EXPECT_EQ(entity()["Item"]["id"].text, "minecraft:lapis_lazuli");
  EXPECT_EQ(convert_to("1.20.1"), nothing);
  EXPECT_EQ(entity()["TileZ"].integer, 3);

  start_with_entity(100, {{"id", text("Painting")}, {"Dir", byte(2)}, {"Motive", text("SkullAndRoses")}});
  EXPECT_EQ(convert_to("1.19"), nothing);
  EXPECT_EQ(entity()["variant"].text, "minecraft:skull_and_roses");
  EXPECT_EQ(entity()["facing"].integer, 0);
  start_with_entity(3955, {{"id", text("minecraft:painting")}, {"variant", text("minecraft:orb")}});
  EXPECT_EQ(convert_to("1.20.1"), json({{"entities", 1}}));
}

TEST_F(DataTranslation, AnArmourStandKeepsItsSlots) {
  const Tag none = compound({});
  start_with_entity(3465, {{"id", text("minecraft:armor_stand")},
                           {"ArmorItems", list({stack_of("minecraft:netherite_boots", 0), none, none,
                                                stack_of("minecraft:iron_helmet", 0)})}});
  EXPECT_EQ(convert_to("1.21.8"), nothing);
  EXPECT_EQ(entity()["equipment"]["head"]["id"].text, "minecraft:iron_helmet");
  EXPECT_EQ(convert_to("1.15.2"), json({{"items", 1}}));
  const std::vector<NbtValue> armor = entity()["ArmorItems"].children;
  ASSERT_EQ(armor.size(), 4U);
  EXPECT_TRUE(armor[0].children.empty());
  EXPECT_EQ(armor[3]["Count"].integer, 3);
}

TEST_F(DataTranslation, AnEntityOfAnotherKindIsRenamedOrCounted) {
  start_with_entity(4189, {{"id", text("minecraft:dark_oak_boat")}});
  EXPECT_EQ(convert_to("1.16.5"), nothing);
  EXPECT_EQ(entity()["id"].text, "minecraft:boat");
  EXPECT_EQ(entity()["Type"].text, "dark_oak");
  start_with_entity(4189, {{"id", text("minecraft:warden")}});
  EXPECT_EQ(convert_to("1.18.2"), json({{"entities", 1}}));
}

}  // namespace
}  // namespace cairn::made
