// Tests the editor on Minecraft's saves and schematics.

#include <glm/geometric.hpp>

#include "cairn/minecraft_info.hpp"
#include "editor/rig.hpp"
#include "minecraft/chests.hpp"
#include "nbt/nbt_value.hpp"
#include "support/corpus.hpp"
#include "world/entities.hpp"
#include "world/world_state.hpp"

namespace cairn::editor {
namespace {

using testing::HasSubstr;

constexpr Vec3i kChestCell{1, 8, 3};

std::vector<Entity> all_entities(const Snapshot& world) {
  std::vector<Entity> all;
  must(for_each_entity(Internals::state(world).tree(Metadata::entities), Box::everywhere(), [&](const Entity& each) {
    all.push_back(each);
    return Result<void>();
  }));
  return all;
}

bool has_uuid(const Entity& entity) { return must(minecraft::NbtValue::parse(entity.nbt))["UUID"].exists(); }

class EditorMinecraft : public Rig {
 protected:
  /// Writes a save of four chunks along X, of stone up to Y 7, with a chest. `extra` is the block at (20, 7, 5).
  void write_home(const std::string& extra = "minecraft:stone") const {
    using namespace made;
    std::map<int, std::string> records;
    for (int x = 0; x < 4; ++x) {
      const auto block = [&](Vec3i cell) -> std::string {
        if (x == 0 && cell == kChestCell) return "minecraft:chest[facing=north]";
        if (x == 1 && cell == Vec3i(4, 7, 5)) return extra;
        return cell.y < 8 ? "minecraft:stone" : "minecraft:air";
      };
      Members more;
      if (x == 0) more.emplace_back("block_entities", list({at_cell(kChestCell, chest_with("egg"))}));
      records[x] = record(joined(chunk(x, 0, block), more));
    }
    write_within(folder, "home/region/r.0.0.mca", region(records));
    const Members level{
        {"DataVersion", integer(3955)}, {"SpawnX", integer(5)}, {"SpawnY", integer(64)}, {"SpawnZ", integer(6)}};
    write_within(folder, "home/level.dat", deflated(nbt_file({{"Data", compound(level)}}), true));
  }

  void select(const Box& box) {
    editor().run([=](Workbench& bench) { bench.select(box); });
  }

  void move_selection(Vec3i offset) {
    editor().change([=](Workbench& bench) { bench.nudge(offset); });
    settle();
  }

  Path export_as(ExportChoices::Kind kind, const std::string& name) {
    type("Ctrl+E");
    editor().files.exporting.kind = kind;
    choose(folder / name);
    return folder / name;
  }

  static Snapshot read(const Path& path) { return must(cairn::open(path)).snapshot(); }
};

TEST_F(EditorMinecraft, EditsReachACopyOfTheSaveThroughRecoveryAndSaveAs) {
  write_home();
  open_input(folder / "home/level.dat");
  select({kChestCell, kChestCell});
  move_selection({16, 0, 0});
  type("Y");
  restart();
  open_input(folder / "home/level.dat");
  editor().files.answer(0);
  type("Ctrl+Shift+S");
  choose(folder / "kept.cairn");
  ASSERT_EQ(editor().status().input, canonical(folder / "kept.cairn"));

  write_home("minecraft:gold_block");  // The player has gone on building.
  const Snapshot copy = read(export_as(ExportChoices::Kind::save_copy, "copy"));
  EXPECT_THAT(notices(), HasSubstr("Chunks changed: 2"));
  EXPECT_EQ(editor().files.proposed_export(), canonical(folder.path()) / "home edited");
  EXPECT_FALSE(must(copy.view().solid(kChestCell)));
  EXPECT_EQ(must(copy.block_entity({17, 8, 3})), made::snbt_of_chest_with("egg"));
  EXPECT_THAT(must(copy.view().material({17, 8, 3}))->block, HasSubstr("facing=west"));
  EXPECT_EQ(must(copy.view().material({20, 7, 5}))->block, "minecraft:gold_block");
}

TEST_F(EditorMinecraft, AnEntityThatIsMovedOrDeletedLeavesItsPlaceInTheSave) {
  using namespace made;
  const auto write_frames = [&](const std::string& item) {
    const auto frame = [&](int x) {
      return compound({{"id", text("minecraft:item_frame")},
                       {"Pos", reals({x + 0.5, 8.03125, 0.5})},
                       {"UUID", integers({1, 2, 3, x})},
                       {"Item", compound({{"id", text(item)}})}});
    };
    const Members root{{"DataVersion", integer(3955)},
                       {"Position", integers({0, 0})},
                       {"Entities", list({frame(2), frame(5), frame(8)})}};
    write_within(folder, "home/entities/r.0.0.mca", region({{0, record(root)}}));
  };
  write_home();
  write_frames("minecraft:egg");
  open_input(folder / "home");
  select({{2, 7, 0}, {2, 8, 0}});
  move_selection({40, 0, 0});
  select({{5, 8, 0}, {5, 8, 0}});
  type("Delete");
  const std::vector<Entity> written = all_entities(read(export_as(ExportChoices::Kind::save_copy, "copy")));
  ASSERT_EQ(written.size(), 2);
  EXPECT_EQ(written[0].position.x, 8.5);
  EXPECT_EQ(written[1].position.x, 42.5);
  EXPECT_TRUE(has_uuid(written[1]));

  write_frames("minecraft:elytra");
  EXPECT_FALSE(exists(export_as(ExportChoices::Kind::save_copy, "later")));
  EXPECT_THAT(notices(), HasSubstr("item_frame"));
}

TEST_F(EditorMinecraft, AConflictOrAnExistingFolderIsAnErrorAndWritesNothing) {
  write_home();
  open_input(folder / "home");
  select({{20, 7, 5}, {20, 7, 5}});
  type("Delete");
  write_home("minecraft:gold_block");
  EXPECT_FALSE(exists(export_as(ExportChoices::Kind::save_copy, "copy")));
  EXPECT_THAT(notices(), testing::ContainsRegex("20, ?7, ?5"));
  export_as(ExportChoices::Kind::new_save, "home");
  EXPECT_THAT(notices(), HasSubstr("never replaced"));
  EXPECT_EQ(editor().status().failure, "");
}

TEST_F(EditorMinecraft, AModelBecomesASchematicOrANewSaveWithTheChosenVersionAndBlocks) {
  open("meadow.cairn");
  editor().files.exporting.minecraft = {.game_version = "1.20.1", .block_set = "wool", .dither = true};
  for (const Path& path :
       {export_as(ExportChoices::Kind::file, "meadow.schem"), export_as(ExportChoices::Kind::new_save, "Meadow")}) {
    const Snapshot written = read(path);
    EXPECT_EQ(game_version_of(written), "1.20.1");
    EXPECT_THAT(must(count_blocks(written)),
                testing::AllOf(testing::SizeIs(testing::Gt(2)), testing::Each(testing::Key(HasSubstr("_wool")))));
  }
  EXPECT_THAT(notices(), HasSubstr("for Minecraft 1.20.1. Lost: "));
  EXPECT_TRUE(exists(export_as(ExportChoices::Kind::file, "meadow.vox")));
  EXPECT_FALSE(exists(export_as(ExportChoices::Kind::save_copy, "copy")));
  EXPECT_THAT(notices(), HasSubstr("name the save to copy"));
}

TEST_F(EditorMinecraft, ASelectionTakesItsEntitiesChestsAndBiomesAlong) {
  using namespace made;
  const Tag frame = compound(
      {{"Id", text("minecraft:item_frame")}, {"Pos", reals({0.5, 1.03125, 0.5})}, {"UUID", integers({1, 2, 3, 4})}});
  const Members more{{"DataVersion", integer(3955)},
                     {"Entities", list({frame})},
                     {"BlockEntities", list({compound(joined(chest_with("egg"), {{"Pos", integers({2, 0, 0})}}))})},
                     {"BiomePalette", compound({{"minecraft:swamp", integer(0)}})},
                     {"BiomeData", bytes({0, 0, 0})}};
  open_input(folder.write("row.schem", nbt_file(sponge_row({"stone", "chest", "chest"}, more))));
  select({{0, 0, 0}, {2, 1, 0}});
  move_selection({1, 0, 0});  // The empty chest lands where the full one was.
  EXPECT_EQ(must(world().block_entity({2, 0, 0})), std::nullopt);
  EXPECT_EQ(must(world().block_entity({3, 0, 0})), snbt_of_chest_with("egg"));
  EXPECT_EQ(must(world().biome({3, 0, 0})), "minecraft:swamp");
  type("Y");
  EXPECT_EQ(must(world().block_entity({2, 0, -1})), snbt_of_chest_with("egg"));
  ASSERT_EQ(all_entities(world()).size(), 1);
  EXPECT_EQ(all_entities(world())[0].position, Vec3d(2.5, 1.03125, 1.5));
  EXPECT_TRUE(has_uuid(all_entities(world())[0]));

  type("Ctrl+X");
  EXPECT_THAT(all_entities(world()), testing::IsEmpty());
  type("Ctrl+Z");
  EXPECT_EQ(all_entities(world()).size(), 1);
  open("meadow.cairn");
  type("Ctrl+V");
  click({15, 10, 80});
  EXPECT_EQ(count_block_entities(world()), 1);
  ASSERT_EQ(all_entities(world()).size(), 1);
  EXPECT_FALSE(has_uuid(all_entities(world())[0]));
}

TEST_F(EditorMinecraft, ASaveOpensAtItsSpawnAndHomeGoesBackThere) {
  write_home();
  open_input(folder / "home");
  const auto at_spawn = [&] {
    return glm::distance(editor().viewport.navigator.camera().eye, Vec3d(5.5, 9.62, 6.5)) < 1e-9;
  };
  EXPECT_TRUE(at_spawn());
  look_down();
  type("Home");
  EXPECT_TRUE(at_spawn());
  look_down();
  restart();
  editor().starts_at_stored_view = true;
  open_input(folder / "home");
  EXPECT_TRUE(at_spawn());
}

TEST_F(EditorMinecraft, ABedrockWorldOpensAndIsEdited) {
  CAIRN_NEED_CORPUS();
  open_input(shared_file("corpus/saves/BEDROCK_R12.zip"));
  const Snapshot before = world();
  ASSERT_EQ(before.source().format, "bedrock") << notices();
  const Vec3i corner = must(before.view().bounds()).min;
  select({corner - 2, corner - 1});
  type("U");
  EXPECT_EQ(must(diff(before, world())), Difference{.added = 8});
  EXPECT_EQ(world().source().converted_from, "bedrock");
  EXPECT_EQ(count_block_entities(world()), count_block_entities(before));
}

}  // namespace
}  // namespace cairn::editor
