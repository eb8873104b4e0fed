#include <gmock/gmock.h>

#include "cairn/render.hpp"
#include "publish/pack_writer.hpp"
#include "publish/published_world.hpp"
#include "store/stored_file.hpp"

namespace cairn {
namespace {

using published::PackSource;
using testing::HasSubstr;

/// A published world that is wide enough for its finer tiers to lie beyond the first pack.
class PublishedPacks : public testing::Test {
 protected:
  PublishedPacks() {
    must(create_world(folder / "w.cairn", Hills({{-300, -8, -260}, {339, 50, 299}})));
    world = must(open(folder / "w.cairn")).snapshot();
    must(published::write_packs(Internals::state(world), [&](std::uint32_t number, Bytes file) {
      EXPECT_TRUE(packs.try_emplace(number, file.begin(), file.end()).second);
      return Result<void>();
    }));
  }

  /// Draws until nothing more is wanted, and returns how many packs that took.
  std::size_t stream(const PackSource::Opened& opened, const RenderOptions& options, Frame& frame) const {
    Renderer renderer;
    for (std::size_t fetched = 0;;) {
      must(renderer.draw(opened.world, options, frame));
      const std::vector<std::uint32_t> wanted = opened.source->take_wanted();
      if (wanted.empty()) return fetched;
      for (const std::uint32_t number : wanted) must(opened.source->supply(number, packs.at(number)));
      fetched += wanted.size();
    }
  }

  const TempDir folder;
  Snapshot world;
  std::map<std::uint32_t, Blob> packs;
};

TEST_F(PublishedPacks, HoldEveryVoxelOfEveryTierAndRefuseWhatIsNotThem) {
  const auto opened = must(PackSource::open(packs.at(0), kDefaultMaxMemory));
  EXPECT_EQ(Internals::state(opened.world).tiers[0].chunk({0, 0, 0}).error().code, ErrorCode::busy);

  EXPECT_THAT(error_of(opened.source->supply(1, packs.at(2))), HasSubstr("checksum"));
  EXPECT_THAT(error_of(opened.source->supply(1, {packs.at(1).begin(), packs.at(1).end() - 1})), HasSubstr("checksum"));
  const Bytes page = as_bytes("<!doctype html><title>Not found</title>");
  EXPECT_THAT(error_of(PackSource::open({page.begin(), page.end()}, kDefaultMaxMemory)), HasSubstr("something else"));
  EXPECT_THAT(error_of(PackSource::open(published::encode_pack(0, {}), kDefaultMaxMemory)), HasSubstr("rules"));

  for (const auto& [number, file] : packs) must(opened.source->supply(number, file));
  EXPECT_EQ(world_hash(opened.world), world_hash(world));
}

TEST_F(PublishedPacks, AViewFetchesAPartAndEndsAsTheStillImage) {
  const RenderOptions still{.size = {160, 120}, .camera = Camera{.eye = {-200, 90, -200}, .target = {-260, 20, -230}}};
  RenderOptions streamed = still;
  streamed.wait_for_data = false;
  const auto opened = must(PackSource::open(packs.at(0), kDefaultMaxMemory));
  Frame frame;
  EXPECT_THAT(stream(opened, streamed, frame), testing::AllOf(testing::Gt(0), testing::Lt(packs.size() / 2)));
  EXPECT_TRUE(frame.image == must(render(world, still)));
}

TEST_F(PublishedPacks, RationedFramesAreCoarseAtFirstAndCatchUp) {
  const auto opened = must(PackSource::open(packs.at(0), kDefaultMaxMemory));
  for (const auto& [number, file] : packs) must(opened.source->supply(number, file));
  Renderer renderer;
  Frame frame;
  int frames = 0;
  for (frame.complete = false; !frame.complete && frames < 100; ++frames) {
    opened.source->ration(8);
    must(renderer.draw(opened.world, {.size = {160, 120}, .wait_for_data = false}, frame));
  }
  EXPECT_GT(frames, 2);
  EXPECT_TRUE(frame.image == must(render(world, {.size = {160, 120}})));
}

TEST_F(PublishedPacks, ThoseUnusedTheLongestGiveWayButNeverTheFirst) {
  const auto opened = must(PackSource::open(packs.at(0), 0));
  const auto is_held = [&](std::uint32_t pack) {
    return opened.source->try_chunk(published::Address{pack, 0}.key(0)).has_value();
  };
  for (const std::uint32_t number : {1, 2}) must(opened.source->supply(number, packs.at(number)));
  EXPECT_TRUE(is_held(0) && is_held(2) && !is_held(1));
  EXPECT_THAT(opened.source->take_wanted(), testing::ElementsAre(1));
}

}  // namespace
}  // namespace cairn
