#include "world/cell_reader.hpp"

#include "cairn/accessor.hpp"
#include "world/world_state.hpp"

namespace cairn {

const Chunk* CellReader::load(Vec3i place, Entry& entry) {
  Result<Chunk> chunk = index_->chunk(place);
  if (!chunk) {
    error_ = std::move(chunk.error());
    return nullptr;
  }
  entry = {place, std::move(*chunk)};
  return &entry.chunk;
}

struct Accessor::State {
  Snapshot world;
  std::optional<Error> no_tier;
  CellReader reader;
};

Accessor::Accessor(Snapshot world, int tier) {
  // The chunks that it holds are outside the world's cache, so a low cap allows fewer.
  constexpr std::uint64_t kRoomyCap = std::uint64_t{256} << 20;
  const WorldState& state = Internals::state_for(world, tier);
  const Result<const Index*> index = state.tier(tier);
  state_ = std::make_unique<State>(
      State{std::move(world), index ? std::nullopt : std::optional(index.error()),
            CellReader(*index.value_or(state.tiers.data()), state.memory_cap >= kRoomyCap ? 3 : 2)});
}

Accessor::Accessor(Accessor&& other) noexcept = default;
Accessor& Accessor::operator=(Accessor&& other) noexcept = default;
Accessor::~Accessor() = default;

Substance Accessor::find(int x, int y, int z) {
  // This is `Voxel::substance` without its branches, which would be mispredicted.
  static constexpr auto kMasks = [] {
    std::array<std::array<std::uint32_t, 2>, 256> masks{};
    for (std::uint32_t tag = 0; tag < masks.size(); ++tag) {
      const auto bits_with = [&](std::uint32_t payload) {
        return Voxel::from_bits(tag << 24 | payload).substance().bits();
      };
      masks[tag] = {bits_with(0xFFFFFF) & 0xFFFFFF, bits_with(0)};
    }
    return masks;
  }();
  const Chunk* chunk = state_->reader.chunk_at({x, y, z});
  if (chunk == nullptr || state_->no_tier) [[unlikely]]
    return kFailed;
  const std::uint32_t bits = chunk->at({x, y, z}).bits();
  return std::bit_cast<Substance>((bits & kMasks[bits >> 24][0]) | kMasks[bits >> 24][1]);
}

Error Accessor::error() const { return state_->no_tier.value_or(state_->reader.error()); }

}  // namespace cairn
