#include <gmock/gmock.h>

#include "bedrock/made_bedrock.hpp"
#include "cairn/cairn.hpp"
#include "formats/common/gzip.hpp"
#include "minecraft/made_saves.hpp"
#include "nbt/nbt_value.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "world/entities.hpp"
#include "world/world_state.hpp"

namespace cairn::made_bedrock {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// A block to store, and the Java state that it should become. A state with no namespace also gets its defaults.
struct Translation {
  Vec3i cell{};
  std::string stored;
  std::string java;
  std::string entity_id{};
  Members entity{};
};

Records records_of(const std::vector<Translation>& blocks) {
  std::map<std::string, Cells> sub_chunks;
  Records records;
  for (const Translation& each : blocks) {
    const Vec3i at = each.cell >> 4;
    sub_chunks[chunk_key(at.x, at.z, kSubChunk, at.y)].emplace_back(each.cell & 15, each.stored);
    if (each.entity_id.empty()) continue;
    std::optional<std::string>& entities = records[chunk_key(at.x, at.z, kBlockEntities)];
    entities = entities.value_or("") + block_entity(each.entity_id, each.cell, each.entity);
  }
  for (const auto& [key, cells] : sub_chunks) records[key] = sub_chunk({cells});
  return records;
}

void expect_states(const TempDir& dir, const std::string& input, const std::vector<Translation>& blocks) {
  std::vector<Vec3i> cells;
  std::ranges::transform(blocks, std::back_inserter(cells), &Translation::cell);
  const std::vector<std::string> found = made::blocks_at(dir, {input, "--strict"}, cells);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const std::string state =
        found[i].find(':') == std::string::npos ? fmt::format("minecraft:{}", found[i]) : found[i];
    const std::string& java = blocks[i].java;
    EXPECT_EQ(state, java.find(':') != std::string::npos ? java : must(block_material(java)).block)
        << blocks[i].stored << " at " << cells[i];
  }
}

void expect_translations(const std::vector<Translation>& blocks) {
  const TempDir dir;
  write_files(dir / "w", world_of(records_of(blocks)));
  expect_states(dir, "w", blocks);
}

Snapshot opened(const Records& records) {
  const TempDir dir;
  write_files(dir / "w", world_of(records));
  return must(open(dir / "w", {.minecraft = {.strict = true}})).snapshot();
}

Tag item(const std::string& name, int slot, int damage = 0, const Members& tag = {}) {
  return compound({{"Name", name}, {"Count", 1}, {"Slot", slot}, {"Damage", damage}, {"tag", compound(tag)}});
}

TEST(BedrockBlocks, StatesOfEveryEraGetJavasNames) {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"stone:2", "polished_granite"},
      {"stone[stone_type=diorite_smooth]", "polished_diorite"},
      {"polished_andesite", "polished_andesite"},
      {"wool:8", "light_gray_wool"},
      {"concretePowder[color=silver]", "light_gray_concrete_powder"},
      {"log:6", "birch_log[axis=x]"},
      {"wood[wood_type=acacia,stripped_bit=1,pillar_axis=z]", "stripped_acacia_wood[axis=z]"},
      {"leaves2:9", "dark_oak_leaves[persistent=true,distance=1]"},
      {"stone_slab:12", "brick_slab[type=top]"},
      {"double_stone_block_slab4[stone_slab_type_4=stone]", "stone_slab[type=double]"},
      {"normal_stone_slab[minecraft:vertical_half=top]", "stone_slab[type=top]"},
      {"waxed_double_cut_copper_slab[top_slot_bit=1]", "waxed_cut_copper_slab[type=double]"},
      {"stone_stairs:5", "cobblestone_stairs[facing=west,half=top]"},
      {"torch:1", "wall_torch[facing=east]"},
      {"unlit_redstone_torch[torch_facing_direction=top]", "redstone_torch[lit=false]"},
      {"lit_furnace[minecraft:cardinal_direction=west]", "furnace[facing=west,lit=true]"},
      {"piston[facing_direction=2]", "piston[facing=south]"},
      {"hopper:12", "hopper[facing=west,enabled=false]"},
      {"trapdoor[direction=2,open_bit=1,upside_down_bit=1]", "oak_trapdoor[facing=south,open=true,half=top]"},
      {"powered_repeater:9", "repeater[facing=west,delay=3,powered=true]"},
      {"snow_layer[height=2]", "snow[layers=3]"},
      {"snow", "snow_block"},
      {"flowing_water[liquid_depth=3]", "water[level=3]"},
      {"cauldron[cauldron_liquid=water,fill_level=6]", "water_cauldron[level=3]"},
      {"coral_fan_hang2:7", "dead_fire_coral_wall_fan[facing=east,waterlogged=false]"},
      {"oak_hanging_sign[hanging=0,facing_direction=4]", "oak_wall_hanging_sign[facing=west]"},
      {"light_block_7", "light[level=7]"},
      {"addon:Gizmo[addon:mode=2]", "addon:gizmo[addon_mode=2]"},
      {"repeater[facing=odd,stripped_bit=1]",
       "minecraft:repeater[delay=1,facing=odd,locked=false,powered=false,stripped_bit=1]"},
      {"netherreactor", "minecraft:netherreactor"}};
  std::vector<Translation> blocks;
  blocks.reserve(pairs.size());
  for (const auto& [stored, java] : pairs) blocks.push_back({{2 * std::ssize(blocks), 0, 0}, stored, java});
  expect_translations(blocks);
}

TEST(BedrockBlocks, NeighboursDecideShapesAcrossTheBordersOfChunks) {
  expect_translations({
      {{-1, 0, 0}, "oak_fence", "oak_fence[east=true,north=true]"},
      {{0, 0, 0}, "fence:1", "spruce_fence[west=true]"},
      {{-1, 0, -1}, "stone", "stone"},
      {{0, 0, 1}, "glass_pane", "glass_pane[south=true]"},
      {{0, 0, 2}, "cobblestone_wall:2", "granite_wall[north=low]"},
      {{31, 0, 5}, "oak_stairs[weirdo_direction=0]", "oak_stairs[facing=east,shape=outer_left]"},
      {{32, 0, 5}, "oak_stairs[weirdo_direction=3]", "oak_stairs[facing=north]"},
      {{5, 15, 5}, "wooden_door:5", "oak_door[facing=south,open=true,hinge=right]"},
      {{5, 16, 5}, "wooden_door:9", "oak_door[facing=south,open=true,hinge=right,half=upper]"},
      {{7, -1, 7}, "grass", "grass_block[snowy=true]"},
      {{7, 0, 7}, "snow_layer", "snow"},
      {{9, 0, 9}, "double_plant:4", "rose_bush"},
      {{9, 1, 9}, "double_plant:8", "rose_bush[half=upper]"},
      {{11, 0, 9}, "kelp[kelp_age=3]", "kelp_plant"},
      {{11, 1, 9}, "kelp[kelp_age=4]", "kelp[age=4]"},
      {{3, 3, 31}, "redstone_wire:9", "redstone_wire[power=9,north=side,south=up]"},
      {{3, 3, 32}, "stone", "stone"},
      {{3, 4, 32}, "redstone_wire:8", "redstone_wire[power=8,north=side,south=side]"},
      {{13, 0, 3}, "sticky_piston:1", "sticky_piston[facing=up,extended=true]"},
      {{13, 1, 3}, "pistonArmCollision:1", "piston_head[facing=up,type=sticky]"},
  });
}

TEST(BedrockBlocks, BlockEntitiesCompleteTheirStates) {
  expect_translations({
      {{0, 0, 0}, "bed:10", "lime_bed[facing=north,part=head]", "Bed", {{"color", 5}}},
      {{2, 0, 0}, "wall_banner:4", "red_wall_banner[facing=west]", "Banner", {{"Base", 1}}},
      {{4, 0, 0}, "skull:1", "creeper_head[rotation=12]", "Skull", {{"SkullType", 4}, {"Rotation", -90.0f}}},
      {{6, 0, 0}, "skull:3", "wither_skeleton_wall_skull[facing=south]", "Skull", {{"SkullType", 1}}},
      {{8, 0, 0}, "flower_pot", "potted_allium", "FlowerPot", {{"PlantBlock", block("red_flower:2")}}},
      {{10, 0, 0}, "gold_block", "gold_block"},
      {{10, 1, 0}, "noteblock", "note_block[note=7,instrument=bell]", "Music", {{"note", 7}}},
      {{12, 0, 0}, "undyed_shulker_box", "shulker_box[facing=east]", "ShulkerBox", {{"facing", 5}}},
      {{30, 0, 0}, "chest:2", "chest[type=single]", "Chest"},
      {{31, 0, 0}, "chest:2", "chest[type=left]", "Chest", {{"pairx", 32}, {"pairz", 0}}},
      {{32, 0, 0}, "chest:2", "chest[type=right]", "Chest"},
  });
}

TEST(BedrockBlocks, TheSecondLayerWaterlogsWhatJavaCanAndCountsTheRest) {
  const Cells blocks{{{0, 0, 0}, "oak_slab"}, {{2, 0, 0}, "oak_slab"},   {{4, 0, 0}, "lever"},
                     {{6, 0, 0}, "seagrass"}, {{8, 0, 0}, "snow_layer"}, {{10, 0, 0}, "oak_slab"}};
  const Cells second{{{0, 0, 0}, "water:0"},
                     {{4, 0, 0}, "water:0"},
                     {{6, 0, 0}, "water:0"},
                     {{8, 0, 0}, "poppy"},
                     {{10, 0, 0}, "flowing_water:3"}};
  const TempDir dir;
  write_files(dir / "w", world_of({{chunk_key(0, 0, kSubChunk), sub_chunk({blocks, second})}}));
  expect_states(
      dir, "w",
      {{{0, 0, 0}, "", "oak_slab[waterlogged=true]"}, {{2, 0, 0}, "", "oak_slab"}, {{10, 0, 0}, "", "oak_slab"}});
  EXPECT_EQ(made::info_of(dir, {"w"})["skipped"], nlohmann::json({{"second_layer_blocks", 1}, {"waterlogging", 2}}));
}

TEST(BedrockBlocks, EverySubChunkVersionAndIndexWidthIsRead) {
  std::string numeric(1 + 4096 + 2048, '\0');
  numeric[1 + 256 + 32 + 3] = 35;
  numeric[1 + 4096 + (256 + 32 + 3) / 2] = '\xE0';
  std::string terrain(83'200, '\0');
  terrain[2048 + 2 * 128 + 100] = '\xF3';
  Records records{{chunk_key(0, 0, kSubChunk, 1), numeric},
                  {chunk_key(1, 0, kTerrain), terrain},
                  {chunk_key(2, 0, kSubChunk), sub_chunk({{{{1, 3, 2}, "planks:3"}}}, 1)},
                  {chunk_key(3, 0, kSubChunk, -4), sub_chunk({{{{1, 3, 2}, "deepslate"}}}, 9, -4)}};
  std::vector<Translation> expected{{{1, 19, 2}, "", "red_wool"},
                                    {{17, 100, 2}, "", "podzol"},
                                    {{33, 3, 2}, "", "jungle_planks"},
                                    {{49, -61, 2}, "", "deepslate"}};
  for (int bits = 1; bits <= 9; ++bits) {
    Cells cells;
    for (int i = 0; i < 1 << (bits - 1); ++i)
      cells.emplace_back(Vec3i(15 - i / 16, 15 - i % 16, 15), fmt::format("a:b{}", i));
    records[chunk_key(0, 1, kSubChunk, bits)] = sub_chunk({cells});
    for (const auto& [cell, name] : {cells.front(), cells.back()})
      expected.push_back({cell + Vec3i(0, 16 * bits, 16), "", name});
  }
  const TempDir dir;
  write_files(dir / "w", world_of(records));
  expect_states(dir, "w", expected);
}

TEST(BedrockWorlds, BiomesGetJavasNamesAndTintTheirBlocks) {
  std::vector<int> cells(4096);
  cells[256 + 32 + 15] = 1;
  const std::string heights(512, '\0');
  std::string columns(256, '\x2A');
  columns[2 * 16 + 1] = 3;
  const Snapshot world =
      opened({{chunk_key(0, 0, kData3d), heights + storage({}, {little_endian(190)}) +
                                             storage(cells, {little_endian(2), little_endian(6)}) + '\xFF'},
              {chunk_key(0, 0, kSubChunk, -3), sub_chunk({{{{1, 15, 2}, "grass"}, {{2, 15, 1}, "grass"}}})},
              {chunk_key(1, 0, kData2d), heights + columns}});
  EXPECT_EQ(must(world.biome({1, -64, 2})), "minecraft:deep_dark");
  EXPECT_EQ(must(world.biome({1, -34, 2})), "minecraft:desert");
  for (const int y : {-33, -32, 319}) EXPECT_EQ(must(world.biome({1, y, 2})), "minecraft:swamp");
  EXPECT_EQ(must(world.biome({17, 200, 2})), "minecraft:windswept_hills");
  EXPECT_EQ(must(world.biome({18, 0, 1})), "minecraft:lukewarm_ocean");
  const GridView view = world.view();
  EXPECT_EQ(must(view.material({2, -33, 1}))->tint, (Color{0xBF, 0xB7, 0x55}));
  EXPECT_EQ(must(view.material({1, -33, 2}))->tint, (Color{0x6A, 0x70, 0x39}));
  EXPECT_EQ(world.source().minecraft,
            (MinecraftSource{.data_version = 3839, .extent = {{0, -64, 0}, {31, 319, 15}}, .dimension = "overworld"}));
}

TEST(BedrockWorlds, TheSpawnIsOnTheSurfaceAndEntitiesAndTicksAreCounted) {
  const std::string cow = root({{"Pos", list({1.5f, 3.0f, 1.5f})}});
  const Snapshot world =
      opened({{chunk_key(0, 0, kSubChunk, 4), sub_chunk({{{{1, 2, 1}, "stone"}}})},
              {chunk_key(0, 0, kEntities), cow + cow},
              {chunk_key(0, 0, kTicks), root({{"tickList", list({compound({{"x", 1}, {"y", 2}, {"z", 3}})})}})},
              {fmt::format("digp{}", little_endian(0, 8)), "1234567812345679"},
              {"actorprefix12345678", cow}});
  EXPECT_EQ(world.source().minecraft.spawn, Vec3i(1, 67, 1));
  EXPECT_EQ(world.source().skipped, (Losses{{"entities", 3}, {"scheduled_ticks", 1}}));
}

TEST(BedrockBlockEntities, CommonOnesTakeJavasLayoutAndOthersAreKept) {
  const Members sword{{"ench", list({compound({{"id", 9}, {"lvl", 3}})})}, {"display", compound({{"Name", "Edge"}})}};
  const Tag items =
      list({item("minecraft:iron_sword", 0, 0, sword), item("minecraft:dye", 1, 4), item("minecraft:potion", 2, 21),
            item("minecraft:balloon", 3), item("minecraft:wool", 4, 14, {{"mystery", 1}})});
  const Tag text = compound({{"Text", "Say \"hi\"\nthere"}, {"SignTextColor", 0xB02E26}});
  const Tag patterns = list({compound({{"Pattern", "cr"}, {"Color", 1}})});
  const Snapshot world = opened(records_of({
      {{0, 0, 0}, "trapped_chest", "", "Chest", {{"Items", items}, {"CustomName", "Loot"}}},
      {{1, 0, 0}, "standing_sign", "", "Sign", {{"FrontText", text}}},
      {{2, 0, 0}, "standing_banner", "", "Banner", {{"Patterns", patterns}}},
      {{3, 0, 0}, "mob_spawner", "", "MobSpawner", {{"EntityIdentifier", "minecraft:zombie_pigman"}}},
      {{4, 0, 0}, "command_block", "", "CommandBlock", {{"Command", "say hi"}, {"TickDelay", 5}}},
      {{5, 0, 0}, "brewing_stand", "", "BrewingStand", {{"Items", list({item("minecraft:sugar", 0)})}}},
      {{6, 0, 0}, "addon:safe", "", "Safe", {{"Code", 1234}}},
      {{7, 0, 0}, "frame[facing_direction=5]", "", "ItemFrame", {{"Item", item("minecraft:totem", 0)}}},
  }));
  const auto data = [&](int x) {
    std::string snbt = must(world.block_entity({x, 0, 0})).value_or("");
    std::erase_if(snbt, [](char letter) { return letter == ' ' || letter == '\\' || letter == '"' || letter == '\''; });
    return snbt;
  };
  EXPECT_THAT(data(0), AllOf(HasSubstr("id:minecraft:trapped_chest"), HasSubstr("CustomName:{text:Loot}"),
                             HasSubstr("id:minecraft:sharpness,lvl:3s"), HasSubstr("Name:{text:Edge}"),
                             HasSubstr("lapis_lazuli"), HasSubstr("Potion:minecraft:healing"), HasSubstr("red_wool")));
  EXPECT_THAT(data(1), AllOf(HasSubstr("[{text:Sayhi},{text:there},{text:},{text:}]"), HasSubstr("color:red")));
  EXPECT_THAT(data(2), AllOf(HasSubstr("Pattern:cr"), HasSubstr("Color:14")));
  EXPECT_THAT(data(3), HasSubstr("SpawnData:{entity:{id:minecraft:zombified_piglin}}"));
  EXPECT_THAT(data(4), HasSubstr("Command:sayhi"));
  EXPECT_THAT(data(5), HasSubstr("Slot:3b"));
  EXPECT_THAT(data(6), AllOf(HasSubstr("id:Safe"), HasSubstr("Code:1234")));
  EXPECT_EQ(world.source().skipped, (Losses{{"block_entity_data", 1}, {"item_data", 1}, {"items", 1}}));

  std::vector<Entity> frames;
  must(for_each_entity(Internals::state(world).tree(Metadata::entities), Box::everywhere(), [&](Entity entity) {
    frames.push_back(std::move(entity));
    return Result<void>();
  }));
  ASSERT_EQ(frames.size(), 1u);
  EXPECT_EQ(frames[0].position, Vec3d(7.03125, 0.5, 0.5));
  EXPECT_THAT(std::string(as_text(frames[0].nbt)), HasSubstr("minecraft:totem_of_undying"));
}

TEST(BedrockStructures, HaveLayersBlockEntitiesAndTheirOrigin) {
  const std::vector<std::string> palette{"oak_fence", "chest:2", "water:0"};
  std::vector<int> blocks(std::size_t{2} * 3 * 17, -1);
  std::vector<int> second = blocks;
  blocks[15] = blocks[16] = 0;
  blocks[3 * 17 + 2 * 17 + 1] = 1;
  second[16] = 2;
  const Tag chest = compound({{"id", "Chest"}, {"Items", list({item("minecraft:apple", 0)})}});
  const std::string file = mcstructure({2, 3, 17}, palette, {blocks, second},
                                       {{"86", compound({{"block_entity_data", chest}})}}, {compound({})});
  const TempDir dir;
  dir.write("a.mcstructure", file);
  expect_states(dir, "a.mcstructure",
                {{{0, 0, 15}, "", "oak_fence[south=true]"},
                 {{0, 0, 16}, "", "oak_fence[north=true,waterlogged=true]"},
                 {{1, 2, 1}, "", "chest"},
                 {{0, 0, 0}, "", "minecraft:air"}});
  const Snapshot read = must(open(dir / "a.mcstructure")).snapshot();
  EXPECT_THAT(must(read.block_entity({1, 2, 1})).value_or(""), HasSubstr("minecraft:apple"));
  EXPECT_EQ(read.source().skipped, (Losses{{"entities", 1}}));
  EXPECT_EQ(
      read.source().minecraft,
      (MinecraftSource{.data_version = 3839, .extent = {{0, 0, 0}, {1, 2, 16}}, .copied_from = Vec3i(100, 64, -7)}));
  const auto info_of_file = [&](const std::string& bytes) {
    dir.write("b.mcstructure", bytes);
    return run_line(dir, "info b.mcstructure");
  };
  EXPECT_TRUE(info_of_file(file.substr(0, 200)).refused("cut short"));
  EXPECT_TRUE(info_of_file(mcstructure({1, 1, 1}, palette, {{3}})).refused("entry 3 of a palette of 3"));
  EXPECT_TRUE(info_of_file(mcstructure({900, 900, 900}, palette, {{0}})).refused("do not hold 900 x 900 x 900"));
  for (const Vec3i size : {Vec3i(1, 4097, 1), Vec3i(1, 1, (1 << 20) + 1)})
    EXPECT_TRUE(info_of_file(mcstructure(size, palette, {{0}})).refused("4,096 blocks in height and 1,048,576"));
  std::string crowded = "stone[a=0";
  for (int i = 0; i < 64; ++i) crowded += fmt::format(",a{}=0", i);
  EXPECT_TRUE(info_of_file(mcstructure({1, 1, 1}, {crowded + ']'}, {{0}})).refused("limit of 64 states"));
  const Tag many_tags(9, little_endian(10, 1) + little_endian(1 << 24) + std::string(1 << 24, 0));
  EXPECT_TRUE(info_of_file(root({{"structure", many_tags}})).refused("limit of 16777216 tags"));
}

TEST(BedrockStructures, KeepTheirVoidsApartFromTheirAir) {
  const TempDir dir;
  dir.write("a.mcstructure", mcstructure({1, 2, 2}, {"oak_fence", "air"}, {{0, -1, 1, -1}}));
  run_line(dir, "convert a.mcstructure b.nbt --json").json();
  const Buffer written = must(gunzip(as_bytes(dir.read("b.nbt")), 1 << 20)).value_or(Buffer());
  EXPECT_EQ(must(minecraft::NbtValue::parse(written))["blocks"].snbt(),
            "[{pos:[0,0,0],state:1},{pos:[0,1,0],state:0}]");
}

}  // namespace
}  // namespace cairn::made_bedrock
