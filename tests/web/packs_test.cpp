#include <gmock/gmock.h>

#include <random>

#include "cairn/render.hpp"
#include "publish/pack_writer.hpp"
#include "store/chunk_codec.hpp"
#include "store/stored_file.hpp"
#include "world/chunk_draft.hpp"
#include "world/looks.hpp"

namespace cairn {
namespace {

using published::PackSource;
using testing::HasSubstr;

class PublishedPacks : public testing::Test {
 protected:
  PublishedPacks() {
    must(create_world(folder / "w.cairn", Hills({{-300, -8, -160}, {139, 50, 99}})));
    world = must(open(folder / "w.cairn")).snapshot();
    std::mutex mutex;
    const auto keep = [&](const published::PackName& name, Bytes file) {
      const std::scoped_lock lock(mutex);
      EXPECT_TRUE(packs.try_emplace(name.path(), file.begin(), file.end()).second);
      return Result<void>();
    };
    head = must(published::write_world(Internals::state(world), keep, {ProgressCallback(), ""}));
  }

  /// Repeats `attempt` and supplies what it wants, until it wants nothing more.
  template <typename Attempt>
  auto until_fetched(Attempt&& attempt) {
    for (;;) {
      auto result = attempt();
      const std::vector<std::string> wanted = source->take_wanted();
      if (wanted.empty()) return must(std::move(result));
      for (const std::string& path : wanted) must(source->supply(path, packs.at(path)));
      fetched += wanted.size();
    }
  }

  Snapshot opened() {
    return until_fetched([&] { return open_head(source, head); }).world();
  }

  const TempDir folder;
  Snapshot world;
  std::map<std::string, Blob> packs;
  published::PackName head;
  std::shared_ptr<PackSource> source = std::make_shared<PackSource>(kDefaultMaxMemory);
  std::size_t fetched = 0;
};

TEST_F(PublishedPacks, AViewFetchesAPartAndEndsAsTheStillImage) {
  const RenderOptions still{.size = {160, 120}, .camera = Camera{.eye = {-200, 90, -100}, .target = {-260, 20, -130}}};
  RenderOptions streamed = still;
  streamed.wait_for_data = false;
  const Snapshot shown = opened();
  Renderer renderer;
  Frame frame;
  until_fetched([&] { return renderer.draw(shown, streamed, frame); });
  EXPECT_LT(fetched, packs.size() * 2 / 3);
  EXPECT_TRUE(frame.image == must(render(world, still)));

  // With no time to spare, each frame still gains a chunk.
  Renderer hurried;
  int frames = 0;
  do {
    source->ration({});
    must(hurried.draw(shown, streamed, frame));
  } while (source->has_rationed() && ++frames < 1000);
  EXPECT_GT(frames, 2);
  EXPECT_TRUE(frame.image == must(render(world, still)));
}

TEST_F(PublishedPacks, RefuseWhatIsNotThemAndGiveWayWhenUnused) {
  EXPECT_EQ(open_head(source, head).error().code, ErrorCode::busy);
  const Blob& file = packs.at(head.path());
  EXPECT_THAT(error_of(source->supply(head.path(), packs.rbegin()->second)), HasSubstr("checksum"));
  EXPECT_THAT(error_of(source->supply(head.path(), {file.begin(), file.end() - 1})), HasSubstr("checksum"));
  const Bytes page = as_bytes("<!doctype html><title>Not found</title>");
  EXPECT_THAT(error_of(source->supply(head.path(), {page.begin(), page.end()})), HasSubstr("something else"));

  source = std::make_shared<PackSource>(200'000);
  const Snapshot shown = opened();
  const Index& voxels = Internals::state(shown).tiers[0];
  const auto fetches_for = [&](int x) {
    fetched = 0;
    until_fetched([&] { return voxels.chunk({x, 0, 0}); });
    return fetched;
  };
  EXPECT_GT(fetches_for(-9), 0);
  EXPECT_EQ(fetches_for(-9), 0);
  for (const Vec3i place : must(Internals::state(world).tiers[0].chunks_in({{-200, 0, -160}, {139, 0, 99}})))
    until_fetched([&] { return voxels.chunk(place); });
  EXPECT_GT(fetches_for(-9), 0);
}

TEST(ModelledChunks, KeepEveryKindOfVoxelAndLookWhereverItLies) {
  const MaterialNames names(std::make_shared<const MaterialList>(
      std::vector<Material>{{.color = {1, 2, 3}}, {.opacity = 0.5f}, {.form = Form::shaped}}));
  std::mt19937 random(3);
  const auto color = [&] {
    return Color{static_cast<std::uint8_t>(random()), static_cast<std::uint8_t>(random()),
                 static_cast<std::uint8_t>(random())};
  };
  const auto material = [&](std::uint32_t id) { return Voxel::of_material(id, (*names.table())[id]); };
  const auto scattered = [&](int count, const std::function<Voxel()>& value) {
    ChunkDraft draft;
    for (int i = 0; i < count; ++i) draft.set(Vec3i(random(), random(), random()), value());
    return draft.finish();
  };
  std::vector<Chunk> chunks;
  for (const int count : {1, 3000, 40000}) {
    Looks looks;
    for (int face = 0; face < 6; face += 2)
      looks.channels[face] = scattered(200, [&] { return random() % 3 == 0 ? material(2) : Voxel::colored(color()); });
    looks.channels[Looks::kDrop] = scattered(200, [&] { return Looks::of_number(static_cast<int>(1 + random() % 7)); });
    looks.channels[Looks::kCoverage] =
        scattered(count / 9, [&] { return Looks::of_number(static_cast<int>(1 + random() % 255)); });
    const auto any = [&] {
      return std::array{Voxel::uncolored(), Voxel::derived(color()),
                        Voxel::colored(color(), static_cast<std::uint8_t>(random())), Voxel::colored({}),
                        material(static_cast<std::uint32_t>(random() % 3))}[random() % 5];
    };
    chunks.push_back(scattered(count, any).with_looks(looks.channels));
  }
  Packer packer;
  Blob file = published::encode_chunk_pack(chunks, published::Coding::modelled, names, packer);
  const std::vector<Chunk> decoded = must(published::decode_chunk_pack(file, names, packer));
  ASSERT_EQ(decoded.size(), chunks.size());
  for (std::size_t i = 0; i < chunks.size(); ++i)
    EXPECT_TRUE(encode_chunk(decoded[i], names) == encode_chunk(chunks[i], names)) << i;
  file.resize(file.size() / 2);
  EXPECT_FALSE(published::decode_chunk_pack(file, names, packer));
}

}  // namespace
}  // namespace cairn
