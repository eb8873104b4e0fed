#include <gmock/gmock.h>

#include <random>
#include <thread>

#include "store/cached_source.hpp"
#include "store/chunk_codec.hpp"
#include "store/node_codec.hpp"
#include "store/packer.hpp"
#include "support/fake_source.hpp"
#include "support/results.hpp"
#include "support/voxel_model.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

MaterialNames three_materials(bool reversed = false) {
  std::vector<Material> all{{.color = {1, 2, 3}}, {.color = {1, 2, 3}, .palette_index = 0}, {.opacity = 0}};
  if (reversed) std::ranges::reverse(all);
  return MaterialNames(std::make_shared<const MaterialList>(all));
}

/// Boxes and specks of every kind of voxel.
Chunk varied_chunk(unsigned seed, const MaterialNames& names) {
  std::mt19937 random(seed);
  const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
  const auto cell = [&] { return Vec3i{byte() % 32, byte() % 32, byte() % 32}; };
  const auto voxel = [&] {
    const std::uint32_t id = byte() % 3;
    const Color color{byte(), 9, static_cast<std::uint8_t>(seed % 2 * byte())};
    return std::array{Voxel{},
                      Voxel::uncolored(),
                      Voxel::colored(color),
                      Voxel::colored(color, byte()),
                      Voxel::derived(color),
                      Voxel::derived({}),
                      Voxel::colored({}),
                      Voxel::of_material(id, (*names.table())[id])}[byte() % 8];
  };
  ChunkDraft draft;
  for (int i = 0; i < 12; ++i) {
    const Box box = Box::between(cell(), cell());
    draft.fill(box_mask(box), voxel());
  }
  for (unsigned i = 0; i < seed * seed; ++i) draft.set(cell(), voxel());
  return draft.finish();
}

Blob chunk_bytes(const Chunk& chunk, const MaterialNames& names) {
  Blob all;
  for (const Blob& section : encode_chunk(chunk, names)) put_bytes(all, section);
  return all;
}

TEST(ChunkCodec, EveryVoxelComesBackAndTheBytesIgnoreLayoutAndMaterialIds) {
  const MaterialNames names = three_materials();
  const MaterialNames other = three_materials(true);
  for (unsigned seed = 0; seed < 120; seed += 7) {
    const Chunk chunk = varied_chunk(seed, names);
    const Blob bytes = chunk_bytes(chunk, names);
    const Chunk back = must(decode_chunk(bytes, names));
    ChunkDraft one_by_one;
    for_each_cell(chunk_box({0, 0, 0}), [&](Vec3i cell) {
      const Voxel voxel = chunk.at(cell);
      ASSERT_EQ(back.at(cell), voxel) << seed;
      one_by_one.set(cell,
                     voxel.is_material() ? other.voxel(names.name(voxel.material_id())).value_or(Voxel{}) : voxel);
    });
    EXPECT_EQ(chunk_bytes(one_by_one.finish(), other), bytes) << seed;
  }
}

TEST(ChunkCodec, CutOrAlteredBytesGiveAnErrorOrAWellFormedChunk) {
  const MaterialNames names = three_materials();
  const Blob bytes = chunk_bytes(varied_chunk(20, names), names);
  for (std::size_t size = 0; size < bytes.size(); size += 37)
    EXPECT_FALSE(decode_chunk(Bytes(bytes).first(size), names));
  for (std::size_t at = 0; at < bytes.size(); at += 41) {
    Blob altered = bytes;
    altered[at] ^= static_cast<std::uint8_t>(at | 1);
    const auto chunk = decode_chunk(altered, names);
    EXPECT_TRUE(chunk ? decode_chunk(chunk_bytes(*chunk, names), names).has_value()
                      : chunk.error().code == ErrorCode::damaged);
  }
}

TEST(NodeCodec, WrongLevelsAndImpossibleSummariesAreRefused) {
  const auto accepted = [](const Slot& child) {
    Node node;
    node.add(5, child);
    Blob bytes;
    encode_node(node, MaterialNames(), bytes);
    Cursor input(bytes);
    return decode_node(input, 1, MaterialNames()).has_value();
  };
  EXPECT_TRUE(accepted({make_key(9, 1), {Vec3i(0), Vec3i(1)}, 8}));
  EXPECT_FALSE(accepted({make_key(9, 2), {Vec3i(0), Vec3i(1)}, 8}));  // As a node that holds itself would be.
  EXPECT_FALSE(accepted({make_key(9, 1), {Vec3i(0), Vec3i(1)}, 9}));
  EXPECT_FALSE(accepted({make_key(9, 1), {Vec3i(0), Vec3i(128)}, 8}));
}

TEST(Packing, ABombAndBytesUnderAnotherKeyAreRefused) {
  Packer packer;
  const Blob frame = packer.pack(Sections{Blob(kMaxPlainRecord + 1)});
  EXPECT_THAT(error_of(packer.unpack(frame, kMaxPlainRecord)), testing::HasSubstr("limit"));
  EXPECT_EQ(must(packer.unpack(frame, kMaxPlainRecord + 1)).size(), kMaxPlainRecord + 1);
  EXPECT_TRUE(unsealed(16, sealed(16, frame)));
  EXPECT_FALSE(unsealed(32, sealed(16, frame)));
}

class ChunkCache : public testing::Test {
 protected:
  ChunkCache() {
    VoxelModel model;
    for (int i = 0; i < 2000; ++i) model.set({32 * i, 0, 0}, Voxel::uncolored());
    must(slow->stored(model.state().tiers[0])
             .for_each_chunk(Box::everywhere(), [&](Vec3i, const Slot& slot) -> Result<void> {
               keys.push_back(std::get<StoredKey>(slot.content));
               return {};
             }));
  }

  Result<Chunk> wait_for(StoredKey key) {
    for (;; std::this_thread::yield()) {
      if (auto found = cache.try_chunk(key)) return *found;
    }
  }

  static constexpr std::uint64_t kBytes = 200'000;
  std::shared_ptr<FakeSource> slow = std::make_shared<FakeSource>();
  CachedSource cache{slow, kBytes};
  std::vector<StoredKey> keys;
};

TEST_F(ChunkCache, StaysWithinItsBytesAndKeepsWhatIsInUse) {
  for (const StoredKey key : keys) {
    must(cache.load_chunk(key));
    must(cache.load_chunk(keys[0]));
    ASSERT_LE(cache.memory_bytes(), kBytes);
  }
  EXPECT_EQ(slow->chunk_loads, std::ssize(keys));
}

TEST_F(ChunkCache, LoadsInTheBackgroundAndRemembersAFailure) {
  EXPECT_FALSE(cache.try_chunk(keys[0]).has_value());
  EXPECT_EQ(must(wait_for(keys[0])).voxel_count(), 1);
  slow->fail_chunks = true;
  EXPECT_EQ(error_of(wait_for(keys[1])), FakeSource::kFailure);
  slow->fail_chunks = false;
  EXPECT_EQ(error_of(wait_for(keys[1])), FakeSource::kFailure);
  EXPECT_TRUE(cache.load_chunk(keys[1]));
}

}  // namespace
}  // namespace cairn
