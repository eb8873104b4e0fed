// Tests the limits of docs/limits.md that take tens of megabytes or more to exceed.

#include <gmock/gmock.h>

#include "bedrock/made_bedrock.hpp"
#include "cairn/cairn.hpp"
#include "cairn/delta.hpp"
#include "formats/files.hpp"
#include "formats/minecraft/save_writer/region_writer.hpp"
#include "minecraft/made_saves.hpp"
#include "render/test_pack.hpp"
#include "store/packer.hpp"
#include "support/program.hpp"
#include "world/entities.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

constexpr int kMebibyte = 1 << 20;

/// Returns a zip64 archive that lists one empty entry `count` times, and states this unpacked size for it.
std::string zip_listing(std::uint64_t count, std::uint64_t size) {
  const std::string local = "PK\3\4" + std::string(22, 0) + raw(1) + "a";
  const std::string entry =
      "PK\1\2" + raw(0, 0, 0, 0, 0, -1, 1 | 12 << 16, 0) + std::string(10, 0) + "a" + raw(1 | 8 << 16, size);
  const std::uint64_t start = local.size();
  const std::uint64_t length = count * entry.size();
  return local + repeated(entry, static_cast<int>(count)) + "PK\6\6" +
         raw(std::uint64_t{44}, 0, 0, 0, count, count, length, start) + "PK\6\7" + raw(0, start + length, 1) +
         "PK\5\6" + raw(0, -1, -1, -1) + std::string(2, 0);
}

/// Returns a delta for an empty world.
Blob delta_with(const Blob& directory) {
  Blob content;
  put(content, std::uint64_t{0});
  put(content, std::uint32_t{0});
  put_varint(content, 2 * directory.size());
  put_bytes(content, directory);
  Blob delta{'C', 'R', 'N', 'D', 1};
  put_bytes(delta, sealed(1, content));
  return delta;
}

TEST(LargeLimits, TextAndItsLines) {
  const TempDir dir;
  dir.write("a.vox", vox_file(vox_model({1, 1, 1}, {{{0, 0, 0}, 1}})));
  dir.write("lines", repeated(gzipped(std::string(kMebibyte - 1, '#') + '\n'), 65));
  EXPECT_TRUE(run_line(dir, "render a.vox -o a.png --path lines").refused("limit for a text file is 64 MiB"));
  dir.write("line", repeated(gzipped(std::string(kMebibyte, '#')), 65));
  dir.write("blocks.json", R"({"shapes": [], "blocks": []})");
  EXPECT_TRUE(run_line(dir, "faces --pairs line --blocks blocks.json").refused("limit for a line is 64 MiB"));
}

TEST(LargeLimits, AZipsEntriesAndTheirSize) {
  const TempDir dir;
  dir.write("a.zip", zip_listing(1, (std::uint64_t{4} << 40) + 1));
  EXPECT_TRUE(run_line(dir, "info a.zip").refused("limit of 4 TiB"));
  dir.write("a.zip", zip_listing(4'000'001, 0));
  // The entries would take a gigabyte to read.
  EXPECT_TRUE(run_line(dir, "info a.zip --threads 1", {.memory_bytes = 512 << 20}).refused("limit of 4000000 files"));
}

TEST(LargeLimits, NbtAndTheFilesOfASave) {
  using namespace made;
  const TempDir dir;
  resize_file(dir.write("a.nbt", nbt_file(structure({{{0, 0, 0}, "stone"}}, {}))), (std::uint64_t{4} << 30) + 1);
  EXPECT_TRUE(run_line(dir, "info a.nbt").refused("limit of 4 GiB"));

  write_within(dir, "save/region/r.0.0.mca", region({{0, solid_chunk(0, 0, "stone")}}));
  write_within(dir, "save/level.dat", repeated(gzipped(std::string(kMebibyte, 0)), 65));
  EXPECT_THAT(run_line(dir, "info save").err, HasSubstr("limit of 64 MiB"));

  std::map<int, std::string> external;
  for (int x = 0; x < 5; ++x) {
    external[x] = "\x82";
    resize_file(dir.write(fmt::format("c.{}.0.mcc", x), ""), std::uint64_t{60} * kMebibyte);
  }
  dir.write("r.0.0.mca", region(external));
  EXPECT_THAT(run_line(dir, "info r.0.0.mca").err, HasSubstr("limit of 256 MiB together"));
}

TEST(LargeLimits, BlockStates) {
  const auto distinct = [](int count) {
    std::vector<made::StructureCell> cells(count);
    for (int i = 0; i < count; ++i) cells[i] = {{i & 127, i >> 14, i >> 7 & 127}, fmt::format("m:{}", i)};
    return made::nbt_file(made::structure(cells, {{"DataVersion", made::integer(3955)}}));
  };
  const TempDir dir;
  dir.write("a.nbt", distinct((1 << 16) + 1));
  EXPECT_THAT(run_line(dir, "convert a.nbt a.litematic").err, HasSubstr("limit of 65536 states"));
  EXPECT_FALSE(exists(dir / "a.litematic"));
  dir.write("a.nbt", distinct((1 << 20) + 1));
  EXPECT_TRUE(run_line(dir, "info a.nbt").refused("limit of 1048576 different block states"));
}

TEST(LargeLimits, BlockEntitiesAndEntities) {
  using namespace made;
  std::vector<StructureCell> chests(6);
  for (int i = 0; i < std::ssize(chests); ++i)
    chests[i] = {{32 * i, 0, 0}, "chest", {{"id", text("chest")}, {"a", bytes(std::string(kMebibyte, 1))}}};
  const TempDir dir;
  dir.write("a.nbt", nbt_file(structure(chests, {{"DataVersion", integer(3955)}})));
  EXPECT_TRUE(run_line(dir, "convert a.nbt a.schem --max-memory 16M").refused("a third of the memory cap"));
  EXPECT_FALSE(exists(dir / "a.schem"));

  const Entity giant{.nbt = Blob(Chunk::kMaxPayloadBytes)};
  EXPECT_THAT(error_of(entity_leaf({&giant, 1})), HasSubstr("limit of 256 MiB"));
  constexpr int kVersion1x14 = 1976;
  EXPECT_THAT(
      error_of(must(minecraft::RegionWriter::open(dir / "r.0.0.mca")).put({0, 0}, Blob(kMebibyte), kVersion1x14)),
      HasSubstr("limit of 1 MiB"));
}

TEST(LargeLimits, ABedrockLogsEntriesAndRecords) {
  using namespace made_bedrock;
  using made_bedrock::Database;
  const TempDir dir;
  const auto info_with = [&](const std::string& batch) {
    Files files = Database().files();
    files[Database::kLog] = log_file({batch});
    write_files(dir / "w", files);
    return run_line(dir, "info w");
  };
  // Two zeros delete the empty key.
  constexpr std::size_t kEntries = (1 << 22) + 1;
  EXPECT_TRUE(info_with(little_endian(1, 8) + little_endian(kEntries) + std::string(2 * kEntries, 0))
                  .refused("limit of 4194304 entries"));

  // A fragment that fills a block and continues a record can be repeated.
  constexpr std::size_t kBlock = 32768;
  const std::string start = log_file({std::string(3 * kBlock, 0)});
  dir.write(std::string("w/") + Database::kLog, start.substr(0, kBlock) + repeated(start.substr(kBlock, kBlock), 8200));
  EXPECT_TRUE(run_line(dir, "info w").refused("a record passes the limit of 256 MiB"));
}

TEST(LargeLimits, TheFacesOfAllBlockModels) {
  TestPack pack;
  const std::string element = R"({"from": [0, 0, 0], "to": [8, 8, 8], "faces": {"up": {"texture": "#0"}}})";
  pack.model("many",
             R"({"textures": {"0": "block/white"}, "elements": [)" + repeated(element + ",", 8191) + element + "]}");
  World world;
  for (int i = 0; i < 490; ++i) {
    pack.files[fmt::format("assets/mod/blockstates/{}.json", i)] = R"({"variants": {"": {"model": "block/many"}}})";
    must(world.apply(Add{Box{{i, 0, 0}, {i, 0, 0}}, must(block_material(fmt::format("mod:{}", i)))}));
  }
  EXPECT_THAT(error_of(render(world.snapshot(), {.size = {4, 4}, .blocks = pack.opened()})),
              HasSubstr("limit of 4000000 faces"));
}

TEST(LargeLimits, ADeltasMaterialsAndChunks) {
  World world;
  Blob directory;
  put_varint(directory, (1 << 24) + 1);
  EXPECT_THAT(error_of(apply_delta(world, delta_with(directory))), HasSubstr("limit of 16777216 materials"));

  // Each record is one chunk further along Z, and has no runs.
  directory = {0};
  put_bytes(directory, as_bytes(repeated(octets({0, 0, 0, 2, 0}), (1 << 22) + 1)));
  EXPECT_THAT(error_of(apply_delta(world, delta_with(directory))), HasSubstr("limit of 4194304 chunks"));

  constexpr int kLevel = 4;  // Its cell is 256 chunks wide.
  Node root;
  root.add(0, Slot::of(Chunk(Voxel::uncolored()), kLevel));
  const Index solid({std::make_shared<const Node>(std::move(root)), kLevel, {0, 0, 0}}, nullptr, 0);
  EXPECT_THAT(error_of(DeltaEncoder(Snapshot()).encode(Internals::snapshot({.tiers = {solid}}))),
              HasSubstr("limit of 4194304 chunks"));
}

}  // namespace
}  // namespace cairn
