#include "light/lamplight.hpp"

#include <cmath>

#include "base/error.hpp"
#include "light/light_volume-glsl.hpp"
#include "world/index_pair.hpp"

namespace cairn {
namespace {

/// Returns the chunks of `lamp_tier_for` whose lamps may light `place`.
Box lamp_chunks_around(const TierChunk& place) {
  const int width = 1 << (place.tier - lamp_tier_for(place.tier));
  return {place.index * width - 1, place.index * width + width};
}

Result<WorldChanges> changes_between(const ShownWorld& before, const ShownWorld& after) {
  // Past this many, testing each volume against each change would cost more than it saves.
  constexpr std::size_t kMostChanges = 2048;
  if (!after.is_version_of(before) || after.render_materials->models() != before.render_materials->models()) {
    return WorldChanges{.everything = true};
  }
  const std::vector<Index>& old_tiers = Internals::state(before.snapshot).tiers;
  const std::vector<Index>& new_tiers = Internals::state(after.snapshot).tiers;
  WorldChanges changes;
  for (int tier = 0; tier < std::ssize(new_tiers) && tier <= glsl::kCoarsestLampTier && &old_tiers != &new_tiers;
       ++tier) {
    const auto visit = [&](Vec3i cell, int level, const Slot& was, const Slot& now) -> Result<bool> {
      if (changes.chunks.size() > kMostChanges) return false;
      if (level > 0 && !(was.is_uniform() && now.is_uniform())) return true;
      changes.chunks.emplace_back(tier, cell_box(cell, level).at_tier(kChunkShift));
      return false;
    };
    CAIRN_TRY(for_each_difference(old_tiers[tier], new_tiers[tier], visit));
  }
  return changes.chunks.size() > kMostChanges ? WorldChanges{.everything = true} : changes;
}

/// Returns nothing if the chunk is still loading.
Result<std::optional<Chunk>> chunk_if_loaded(const ShownWorld& world, const TierChunk& place, Loading loading) {
  const Index& index = Internals::state(world.snapshot).tiers[place.tier];
  if (!index.bounds().at_tier(kChunkShift).contains(place.index) || world.layers(place) == 0) return Chunk{};
  SlotReader slots(index, 0, loading);
  CAIRN_ASSIGN(const Slot* slot, slots.at(place.index));
  if (slot == nullptr) return std::nullopt;
  const StoredKey* key = std::get_if<StoredKey>(&slot->content);
  if (key == nullptr || loading == Loading::wait) {
    CAIRN_ASSIGN(Chunk chunk, index.load(*slot, place.index));
    return lowest_layers(std::move(chunk), world.layers(place));
  }
  const std::optional<Result<Chunk>> chunk = index.source()->try_chunk(*key);
  if (!chunk) return std::nullopt;
  if (!*chunk) return tl::unexpected(index.located(chunk->error(), place.index, 0));
  return lowest_layers(**chunk, world.layers(place));
}

/// Loads the chunks that the flood reads. Returns false if any are still loading.
Result<bool> gather_blockers(const ShownWorld& world, const TierChunk& place, Loading loading, FloodInput& input) {
  bool is_whole = true;
  for (int number = 0; number < std::ssize(input.chunks); ++number) {
    const Vec3i offset = Vec3i(number % 3, number / 3 % 3, number / 9) - 1;
    if (!input.cells.at_tier(kChunkShift).contains(offset)) continue;
    CAIRN_ASSIGN(const std::optional<Chunk> chunk, chunk_if_loaded(world, {place.tier, place.index + offset}, loading));
    is_whole = is_whole && chunk.has_value();
    input.chunks[number] = chunk.value_or(Chunk{});
  }
  return is_whole;
}

}  // namespace

bool WorldChanges::touch_chunk(const TierChunk& place) const {
  return everything || std::ranges::any_of(chunks, [&](const auto& changed) {
           return changed.first == place.tier && changed.second.contains(place.index);
         });
}

bool WorldChanges::touch_light_of(const TierChunk& place) const {
  const Box lamps = lamp_chunks_around(place);
  const Box blockers{place.index - 1, place.index + 1};
  return everything || std::ranges::any_of(chunks, [&](const auto& changed) {
           return (changed.first == place.tier && !changed.second.clipped(blockers).empty()) ||
                  (changed.first == lamp_tier_for(place.tier) && !changed.second.clipped(lamps).empty());
         });
}

/// Holds a chunk's lamps or its volume. Threads that want the same one wait for the first to make it.
struct Lamplight::Entry {
  explicit Entry(std::atomic<std::size_t>& all) : all_bytes(all) {}
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  ~Entry() { all_bytes -= bytes; }

  std::once_flag once;
  std::atomic<bool> is_made = false;
  std::vector<Lamp> lamps;
  VolumePtr volume;
  std::uint64_t last_used = 0;
  std::size_t bytes = 0;
  std::atomic<std::size_t>& all_bytes;
};

class Lamplight::Field {
 public:
  Field(const ShownWorld& shown, std::uint32_t own_number)
      : world(shown), table(*shown.render_materials), number(own_number) {}

  ShownWorld world;
  LampTable table;
  std::uint32_t number;
  std::optional<double> ground;
  bool in_this_frame = true;
  Entries lamps;
  Entries volumes;
};

Lamplight::Lamplight() = default;
Lamplight::~Lamplight() = default;

Result<WorldChanges> Lamplight::follow(const ShownWorld& world, std::optional<double> ground, std::size_t budget) {
  budget_ = budget;
  std::erase_if(models_, [](const auto& model) { return !std::exchange(model.second->in_this_frame, false); });
  if (world_ == nullptr) world_ = std::make_unique<Field>(world, 0);
  Field& field = *world_;
  WorldChanges changes{.everything = true};
  if (field.table.has_lamps() && field.ground == ground) {
    CAIRN_ASSIGN(changes, changes_between(field.world, world));
  }
  if (field.world.render_materials != world.render_materials) field.table = LampTable(*world.render_materials);
  field.world = world;
  field.ground = ground;
  if (changes.empty()) return changes;
  std::erase_if(field.lamps, [&](const auto& entry) { return changes.touch_chunk(entry.first); });
  std::erase_if(field.volumes, [&](const auto& entry) { return changes.touch_light_of(entry.first); });
  return changes;
}

Lamplight::Field* Lamplight::world() const { return world_->table.has_lamps() ? world_.get() : nullptr; }

Lamplight::Field* Lamplight::model(const ShownWorld& model) {
  std::unique_ptr<Field>& field = models_[&Internals::state(model.snapshot)];
  if (field == nullptr || field->world.render_materials != model.render_materials) {
    field = std::make_unique<Field>(model, ++last_number_);
  }
  field->in_this_frame = true;
  return field->table.has_lamps() ? field.get() : nullptr;
}

std::uint32_t Lamplight::number_of(const Field& field) { return field.number; }

Lamplight::EntryPtr Lamplight::find(Entries& entries, const TierChunk& place, bool add) {
  const std::scoped_lock lock(mutex_);
  auto known = entries.find(place);
  if (known == entries.end()) {
    if (!add) return nullptr;
    if (bytes_ > budget_) evict_older_half();
    known = entries.emplace(place, std::make_shared<Entry>(bytes_)).first;
  }
  known->second->last_used = ++clock_;
  return add || known->second->is_made ? known->second : nullptr;
}

void Lamplight::charge(Entry& entry, std::size_t bytes) {
  // This covers the hash table and the allocator.
  constexpr std::size_t kOverhead = 96;
  entry.bytes = bytes + sizeof entry + kOverhead;
  bytes_ += entry.bytes;
  entry.is_made = true;
}

void Lamplight::evict_older_half() {
  std::vector<Entries*> all{&world_->lamps, &world_->volumes};
  for (const auto& [state, field] : models_) all.insert(all.end(), {&field->lamps, &field->volumes});
  std::vector<std::uint64_t> times;
  for (const Entries* entries : all) {
    for (const auto& [place, entry] : *entries) times.push_back(entry->last_used);
  }
  if (times.empty()) return;
  const auto median = times.begin() + std::ssize(times) / 2;
  std::ranges::nth_element(times, median);
  for (Entries* entries : all)
    std::erase_if(*entries, [&](const auto& entry) { return entry.second->last_used <= *median; });
}

Result<Lamplight::EntryPtr> Lamplight::lamps_of(Field& field, const TierChunk& place, Loading loading) {
  if (EntryPtr known = find(field.lamps, place, false)) return known;
  CAIRN_ASSIGN(const std::optional<Chunk> chunk, chunk_if_loaded(field.world, place, loading));
  if (!chunk) return nullptr;
  const Chunk& voxels = *chunk;
  EntryPtr entry = find(field.lamps, place, true);
  std::call_once(entry->once, [&] {
    if (!voxels.is_air()) entry->lamps = find_lamps(voxels, place.tier, field.table);
    charge(*entry, entry->lamps.size() * sizeof(Lamp));
  });
  return entry;
}

Result<bool> Lamplight::gather_lamps(Field& field, const TierChunk& place, Loading loading, FloodInput& input,
                                     std::vector<EntryPtr>& held) {
  const int tier = lamp_tier_for(place.tier);
  const Box around = lamp_chunks_around(place);
  std::vector<Vec3i> indices;
  for_each_cell(around.clipped(Internals::state(field.world.snapshot).tiers[tier].bounds().at_tier(kChunkShift)),
                [&](Vec3i index) { indices.push_back(index); });
  bool is_whole = true;
  for (const Vec3i index : indices) {
    CAIRN_ASSIGN(EntryPtr entry, lamps_of(field, {tier, index}, loading));
    is_whole = is_whole && entry != nullptr;
    if (entry == nullptr) continue;
    for (const Lamp& lamp : entry->lamps) {
      const PlacedLamp placed{&lamp, (index - around.min - 1) * kChunkSize + lamp.corner};
      const Box crossed = cells_crossed(placed, place.tier);
      if (crossed.empty()) continue;
      input.lamps.push_back(placed);
      input.cells = input.cells.joined(crossed);
    }
    held.push_back(std::move(entry));
  }
  return is_whole;
}

Result<std::optional<Lamplight::VolumePtr>> Lamplight::volume(Field& field, const TierChunk& place, Loading loading) {
  if (place.tier > glsl::kCoarsestLampTier) return VolumePtr();
  if (const EntryPtr known = find(field.volumes, place, false)) return known->volume;

  // Loading may run other tasks on this thread, so it is all done before the entry is claimed.
  FloodInput input{.table = &field.table, .tier = place.tier};
  std::vector<EntryPtr> held;
  CAIRN_ASSIGN(const bool has_lamps, gather_lamps(field, place, loading, input, held));
  CAIRN_ASSIGN(const bool has_blockers, gather_blockers(field.world, place, loading, input));
  if (!has_lamps || !has_blockers) return std::nullopt;
  if (field.ground) {
    const double cells = std::floor(std::ldexp(*field.ground, -place.tier)) - 1.0 * place.index.y * kChunkSize;
    input.floor = static_cast<int>(std::clamp(cells, -2.0 * kChunkSize, 3.0 * kChunkSize));
  }

  const EntryPtr entry = find(field.volumes, place, true);
  std::call_once(entry->once, [&] {
    LightVolume words = input.lamps.empty() ? LightVolume() : flood_light(input);
    const std::size_t bytes = std::span(words).size_bytes();
    if (!words.empty()) entry->volume = std::make_shared<const LightVolume>(std::move(words));
    flood_count_ += input.lamps.empty() ? 0 : 1;
    charge(*entry, bytes);
  });
  return entry->volume;
}

}  // namespace cairn
