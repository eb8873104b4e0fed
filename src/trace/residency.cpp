#include "trace/residency.hpp"

#include "base/error.hpp"

namespace cairn {
namespace {

/// With what a hash table and the allocator add to it.
constexpr std::size_t kSiteBytes = sizeof(ChunkSite) + 64;

}  // namespace

ResidentChunk::ResidentChunk(Chunk voxels) : chunk(std::move(voxels)) {
  for (int brick = 0; brick < kChildren; ++brick) opaque[brick] = chunk.brick(brick).words(Layer::opaque);
}

std::size_t Residency::bytes_of(const ResidentChunk& resident) {
  return sizeof resident + 96 + resident.chunk.memory_bytes() +
         (resident.surface_ ? resident.surface_->memory_bytes() : 0);
}

void Residency::use(const Snapshot& world) {
  worlds_.insert_or_assign(&Internals::state(world), UsedWorld{world, true});
}

Result<const ResidentChunk*> Residency::resident(const Index& index, const Slot& slot, Vec3i place, Loading loading) {
  const StoredKey* key = std::get_if<StoredKey>(&slot.content);
  const Chunk* held = std::get_if<Chunk>(&slot.content);
  // An entry holds the chunk or the identity whose address names it, so no two of these meet.
  const auto address = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  const Content content = held != nullptr
                              ? Content(address(held->identity()), held->uniform().bits())
                              : Content(address(index.source()->identity().get()), static_cast<std::uint64_t>(*key));
  auto& shard = chunks_.of(content);
  {
    const std::scoped_lock lock(shard.mutex);
    if (const auto known = shard.values.find(content); known != shard.values.end()) return &known->second;
  }

  std::optional<Result<Chunk>> chunk;
  if (held != nullptr || loading == Loading::wait) {
    chunk = index.load(slot, place);
  } else if (!full()) {
    chunk = index.source()->try_chunk(*key);
    if (chunk && !*chunk) return tl::unexpected(index.located(chunk->error(), place, 0));
  }
  if (!chunk) return nullptr;
  CAIRN_TRY(*chunk);

  const std::scoped_lock lock(shard.mutex);
  const auto [entry, added] = shard.values.try_emplace(content, std::move(**chunk));
  if (added) {
    if (key != nullptr) entry->second.source_identity_ = index.source()->identity();
    bytes_ += bytes_of(entry->second);
  }
  return &entry->second;
}

Result<const ChunkSite*> Residency::site(const WorldState& world, const TierChunk& place, Loading loading) {
  const auto used = [&](const ChunkSite& found) {
    const ResidentChunk& own = *found.resident;
    if (own.last_used_.load(std::memory_order_relaxed) != round_)
      own.last_used_.store(round_, std::memory_order_relaxed);
    return &found;
  };
  const Place key(&world, place);
  auto& shard = sites_.of(key);
  {
    const std::scoped_lock lock(shard.mutex);
    if (const auto known = shard.values.find(key); known != shard.values.end()) return used(known->second);
  }

  const Index& index = world.tiers[place.tier];
  SlotReader slots(index, 0, loading);
  CAIRN_ASSIGN(const Slot* slot, slots.at(place.index));
  if (slot == nullptr) return nullptr;
  CAIRN_ASSIGN(const ResidentChunk* found, resident(index, *slot, place.index, loading));
  if (found == nullptr) return nullptr;

  const std::scoped_lock lock(shard.mutex);
  const auto [entry, added] = shard.values.try_emplace(key);
  if (added) {
    entry->second.resident = found;
    bytes_ += kSiteBytes;
  }
  return used(entry->second);
}

const ChunkSurface& Residency::surface(const ResidentChunk& resident) {
  std::call_once(resident.built_, [&] {
    resident.surface_ = std::make_unique<const ChunkSurface>(resident.chunk);
    bytes_ += resident.surface_->memory_bytes();
  });
  return *resident.surface_;
}

void Residency::drop_sites() {
  for (auto& shard : sites_.all) {
    bytes_ -= shard.values.size() * kSiteBytes;
    shard.values.clear();
  }
}

void Residency::drop_before(std::uint64_t round) {
  drop_sites();
  for (auto& shard : chunks_.all) {
    std::erase_if(shard.values, [&](const auto& entry) {
      if (entry.second.last_used_ >= round) return false;
      bytes_ -= bytes_of(entry.second);
      return true;
    });
  }
  bytes_after_drop_ = bytes_;
}

void Residency::trim() {
  drop_before(round_);
  ++round_;
  if (bytes_ > budget_ / 4 * 3) drop_before(round_);
}

void Residency::end_frame() {
  if (std::erase_if(worlds_, [](auto& entry) { return !entry.second.in_this_frame; }) > 0) drop_sites();
  for (auto& [state, world] : worlds_) world.in_this_frame = false;

  // Enough to turn round in an ordinary map without preparing anything twice.
  constexpr std::size_t kSpareBytes = std::size_t{64} << 20;
  if (full() || bytes_ > 2 * bytes_after_drop_ + kSpareBytes) drop_before(round_);
  ++round_;
}

}  // namespace cairn
