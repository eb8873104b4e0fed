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
  Result<CellReader> reader;
};

Accessor::Accessor(Snapshot world, int tier) {
  // The chunks that it holds are outside the world's cache, so a low cap allows fewer.
  constexpr std::uint64_t kRoomyCap = std::uint64_t{256} << 20;
  const int bits = Internals::full_detail(world).memory_cap >= kRoomyCap ? 3 : 2;
  Result<CellReader> reader = Internals::state_for(world, tier).tier(tier).and_then([&](const Index* index) {
    return Result<CellReader>(CellReader(*index, bits));
  });
  state_ = std::make_unique<State>(State{std::move(world), std::move(reader)});
}

Accessor::Accessor(Accessor&& other) noexcept = default;
Accessor& Accessor::operator=(Accessor&& other) noexcept = default;
Accessor::~Accessor() = default;

Substance Accessor::find(int x, int y, int z) {
  const Chunk* chunk = state_->reader ? state_->reader->chunk_at({x, y, z}) : nullptr;
  return chunk != nullptr ? chunk->at({x, y, z}).substance() : kFailed;
}

Error Accessor::error() const { return state_->reader ? state_->reader->error() : state_->reader.error(); }

}  // namespace cairn
