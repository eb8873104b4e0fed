// Tests Quake 2 maps. At the default voxel size, the air of `MadeMap::room` is the cells from (0, 0, -32) to (31, 15,
// -1).

#include <gmock/gmock.h>

#include <glm/common.hpp>
#include <random>

#include "base/cursor.hpp"
#include "cairn/edit.hpp"
#include "cairn/io.hpp"
#include "support/corpus.hpp"
#include "support/made_zip.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "voxelize/made_map.hpp"
#include "voxelize/probes.hpp"

namespace cairn {
namespace {

using namespace probes;
using testing::HasSubstr;

constexpr Box kRoomAir{{0, 0, -32}, {31, 15, -1}};
constexpr Vec3i kInRoom{5, 5, -25};

Snapshot voxels_of(const MadeMap& map, const VoxelizeOptions& options = {}) {
  return must(from_file_bytes(as_bytes(map.file()), {.voxelize = options})).snapshot();
}

std::uint64_t voxels_within(const Snapshot& world, const Box& box) {
  return must(must(world.cropped(box)).statistics()).voxels;
}

std::string with_word(std::string file, std::size_t at, std::uint32_t word) {
  return file.replace(at, 4, bytes_in<std::uint32_t>({word}));
}

std::uint32_t lump_start(const std::string& file, std::size_t lump) {
  return Cursor(as_bytes(file).subspan(8 + 8 * lump)).read<std::uint32_t>();
}

TEST(QuakeMap, RoomKeepsItsPlaceAndGetsWallsButNoVoid) {
  MadeMap map = MadeMap::room();
  map.models[0].push_back({{16, 64, 0}, {24, 72, 8}});
  const Snapshot world = voxels_of(map);
  EXPECT_EQ(voxels_within(world, kRoomAir), 1);
  EXPECT_FALSE(voxel_at(world, {2, 0, -9}).is_air());
  EXPECT_EQ(must(world.view().bounds()), (Box{kRoomAir.min - 4, kRoomAir.max + 4}));
  EXPECT_EQ(voxels_within(world, {kRoomAir.min - 3, kRoomAir.max + 3}), 38 * 22 * 38 - 32 * 16 * 32 + 1);
  const Snapshot thin = voxels_of(map, {.wall_thickness = 1});
  EXPECT_EQ(must(thin.view().bounds()), (Box{kRoomAir.min - 1, kRoomAir.max + 1}));
  EXPECT_FALSE(leaks_from(thin, kInRoom));
}

TEST(QuakeMap, WallThinnerThanAVoxelStands) {
  MadeMap map = MadeMap::room();
  map.models[0].push_back({{97, 0, 0}, {98, 256, 128}});
  EXPECT_EQ(voxels_within(voxels_of(map), kRoomAir), 16 * 32);
}

TEST(QuakeMap, SkyIsOpenUnlessKept) {
  for (const auto& [name, flags] : {std::pair{"e1u1/clouds", 4u}, {"SKY5", 0u}}) {
    MadeMap map = MadeMap::room();
    map.models[0][0].texture = name;
    map.models[0][0].flags = flags;
    map.models[0][2].texture = flags != 0 ? "e1u1/skyscraper" : "wall";
    const Snapshot open_air = voxels_of(map);
    EXPECT_EQ(must(open_air.view().bounds()), (Box{kRoomAir.min - 4, kRoomAir.max + Vec3i(4, 0, 4)})) << name;
    EXPECT_TRUE(leaks_from(open_air, kInRoom));
    EXPECT_FALSE(leaks_from(voxels_of(map, {.keep_sky = true}), kInRoom));
  }
}

TEST(QuakeMap, UnseenBrushesLeaveNoVoxelsAndNoHoles) {
  const Snapshot bare = voxels_of(MadeMap::room());
  for (const auto& [name, contents, flags] : {std::tuple{"e1u1/a", 0x10000u, 0x80u},
                                              {"e1u1/b", 0x10000u, 0x100u},
                                              {"e1u1/c", 1u, 0x200u},
                                              {"clip", 1u, 0u},
                                              {"Trigger", 1u, 0u},
                                              {"hintskip", 1u, 0u}}) {
    MadeMap map = MadeMap::room();
    map.models[0].push_back({{128, 0, -8}, {256, 96, 64}, name, contents, flags});
    const Difference found = must(diff(bare, voxels_of(map)));
    EXPECT_EQ(found.added + found.removed, 0) << name;
  }
}

TEST(QuakeMap, WallThatLostItsFaceToAFlushClipGetsItBack) {
  MadeMap map = MadeMap::room();
  map.models[0].insert(map.models[0].begin(), {{256, 32, 16}, {272, 224, 112}, "clip"});
  const Snapshot world = voxels_of(map, {.wall_thickness = 1});
  EXPECT_FALSE(leaks_from(world, kInRoom));
  EXPECT_EQ(voxels_within(world, kRoomAir), 0);
}

TEST(QuakeMap, ClipThatAloneShutsOutTheVoidCountsAsSky) {
  MadeMap map = MadeMap::room();
  map.models[0][0].texture = "clip";
  EXPECT_TRUE(leaks_from(voxels_of(map), kInRoom));
  EXPECT_FALSE(leaks_from(voxels_of(map, {.keep_sky = true}), kInRoom));
}

TEST(QuakeMap, DoorsStandAtTheirOriginsAndTriggersAreLeftOut) {
  MadeMap map = MadeMap::room();
  map.models.push_back({{{0, 0, 0}, {32, 40, 48}}});
  map.models.push_back({{{128, 128, 0}, {160, 160, 48}}});
  map.entities +=
      R"({"classname" "func_door" "model" "*1" "origin" "64 16 8"} {"classname" "trigger_once" "model" "*2"})";
  const Snapshot world = voxels_of(map);
  EXPECT_EQ(voxels_within(world, kRoomAir), 4 * 5 * 6);
  EXPECT_EQ(voxels_within(world, {{8, 1, -7}, {11, 6, -3}}), 4 * 5 * 6);
  EXPECT_EQ(world.source().skipped.at("triggers"), 1);
}

TEST(QuakeMap, LiquidsAndWindowsAreClearOrGlow) {
  const Box pool{{16, 0, -12}, {31, 3, -1}};
  for (const auto& [name, contents, flags, opacity] : {std::tuple{"e1u1/a", 32u, 0x28u, 160},
                                                       {"e1u1/b", 16u, 8u, 160},
                                                       {"e1u1/c", 8u, 8u, 255},
                                                       {"e1u1/d", 2u, 0x10u, 85},
                                                       {"*water1", 1u, 0u, 160},
                                                       {"*lava1", 1u, 0u, 255}}) {
    MadeMap map = MadeMap::room();
    map.models[0].push_back({{128, 0, -8}, {256, 96, 32}, name, contents, flags});
    const Snapshot world = voxels_of(map);
    EXPECT_EQ(voxels_within(world, kRoomAir), 16 * 4 * 12) << name;
    const Voxel filling = voxel_at(world, pool.min);
    EXPECT_EQ(filling.opacity(world.materials()), opacity) << name;
    EXPECT_EQ(filling.is_material() && world.materials()[filling.material_id()].emission > 0, opacity == 255) << name;
    for_each_cell(pool, [&, label = name](Vec3i cell) { ASSERT_EQ(voxel_at(world, cell), filling) << label << cell; });
    EXPECT_TRUE(voxel_at(world, {20, -1, -5}).in(Layer::opaque)) << name;
  }
}

TEST(QuakeMap, LightmapsAreBakedInEachLayout) {
  MadeMap map = MadeMap::room();
  const Snapshot unlit = voxels_of(map);
  map.light = [](Vec3i point) { return point.x <= 64 && point.y <= 128 ? 0 : 128; };
  EXPECT_EQ(must(diff(unlit, voxels_of(map, {.lightmaps = false}))), Difference{});
  const Color plain = voxel_at(unlit, {0, -1, -1}).color({}).value_or(Color{});
  for (const auto& [shifted, decoupled] : {std::pair{false, false}, {true, false}, {false, true}}) {
    map.shifted = shifted;
    map.decoupled = decoupled;
    const Snapshot lit = voxels_of(map);
    EXPECT_LT(voxel_at(lit, {7, -1, -16}).color({}).value_or(kWhite).g, plain.g * 0.6);
    EXPECT_TRUE(shows(lit, {10, -1, -16}, plain));
    EXPECT_TRUE(shows(lit, {7, -1, -19}, plain));
  }

  const TempDir dir;
  const std::string file = map.file();
  dir.write("a.bsp", with_word(file, file.find("DECOUPLED_LM") + 28, 80));
  EXPECT_THAT(run_cairn(dir, {"convert", "a.bsp", "a.cairn"}).err, HasSubstr("left unlit"));
  EXPECT_EQ(must(diff(unlit, must(open(dir / "a.cairn")).snapshot())), Difference{});
}

/// Returns a 32 x 32 texture, with the index 1 on the left and 2 on the right.
std::string two_tone_wal() {
  std::string file = std::string(32, 'x') + bytes_in<int>({32, 32, 100}) + std::string(56, '\0');
  for (int row = 0; row < 32; ++row) file += std::string(16, 1) + std::string(16, 2);
  return file;
}

std::string pak_of(const std::vector<std::pair<std::string, std::string>>& files) {
  std::string body;
  std::string directory;
  for (const auto& [name, bytes] : files) {
    directory += name + std::string(56 - name.size(), '\0') +
                 bytes_in<int>({static_cast<int>(12 + body.size()), static_cast<int>(bytes.size())});
    body += bytes;
  }
  return "PACK" + bytes_in<int>({static_cast<int>(12 + body.size()), static_cast<int>(directory.size())}) + body +
         directory;
}

TEST(QuakeMap, TexturesComeFromPaksAndLooseFilesInAnyCase) {
  const TempDir dir;
  dir.write("a.bsp", MadeMap::room().file());
  create_directories(dir / "game/BaseQ2/Textures/e1u1");
  const auto convert = [&](const std::string& warning) {
    const std::string said = run_cairn(dir, {"convert", "a.bsp", "a.cairn", "--game=game", "--force"}).err;
    EXPECT_THAT(said, HasSubstr(warning));
    EXPECT_EQ(std::ranges::count(said, '\n'), 2);  // The cause, and the count among the losses.
    return must(open(dir / "a.cairn")).snapshot();
  };
  dir.write("game/BaseQ2/pak9.pak", pak_of({{"textures/e1u1/floor.wal", std::string(200, '\0')}}));
  dir.write("game/BaseQ2/PAK10.PAK", pak_of({{"TEXTURES/e1u1/FLOOR.wal", two_tone_wal()}}));
  convert("needs the palette");

  const std::string palette = bytes_in<std::uint8_t>({12, 0, 0, 0, 200, 100, 0, 0, 50, 150}) + std::string(759, '\0');
  dir.write("game/BaseQ2/pak0.pak", pak_of({{"pics/colormap.pcx", palette}}));
  const Snapshot from_wal = convert("1 of its textures");
  EXPECT_TRUE(shows(from_wal, {5, -1, -1}, {200, 100, 0}));
  EXPECT_TRUE(shows(from_wal, {6, -1, -1}, {0, 50, 150}));

  // It has four times the pixels, and still covers 32 units.
  dir.write("game/BaseQ2/Textures/e1u1/Floor.PNG", png_of(four_squares(64)));
  const Snapshot replaced = convert("e1u1/wall");
  EXPECT_TRUE(shows(replaced, {5, -1, -1}, kRed));
  EXPECT_TRUE(shows(replaced, {6, -1, -1}, kGreen));
  EXPECT_TRUE(shows(replaced, {5, -1, -3}, kBlue));

  dir.write("game/BaseQ2/pak1.pak", "PACK");
  EXPECT_TRUE(run_cairn(dir, {"info", "a.bsp", "--game=game"}).refused("pak1.pak"));
  EXPECT_TRUE(run_cairn(dir, {"info", "a.bsp", "--game=nowhere"}).refused("nowhere"));
}

TEST(QuakeMap, TheGameMayBeAnArchiveOrHoldZips) {
  const TempDir dir;
  const std::string png = png_of({{1, 1}, {{0, 255, 0}}});
  create_directories(dir / "game");
  dir.write("game/a.PK3", zip_of({{"Textures/e1u1/floor.png", png}}));
  dir.write("mod.zip", zip_of({{"mod/textures/e1u1/floor.png", png}}));
  dir.write("one.pak", pak_of({{"textures/e1u1/floor.png", png}}));
  for (const char* game : {"game", "mod.zip", "one.pak"})
    EXPECT_TRUE(shows(voxels_of(MadeMap::room(), {.game_folders = {dir / game}}), {5, -1, -1}, kGreen)) << game;
}

TEST(QuakeMap, EntitiesAndWhatTexturesDoAreCounted) {
  MadeMap map = MadeMap::room();
  EXPECT_EQ(voxels_of(map).source().skipped, (Losses{{"missing_textures", 2}}));
  map.entities += R"({"classname" "light"} {"classname" "monster_tank"} {"classname" "item_quad"})";
  map.models[0][0].flags = 1 | 0x40;
  map.models.push_back({{{8, 8, 8}, {16, 16, 16}}});
  EXPECT_EQ(voxels_of(map).source().skipped, (Losses{{"animations", 1},
                                                     {"emission", 1},
                                                     {"entities", 2},
                                                     {"lights", 1},
                                                     {"missing_textures", 2},
                                                     {"unused_models", 1}}));
}

TEST(QuakeMap, TextureNamesStayInsideTheGamesFolder) {
  const TempDir dir;
  create_directories(dir / "game/textures");
  dir.write("secret.png", png_of(four_squares(2)));
  MadeMap map = MadeMap::room();
  map.models[0][1].texture = "../../secret";
  EXPECT_EQ(must(diff(voxels_of(map), voxels_of(map, {.game_folders = {dir / "game"}}))), Difference{});
}

TEST(QuakeMap, ImageIsFromThePlayersStartAlsoAfterConverting) {
  const TempDir dir;
  dir.write("a.bsp", MadeMap::room().file());
  const Outcome converted = run_cairn(dir, {"convert", "a.bsp", "a.cairn"});
  EXPECT_THAT(converted.err, HasSubstr("--game"));
  EXPECT_EQ(std::ranges::count(converted.err, '\n'), 2);
  for (const char* input : {"a.bsp", "a.cairn"}) {
    const auto report = run_cairn(dir, {"render", input, "-o", "a.png", "--size=32x18", "--json"}).json();
    EXPECT_EQ(report["eye"], nlohmann::json({5, 5.75, -25}));
    EXPECT_NEAR(report["target"][0].get<double>(), 5, 1e-6);
    EXPECT_LT(report["target"][2].get<double>(), -25);
  }
}

TEST(QuakeMap, FaultsAreNamed) {
  const std::string file = MadeMap::room().file();
  const auto head = Cursor(as_bytes(file).subspan(lump_start(file, 13) + 36)).read<std::uint32_t>();
  const TempDir dir;
  for (const auto& [bytes, words] : {std::pair{with_word(file, 8 + 8 * 6, 0x7FFFFFF0), "lump of faces is out of range"},
                                     {with_word(file, 12 + 8 * 2, ~0u), "lump of vertices is out of range"},
                                     {with_word(file, lump_start(file, 4) + 4, head), "cyclic"},
                                     {with_word(file, lump_start(file, 2), 0x7FC00000), "vertex 0 has a coordinate"},
                                     {with_word(file, lump_start(file, 2), 0x7E000000), "past the limit"},
                                     {with_word(file, lump_start(file, 12), 1u << 31), "out of range"},
                                     {file.substr(0, 100), "ends inside"}}) {
    dir.write("a.bsp", bytes);
    EXPECT_TRUE(run_cairn(dir, {"info", "a.bsp"}).refused(words));
  }
  dir.write("a.bsp", file);
  EXPECT_TRUE(run_cairn(dir, {"info", "a.bsp", "--voxel-size=0.001"}).refused("past the limit"));
}

TEST(QuakeMap, MutationsGiveAWorldOrOneLineOfError) {
  MadeMap map = MadeMap::room();
  map.models[0].push_back({{128, 0, -8}, {256, 96, 32}, "*water"});
  map.light = [](Vec3i point) { return point.x; };
  const std::string file = map.file();
  std::mt19937 random(6);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    const std::size_t lump = random() % 16;
    const std::size_t at = round % 8 == 0 ? random() % 156 : lump_start(file, lump) + random() % 12 * 4;
    const std::array<std::uint32_t, 5> words{0, ~0u, 1u << 31, 0x7F7FFFFF, static_cast<std::uint32_t>(random() % 300)};
    const auto world = from_file_bytes(as_bytes(with_word(file, at, words[random() % 5])),
                                       {.voxelize = {.voxel_size = 32, .keep_sky = true}, .full_detail_only = true});
    refused += world ? 0 : 1;
    ASSERT_THAT(error_of(world), testing::MatchesRegex("[ -~]+")) << round;
  }
  EXPECT_GT(refused, 30);
}

Vec3i cell_of_point(const nlohmann::json& point, double size) {
  return glm::floor(Vec3d(point[0].get<double>(), point[2].get<double>(), -point[1].get<double>()) / size);
}

void check_against(const nlohmann::json& truth) {
  const auto path = corpus_file(truth["file"].get<std::string>());
  const Snapshot world = must(open(path, {.voxelize = {.voxel_size = 4}, .full_detail_only = true})).snapshot();
  // With the thinnest walls, so that a missing face is not hidden by its neighbours.
  const OpenOptions with_sky{.voxelize = {.wall_thickness = 1, .keep_sky = true}, .full_detail_only = true};
  const Snapshot sealed = must(open(path, with_sky)).snapshot();
  for (const auto& spawn : truth["spawns"]) {
    const Vec3i cell = cell_of_point(spawn["origin"], 4);
    EXPECT_TRUE(voxel_at(world, cell).is_air()) << cell;
    // One is 370 units above a pool, into which the player drops.
    EXPECT_GT(must(world.view().run_at_or_below(cell)).value_or(cairn::Run{-9999, 0}).top, cell.y - 128) << cell;
    EXPECT_FALSE(leaks_from(sealed, cell_of_point(spawn["origin"], 8))) << cell;
  }
  for (const auto& point : truth["points"]) {
    const Vec3i cell = cell_of_point(point["pos"], 4);
    EXPECT_TRUE(point["contents"] != "empty" || voxel_at(world, cell).is_air()) << cell;
  }
}

TEST(QuakeMap, CorpusMapsHaveAirWhereTheyShouldAndAreSealed) {
  CAIRN_NEED_CORPUS();
  int maps = 0;
  for (const auto& truth : nlohmann::json::parse(file_contents(corpus_file("truth.json")))) {
    if (truth["format"] != "q2bsp") continue;
    SCOPED_TRACE(truth["file"].get<std::string>());
    check_against(truth);
    ++maps;
  }
  EXPECT_GT(maps, 0);
}

}  // namespace
}  // namespace cairn
