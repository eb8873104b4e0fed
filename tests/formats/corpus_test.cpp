#include <gmock/gmock.h>

#include "formats/files.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

std::vector<nlohmann::json> truths_in(std::initializer_list<std::string_view> folders) {
  std::vector<nlohmann::json> found;
  for (const auto& truth : nlohmann::json::parse(file_contents(corpus_file("truth.json")))) {
    const std::string file = truth["file"];
    if (std::ranges::count(folders, file.substr(0, file.find('/'))) != 0) found.push_back(truth);
  }
  EXPECT_GE(found.size(), folders.size());
  return found;
}

std::vector<nlohmann::json> readable_truths() { return truths_in({"aos-vxl", "voxlap-vxl", "kv6", "kvx", "vox"}); }

std::string path_of(const nlohmann::json& truth) { return corpus_file(truth["file"].get<std::string>()); }

/// Converts a position from the file's axes to Cairn's.
Vec3i cell_of(const nlohmann::json& truth, const nlohmann::json& position) {
  const Vec3i p(position[0].get<int>(), position[1].get<int>(), position[2].get<int>());
  return truth["format"] == "vox" ? Vec3i(p.x, p.z, -1 - p.y) : Vec3i(p.x, truth["size"][2].get<int>() - 1 - p.z, p.y);
}

TEST(Corpus, InfoGivesTheTrueCountsAndBounds) {
  CAIRN_NEED_CORPUS();
  for (const auto& truth : readable_truths()) {
    SCOPED_TRACE(path_of(truth));
    const auto info = run_cairn({}, {"info", path_of(truth), "--json", "--threads=3"}).json();
    EXPECT_EQ(info, run_cairn({}, {"info", path_of(truth), "--json", "--threads=1"}).json());
    EXPECT_EQ(info["format"], truth["format"]);
    EXPECT_EQ(info["voxels"], truth["solid_voxels"]);
    EXPECT_EQ(info["exposed_faces"], truth["exposed_faces"]);
    EXPECT_EQ(info["camera"].is_object(), truth.contains("camera"));
    Box box;
    if (truth.contains("min")) box = Box::between(cell_of(truth, truth["min"]), cell_of(truth, truth["max"]));
    if (truth.contains("highest_solid_z")) {
      const int last = truth["size"][0].get<int>() - 1;
      box = {Vec3i(0), cell_of(truth, {last, last, truth["highest_solid_z"]})};
      EXPECT_LE(info["memory_bytes"].get<int>(), 2 * truth["bytes"].get<int>());
    }
    if (box.empty()) continue;
    EXPECT_EQ(info["min"], nlohmann::json({box.min.x, box.min.y, box.min.z}));
    EXPECT_EQ(info["max"], nlohmann::json({box.max.x, box.max.y, box.max.z}));
  }
}

TEST(Corpus, GetGivesEachProbesColour) {
  CAIRN_NEED_CORPUS();
  for (const auto& truth : readable_truths()) {
    std::vector<std::string> arguments{"get", path_of(truth), "--json"};
    for (const auto& probe : truth["probes"]) {
      const Vec3i cell = cell_of(truth, probe["pos"]);
      arguments.insert(arguments.end(), {"--at", fmt::format("{},{},{}", cell.x, cell.y, cell.z)});
    }
    const auto voxels = run_cairn({}, arguments).json()["voxels"];
    for (std::size_t i = 0; i < truth["probes"].size(); ++i)
      EXPECT_EQ(voxels.at(i)["color"], truth["probes"][i]["rgb"]) << truth["file"];
  }
}

/// How many voxels have a stored colour, then the sums of red, green and blue at `bits` bits each.
std::array<std::int64_t, 4> stored_color_totals(const WorldState& state, int bits) {
  std::array<std::int64_t, 4> totals{};
  const auto add = [&](int /*cell*/, Voxel voxel) {
    const auto color = voxel.is_derived() ? std::nullopt : voxel.color(state.materials());
    if (!color) return;
    totals = {totals[0] + 1, totals[1] + (color->r >> (8 - bits)), totals[2] + (color->g >> (8 - bits)),
              totals[3] + (color->b >> (8 - bits))};
  };
  for (const Vec3i place : must(state.tiers[0].chunks_in())) {
    const Chunk chunk = must(state.tiers[0].chunk(place));
    for (int number = 0; number < kChildren; ++number) {
      const Brick brick = chunk.brick(number);
      brick.fill().is_uncolored() ? brick.for_each_detail(add) : brick.for_each_voxel(add);
    }
  }
  return totals;
}

TEST(Corpus, StoredColoursAddUpToTheTrueSums) {
  CAIRN_NEED_CORPUS();
  for (const auto& truth : readable_truths()) {
    const Snapshot snapshot = must(open(path_of(truth))).snapshot();
    const auto totals = stored_color_totals(Internals::state(snapshot), truth["format"] == "kvx" ? 6 : 8);
    EXPECT_EQ(totals[0], truth.value("stored_colour_voxels", truth["solid_voxels"].get<int>())) << truth["file"];
    for (const char* key : {"stored_rgb_sum", "stored_rgb6_sum", "rgb_sum"}) {
      if (!truth.contains(key) || truth[key].is_null()) continue;
      EXPECT_EQ(nlohmann::json({totals[1], totals[2], totals[3]}), truth[key]) << truth["file"];
    }
  }
}

TEST(Corpus, LookalikesAreRefusedByName) {
  CAIRN_NEED_CORPUS();
  for (const auto& truth : truths_in({"refuse"})) {
    const std::string name = truth["format"];
    EXPECT_TRUE(run_cairn({}, {"info", path_of(truth)}).refused("this is a " + name.substr(0, 9)));
  }
}

}  // namespace
}  // namespace cairn
