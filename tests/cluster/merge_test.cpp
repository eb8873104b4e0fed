#include <gmock/gmock.h>

#include <random>

#include "cairn/edit.hpp"
#include "cairn/io.hpp"
#include "minecraft/made_saves.hpp"
#include "store/database.hpp"
#include "store/hills.hpp"
#include "store/shard_bounds.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

using Words = std::vector<std::string>;

/// Generates specks, poles and wires of colours, glass and a material. Whether these survive a tier depends most on
/// their neighbours.
class Litter : public Generator {
 public:
  Box bounds() const override { return {{-300, -20, -280}, {339, 43, 299}}; }
  std::vector<Material> materials() const override { return {Hills::ore(), Hills::water()}; }

  Result<void> generate(ColumnWriter& column) const override {
    const Box& cells = column.bounds();
    std::minstd_rand random(CellHash{}(cells.min));
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    for (int count = below(4) * 25; count > 0; --count) {
      const Vec3i first = cells.min + Vec3i{below(40) - 8, below(64), below(40) - 8};
      Vec3i last = first + Vec3i{below(3), below(3), below(3)};
      last[below(3)] += below(20);
      const std::array all{
          Substance::uncolored(), Substance::material(below(2)),
          Substance::colored({static_cast<std::uint8_t>(below(256)), 90, 30}, below(2) == 0 ? 255 : 150)};
      column.fill({first, last}, all[below(3)]);
    }
    return {};
  }
};

class Shards : public testing::Test {
 protected:
  /// Runs `job`, whose last word is to be the output, as each of `count` shards. Returns the parts' names.
  Words make_parts(Words job, int count, const std::string& prefix = "p") const {
    Words parts;
    job.insert(job.end(), {"", "--force", "--json", "--shard", ""});
    for (int index = 0; index < count; ++index) {
      job[job.size() - 5] = parts.emplace_back(fmt::format("{}{}.cairn", prefix, index));
      job.back() = fmt::format("{}/{}", index, count);
      run_cairn(dir, job).json();
    }
    return parts;
  }

  Outcome run_merge(Words parts) const {
    parts.insert(parts.begin(), {"merge", "merged.cairn", "--json"});
    return run_cairn(dir, parts);
  }

  /// Compares merged.cairn with whole.cairn: every voxel of every tier, the stored counts and the settings.
  void expect_equal() const {
    const Snapshot whole = must(open(dir / "whole.cairn")).snapshot();
    const Snapshot merged = must(open(dir / "merged.cairn")).snapshot();
    EXPECT_EQ(world_hash(merged), world_hash(whole));
    EXPECT_TRUE(std::ranges::equal(merged.materials(), whole.materials()));
    EXPECT_THAT(must(verify(dir / "merged.cairn")).damage, testing::IsEmpty());
    for (const Index& tier : Internals::state(merged).tiers) EXPECT_NE(tier.counts(), nullptr);
    const auto info = [&](const char* name) {
      auto fields = run_cairn(dir, {"info", name, "--json"}).json();
      fields.erase("file");
      fields.erase("memory_bytes");
      return fields;
    };
    EXPECT_EQ(info("merged.cairn"), info("whole.cairn"));
  }

  /// Returns the merge's report.
  nlohmann::json expect_shards_equal_whole(const Words& job, int count) const {
    Words whole = job;
    whole.insert(whole.end(), {"whole.cairn", "--force", "--json"});
    run_cairn(dir, whole).json();
    Words parts = make_parts(job, count);
    std::ranges::reverse(parts);
    parts.emplace_back("--force");
    const auto report = run_merge(parts).json();
    expect_equal();
    return report;
  }

  /// A region with a chunk in every third slot, of blocks that no other has.
  void write_region(int x, int z, const std::string& rock) const {
    const made::Blocks ground = [&](Vec3i cell) {
      return cell.y > cell.x / 2 + cell.z % 3 ? "air" : std::array<std::string, 2>{rock, "water"}[cell.z / 12];
    };
    made::Members root = made::chunk(0, 0, ground);
    std::map<int, std::string> records{{2, "\2damaged"}};
    for (int slot = 0; slot < 1024; slot += 3) {
      root[2].second = made::integer(32 * x + slot % 32);
      root[3].second = made::integer(32 * z + slot / 32);
      records[slot] = made::record(root);
    }
    std::filesystem::create_directory(dir / "save");
    dir.write(fmt::format("save/r.{}.{}.mca", x, z), made::region(records));
  }

  const TempDir dir;
};

TEST_F(Shards, TerrainMergesToTheWholeAndMostChunksAreOnlyCopied) {
  const auto report = expect_shards_equal_whole({"generate", "--size", "900", "--metres-per-voxel", "0.5"}, 3);
  EXPECT_EQ(report["parts"], 3);
  EXPECT_GT(report["mended_chunks"], 0);
  EXPECT_LT(report["mended_chunks"], must(verify(dir / "merged.cairn")).chunks / 10);
  EXPECT_EQ(run_cairn(dir, {"verify", "p1.cairn"}).status, 0);
  EXPECT_EQ(run_cairn(dir, {"edit", "merged.cairn", "remove", "--sphere", "256,40,256,9"}).status, 0);
}

TEST_F(Shards, ThinThingsOnEveryBorderMergeExactlyUnderEitherRule) {
  const Litter litter;
  for (const auto& [rule, count] :
       {std::pair(LodRule::silhouette, 2), {LodRule::majority, 5}, {LodRule::silhouette, 41}}) {
    CreateOptions options{.lod_rule = rule, .overwrite = true};
    must(create_world(dir / "whole.cairn", litter, options));
    std::vector<std::filesystem::path> parts;
    for (int index = 0; index < count; ++index) {
      options.shard = {index, count};
      must(create_world(parts.emplace_back(dir / fmt::format("{}.cairn", index)), litter, options));
    }
    must(merge(dir / "merged.cairn", parts, {.max_memory = kLeastMaxMemory, .overwrite = true}));
    expect_equal();
  }
}

TEST_F(Shards, ASaveMergesWithAllItsBlocksAndCountsItsDamageOnce) {
  write_region(-1, 0, "stone");
  write_region(0, 0, "granite");
  write_region(900, -70, "clay");
  dir.write("save/r.5.5.mca", "cut short");
  expect_shards_equal_whole({"convert", "save"}, 4);
  EXPECT_EQ(run_cairn(dir, {"info", "merged.cairn", "--json"}).json()["skipped"],
            nlohmann::json({{"damaged_chunks", 3}, {"damaged_regions", 1}}));
  expect_shards_equal_whole({"convert", "save", "--region", "-200,2,30,150,9,300", "--lod-rule", "majority"}, 3);

  make_parts({"convert", "save"}, 2);
  write_region(0, 0, "andesite");
  make_parts({"convert", "save"}, 2, "later");
  EXPECT_TRUE(run_merge({"p0.cairn", "later1.cairn"}).refused("later1.cairn: this is part 1/2 of another job"));
}

TEST_F(Shards, AnyInputConvertsInShardsAlsoAtTheEndsOfSpace) {
  must(create_world(dir / "in.cairn", Hills({{-140, -8, -20}, {199, 50, 150}})));
  run_cairn(dir, {"convert", "in.cairn", "in.vox", "--json"}).json();
  expect_shards_equal_whole({"convert", "in.vox"}, 3);
  expect_shards_equal_whole({"convert", "in.cairn", "--tier", "1", "--region", "-99,0,0,170,40,99"}, 2);

  const Box all = Box::everywhere();
  const std::array<Edit, 3> far{Add{Box{all.min, all.min + 9}, Color{255, 0, 0}},
                                Add{Box{all.max - 9, all.max}, Color{0, 255, 0}},
                                Add{Box{{-128, 128, 0}, {255, 255, 127}}, Color{0, 0, 255}}};
  must(must(open(dir / "in.cairn")).apply(far));
  expect_shards_equal_whole({"convert", "in.cairn"}, 5);
}

TEST_F(Shards, OneShardOrMoreShardsThanTilesWillDo) {
  EXPECT_EQ(expect_shards_equal_whole({"generate", "--size", "150"}, 1)["mended_chunks"], 0);
  expect_shards_equal_whole({"generate", "--size", "20"}, 3);
  expect_shards_equal_whole({"convert", "p0.cairn", "--region", "-9,-9,-9,-1,-1,-1"}, 1);
}

TEST_F(Shards, AMissingRepeatedOrForeignPartIsRefusedByName) {
  const Words job{"generate", "--size", "140"};
  make_parts(job, 3);
  make_parts(job, 2, "halves");
  make_parts({"generate", "--size", "140", "--seed", "2"}, 3, "seed");
  make_parts({"generate", "--size", "140", "--lod-rule", "majority"}, 3, "rule");
  run_cairn(dir, {"generate", "whole.cairn", "--size", "8", "--json"}).json();
  dir.write("notes.txt", "not a world");
  for (const char* name : {"copy.cairn", "edited.cairn", "damaged.cairn"}) dir.write(name, dir.read("p1.cairn"));
  run_cairn(dir, {"edit", "edited.cairn", "add", "--sphere", "0,300,0,2", "--color", "ff0000", "--json"}).json();
  must(must(Database::open(dir / "damaged.cairn"))->run_script("UPDATE records SET data = x'0123456789abcdef01'"));

  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"p0.cairn", "p2.cairn"}, "missing part 1/3"},
      {{"p1.cairn"}, "missing parts 0/3, 2/3"},
      {{"p0.cairn", "p1.cairn", "p2.cairn", "copy.cairn"}, "copy.cairn: part 1/3 is repeated: p1.cairn"},
      {{"seed0.cairn", "p1.cairn", "p2.cairn"}, "seed0.cairn: this is part 0/3 of another job than p1.cairn"},
      {{"p0.cairn", "rule1.cairn", "p2.cairn"}, "rule1.cairn: this is part 1/3 of another job"},
      {{"p0.cairn", "halves1.cairn", "p2.cairn"}, "halves1.cairn: this is part 1/2 of another job"},
      {{"p0.cairn", "whole.cairn"}, "whole.cairn: this is a whole world"},
      {{"p0.cairn", "notes.txt"}, "notes.txt: this is not a .cairn world"},
      {{"p0.cairn", "gone.cairn"}, "gone.cairn: cannot open it"},
      {{"p0.cairn", "edited.cairn", "p2.cairn"}, "edited.cairn: this part has been edited"},
      {{"p0.cairn", "damaged.cairn", "p2.cairn"}, "cairn: damaged.cairn: the "},
      {{}, "PART is required"},
  };
  for (const auto& [parts, words] : mistakes) EXPECT_TRUE(run_merge(parts).refused(words)) << words;
  EXPECT_FALSE(std::filesystem::exists(dir / "merged.cairn"));

  dir.write("merged.cairn", "precious");
  EXPECT_TRUE(run_merge({"p0.cairn", "p1.cairn", "p2.cairn"}).refused("--force"));
  EXPECT_TRUE(run_merge({"p0.cairn", "merged.cairn", "--force"}).refused("both the output and a part"));
  EXPECT_EQ(dir.read("merged.cairn"), "precious");
}

TEST_F(Shards, AShardIsKOfNAndWritesACairnFile) {
  for (const char* shard : {"2/2", "-1/2", "0/0", "1", "1/2/3", "0/10001"}) {
    EXPECT_TRUE(run_cairn(dir, {"generate", "a.cairn", "--shard", shard}).refused("K from 0 to N - 1")) << shard;
  }
  EXPECT_TRUE(run_cairn(dir, {"convert", "a.vox", "a.glb", "--shard", "0/2"}).refused("writes a .cairn part"));
  EXPECT_FALSE(save(Snapshot(), dir / "a.npy", {.shard = Shard{0, 2}}));
  EXPECT_THAT(error_of(create_world(dir / "a.cairn", Litter(), {.shard = Shard{2, 2}})), testing::HasSubstr("2/2"));
}

TEST(BoundsOfShards, ShareOutALopsidedWorldEvenlyAndEachTileOnce) {
  constexpr int kShards = 7;
  std::vector<TileLoad> loads{{{-200'000, 0, 5}, 1}, {{90, 0, 200'000}, 1}};
  for_each_cell({{-30, 0, -20}, {69, 0, 59}}, [&](Vec3i tile) { loads.push_back({tile, tile.x < 0 ? 64u : 8u}); });
  std::array<std::uint64_t, kShards> weights{};
  std::vector<int> owners(loads.size());
  for (int index = 0; index < kShards; ++index) {
    const ShardBounds shard_bounds = ShardBounds::of({index, kShards}, loads);
    for (std::size_t i = 0; i < loads.size(); ++i) {
      if (!shard_bounds.has_tile(loads[i].tile)) continue;
      weights[index] += loads[i].weight;
      ++owners[i];
    }
  }
  EXPECT_THAT(owners, testing::Each(1));
  EXPECT_LT(std::ranges::max(weights), std::ranges::min(weights) * 5 / 4);
}

}  // namespace
}  // namespace cairn
