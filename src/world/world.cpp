#include "base/error.hpp"
#include "world/world_state.hpp"

namespace cairn {

Result<const Index*> WorldState::tier(int number) const {
  if (number < 0 || number >= std::ssize(tiers)) {
    return fail(ErrorCode::invalid_argument, "there is no tier {}; this world's coarsest is tier {}", number,
                tiers.size() - 1);
  }
  return &tiers[number];
}

Snapshot::Snapshot() : state_(std::make_shared<const WorldState>()) {}

const Source& Snapshot::source() const { return state_->source; }

std::span<const Material> Snapshot::materials() const { return state_->materials(); }

LodRule Snapshot::lod_rule() const { return state_->lod_rule; }

double Snapshot::metres_per_voxel() const { return state_->metres_per_voxel; }

std::uint64_t Snapshot::memory_bytes() const {
  std::uint64_t bytes = state_->materials().size_bytes();
  for (const Index& index : state_->tiers) bytes += index.memory_bytes();
  return bytes;
}

Streaming Snapshot::streaming() const {
  const auto& source = state_->tiers[0].source();
  return source != nullptr ? source->streaming() : Streaming{};
}

}  // namespace cairn
