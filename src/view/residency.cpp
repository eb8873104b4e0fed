#include "view/residency.hpp"

#include "base/error.hpp"
#include "world/stacked_bricks.hpp"

namespace cairn {
namespace {

/// This includes the overhead of the hash table and the allocator.
constexpr std::size_t kEntryBytes = 64;
constexpr std::size_t kAirBytes = kEntryBytes + 32;

}  // namespace

ResidentChunk::ResidentChunk(Chunk voxels, const Bodies& bodies) : chunk(std::move(voxels)) {
  if (chunk.has_looks()) looks = std::make_unique<const Looks>(chunk);
  const bool has_sheer = looks != nullptr && !looks->channels[Looks::kCoverage].is_air();
  const auto listed = has_sheer ? sheer_cells(chunk, *bodies.render_materials) : std::vector<SheerCell>();
  const ChunkMask thin = sheer_mask(listed);
  std::uint64_t differing = 0;
  for (int number = 0; number < kChildren; ++number) {
    const Brick brick = chunk.brick(number);
    solid[number] = brick.words(Layer::opaque);
    const bool plain = brick.is_air() || bodies.is_plain(brick);
    const bool firm = !has_sheer || looks->channels[Looks::kCoverage].brick(number).is_air();
    if (plain && firm) continue;
    is_plain = is_plain && plain;
    BrickMask cells = plain ? brick.mask(Layer::opaque) : bodies.cells(brick, Body::solid);
    if (!firm) cells &= ~brick_part(thin, number);
    if (cells == brick.mask(Layer::opaque)) continue;
    differing |= std::uint64_t{1} << number;
    own_masks_.push_back(cells);
  }
  own_masks_.shrink_to_fit();
  auto next = own_masks_.begin();
  for_each_bit(differing, [&](int number) { solid[number] = next++->words.data(); });
  if (listed.empty()) return;
  const ChunkMask solid_cells = stacked_bricks([&](int number) { return solid[number]; });
  sheer = sheer_groups(chunk, listed, solid_cells, *bodies.render_materials);
}

std::size_t Residency::bytes_of(const ResidentChunk& resident) {
  return sizeof resident + 96 + resident.chunk.memory_bytes() + resident.own_masks_.capacity() * sizeof(BrickMask) +
         resident.sheer.capacity() * sizeof(SheerGroup) + (resident.looks ? sizeof(Looks) : 0) +
         resident.surface.memory_bytes() + resident.columns.memory_bytes() + resident.non_solids.memory_bytes();
}

void Residency::set_models(const BlockModels& models) {
  if (std::exchange(models_, models) == models) return;
  drop_before(++round_);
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

bool Residency::is_known_air(const Content& content) {
  auto& shard = known_air_.of(content);
  const std::scoped_lock lock(shard.mutex);
  const auto known = shard.values.find(content);
  if (known == shard.values.end()) return false;
  known->second.last_used = round_;
  return true;
}

void Residency::remember_air(const Content& content, std::shared_ptr<const void> owner) {
  auto& shard = known_air_.of(content);
  const std::scoped_lock lock(shard.mutex);
  if (shard.values.try_emplace(content, KnownAir{std::move(owner), round_}).second) bytes_ += kAirBytes;
}

Result<const ResidentChunk*> Residency::resident(const ShownWorld& world, const Slot& slot, const TierChunk& place,
                                                 Loading loading) {
  if (slot.is_air()) return &air_;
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

  if (slot.is_unmade() && is_known_air(content)) return &air_;

  std::optional<Result<Chunk>> chunk;
  if (held != nullptr || loading == Loading::wait) {
    chunk = index.load(slot, place.index);
  } else if (!full()) {
    chunk = index.source()->try_chunk(*key);
    if (chunk && !*chunk) return tl::unexpected(index.located(chunk->error(), place.index, 0));
  }
  if (!chunk) return nullptr;
  CAIRN_TRY(*chunk);
  if ((*chunk)->is_air()) {
    remember_air(content, std::move(owner));
    return &air_;
  }

  if (owner == nullptr && (content.layers < kChunkSize || (*chunk)->has_looks()))
    owner = std::make_shared<const Chunk>(**chunk);
  Chunk shown = lowest_layers(place.tier > 0 ? std::move(**chunk) : (*chunk)->with_looks({}), content.layers);

  const std::scoped_lock lock(shard.mutex);
  const auto [entry, added] =
      shard.values.try_emplace(content, std::move(shown), Bodies{world.render_materials.get(), place.tier});
  if (added) {
    entry->second.serial_ = serials_++;
    entry->second.owner_ = std::move(owner);
    bytes_ += bytes_of(entry->second);
  }
  return &entry->second;
}

const ChunkSite* Residency::find_site(const ShownWorld& world, const TierChunk& place) {
  const Place key(&world, {place.tier, place.index >> 2});
  auto& shard = sites_.of(key);
  const std::scoped_lock lock(shard.mutex);
  const auto block = shard.values.find(key);
  return block != shard.values.end() ? block->second.sites[child_number(place.index)] : nullptr;
}

Result<const ChunkSite*> Residency::site(const ShownWorld& world, const TierChunk& place, Loading loading) {
  const auto used = [&](const ChunkSite* found) {
    const ResidentChunk& own = *found->resident;
    if (own.last_used.load(std::memory_order_relaxed) != round_) own.last_used.store(round_, std::memory_order_relaxed);
    return found;
  };
  if (const ChunkSite* known = find_site(world, place)) return used(known);

  SlotReader slots(Internals::state(world.snapshot).tiers[place.tier], 0, loading);
  CAIRN_ASSIGN(const Slot* slot, slots.at(place.index));
  if (slot == nullptr) return nullptr;
  CAIRN_ASSIGN(const ResidentChunk* found, resident(world, *slot, place, loading));
  if (found == nullptr) return nullptr;

  const Place key(&world, {place.tier, place.index >> 2});
  auto& shard = sites_.of(key);
  const std::scoped_lock lock(shard.mutex);
  const auto [block, added] = shard.values.try_emplace(key);
  if (added) site_bytes_ += kEntryBytes + sizeof(SiteBlock);
  const ChunkSite*& own = block->second.sites[child_number(place.index)];
  if (found == &air_) own = &air_site_;
  if (own == nullptr) {
    ChunkSite& made = block->second.own.emplace_front();
    made.resident = found;
    own = &made;
    site_bytes_ += sizeof(ChunkSite);
  }
  return used(own);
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
  FluidSurface made(fluid_sheets(chunks[0]->chunk, table, neighbor).value(), non_solids(*chunks[0], {&table, 0}));
  const std::scoped_lock lock(shard.mutex);
  const auto [entry, added] = shard.values.try_emplace(chunks, std::move(made));
  if (added) bytes_ += entry->second.memory_bytes();
  return entry->second;
}

void Residency::drop_sites() {
  for (auto& shard : sites_.all) shard.values.clear();
  site_bytes_ = 0;
}

template <typename IsStale>
void Residency::drop(const IsStale& is_stale) {
  drop_sites();
  for (auto& shard : fluids_.all) {
    std::erase_if(shard.values, [&](const auto& entry) {
      if (std::ranges::none_of(entry.first, [&](const ResidentChunk* one) { return one != nullptr && is_stale(*one); }))
        return false;
      bytes_ -= entry.second.memory_bytes();
      return true;
    });
  }
  for (auto& shard : chunks_.all) {
    std::erase_if(shard.values, [&](const auto& entry) {
      if (!is_stale(entry.second)) return false;
      bytes_ -= bytes_of(entry.second);
      return true;
    });
  }
  bytes_after_drop_ = bytes_;
}

void Residency::drop_before(std::uint64_t round) {
  for (auto& shard : known_air_.all)
    bytes_ -=
        kAirBytes * std::erase_if(shard.values, [&](const auto& entry) { return entry.second.last_used < round; });
  drop([&](const ResidentChunk& chunk) { return chunk.last_used < round; });
}

void Residency::drop_newest(std::size_t kept_bytes) {
  std::vector<std::pair<std::uint64_t, std::size_t>> sizes;
  for (auto& shard : chunks_.all) {
    for (const auto& entry : shard.values) sizes.emplace_back(entry.second.serial_, bytes_of(entry.second));
  }
  std::ranges::sort(sizes);
  std::uint64_t first = serials_;
  for (std::size_t bytes = bytes_; !sizes.empty() && bytes > kept_bytes; sizes.pop_back()) {
    first = sizes.back().first;
    bytes -= sizes.back().second;
  }
  drop([&](const ResidentChunk& chunk) { return chunk.serial_ >= first; });
}

void Residency::trim() {
  overflows_ = true;
  if (overflowed_) {
    // Frame after frame needs more than fits. Each would evict the oldest chunks just before the next needs them, so
    // those stay, and the rest passes through what is left.
    drop_before(last_frame_start_);
    drop_newest(budget_ / 4 * 3);
    ++round_;
    return;
  }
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
  const std::size_t spare = std::min(bytes_after_drop_ + kSpareBytes, budget_ / 4);
  if (full() || bytes_ > bytes_after_drop_ + spare) drop_before(overflows_ ? frame_start_ : round_);
  overflowed_ = std::exchange(overflows_, false);
  last_frame_start_ = std::exchange(frame_start_, ++round_);
}

}  // namespace cairn
