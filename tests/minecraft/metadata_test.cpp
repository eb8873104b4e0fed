// Tests that a world keeps its block entities, entities and biomes through all that is done to it.

#include <gmock/gmock.h>

#include <random>

#include "blocks/entity_data.hpp"
#include "cairn/cairn.hpp"
#include "formats/common/gzip.hpp"
#include "minecraft/chests.hpp"
#include "store/world_file.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn::made {
namespace {

using minecraft::NbtValue;
using nlohmann::json;
using testing::HasSubstr;

/// A row of 24 chunks of stone with a chest at (16 n + 1, 2, 3), in the desert but for the last. It spans three tiles.
void write_chest_row(const TempDir& dir) {
  std::map<int, std::string> records;
  for (int x = 0; x < 24; ++x) {
    const auto block = [](Vec3i cell) {
      const char* plain = cell.y < 2 ? "stone" : "air";
      return cell == Vec3i(1, 2, 3) ? "chest[facing=north]" : plain;
    };
    Members root = chunk(x, 0, block, Era::padded);
    root[0].second.payload.pop_back();
    root[0].second.payload +=
        compound({{"TileEntities", list({at_cell({16 * x + 1, 2, 3}, chest_with(fmt::format("item_{}", x)))})},
                  {"Biomes", integers(std::vector(1024, x < 23 ? 2 : 200))}})
            .payload;
    records[x] = record(root);
  }
  write_within(dir, "save/region/r.0.0.mca", region(records));
}

TEST(Metadata, SurvivesFilesCropsShardsAndCompaction) {
  const TempDir dir;
  write_chest_row(dir);
  must_run(dir, "convert save whole.cairn --strict");
  must_run(dir, "convert whole.cairn copy.cairn");
  must_run(dir, "compact copy.cairn");
  for (const char* source : {"save", "whole.cairn"}) {
    for (const int part : {0, 1, 2})
      must_run(dir, fmt::format("convert {1} p{0}.cairn --shard {0}/3 --force", part, source));
    must_run(dir, fmt::format("merge from_{}.cairn p0.cairn p1.cairn p2.cairn", source[0]));
  }
  for (const char* world : {"save", "whole.cairn", "copy.cairn", "from_s.cairn", "from_w.cairn"}) {
    EXPECT_EQ(data_at(dir, world, {16 * 9 + 1, 2, 3}), snbt_of_chest_with("item_9")) << world;
    EXPECT_EQ(data_at(dir, world, {16 * 9, 1, 3}), nullptr) << world;
    EXPECT_EQ(field_at(dir, world, {20, 200, 3}, "biome"), "minecraft:desert") << world;
    EXPECT_EQ(field_at(dir, world, {16 * 23, 0, 0}, "biome"), "legacy:biome_200") << world;
    EXPECT_EQ(must(open(dir / world)).snapshot().source().minecraft.data_version, 2566) << world;
    EXPECT_EQ(run_line(dir, fmt::format("diff save {}", world)).status, 0) << world;
  }
  EXPECT_EQ(must_run(dir, "verify from_s.cairn")["damaged"], 0);

  for (const char* source : {"save", "whole.cairn"}) {
    must_run(dir, fmt::format("convert {} crop.cairn --region 0,0,0,16,9,9 --force", source));
    EXPECT_EQ(data_at(dir, "crop.cairn", {1, 2, 3}), snbt_of_chest_with("item_0"));
    EXPECT_EQ(data_at(dir, "crop.cairn", {17, 2, 3}), nullptr);
  }
  const json lost = must_run(dir, "convert whole.cairn coarse.cairn --tier 1")["lost"];
  EXPECT_EQ(lost, json({{"block_entities", 24}, {"biomes", 2}}));
}

TEST(Metadata, AModdedBlockEntityKeepsEveryTag) {
  const Members machine{{"id", text("mod:machine")},
                        {"a b", text("\"\\\xED\xA0\xBD\xED\xB8\x80")},
                        {"numbers", compound({{"b", byte(-1)}, {"s", short_int(2)}, {"d", reals({0.5, -3})}})},
                        {"arrays", list({integers({1, -2}), integers({})})},
                        {"raw", bytes({1, 2})}};
  const TempDir dir;
  dir.write("a.nbt", nbt_file(structure({{{0, 0, 0}, "mod:machine", machine}}, {{"DataVersion", integer(3955)}})));
  must_run(dir, "convert a.nbt a.cairn --strict");
  EXPECT_EQ(data_at(dir, "a.cairn", {0, 0, 0}),
            "{id:\"mod:machine\",\"a b\":\"\\\"\\\\\xF0\x9F\x98\x80\",numbers:{b:-1b,s:2s,d:[0.5d,-3d]},"
            "arrays:[[I;1,-2],[I;]],raw:[B;1b,2b]}");
  EXPECT_EQ(minecraft::to_modified_utf8("a\xF0\x9F\x98\x80"), "a\xED\xA0\xBD\xED\xB8\x80");
}

TEST(Metadata, AStructureKeepsItsVoidsApartFromItsAir) {
  const TempDir dir;
  Members root =
      structure({{{0, 0, 0}, "stone"}, {{1, 0, 0}, "air"}, {{3, 0, 0}, "dirt"}}, {{"DataVersion", integer(3955)}});
  std::ranges::find(root, "size", &Members::value_type::first)->second = list({integer(4), integer(1), integer(1)});
  dir.write("a.nbt", nbt_file(root));
  must_run(dir, "convert a.nbt a.cairn");
  must_run(dir, "edit a.cairn remove --box 3,0,0,3,0,0");
  EXPECT_EQ(must_run(dir, "verify a.cairn")["damaged"], 0);
  must_run(dir, "convert a.cairn b.nbt --strict");
  const NbtValue written = must(NbtValue::parse(must(gunzip(as_bytes(dir.read("b.nbt")), 1 << 20)).value_or(Buffer())));
  EXPECT_EQ(written["blocks"].snbt(), "[{pos:[0,0,0],state:1},{pos:[1,0,0],state:0},{pos:[3,0,0],state:0}]");
  EXPECT_EQ(must_run(dir, "convert a.cairn b.schem")["lost"]["structure_voids"], 1);
}

TEST(Metadata, ABlockEntityGoesOnlyWhenAnotherKindReplacesItsBlock) {
  const TempDir dir;
  write_chest_row(dir);
  must_run(dir, "convert save w.cairn");
  must_run(dir, "edit w.cairn add --box 1,2,3,1,2,3 --block chest[facing=east]");
  EXPECT_EQ(data_at(dir, "w.cairn", {1, 2, 3}), snbt_of_chest_with("item_0"));
  for (const char* edit :
       {"add --box 1,2,3,1,2,3 --block barrel", "remove --box 0,0,0,5,5,5", "paint --box 1,2,3,1,2,3 --color ff0000"}) {
    must_run(dir, fmt::format("edit w.cairn {}", edit));
    EXPECT_EQ(data_at(dir, "w.cairn", {1, 2, 3}), nullptr) << edit;
    EXPECT_EQ(data_at(dir, "w.cairn", {17, 2, 3}), snbt_of_chest_with("item_1")) << edit;
    must_run(dir, "undo w.cairn");
    EXPECT_EQ(data_at(dir, "w.cairn", {1, 2, 3}), snbt_of_chest_with("item_0")) << edit;
  }
  EXPECT_EQ(must_run(dir, "verify w.cairn")["damaged"], 0);
  EXPECT_TRUE(shares_block_entity("minecraft:oak_sign[rotation=0]", "minecraft:birch_wall_sign"));
  EXPECT_FALSE(shares_block_entity("minecraft:oak_sign", "minecraft:oak_hanging_sign"));
}

TEST(Metadata, AStampThatChangesOnlyDataIsAStepThatDiffSees) {
  const TempDir dir;
  write_chest_row(dir);
  must_run(dir, "convert save w.cairn");
  must_run(dir, "convert save chest.cairn --region 17,2,3,17,2,3");
  EXPECT_EQ(must_run(dir, "edit w.cairn stamp --model chest.cairn --at 1,2,3")["changed"], 1);
  EXPECT_EQ(must_run(dir, "edit w.cairn stamp --model chest.cairn --at 1,2,3")["changed"], 0);
  EXPECT_EQ(data_at(dir, "w.cairn", {1, 2, 3}), snbt_of_chest_with("item_1"));
  EXPECT_EQ(must(diff(must(open(dir / "save")).snapshot(), must(open(dir / "w.cairn")).snapshot())),
            Difference{.changed = 1});
}

std::vector<std::pair<Vec3d, NbtValue>> entities_of(const Snapshot& world) {
  std::vector<std::pair<Vec3d, NbtValue>> all;
  must(for_each_entity(Internals::state(world).tree(Metadata::entities), Box::everywhere(), [&](const Entity& each) {
    all.emplace_back(each.position, must(NbtValue::parse(each.nbt)));
    return Result<void>();
  }));
  return all;
}

TEST(Metadata, EntitiesAndBiomesTurnWithAStamp) {
  // An item frame hangs on the south side of the first block of a row, whose last block is in the desert.
  const Tag frame = compound({{"Id", text("minecraft:item_frame")},
                              {"Pos", reals({0.5, 0.5, 1.03125})},
                              {"Facing", byte(3)},
                              {"UUID", integers({1, 2, 3, 4})},
                              {"Rotation", reals({0, 0})}});
  const TempDir dir;
  dir.write("row.schem",
            nbt_file(sponge_row(
                {"stone", "stone", "chest"},
                {{"DataVersion", integer(3955)},
                 {"Entities", list({frame})},
                 {"BlockEntities", list({compound(joined(chest_with("egg"), {{"Pos", integers({2, 0, 0})}}))})},
                 {"BiomePalette", compound({{"minecraft:swamp", integer(0)}, {"minecraft:desert", integer(1)}})},
                 {"BiomeData", bytes({0, 0, 1})}})));
  World world;
  const Stamp stamp{.model = must(open(dir / "row.schem")).snapshot(), .at = {-40, 7, 30}, .turns = {0, 1, 0}};
  must(world.apply(stamp));
  EXPECT_EQ(must(world.apply(stamp)), 0);
  // One turn takes +X to -Z, and +Z to +X.
  const Snapshot turned = world.snapshot();
  EXPECT_EQ(must(turned.block_entity({-40, 7, 30})), snbt_of_chest_with("egg"));
  EXPECT_EQ(must(turned.biome({-40, 7, 30})), "minecraft:desert");
  EXPECT_EQ(must(turned.biome({-40, 7, 32})), "minecraft:swamp");
  EXPECT_EQ(must(turned.biome({-40, 7, 33})), "");
  EXPECT_EQ(turned.source().minecraft.data_version, 3955);
  const auto entities = entities_of(turned);
  ASSERT_EQ(entities.size(), 1);
  EXPECT_EQ(entities[0].first, Vec3d(-38.96875, 7.5, 32.5));
  EXPECT_EQ(entities[0].second.snbt(), R"({id:"minecraft:item_frame",Facing:5b,Rotation:[-90d,0d]})");
}

TEST(Metadata, APaintingHangsInTheBlockThatTheGameExpects) {
  // Each is 2 x 2, and anchored in the block at (10, 20, 30). The game puts its centre up and anticlockwise from there.
  const std::array<Vec3d, 4> centres{{{11, 21, 30.03125}, {10.96875, 21, 31}, {10, 21, 30.96875}, {10.03125, 21, 30}}};
  for (int facing = 0; facing < 4; ++facing) {
    NbtValue painting = NbtValue::compound();
    painting.set("id", NbtValue::of_text("minecraft:painting"));
    painting.set("facing", NbtValue::of_integer(minecraft::NbtType::int8, facing));
    EXPECT_EQ(anchor_of(painting, centres[facing]), Vec3i(10, 20, 30)) << facing;
  }
}

TEST(Metadata, RandomEditsAgreeWithAMapOfChests) {
  const TempDir dir;
  write_chest_row(dir);
  must_run(dir, "convert save w.cairn");
  const Snapshot imported = must(open(dir / "save")).snapshot();
  std::array worlds{World(imported), must(open(dir / "w.cairn", {.history_bytes = 4000}))};
  std::map<int, std::string> chests;  // By X.
  for (int x = 0; x < 24; ++x) chests[16 * x + 1] = snbt_of_chest_with(fmt::format("item_{}", x));
  std::mt19937 random(7);
  for (int step = 0; step < 40; ++step) {
    const int x = static_cast<int>(random() % 400) - 10;
    const int last = x + static_cast<int>(random() % 40);
    const int from = static_cast<int>(random() % 24);
    const bool stamps = random() % 3 != 0;
    const Edit edit = stamps
                          ? Edit(Stamp{.model = must(imported.cropped({{16 * from + 1, 2, 3}, {16 * from + 1, 2, 3}})),
                                       .at = {x, 2, 3}})
                          : Edit(Remove{Box{{x, 0, 0}, {last, 5, 5}}});
    const bool undoes = random() % 4 == 0;
    for (World& world : worlds) {
      if (must(world.apply(edit)) != 0 && undoes) must(world.undo());
    }
    if (undoes) continue;
    if (stamps) chests[x] = snbt_of_chest_with(fmt::format("item_{}", from));
    if (!stamps) chests.erase(chests.lower_bound(x), chests.upper_bound(last));
  }
  for (const Snapshot& world : {worlds[0].snapshot(), must(open(dir / "w.cairn")).snapshot()}) {
    std::map<int, std::string> found;
    for (int x = -10; x < 400; ++x) {
      if (const auto data = must(world.block_entity({x, 2, 3}))) found[x] = *data;
    }
    EXPECT_EQ(found, chests);
  }
  EXPECT_THAT(must(verify(dir / "w.cairn")).damage, testing::IsEmpty());
}

TEST(Metadata, ADamagedRecordIsFoundAndRepairedAtNoCostInBlocks) {
  const TempDir dir;
  write_chest_row(dir);
  must_run(dir, "convert save w.cairn");
  const Snapshot stored = must(open(dir / "w.cairn")).snapshot();
  const Index& chests = Internals::state(stored).tree(Metadata::block_entities);
  const Blob frame = must(Store::file_of(chests)->frame(std::get<StoredKey>(must(chests.slot({0, 0, 0})).content)));
  std::string bytes = dir.read("w.cairn");
  bytes.at(bytes.find(as_text(frame)) + frame.size() / 2) ^= 1;
  dir.write("d.cairn", bytes);

  EXPECT_THAT(run_line(dir, "verify d.cairn").out, HasSubstr("block entities"));
  EXPECT_TRUE(run_line(dir, "get d.cairn --at 1,2,3").refused("damaged"));
  EXPECT_EQ(must_run(dir, "compact d.cairn --repair")["dropped"].size(), 1);
  EXPECT_EQ(must(diff(stored, must(open(dir / "d.cairn")).snapshot())), Difference{.changed = 2});
}

TEST(Metadata, AFileOfVersion2OpensWithItsHistory) {
  const TempDir dir;
  dir.write("w.cairn", file_contents(CAIRN_SOURCE_DIR "/tests/store/version2.cairn"));
  EXPECT_EQ(must_run(dir, "verify w.cairn")["damaged"], 0);
  EXPECT_EQ(data_at(dir, "w.cairn", {1, 2, 3}), nullptr);
  EXPECT_EQ(field_at(dir, "w.cairn", {1, 2, 3}, "biome"), "minecraft:desert");
  {
    const Snapshot world = must(open(dir / "w.cairn")).snapshot();
    EXPECT_EQ(world.source().minecraft.spawn, Vec3i(4, 5, 6));
    EXPECT_EQ(entities_of(world).size(), 1);
    EXPECT_EQ(must(Internals::state(world).tree(Metadata::imported_blocks).chunks_in()).size(), 1);
  }
  must_run(dir, "undo w.cairn");
  EXPECT_EQ(data_at(dir, "w.cairn", {1, 2, 3}), snbt_of_chest_with("egg"));
}

}  // namespace
}  // namespace cairn::made
