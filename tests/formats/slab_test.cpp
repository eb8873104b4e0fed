#include <gmock/gmock.h>

#include <random>

#include "base/bytes.hpp"
#include "formats/files.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

Color shade_or_black(std::mt19937& random) {
  return random() % 8 == 0 ? Color{} : shade(static_cast<int>(random() % 5000));
}

/// Writes a random column, with every kind of span, and puts what it means into `model`.
std::string random_column(std::mt19937& random, int height, int x, int z, VoxelModel& model) {
  std::string bytes;
  for (int air = 0, depth = 0;; air = depth) {
    const auto some = [&](int most) { return static_cast<int>(random() % (std::min(most, height - depth) + 1)); };
    std::string colors;
    const auto solid = [&](int count, bool colored) {
      for (int i = 0; i < count; ++i) {
        const Color color = shade_or_black(random);
        model.set({x, height - 1 - depth++, z}, colored ? Voxel::colored(color) : Voxel::uncolored());
        if (colored) colors += octets({color.b, color.g, color.r, 0});
      }
    };
    depth = std::min(depth + (random() % 3 == 0 ? 0 : some(height / 2)), height - 1);
    const int first = depth;
    solid(std::max(some(3), depth == 0 ? 1 : 0), true);
    const int last = depth - 1;
    const bool ends = height - depth < 12;
    solid(ends ? height - depth : some(6), false);
    if (!ends) solid(some(2), true);
    bytes += octets({ends ? 0 : 1 + static_cast<int>(colors.size() / 4), first, last, air}) + colors;
    if (ends) return bytes;
  }
}

TEST(Slabs, CavesOverhangsEmptySpansAndBlackEqualAPlainModel) {
  std::mt19937 random(1);
  for (const SlabSize size : {SlabSize{35, 34, 64}, {3, 5, 256}, {1, 1, 1}, {33, 2, 40}}) {
    VoxelModel model;
    std::string columns;
    for (int i = 0; i < size.width * size.depth; ++i) {
      columns += random_column(random, size.height, i % size.width, i / size.width, model);
    }
    // The model's world has its colours derived the general way, which the reader's short cut must equal.
    const Snapshot read = must(from_slabs(as_bytes(columns), size)).snapshot();
    EXPECT_TRUE(voxels_of(read).voxels == voxels_of(model.snapshot()).voxels) << size.height;
  }
}

TEST(Slabs, AnAceOfSpadesMapIsNotMirroredAndColourRunsDownItsCliffs) {
  const std::string water = octets({0, 63, 63, 0, 255, 0, 0, 128});
  const std::string tower = octets({0, 10, 10, 0, 3, 2, 1, 128});
  const TempDir dir;
  dir.write("map", repeated(water, 2 * 512 + 7) + tower + repeated(water, 510 * 512 - 8));
  const auto info = run_cairn(dir, {"info", "map", "--json"}).json();
  EXPECT_EQ(info["format"], "aos-vxl");
  EXPECT_EQ(info["voxels"], 512 * 512 + 53);
  EXPECT_EQ(
      run_cairn(dir, {"get", "map", "--at=7,54,2", "--at=7,53,2", "--at=7,20,2", "--at=2,0,7"}).out,
      "7,54,2: air, above solid at y = 53\n7,53,2: solid, #010203\n7,20,2: solid, #010203\n2,0,7: solid, #0000ff\n");
}

TEST(Slabs, AVoxlapCameraIsKeptInCairnsAxesUnlessItGivesNoView) {
  const std::string column = octets({0, 255, 255, 0, 1, 1, 1, 128});
  const Camera camera =
      snapshot_from(voxlap_header(1, 1, {1, 2, 6}, {0, 1, 0}) + column).source().camera.value_or(Camera{});
  EXPECT_EQ(camera.eye, Vec3d(1, 250, 2));
  EXPECT_EQ(camera.target, Vec3d(1, 250, 3));
  EXPECT_EQ(camera.up, Vec3d(0, 1, 0));
  EXPECT_NEAR(camera.fov_degrees, 73.74, 0.01);
  for (const std::string& header : {voxlap_header(1, 1), voxlap_header(1, 1, {1, 2, 3}, {0, 0, 1}),
                                    voxlap_header(1, 1, {std::nan(""), 2, 3}, {0, 1, 0})}) {
    EXPECT_FALSE(snapshot_from(header + column).source().camera);
  }
}

TEST(Slabs, ErrorsNameTheColumn) {
  const std::string columns = repeated(octets({0, 63, 63, 0, 1, 1, 1, 128}), 512 * 512);
  EXPECT_THAT(error_of(world_from(columns.substr(0, 8 * 1027 + 5))),
              testing::HasSubstr("the file ends inside column (3, 2) at byte 8,221"));
  EXPECT_THAT(error_of(world_from(patched(columns, 802, octets({64})))), testing::HasSubstr("column (100, 0)"));
  EXPECT_THAT(error_of(world_from(columns + "abc")), testing::HasSubstr("3 bytes are left over"));
  EXPECT_THAT(error_of(from_slabs(as_bytes(columns), {.height = 257})), testing::HasSubstr("height 257"));
}

}  // namespace
}  // namespace cairn
