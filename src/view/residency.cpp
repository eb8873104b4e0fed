#include "view/residency.hpp"

#include "base/error.hpp"

namespace cairn {
namespace {

/// This includes the overhead of the hash table and the allocator.
constexpr std::size_t kSiteBytes = sizeof(ChunkSite) + 64;

}  // namespace

ResidentChunk::ResidentChunk(Chunk voxels, const Bodies& bodies) : chunk(std::move(voxels)) {
  if (chunk.has_looks()) looks = std::make_unique<const Looks>(chunk);
  std::uint64_t differing = 0;
  for (int number = 0; number < kChildren; ++number) {
    const Brick brick = chunk.brick(number);
    solid[number] = brick.words(Layer::opaque);
    if (brick.is_air() || bodies.is_plain(brick)) continue;
    is_plain = false;
    const BrickMask cells = bodies.cells(brick, Body::solid);
    if (cells == brick.mask(Layer::opaque)) continue;
    differing |= std::uint64_t{1} << number;
    own_masks_.push_back(cells);
  }
  auto next = own_masks_.begin();
  for_each_bit(differing, [&](int number) { solid[number] = next++->words.data(); });
}

std::size_t Residency::bytes_of(const ResidentChunk& resident) {
  return sizeof resident + 96 + resident.chunk.memory_bytes() + resident.own_masks_.capacity() * sizeof(BrickMask) +
         (resident.looks ? sizeof(Looks) : 0) + (resident.surface_ ? resident.surface_->memory_bytes() : 0);
}

void Residency::set_models(const BlockModels& models) {
  if (std::exchange(models_, models) == models) return;
  drop_before(round_);
  worlds_.clear();
  tables_.clear();
}

Result<const ShownWorld*> Residency::use(const Snapshot& world, std::optional<int> top) {
  const std::pair key(&Internals::state(world), top);
  auto known = worlds_.find(key);
  if (known == worlds_.end()) {
    ShownWorld shown{.snapshot = world, .top = top.value_or(ShownWorld{}.top)};
    // An edit seldom changes the materials, so an earlier snapshot's table can usually be shared.
    std::weak_ptr<const MaterialTable>& shared = tables_[key.first->material_table];
    shown.render_materials = shared.lock();
    if (shown.render_materials == nullptr) {
      CAIRN_ASSIGN(shown.render_materials, MaterialTable::make(world.materials(), models_));
      shared = shown.render_materials;
    }
    known = worlds_.emplace(key, UsedWorld{std::move(shown)}).first;
  }
  known->second.in_this_frame = true;
  return &known->second.shown;
}

Result<const ResidentChunk*> Residency::resident(const ShownWorld& world, const Slot& slot, const TierChunk& place,
                                                 Loading loading) {
  const Index& index = Internals::state(world.snapshot).tiers[place.tier];
  const StoredKey* key = std::get_if<StoredKey>(&slot.content);
  const Chunk* held = std::get_if<Chunk>(&slot.content);
  std::shared_ptr<const void> owner;
  if (held == nullptr) owner = index.source()->identity();
  if (held != nullptr && held->uniform().is_material()) owner = world.render_materials;
  const void* name = held != nullptr && !held->is_uniform() ? held->identity() : owner.get();
  const Content content{.owner = reinterpret_cast<std::uintptr_t>(name),
                        .value = held != nullptr ? held->uniform().bits() : static_cast<std::uint64_t>(*key),
                        .layers = world.layers(place),
                        .coarse = place.tier > 0};
  auto& shard = chunks_.of(content);
  {
    const std::scoped_lock lock(shard.mutex);
    if (const auto known = shard.values.find(content); known != shard.values.end()) return &known->second;
  }

  std::optional<Result<Chunk>> chunk;
  if (held != nullptr || loading == Loading::wait) {
    chunk = index.load(slot, place.index);
  } else if (!full()) {
    chunk = index.source()->try_chunk(*key);
    if (chunk && !*chunk) return tl::unexpected(index.located(chunk->error(), place.index, 0));
  }
  if (!chunk) return nullptr;
  CAIRN_TRY(*chunk);

  if (owner == nullptr && (content.layers < kChunkSize || (*chunk)->has_looks()))
    owner = std::make_shared<const Chunk>(**chunk);
  Chunk shown = lowest_layers(world.with_sheer_cells(std::move(**chunk), place.tier), content.layers);

  const std::scoped_lock lock(shard.mutex);
  const auto [entry, added] =
      shard.values.try_emplace(content, std::move(shown), Bodies{world.render_materials.get(), place.tier});
  if (added) {
    entry->second.owner_ = std::move(owner);
    bytes_ += bytes_of(entry->second);
  }
  return &entry->second;
}

Result<const ChunkSite*> Residency::site(const ShownWorld& world, const TierChunk& place, Loading loading) {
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

  SlotReader slots(Internals::state(world.snapshot).tiers[place.tier], 0, loading);
  CAIRN_ASSIGN(const Slot* slot, slots.at(place.index));
  if (slot == nullptr) return nullptr;
  CAIRN_ASSIGN(const ResidentChunk* found, resident(world, *slot, place, loading));
  if (found == nullptr) return nullptr;

  const std::scoped_lock lock(shard.mutex);
  const auto [entry, added] = shard.values.try_emplace(key);
  if (added) {
    entry->second.resident = found;
    bytes_ += kSiteBytes;
  }
  return used(entry->second);
}

const ChunkSurface& Residency::surface(const ResidentChunk& resident, const Bodies& bodies) {
  std::call_once(resident.built_, [&] {
    resident.surface_ = std::make_unique<const ChunkSurface>(resident.chunk, resident.solid, bodies);
    bytes_ += resident.surface_->memory_bytes();
  });
  return *resident.surface_;
}

const FluidSurface& Residency::fluid_surface(const FluidChunks& chunks, const MaterialTable& table) {
  auto& shard = fluids_.of(chunks);
  {
    const std::scoped_lock lock(shard.mutex);
    if (const auto known = shard.values.find(chunks); known != shard.values.end()) return known->second;
  }
  const auto neighbor = [&](Vec3i offset) -> Result<Chunk> {
    return chunks[std::ranges::find(kFluidNeighbors, offset) - kFluidNeighbors.begin()]->chunk;
  };
  FluidSurface made(fluid_sheets(chunks[0]->chunk, table, neighbor).value(), surface(*chunks[0], {&table, 0}));
  const std::scoped_lock lock(shard.mutex);
  const auto [entry, added] = shard.values.try_emplace(chunks, std::move(made));
  if (added) bytes_ += entry->second.memory_bytes();
  return entry->second;
}

void Residency::drop_sites() {
  for (auto& shard : sites_.all) {
    bytes_ -= shard.values.size() * kSiteBytes;
    shard.values.clear();
  }
}

void Residency::drop_before(std::uint64_t round) {
  drop_sites();
  const auto is_stale = [&](const ResidentChunk* chunk) { return chunk != nullptr && chunk->last_used_ < round; };
  for (auto& shard : fluids_.all) {
    std::erase_if(shard.values, [&](const auto& entry) {
      if (std::ranges::none_of(entry.first, is_stale)) return false;
      bytes_ -= entry.second.memory_bytes();
      return true;
    });
  }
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

void Residency::end_frame(bool whole) {
  if (std::erase_if(worlds_, [](auto& entry) { return !entry.second.in_this_frame; }) > 0) {
    drop_sites();
    std::erase_if(tables_, [](const auto& entry) { return entry.first.expired() || entry.second.expired(); });
  }
  for (auto& [state, world] : worlds_) world.in_this_frame = false;
  if (!whole && !full()) return;

  // This is enough to turn the camera round in an ordinary map without preparing any chunk twice.
  constexpr std::size_t kSpareBytes = std::size_t{64} << 20;
  if (full() || bytes_ > 2 * bytes_after_drop_ + kSpareBytes) drop_before(round_);
  ++round_;
}

}  // namespace cairn
