#include "cairn/delta.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "cairn/cairn.hpp"
#include "store/packer.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"
#include "world/entities.hpp"
#include "world/metadata.hpp"

namespace cairn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Box kYard{{-20, -6, -36}, {19, 33, 3}};
constexpr Substance kSentRed = Substance::colored({255, 0, 0});

Material numbered_material(int number) {
  return {.color = {9, 8, 7}, .opacity = number % 3 == 0 ? 0.5f : 1, .user_data = number + 1};
}

/// A cell's value, whatever its material's number.
std::int64_t portable(Substance value, const Snapshot& world) {
  return value.is_material() ? -1 - world.materials()[value.material_number()].user_data : std::int64_t{value.bits()};
}

std::vector<std::int64_t> yard_of(const Snapshot& world, const ReadOptions& options = {}) {
  const Box box = kYard.at_tier(options.tier);
  std::vector<Substance> values(array_size(box));
  must(world.view().read(box, values, options));
  std::vector<std::int64_t> cells;
  cells.reserve(values.size());
  for (const Substance value : values) cells.push_back(portable(value, world));
  return cells;
}

/// Makes random steps, and follows them in a dense array.
class YardEditor {
 public:
  YardEditor(World& world, unsigned seed) : cells(yard_of(world.snapshot())), world_(world), random_(seed) {}

  void step() {
    if (random_() % 5 == 0 && !earlier_.empty() && must(world_.undo())) {
      cells = std::exchange(earlier_, {});
      return;
    }
    std::vector<CellValue> writes;
    const Substance usual = any_value();
    const bool is_noisy = random_() % 3 == 0;
    if (random_() % 3 == 0) {
      for (auto left = 1 + random_() % 40; left != 0; --left) writes.push_back({any_cell(), any_value()});
    } else {
      for_each_cell(Box::between(any_cell(), any_cell()), [&](Vec3i cell) {
        writes.push_back({cell, is_noisy && random_() % 2 == 0 ? any_value() : usual});
      });
    }
    if (must(world_.write(writes)) == 0) return;
    earlier_ = cells;
    const Snapshot now = world_.snapshot();
    for (const auto& [cell, value] : writes) cells[array_index(kYard, cell)] = portable(value, now);
  }

  std::vector<std::int64_t> cells;

 private:
  Vec3i any_cell() { return kYard.min + Vec3i{random_() % 40, random_() % 40, random_() % 40}; }

  Substance any_value() {
    const auto byte = [&] { return static_cast<std::uint8_t>(random_()); };
    switch (random_() % 5) {
      case 0: return Substance::air();
      case 1: return Substance::uncolored();
      case 2: return Substance::colored({byte(), 1, 2});
      case 3: return Substance::colored({3, byte(), 4}, byte());
      default: return material(static_cast<int>(random_() % 12));
    }
  }

  Substance material(int number) {
    if (materials_[number].is_air()) materials_[number] = must(world_.add_material(numbered_material(number)));
    return materials_[number];
  }

  World& world_;
  std::mt19937 random_;
  std::vector<std::int64_t> earlier_;
  std::array<Substance, 12> materials_{};
};

void expect_same_yard(const Snapshot& sent, const Snapshot& received) {
  EXPECT_TRUE(yard_of(received, {.surface_colors = true}) == yard_of(sent, {.surface_colors = true}));
  EXPECT_TRUE(yard_of(received, {.tier = 1}) == yard_of(sent, {.tier = 1}));
  EXPECT_EQ(must(content_hash(received)), must(content_hash(sent)));
}

void keep_in_step(World& sender, World& receiver, unsigned seed) {
  for (int number = 20; number > 5; --number) must(receiver.add_material(numbered_material(number)));
  YardEditor editor(sender, seed);
  DeltaEncoder encoder(sender.snapshot());
  for (int round = 0; round < 8; ++round) {
    const std::vector<std::int64_t> before = editor.cells;
    for (int step = 0; step <= round % 2; ++step) editor.step();
    std::uint64_t changed = 0;
    for (std::size_t i = 0; i < before.size(); ++i) changed += before[i] != editor.cells[i] ? 1 : 0;
    EXPECT_EQ(must(apply_delta(receiver, must(encoder.encode(sender.snapshot())))), changed);
    ASSERT_TRUE(yard_of(receiver.snapshot()) == editor.cells) << "seed " << seed << ", round " << round;
  }
  expect_same_yard(sender.snapshot(), receiver.snapshot());
}

Snapshot endless_terrain(std::uint64_t seed = 1) {
  return must(endless_world(std::make_shared<Terrain>(Terrain::endless(seed))));
}

/// Applies a step to a copy of `base`, and returns its delta.
Blob delta_of(const Snapshot& base, const Edit& edit) {
  World world(base);
  must(world.apply(edit));
  return must(DeltaEncoder(base).encode(world.snapshot()));
}

testing::AssertionResult refuses(World& world, const Blob& delta, ErrorCode code) {
  const Snapshot before = world.snapshot();
  const Result<std::uint64_t> applied = apply_delta(world, delta);
  if (applied || applied.error().code != code) return testing::AssertionFailure() << error_of(applied);
  if (&Internals::full_detail(world.snapshot()) == &Internals::full_detail(before)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the world changed";
}

TEST(Deltas, KeepAWorldWithOtherMaterialNumbersEqualToADenseModel) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    World sender;
    World receiver;
    keep_in_step(sender, receiver, seed);
  }
}

TEST(Deltas, KeepStoredWorldsInStepAndAreSaved) {
  for (const Saving saving : {Saving::immediate, Saving::background}) {
    const TempDir folder;
    World start;
    must(start.apply(Add{Sphere{{0, 9, -9}, 12}, numbered_material(7)}));
    for (const char* name : {"a.cairn", "b.cairn"}) must(save(start.snapshot(), folder / name));
    World sender = must(open(folder / "a.cairn", {.saving = saving}));
    World receiver = must(open(folder / "b.cairn", {.max_memory = kLeastMaxMemory, .saving = saving}));
    keep_in_step(sender, receiver, 11);
    must(receiver.flush());
    expect_same_yard(sender.snapshot(), must(open(folder / "b.cairn")).snapshot());
  }
}

TEST(Deltas, KeepAnEndlessWorldInStepFromItsBytes) {
  World sender(endless_terrain());
  must(sender.set({1'000'000, 50, -1'000'000}, kSentRed));
  const Blob file = must(to_file_bytes(sender.snapshot()));
  EXPECT_LT(file.size(), 200'000);
  World receiver = must(from_file_bytes(file));
  const Snapshot opened = receiver.snapshot();
  EXPECT_TRUE(opened.is_endless());
  EXPECT_EQ(must(opened.view().at({1'000'000, 50, -1'000'000})), kSentRed);
  keep_in_step(sender, receiver, 3);

  const Blob delta = delta_of(endless_terrain(), Add{Sphere{{0, 3000, 0}, 2}, Color{1, 2, 3}});
  for (const Snapshot& base : {endless_terrain(2), Snapshot()}) {
    World other(base);
    EXPECT_TRUE(refuses(other, delta, ErrorCode::invalid_argument));
  }
  EXPECT_THAT(error_of(DeltaEncoder().encode(endless_terrain())), HasSubstr("same generator"));
}

TEST(Deltas, AWorldInMemoryHasTheBytesOfItsFile) {
  const TempDir folder;
  World world;
  YardEditor editor(world, 5);
  for (int step = 0; step < 6; ++step) editor.step();
  const Blob bytes = must(to_file_bytes(world.snapshot()));
  expect_same_yard(world.snapshot(), must(from_file_bytes(bytes)).snapshot());
  World stored = must(open(folder.write("a.cairn", as_text(bytes))));
  expect_same_yard(world.snapshot(), stored.snapshot());
  EXPECT_EQ(must(stored.set({500, 0, 0}, kSentRed)), 1);
}

TEST(Deltas, OneVoxelTakesUnderAHundredBytesEvenWhereItUncoversOtherChunks) {
  for (const Vec3i cell : {Vec3i(5, 5, 5), Vec3i(-2'000'000'000), Vec3i(2'000'000'031)}) {
    World sender;
    const Box ground{cell - 3, cell + 3};
    must(sender.write(ground, std::vector(array_size(ground), Substance::uncolored())));
    must(sender.apply(Add{Box{{ground.min.x, cell.y + 4, ground.min.z}, ground.max + Vec3i(0, 1, 0)}, Color{1, 2, 3}}));
    World receiver(sender.snapshot());
    DeltaEncoder encoder(sender.snapshot());
    for (const Substance value : {Substance::air(), kSentRed, must(sender.add_material(numbered_material(1)))}) {
      must(sender.set(cell, value));
      const Blob delta = must(encoder.encode(sender.snapshot()));
      EXPECT_LT(delta.size(), 100);
      EXPECT_EQ(must(apply_delta(receiver, delta)), 1);
    }
  }
}

TEST(Deltas, ALargeEditSpillsWithinTheCapAndIsNoLargerThanItsFile) {
  const TempDir folder;
  World sender(must(endless_terrain().cropped({{0, 0, 0}, {191, 255, 191}})));
  // A step spills once its chunks pass a sixteenth of the cap, and these take twice that.
  const Box noisy{{0, 0, -64}, {127, 63, -1}};
  std::vector<Substance> noise(array_size(noisy));
  std::mt19937 random(1);
  for (Substance& value : noise)
    value = Voxel::from_bits(static_cast<std::uint32_t>(random()) | 0xFF000000).substance();
  must(sender.write(noisy, noise));
  const Snapshot land = sender.snapshot();
  const Blob delta = must(DeltaEncoder().encode(land));
  EXPECT_LT(delta.size(), must(to_file_bytes(land)).size());
  must(save(Snapshot(), folder / "a.cairn"));
  World stored = must(open(folder / "a.cairn", {.max_memory = kLeastMaxMemory}));
  EXPECT_EQ(must(apply_delta(stored, delta)), must(land.statistics()).voxels);
  EXPECT_TRUE(must(changed_chunks(land, stored.snapshot())).empty());
  EXPECT_TRUE(must(stored.undo()));
  EXPECT_EQ(must(content_hash(stored.snapshot())), must(content_hash({})));

  WorldState small;
  small.memory_cap = 1 << 16;
  World cramped(Internals::snapshot(small));
  EXPECT_TRUE(refuses(cramped, delta, ErrorCode::too_large));
  EXPECT_LT(delta_of({}, Add{Box{Vec3i(0), Vec3i(511)}, Color{1, 2, 3}}).size(), 500);
}

TEST(Deltas, OneForAnotherBaseIsRefusedAndChangesNothing) {
  World sender;
  DeltaEncoder encoder;
  must(sender.set({0, 0, 0}, kSentRed));
  const Blob first = must(encoder.encode(sender.snapshot()));
  must(sender.set({900, 0, 0}, kSentRed));
  const Blob second = must(encoder.encode(sender.snapshot()));

  World receiver;
  EXPECT_TRUE(refuses(receiver, second, ErrorCode::invalid_argument));
  must(apply_delta(receiver, first));
  EXPECT_THAT(error_of(apply_delta(receiver, first)), HasSubstr("already"));
  must(receiver.set({-5000, 7, 7}, kSentRed));
  EXPECT_TRUE(refuses(receiver, second, ErrorCode::invalid_argument));
  must(receiver.set({-5000, 7, 7}, Substance::air()));
  EXPECT_EQ(must(apply_delta(receiver, second)), 1);

  const std::uint64_t steps = receiver.save_status().made;
  EXPECT_EQ(must(apply_delta(receiver, must(encoder.encode(sender.snapshot())))), 0);
  EXPECT_EQ(receiver.save_status().made, steps);
  encoder.set_base({});
  World late;
  EXPECT_EQ(must(apply_delta(late, must(encoder.encode(sender.snapshot())))), 2);
}

TEST(Deltas, EveryCutAndEveryFlippedBitIsRefused) {
  const Blob delta = delta_of({}, Add{Sphere{{0, 0, 0}, 2}, numbered_material(1)});
  constexpr std::size_t kVersionByte = 4;
  constexpr std::size_t kSealedFrom = 13;
  World intact;
  must(apply_delta(intact, delta));
  const std::uint64_t result_hash = must(content_hash(intact.snapshot()));
  World world;
  for (std::size_t at = 0; at < delta.size(); ++at) {
    EXPECT_TRUE(refuses(world, {delta.begin(), delta.begin() + std::ptrdiff_t(at)}, ErrorCode::damaged)) << at;
    Blob flipped = delta;
    flipped[at] ^= static_cast<std::uint8_t>(1 << (at % 8));
    EXPECT_TRUE(refuses(world, flipped, at == kVersionByte ? ErrorCode::unsupported : ErrorCode::damaged)) << at;
    if (at < kSealedFrom) continue;

    // A right checksum over wrong content gets past the first check, but must still not give a wrong world.
    Blob resealed(delta.begin(), delta.begin() + kVersionByte + 1);
    put_bytes(resealed, sealed(1, Bytes(flipped).subspan(kSealedFrom)));
    World other;
    const std::uint64_t expected = apply_delta(other, resealed) ? result_hash : 0;
    EXPECT_EQ(must(content_hash(other.snapshot())), expected) << at;
  }
  EXPECT_EQ(world.save_status().made, 0);
  EXPECT_TRUE(world.snapshot().materials().empty());
}

TEST(Deltas, CarryBlockEntitiesEvenWhenNoVoxelChanges) {
  const auto with_data = [](const char* block, std::uint8_t mark) {
    World world;
    must(world.apply(Add{Box{{1, 2, 3}, {1, 2, 3}}, must(block_material(block))}));
    WorldState state = Internals::state(world.snapshot());
    const Blob nbt{10, 0, 0, 1, 0, 1, 'a', mark, 0};
    must(import_metadata(
        state, {{Metadata::block_entities, {{{0, 0, 0}, must(block_entity_leaf({{{1, 2, 3}, 0, false, nbt}}))}}}}));
    return Internals::snapshot(std::move(state));
  };
  World receiver;
  DeltaEncoder encoder;
  for (const Snapshot& sent : {with_data("chest", 1), with_data("chest", 2), with_data("furnace", 2), Snapshot()}) {
    EXPECT_THAT(must(changed_chunks(encoder.base(), sent)), ElementsAre(Vec3i(0)));
    must(apply_delta(receiver, must(encoder.encode(sent))));
    EXPECT_EQ(must(receiver.snapshot().block_entity({1, 2, 3})), must(sent.block_entity({1, 2, 3})));
  }
  EXPECT_EQ(receiver.save_status().made, 4);
}

TEST(Deltas, ChangedChunksAreThoseThatReallyDiffer) {
  World world;
  must(world.apply(Add{Box{{0, 0, 0}, {95, 31, 31}}, Color{1, 2, 3}}));
  const Snapshot start = world.snapshot();
  must(world.write(std::vector<CellValue>{{{1, 1, 1}, kSentRed}, {{70, 1, 1}, kSentRed}, {{-1, 0, 0}, kSentRed}}));
  must(world.set({1, 1, 1}, Substance::colored({1, 2, 3})));
  EXPECT_THAT(must(changed_chunks(start, world.snapshot())), ElementsAre(Vec3i(-1, 0, 0), Vec3i(2, 0, 0)));

  // One number stands for a different material in each of these.
  std::array<World, 2> forks{World(start), World(start)};
  for (int i = 0; i < 2; ++i) must(forks[i].apply(Add{chunk_box({1, 0, 0}), numbered_material(1 + i)}));
  EXPECT_THAT(must(changed_chunks(forks[0].snapshot(), forks[1].snapshot())), ElementsAre(Vec3i(1, 0, 0)));
  EXPECT_EQ(must(apply_delta(forks[0], must(DeltaEncoder(forks[0].snapshot()).encode(forks[1].snapshot())))),
            kChunkCells);
}

TEST(Deltas, AfterTheFirstNeitherSideReadsWhatIsUnchanged) {
  class CountedGround final : public TieredGenerator {
   public:
    std::string name() const override { return "ground"; }
    Box bounds() const override { return {{-9000, 0, -9000}, {9000, 31, 9000}}; }
    Result<void> generate(ColumnWriter& column) const override {
      column.fill(column.bounds(), kSentRed);
      return {};
    }
  };
  /// Counts the chunks that a tree loads.
  struct CountingSource final : ChunkSource {
    Result<Chunk> load_chunk(StoredKey key) override {
      ++loads;
      return inner->load_chunk(key);
    }
    Result<NodePtr> load_node(StoredKey key) override { return inner->load_node(key); }
    const Endless* endless() const override { return inner->endless(); }

    std::shared_ptr<ChunkSource> inner;
    std::atomic<int> loads = 0;
  };
  World start(must(endless_world(std::make_shared<CountedGround>())));
  for (int x = 0; x < 100; ++x) must(start.set({64 * x, 0, 0}, Substance::air()));
  WorldState state = Internals::state(
      must(from_file_bytes(must(to_file_bytes(start.snapshot())), {.generator = std::make_shared<CountedGround>()}))
          .snapshot());
  const auto source = std::make_shared<CountingSource>();
  source->inner = state.tiers[0].source();
  state.tiers[0] = Index(state.tiers[0].root(), source);
  World sender(Internals::snapshot(state));
  World receiver(sender.snapshot());
  DeltaEncoder encoder(sender.snapshot());
  for (int round = 0; round < 3; ++round) {
    source->loads = 0;
    must(sender.set({64 * round + 9, 9, 9}, Substance::air()));
    must(apply_delta(receiver, must(encoder.encode(sender.snapshot()))));
    EXPECT_EQ(source->loads >= 100, round == 0) << source->loads;
  }
}

TEST(Deltas, TheBytesOfVersionOneAreFrozen) {
  World sender;
  must(sender.write(
      std::vector<CellValue>{{{-1, 2, 3}, kSentRed}, {{40, 0, 0}, must(sender.add_material(numbered_material(1)))}}));
  const Blob delta = must(DeltaEncoder().encode(sender.snapshot()));
  EXPECT_EQ(fmt::format("{:02x}", fmt::join(delta, "")),
            "43524e4401ebffdd2964a0072a0000000000000000ce1c929f6e01210908070000803f000000000000803f0000"
            "00000000ffffff0002000000000000000001000006f41b03ff0000080400000003800805");
}

}  // namespace
}  // namespace cairn
