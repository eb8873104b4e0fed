// Tests each limit of docs/limits.md that no other test exceeds, and that a small input can.

#include <gmock/gmock.h>

#include <numeric>

#include "base/image_decoder.hpp"
#include "base/resource_budget.hpp"
#include "cairn/cairn.hpp"
#include "formats/files.hpp"
#include "formats/formats.hpp"
#include "formats/minecraft/save_plan.hpp"
#include "minecraft/made_saves.hpp"
#include "render/test_pack.hpp"
#include "support/made_zip.hpp"
#include "support/program.hpp"
#include "support/results.hpp"
#include "voxelize/made_map.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

struct Excess {
  std::string file;
  std::string words;
};

/// 2^`levels` instances of one model, side by side at this distance.
std::string doubling_vox(const std::string& model, int levels, int distance) {
  std::string chunks = model + vox_shape(2 * levels, 0);
  for (int level = 0; level < levels; ++level) {
    chunks += vox_group(2 * level, {2 * level + 1, 2 * level + 2}) +
              vox_transform(2 * level + 1, 2 * level + 2, {{{"_t", fmt::format("{} 0 0", distance << level)}}});
  }
  return vox_file(chunks);
}

/// Instances of one triangle of size 1, all in one place. `members` adds to the asset.
std::string heaped_gltf(int instances, const std::string& members = R"("scene": 0)") {
  return fmt::format(R"({{"asset": {{"version": "2.0"}}, {},
    "nodes": [{{"mesh": 0, "extensions": {{"EXT_mesh_gpu_instancing": {{"attributes": {{"TRANSLATION": 1}}}}}}}}],
    "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
    "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}},
                  {{"componentType": 5126, "count": {}, "type": "VEC3"}}],
    "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
    "buffers": [{{"uri": "data:,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA%2FAACAPwAAAAAAAAAA"}}]}})",
                     members, instances);
}

std::string litematic_of(int states, int width, int height, int length) {
  using namespace made;
  const auto three = [](int x, int y, int z) { return list({integer(x), integer(y), integer(z)}); };
  const std::vector<int> cells(static_cast<std::size_t>(width) * height * length, 0);
  const Tag region = compound({{"Position", three(0, 0, 0)},
                               {"Size", three(width, height, length)},
                               {"BlockStatePalette", list(std::vector(states, text("stone")))},
                               {"BlockStates", packed(cells, 2, true)}});
  return nbt_file({{"Regions", compound({{"a", region}})}});
}

std::string big_endian_word(int value) { return octets({value >> 24, value >> 16, value >> 8, value}); }

/// Returns an RGBA PNG with one data chunk and invalid checksums.
std::string png_file(int width, int height, const std::string& plain) {
  const auto chunk = [](const char* type, const std::string& content) {
    return big_endian_word(static_cast<int>(content.size())) + type + content + raw(0);
  };
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR", big_endian_word(width) + big_endian_word(height) + octets({8, 6, 0, 0, 0})) +
         chunk("IDAT", made::deflated(plain, false)) + chunk("IEND", "");
}

/// A map whose tree is one long chain.
std::string deep_map() {
  constexpr int kNodes = 2000;
  std::string nodes;
  for (int next = 1; next <= kNodes; ++next) nodes += raw(0, next < kNodes ? next : -1, -1, 0, 0, 0, 0);
  const std::string room = MadeMap::room().file();
  return patched(room, 40, raw(static_cast<int>(room.size()), static_cast<int>(nodes.size()))) + nodes;
}

TEST(Limits, AFilePastOneIsRefused) {
  using namespace made;
  const Tag many_tags{9, '\x0a' + big_endian_word(1 << 21) + std::string(1 << 21, 0)};
  const Tag far_section = compound({{"Y", integer(1024)}, {"Palette", list({text("stone")})}});
  const auto in_region = [](const Members& root) { return region({{0, record(root)}}); };
  MadeMap crowded = MadeMap::room();
  crowded.entities = std::string((1 << 18) + 1, '{');
  const std::vector<Excess> files{
      {patched(kv6_file({1, 1, 1}, {}, {}), 12, raw(2049)), "limit of 2048 a side"},
      {vox_file(vox_model({257, 1, 1}, {})), "up to 256 a side"},
      {in_region({{"a", many_tags}}), "limit of 2097152 tags"},
      {in_region({{"xPos", integer(0)}, {"zPos", integer(0)}, {"Sections", list({far_section})}}), "past the limit"},
      {litematic_of(65537, 1, 1, 1), "limit of 65,536 states"},
      {heaped_gltf((1 << 28) + 1), "limit of 268435456 elements"},
      {"v 0 0 0\nf" + repeated(" 1", 4097), "limit of 4096 corners"},
      {crowded.file(), "limit of 262144 entities"},
      {deep_map(), "1024 deep"},
  };
  for (const auto& [file, words] : files)
    EXPECT_THAT(error_of(from_file_bytes(as_bytes(file), {.minecraft = {.strict = true}})), HasSubstr(words));
  EXPECT_THAT(error_of(block_material(std::string(4097, 'a'))), HasSubstr("too long"));
}

TEST(Limits, TheProgramRefusesWhatIsPastOneInLittleMemory) {
  const TempDir dir;
  resize_file(dir.write("huge", "VOX "), (std::uint64_t{5} << 30) + 1);
  resize_file(dir.write("huge.json", "{"), (256 << 20) + 1);
  dir.write("states.json", R"({"shapes": [], "blocks": [{"name": "a", "first_state": 0, "default_state": 0,
    "family": "never", "properties": [)" +
                               repeated(R"(["p", ["a", "b"]],)", 24) + R"(["p", ["a", "b"]]]}]})");
  dir.write("corner.obj", "v 0 0 0\nv 1 1 1\nv 1 1 0.9999\nf 1 2 3\n");
  dir.write("a.vox", doubling_vox(vox_model({1, 1, 1}, {{{0, 0, 0}, 1}}), 1, 1 << 16));
  resize_file(dir.write("scene", "{" + std::string(1024, ' ')), (64 << 20) + 1);
  resize_file(dir.write("huge.bin", ""), (std::uint64_t{4} << 30) + 1);
  const std::string gltf = heaped_gltf(1);
  dir.write("named.gltf", gltf.substr(0, gltf.find("data:")) + R"(huge.bin"}]})");
  dir.write("script", repeated("a\n", 250'001));
  must(save(Snapshot(), dir / "w.cairn"));
  dir.write("path", "0 0 0 1 1 1\n0 0 0 2 1 1\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> runs{
      {{"info", "huge"}, "limit of 5120 MiB"},
      {{"info", "scene"}, "limit of 64 MiB"},
      {{"edit", "w.cairn", "--script=script"}, "250000 steps"},
      {{"edit", "w.cairn", "add", "--color=ff0000", "--flood=1,1,1", "--within=1,1,1,2000,1,2000", "--max-memory=16M"},
       "flood needs more memory"},
      {{"render", "a.vox", "-o", "a.png", "--eye=2e12,0,0"}, "2^40"},
      {{"faces", "--pairs=path", "--blocks=huge.json"}, "limit of 256 MiB"},
      {{"faces", "--pairs=path", "--blocks=states.json"}, "limit of 16777216 states"},
      {{"info", "corner.obj", "--resolution=8200", "--fill"}, "limit for filling"},
      {{"info", "corner.obj", "--wall-thickness=65"}, "to 64"},
      {{"convert", "a.vox", "a.schem"}, "65535 a side"},
      {{"convert", "a.vox", "a.npy", "--region=0,0,0,1024,1024,1024"}, "limit of 4 GiB"},
      {{"render", "a.vox", "-o", "a.png", "--path=path", "--steps=1000000"}, "1000000 frames"},
      {{"render", "a.vox", "-o", "a.png", "--samples=1025"}, "1024"},
      {{"render", "w.cairn", "-o", "a.jpg", "--size=65501x1"}, "65500 pixels a side"},
      {{"render", "w.cairn", "-o", "a.mp4", "--orbit=2", "--size=16385x1"}, "16384 pixels a side"},
      {{"render", "w.cairn", "-o", "a.gif", "--orbit=600", "--backend=cpu"}, "1,073,741,824 pixels in all"},
      {{"generate", "a.cairn", "--size=262145"}, "262144"},
      {{"info", "named.gltf"}, "limit of 4096 MiB"},
      {{"generate", "a.cairn", "--shard=0/10001"}, "10000"},
  };
  for (auto [arguments, words] : runs) {
    arguments.emplace_back("--threads=1");
    EXPECT_TRUE(run_cairn(dir, arguments, {.memory_bytes = 128 << 20}).refused(words)) << words;
  }
}

TEST(Limits, AListPastOneIsRefused) {
  const TempDir dir;
  dir.write("a.vox", vox_file(vox_model({1, 1, 1}, {{{0, 0, 0}, 1}})));
  const std::string light = R"({"position": [0, 0, 0]})";
  dir.write("lit.json", R"({"world": "a.vox", "lights": [)" + repeated(light + ",", kMaxLights) + light + "]}");
  EXPECT_TRUE(run_line(dir, "info lit.json").refused("a scene has at most 65536"));
  EXPECT_THAT(error_of(Scene(Snapshot()).set_lights(std::vector<Light>(kMaxLights + 1))), HasSubstr("65536 lights"));

  std::vector<int> labels((1 << 22) + 1);
  std::iota(labels.begin(), labels.end(), 1);
  dir.write("a.npy", npy_file(npy_dict("1985, 2113, 1", "<i4"),
                              std::string(reinterpret_cast<const char*>(labels.data()), 4 * labels.size())));
  EXPECT_TRUE(run_line(dir, "info a.npy").refused("limit of 4194304 different labels"));

  World cube;
  must(cube.apply(Add{Box{Vec3i(0), Vec3i(161)}, must(block_material("stone"))}));
  EXPECT_THAT(error_of(save(cube.snapshot(), dir / "a.nbt")), HasSubstr("limit of 4194304 for a structure file"));
  EXPECT_THAT(error_of(check_write_options({.blocks = std::vector<std::string>(4097, "stone")})),
              HasSubstr("limit of 4096 blocks"));
}

TEST(Limits, DataPacksPastOneAreLeftOut) {
  std::map<std::string, std::string> biomes;
  for (int i = 0; i <= 16'384; ++i) biomes[fmt::format("data/demo/worldgen/biome/{}.json", i)] = "{}";
  const TempDir dir;
  made::write_within(dir, "save/region/r.0.0.mca", made::region({{0, made::solid_chunk(0, 0, "stone")}}));
  made::write_within(dir, "save/level.dat", gzipped(made::nbt_file({{"Data", made::compound({})}})));
  made::write_within(dir, "save/datapacks/many.zip", zip_of(biomes));
  EXPECT_THAT(run_line(dir, "info save").err, HasSubstr("limit of 16384 biomes"));
}

TEST(Limits, AWorldPastThoseOfVoxIsNotWritten) {
  const auto error = [](const Box& places, int step, const Chunk& chunk) {
    std::vector<PlacedChunk> chunks;
    for_each_cell(places, [&](Vec3i place) { chunks.push_back({place * step, chunk}); });
    const TempDir dir;
    std::string message = error_of(save(Internals::snapshot({.tiers = {must(Index().with(chunks))}}), dir / "a.vox"));
    EXPECT_FALSE(exists(dir / "a.vox"));
    return message;
  };
  EXPECT_THAT(error({Vec3i(0), Vec3i(24)}, 1, Chunk(Voxel::uncolored())), HasSubstr("limit of 500,000,000"));
  ChunkDraft speck;
  speck.set({0, 0, 0}, Voxel::uncolored());
  EXPECT_THAT(error({Vec3i(0), Vec3i(40)}, 8, speck.finish()), HasSubstr("limit of 65,536 .vox models"));
}

TEST(Limits, AGeneratorThatIsTooLargeIsNeverRun) {
  struct Giant : TieredGenerator {
    explicit Giant(Vec3i far) : corner(far) {}
    std::string name() const override { return "giant"; }
    Box bounds() const override { return {{0, 0, 0}, corner}; }
    Result<void> generate(ColumnWriter& /*column*/) const override { return tl::unexpected(Error{.message = "ran"}); }
    Vec3i corner;
  };
  const TempDir dir;
  const Vec3i too_high(0, Generator::kMaxHeight, 0);
  for (const Vec3i corner : {too_high, Vec3i(Generator::kMaxWidth, 0, 0)})
    EXPECT_THAT(error_of(create_world(dir / "a.cairn", Giant(corner))), HasSubstr("262144 across and 4096 high"));
  for (const Vec3i corner : {too_high, Vec3i(0, 0, TieredGenerator::kMaxReach)})
    EXPECT_THAT(error_of(endless_world(std::make_shared<Giant>(corner))), HasSubstr("within 33554432 of the origin"));
}

TEST(Limits, APackPastOneIsRefused) {
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {0, 0, 0}}, must(block_material("stone"))}));
  TestPack pack;
  const auto error = [&] { return error_of(render(world.snapshot(), {.size = {4, 4}, .blocks = pack.opened()})); };
  for (int i = 0; i < 66; ++i) pack.model(std::to_string(i), fmt::format(R"({{"parent": "block/{}"}})", i + 1));
  pack.block("stone", "0");
  EXPECT_THAT(error(), HasSubstr("limit of 64 parents"));
  pack.model("0", R"({"elements": [)" + repeated(R"({"faces": {}},)", 8192) + "{}]}");
  EXPECT_THAT(error(), HasSubstr("limit of 8192 faces"));
  pack.states("stone", R"({"multipart": [)" + repeated(R"({"apply": {"model": "block/1"}},)", 257) + "{}]}");
  EXPECT_THAT(error(), HasSubstr("limit of 256 parts"));
}

TEST(Limits, AGraphOrACountThatExplodesIsRefusedInLittleMemory) {
  using namespace made;
  IndexedCells cube;
  for_each_cell({Vec3i(0), Vec3i(31)}, [&](Vec3i cell) { cube[cell] = 1; });
  const Tag many_tags{9, '\x0a' + big_endian_word(1 << 25) + std::string(1 << 25, 0)};
  const std::vector<Excess> files{
      {doubling_vox(vox_model(Vec3i(32), cube), 40, 0), "limit"},
      {doubling_vox(vox_model(Vec3i(32), cube), 19, 0), "limit of 8,589,934,592"},
      {doubling_vox(vox_model({1, 1, 1}, {{{0, 0, 0}, 1}}), 19, 2048), "so scattered"},
      {gzipped(npy_file(npy_dict("134217729, 1, 1", "|b1"), "")) + repeated(gzipped(std::string(1 << 20, 1)), 128) +
           gzipped("\1"),
       "limit of 4194304 chunks"},
      {gzipped(nbt_file({{"blocks", many_tags}})), "limit of 33554432 tags"},
      {gzipped("{\"_\":" + std::string((1 << 24) + 1, '[')), "limit of 16777216 values"},
      {heaped_gltf(1 << 17), "more work than the limit"},
  };
  const TempDir dir;
  for (const auto& [file, words] : files) {
    dir.write("a", file);
    EXPECT_TRUE(run_line(dir, "info a --threads 1 --max-memory 64M", {.memory_bytes = 512 << 20}).refused(words))
        << words;
  }
}

TEST(ResourceBudget, IsRaisedOnlyByAHighMemoryCapAndStaysSpent) {
  ResourceBudget usual(kLeastMaxMemory);
  EXPECT_EQ(usual.room(), ResourceBudget::kMostBytes);
  EXPECT_EQ(ResourceBudget(2 * ResourceBudget::kMostBytes).room(), 2 * ResourceBudget::kMostBytes);
  EXPECT_THAT(error_of(usual.hold(~std::uint64_t{0}, 2)), HasSubstr("a higher OpenOptions::max_memory"));
  EXPECT_FALSE(usual.work(0));
}

TEST(ResourceBudget, EachReaderPaysForWhatItCannotStream) {
  // With nearly all of it spent, small files stand for huge ones.
  const auto error = [](const std::string& file) {
    constexpr std::uint64_t kLeft = 4 << 20;
    ResourceBudget budget(0, kLeft);
    must(budget.hold(budget.room() - kLeft));
    const OpenOptions options{.voxelize = {.resolution = 32}};
    return error_of(
        read_any_format(find_format(&Format::recognize, as_bytes(file)), as_bytes(file), {{}, options, budget}));
  };
  const auto pins = [](int count) {
    const std::string top_and_bottom = octets({1, 1, 1, 0, 0, 0, 16, 0, 1, 1, 1, 0, 255, 7, 32, 0});
    return "Kvxl" + raw(100, 100, 2048, 0, 0, 0, 2 * count) + repeated(top_and_bottom, count) + std::string(400, 0) +
           repeated(raw(2), count) + repeated(raw(0), 5000 - count);
  };
  const auto values = [](int count) { return heaped_gltf(1, R"("extras": [)" + repeated("0,", count) + "0]"); };
  const auto fans = [](int corners) { return "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf" + repeated(" 1", corners); };
  const auto hall = [](int scale) {
    MadeMap map = MadeMap::room();
    for (MadeBrush& brush : map.models.front()) brush = {scale * brush.low, scale * brush.high};
    return map.file();
  };
  const std::vector<std::array<std::string, 2>> pairs{
      {pins(1), pins(20)},
      {litematic_of(1, 64, 1, 64), litematic_of(1, 1 << 16, 1, 1)},
      {heaped_gltf(2), heaped_gltf(1000)},
      {values(100), values(50'000)},
      {fans(8), fans(4096)},
      {hall(1), hall(16)},
  };
  for (int row = 0; const auto& [modest, greedy] : pairs) {
    EXPECT_EQ(error(modest), "(no error)") << row;
    EXPECT_THAT(error(greedy), HasSubstr("than the limit")) << row;
    ++row;
  }
}

TEST(ResourceBudget, ChunksOfASaveThatShareOneBombPayForItEachTime) {
  const std::string bomb = made::region({{0, '\2' + made::deflated(std::string(1 << 20, 0), false)}});
  const TempDir dir;
  dir.write("r.0.0.mca", patched(bomb, 0, repeated(bomb.substr(0, 4), 1024)));
  ResourceBudget budget(0, 0);
  EXPECT_THAT(error_of(minecraft::SavePlan::of({minecraft::RegionFile(dir / "r.0.0.mca")}, budget)),
              HasSubstr("more work than the limit"));
}

TEST(Images, ThoseThatLieOrAskForTooMuchAreRefusedBeforeTheyAreDecoded) {
  const auto error = [](const std::string& file) {
    ResourceBudget budget;
    return error_of(decode_image(as_bytes(file), kMaxImagePixels, budget));
  };
  const std::string valid = png_file(1, 1, std::string(5, 0));
  const std::string jpeg = "\xff\xd8\xff\xc2" + octets({0, 11, 8, 16, 0, 16, 0, 1, 1, 17, 0});
  const std::vector<Excess> images{
      {valid, "(no error)"},
      {patched(valid, 33, big_endian_word(1500 << 20)), "wrong length"},
      {png_file(1, 1, std::string(1 << 16, 0)), "more than its size needs"},
      {png_file(16000, 16000, ""), "data is damaged"},
      {jpeg + repeated("\xff\xda", 10'000), "more work than the limit"},
      {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9 +X 9\n" + octets({2, 2, 0, 9}), "cut short"},
      {"P6 2 2 65535\n" + std::string(24, 0), "16 bits"},
      {"RIFF....WEBP", "not a PNG"},
  };
  for (const auto& [file, words] : images) EXPECT_THAT(error(file), HasSubstr(words));
}

}  // namespace
}  // namespace cairn
