#include <gmock/gmock.h>

#include <random>

#include "cairn/blocks.hpp"
#include "cairn/edit.hpp"
#include "formats/files.hpp"
#include "support/corpus.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

using testing::Pair;
using testing::UnorderedElementsAre;

/// Saves a world and opens the file.
struct RoundTrip {
  RoundTrip(const Snapshot& world, const std::string& extension, const SaveOptions& options = {}) {
    const TempDir folder;
    lost = must(save(world, folder / ("out" + extension), options));
    bytes = folder.read("out" + extension);
    read = must(open(folder / ("out" + extension))).snapshot();
  }

  Losses lost;
  std::string bytes;
  Snapshot read;
};

/// Caves, overhangs, black, buried colours and uncoloured rock, with no symmetry, on a floor of the given width.
VoxelModel rough_ground(int seed, int floor = 40) {
  std::mt19937 random(seed);
  VoxelModel model;
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  const auto color = [&] { return Voxel::colored(below(9) == 0 ? Color{} : shade(below(200))); };
  model.fill({{0, 0, 0}, {floor - 1, 0, floor - 1}}, Voxel::colored(shade(1)));
  for (int lump = 0; lump < 30; ++lump) {
    const Vec3i corner(below(30), 1 + below(40), below(30));
    const Box box{corner, corner + Vec3i(below(10), below(23), below(10))};
    for_each_cell(box, [&](Vec3i cell) {
      const Voxel solid = cell.y == box.max.y || below(5) == 0 ? color() : Voxel::uncolored();
      model.set(cell, lump % 4 == 3 ? Voxel{} : solid);
    });
  }
  for (auto& [cell, voxel] : model.voxels) {
    if (voxel.is_uncolored() && model.at(cell + Vec3i(0, 1, 0)).is_air()) voxel = color();
  }
  return model;
}

/// The parameters of the test suite that every voxel format goes through.
struct WriterCase {
  std::string name;
  std::string extension;
  std::vector<std::string> corpus;  ///< The folders of its own files.
  std::optional<VxlDialect> dialect;
};

class EveryWriter : public testing::TestWithParam<WriterCase> {
 protected:
  static const std::string& extension() { return GetParam().extension; }
  static SaveOptions options() { return {.dialect = GetParam().dialect}; }

  /// A map's floor must be solid, so the floor is all that writing may add.
  static std::uint64_t added_floor(const RoundTrip& trip) {
    return trip.lost.contains("air_in_lowest_layer") ? trip.lost.at("air_in_lowest_layer") : 0;
  }
};

TEST_P(EveryWriter, RoughGroundReadsBackInItsPlaceWithEveryColour) {
  const Snapshot world = rough_ground(1).snapshot();
  const RoundTrip trip(world, extension(), options());
  EXPECT_EQ(trip.read.source().format, GetParam().name);
  EXPECT_EQ(must(diff(world, trip.read)), (Difference{.added = added_floor(trip)}));
  EXPECT_EQ(trip.lost.size(), extension() == ".vxl" ? 1 : 0);
}

TEST_P(EveryWriter, TheProgramWritesTheSameBytesAtAnyThreadCountAndReplacesOnlyByForce) {
  const TempDir folder;
  must(save(rough_ground(2).snapshot(), folder / "in.cairn"));
  const std::string out = "a map é" + extension();
  std::vector<std::string> arguments{"convert", "in.cairn", out, "--json"};
  if (GetParam().dialect) arguments.emplace_back("--dialect=voxlap");
  const auto with = [&](std::initializer_list<std::string> more) {
    auto all = arguments;
    all.insert(all.end(), more);
    return run_cairn(folder, all);
  };
  with({"--threads=1"}).json();
  const std::string first = folder.read(out);
  EXPECT_TRUE(with({}).refused("--force"));
  with({"--threads=3", "--force"}).json();
  EXPECT_TRUE(folder.read(out) == first);
  EXPECT_EQ(run_cairn(folder, {"info", out, "--json"}).json()["format"], GetParam().name);
}

TEST_P(EveryWriter, WhatItCannotHoldIsCountedAndStrictLeavesNoFile) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {2, 0, 0}}, model.add(must(block_material("stone"))));
  model.set({0, 1, 0}, model.add({.opacity = 0}));
  const TempDir folder;
  must(save(model.snapshot(), folder / "in.cairn"));
  EXPECT_TRUE(run_cairn(folder, {"convert", "in.cairn", "out" + extension(), "--strict"}).refused("block_states: 3"));
  EXPECT_THAT(folder.names(), testing::ElementsAre("in.cairn"));
  const RoundTrip trip(model.snapshot(), extension());
  EXPECT_EQ(trip.lost.at("block_states"), 3);
  EXPECT_EQ(trip.lost.at("invisible_voxels"), 1);
  EXPECT_FALSE(must(trip.read.view().solid({0, 1, 0})));
}

TEST_P(EveryWriter, AWorldThatIsTooLargeIsRefusedAndItsRegionIsNot) {
  VoxelModel model;
  const Vec3i far(std::numeric_limits<int>::max() - 3, -70, std::numeric_limits<int>::min());
  model.fill({far, far + Vec3i(3, 2, 1)}, Voxel::colored(shade(7)));
  model.set({0, 0, 0}, Voxel::colored(shade(8)));
  const TempDir folder;
  if (extension() == ".vox") {
    EXPECT_EQ(must(diff(model.snapshot(), RoundTrip(model.snapshot(), ".vox").read)), Difference{});
  } else {
    EXPECT_THAT(error_of(save(model.snapshot(), folder / ("a" + extension()), options())),
                testing::HasSubstr("SaveOptions::region"));
  }
  const RoundTrip trip(model.snapshot(), extension(), {.region = Box{far, far + Vec3i(3, 2, 1)}});
  EXPECT_EQ(must(trip.read.statistics()).voxels, 24 + added_floor(trip));
  EXPECT_EQ(trip.lost.contains("position"), extension() == ".vox");
}

TEST_P(EveryWriter, AnEmptyWorldMakesAFileThatOpens) {
  const RoundTrip trip({}, extension());
  EXPECT_EQ(must(trip.read.statistics()).voxels, added_floor(trip));
}

TEST_P(EveryWriter, EachCorpusFileReadsBackWithNoDifference) {
  CAIRN_NEED_CORPUS();
  for (const std::string& name : GetParam().corpus) {
    for (const auto& file : std::filesystem::directory_iterator(corpus_file(name))) {
      SCOPED_TRACE(file.path());
      const TempDir folder;
      auto lost = run_cairn(folder, {"convert", file.path(), "out" + extension(), "--json"}).json()["lost"];
      const auto skipped = run_cairn(folder, {"info", file.path(), "--json"}).json()["skipped"];
      for (const auto& [kind, count] : skipped.items()) lost.erase(kind);
      EXPECT_EQ(lost.size(), 0) << lost;
      EXPECT_EQ(run_cairn(folder, {"diff", file.path(), "out" + extension()}).status, 0);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, EveryWriter,
                         testing::Values(WriterCase{"aos-vxl", ".vxl", {"aos-vxl"}},
                                         WriterCase{"voxlap-vxl", ".vxl", {"voxlap-vxl"}, VxlDialect::voxlap},
                                         WriterCase{"kv6", ".kv6", {"kv6"}}, WriterCase{"vox", ".vox", {"vox"}}),
                         [](const auto& test) { return test.param.name.substr(0, test.param.name.find('-')); });

/// Reads a map as a game server does, with none of the library's reader: 1 for a solid cell, 2 for a coloured one.
std::vector<std::uint8_t> cells_for_a_server(const std::string& file) {
  std::vector<std::uint8_t> cells(std::size_t{512} * 512 * 64, 1);
  std::size_t at = 0;
  const auto byte = [&](std::size_t offset) { return static_cast<std::uint8_t>(file.at(at + offset)); };
  for (auto column = cells.begin(); column != cells.end(); column += 64) {
    for (int z = 0, words = 1; words != 0;) {
      const int first = byte(1);
      const int end = byte(2) + 1;
      words = byte(0);
      if (z > first || first > end || end > 64) throw std::runtime_error("a span is out of order");
      std::fill(column + z, column + first, 0);
      std::fill(column + first, column + end, 2);
      at += std::size_t{4} * (words == 0 ? 1 + end - first : words);
      if (words == 0) break;
      z = byte(3);
      const int ceiling = z - (words - 1 - (end - first));
      if (ceiling < end || ceiling > z || z > 63) throw std::runtime_error("a span's bottom colours do not fit");
      std::fill(column + ceiling, column + z, 2);
    }
  }
  EXPECT_EQ(at, file.size());
  return cells;
}

TEST(VxlWriter, AStrictReaderFindsTheWaterWholeAndAColourOnAllThatAirTouches) {
  VoxelModel model = rough_ground(3, 20);
  model.fill({{50, 1, 50}, {51, 63, 51}}, Voxel::uncolored());
  const RoundTrip trip(model.snapshot(), ".vxl");
  const std::vector<std::uint8_t> cells = cells_for_a_server(trip.bytes);
  const auto at = [&](Vec3i cell) { return cells[(cell.z * 512 + cell.x) * 64 + 63 - cell.y]; };
  int wrong = 0;
  for_each_cell({{0, 0, 0}, {511, 0, 511}}, [&](Vec3i cell) { wrong += at(cell) == 0 ? 1 : 0; });
  for_each_cell({{1, 1, 1}, {60, 63, 60}}, [&](Vec3i cell) {
    bool needs_color = model.at(cell).is_colored();
    for (int face = 0; face < 6; ++face) {
      const Vec3i beside = cell + normal(static_cast<Face>(face));
      needs_color = needs_color || (beside.y > 0 && model.at(beside).is_air());
    }
    const int solid = needs_color ? 2 : 1;
    wrong += at(cell) != (model.at(cell).is_air() ? 0 : solid) ? 1 : 0;
  });
  EXPECT_EQ(wrong, 0);
  EXPECT_THAT(trip.lost, UnorderedElementsAre(Pair("air_in_lowest_layer", 512 * 512 - 20 * 20)));
}

TEST(VxlWriter, AVoxlapMapKeepsItsDialectSizeCameraAndColumnsOf256Colours) {
  const std::string column = octets({0, 255, 255, 0, 1, 2, 3, 128});
  World world = must(world_from(voxlap_header(3, 2, {1.5, 0.5, 20}, {0.6, 0, 0.8}) + repeated(column, 6)));
  must(world.apply(Add{Box{{1, 0, 1}, {1, 255, 1}}, shade(4)}));
  must(world.apply(Add{Box{{2, 2, 0}, {2, 255, 0}}, shade(5)}));
  const RoundTrip stored(world.snapshot(), ".cairn");
  const RoundTrip trip(stored.read, ".VXL");
  EXPECT_EQ(must(diff(world.snapshot(), trip.read)), Difference{});
  EXPECT_THAT(trip.lost, testing::IsEmpty());
  const Camera camera = trip.read.source().camera.value_or(Camera{});
  EXPECT_EQ(camera.eye, Vec3d(1.5, 236, 0.5));
  EXPECT_NEAR(camera.target.y, 235.2, 1e-9);
}

TEST(Kv6Writer, RecordsAreInTheFilesAxesWithTheirFacesAndASealedHollowStays) {
  VoxelModel model;
  model.fill({{0, 0, 0}, {0, 1, 0}}, Voxel::colored({1, 2, 3}));
  model.set({0, 0, 1}, Voxel::colored({4, 5, 6}));
  const std::string file = RoundTrip(model.snapshot(), ".kv6").bytes;
  EXPECT_EQ(file.substr(0, 32), "Kvxl" + raw(1, 2, 2, 0.5f, 1.0f, 1.0f, 3));
  EXPECT_EQ(file.substr(32, 7), octets({3, 2, 1, 128, 0, 0, 1 + 2 + 4 + 8 + 16}));
  EXPECT_EQ(file.substr(48, 7), octets({6, 5, 4, 128, 1, 0, 1 + 2 + 8 + 16 + 32}));
  EXPECT_EQ(file.substr(56), raw(3) + octets({2, 0, 1, 0}));

  model.fill({{0, 0, 0}, {6, 6, 6}}, Voxel::colored({9, 9, 9}));
  model.set({3, 3, 3}, {});
  EXPECT_EQ(must(diff(model.snapshot(), RoundTrip(model.snapshot(), ".kv6").read)), Difference{});
}

TEST(VoxWriter, SplitsPast256AndReadsBackWhole) {
  for (const auto [side, models] : {std::array{1, 1}, {255, 1}, {256, 1}, {257, 4}}) {
    VoxelModel model;
    const Vec3i corner(-77, 13, -300);
    for (int axis = 0; axis < 3; ++axis) {
      model.fill({corner, corner + (side - 1) * normal(static_cast<Face>(2 * axis + 1))}, Voxel::colored(shade(axis)));
    }
    const RoundTrip trip(model.snapshot(), ".vox");
    EXPECT_EQ(must(diff(model.snapshot(), trip.read)), Difference{}) << side;
    int found = 0;
    for (std::size_t at = 0; (at = trip.bytes.find("XYZI", at + 1)) != std::string::npos;) ++found;
    EXPECT_EQ(found, models) << side;
  }
}

TEST(VoxWriter, EqualColoursKeepTheirIndicesAndMaterialsTheirProperties) {
  VoxelModel model;
  const std::vector<Material> materials{
      {.color = {0, 99, 0}, .palette_index = 9},
      {.color = {0, 99, 0}, .roughness = 0.25, .metalness = 0.5, .palette_index = 200},
      {.color = {1, 2, 3}, .opacity = 0.5, .palette_index = 1},
      {.color = {9, 9, 0}, .emission = 3, .palette_index = 255}};
  for (int x = 0; x < 4; ++x) model.set({x, 0, 0}, model.add(materials[x]));
  model.set({4, 0, 0}, Voxel::colored({7, 7, 7}));
  const RoundTrip trip(model.snapshot(), ".vox");
  for (int x = 0; x < 4; ++x) EXPECT_EQ(*must(trip.read.view().material({x, 0, 0})), materials[x]);
  EXPECT_EQ(must(trip.read.view().stored_color({4, 0, 0})), (Color{7, 7, 7}));
  EXPECT_THAT(trip.lost, testing::IsEmpty());
}

TEST(VoxWriter, ThousandsOfColoursStayCloseAndTheErrorIsReported) {
  VoxelModel model;
  for_each_cell({{0, 0, 0}, {63, 0, 63}}, [&](Vec3i cell) {
    model.set(cell,
              Voxel::colored({static_cast<std::uint8_t>(4 * cell.x), static_cast<std::uint8_t>(100 + 2 * cell.z), 60}));
  });
  model.set({0, 1, 0}, Voxel::colored({0, 0, 255}));
  model.set({1, 1, 0}, Voxel::colored({100, 150, 60}, 128));
  const RoundTrip trip(model.snapshot(), ".vox");
  EXPECT_EQ(trip.lost.at("colors"), must(diff(model.snapshot(), trip.read)).changed);
  int largest = 0;
  double total = 0;
  for (const auto& [cell, voxel] : model.voxels) {
    const Color own = voxel.color({}).value_or(Color{});
    const Color read = must(trip.read.view().stored_color(cell)).value_or(Color{});
    const int error = std::max({std::abs(own.r - read.r), std::abs(own.g - read.g), std::abs(own.b - read.b)});
    largest = std::max(largest, error);
    total += error;
  }
  EXPECT_EQ(trip.lost.at("largest_color_error"), largest);
  EXPECT_LT(total / 4096, 7);
  EXPECT_EQ(must(trip.read.view().stored_color({0, 1, 0})), (Color{0, 0, 255}));
  EXPECT_EQ(must(trip.read.view().material({1, 1, 0}))->opacity, 0.5f);
}

}  // namespace
}  // namespace cairn
