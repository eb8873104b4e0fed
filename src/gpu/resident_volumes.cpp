#include "gpu/resident_volumes.hpp"

#include <glm/common.hpp>

#include "base/parallel.hpp"

namespace cairn::gpu {

void ResidentVolumes::release() {
  for (auto& [number, volumes] : by_field_) {
    for (auto& [place, resident] : volumes) heap_.release(resident.block);
  }
  by_field_.clear();
  heap_.release(table_);
  is_table_current_ = false;
}

void ResidentVolumes::want(Lamplight::Field& field, const TierChunk& place, double distance) {
  if (place.tier > glsl::kCoarsestLampTier) return;
  Resident& resident = by_field_[Lamplight::number_of(field)][place];
  if (std::exchange(resident.is_wanted, true) || resident.is_current) return;
  jobs_.push_back({&field, place, &resident, resident.was_made ? 0 : distance});
}

void ResidentVolumes::want_leaves(Lamplight::Field& field, ResidentCut& cut, const CullVolume* view) {
  for (Place& root : cut.roots()) {
    for_each_leaf(root, [&](const Place& leaf) {
      if (leaf.block.empty() || leaf.chunk.tier > glsl::kCoarsestLampTier) return;
      const Extent extent = Extent::of(leaf.chunk);
      if (view != nullptr && view->overlap(extent) == CullVolume::Overlap::none) return;
      want(field, leaf.chunk, view != nullptr ? extent.distance_to(view->eye()) : 0);
    });
  }
}

/// Asks for the world's light in the visible part of `extent`, where there may be no chunk with a surface.
void ResidentVolumes::want_within(const Extent& extent, const FramePlan& plan, const CullVolume& view,
                                  const Box& voxels) {
  const Extent all = Extent::of(voxels);
  const Vec3d low = glm::max(glm::max(extent.low, all.low - double{kLampMargin}), Vec3d(Box::everywhere().min));
  const Vec3d high = glm::min(glm::min(extent.high, all.high + double{kLampMargin}), Vec3d(Box::everywhere().max));
  if (glm::any(glm::greaterThan(low, high))) return;
  const Box chunks = Box{glm::floor(low), glm::floor(high)}.at_tier(kChunkShift);
  int top = plan.cut.coarsest();
  while (!Box{chunks.at_tier(top).min, chunks.at_tier(top).min + 1}.contains(chunks.at_tier(top))) ++top;
  std::vector<TierChunk> open;
  for_each_cell(chunks.at_tier(top), [&](Vec3i index) { open.push_back({top, index}); });
  while (!open.empty()) {
    const TierChunk place = open.back();
    open.pop_back();
    if (view.overlap(Extent::of(place)) == CullVolume::Overlap::none) continue;
    if (plan.cut.splits(place)) {
      for_each_cell(chunks.at_tier(place.tier - 1).clipped({2 * place.index, 2 * place.index + 1}),
                    [&](Vec3i index) { open.push_back({place.tier - 1, index}); });
    } else {
      want(*cache_.world(), place, Extent::of(place).distance_to(view.eye()));
    }
  }
}

void ResidentVolumes::want_in_frame(const FramePlan& plan, std::span<ShownSpace> spaces) {
  const Box& voxels = Internals::state(spaces[0].cut->world().snapshot).tiers[0].bounds();
  if (cache_.world() != nullptr && !voxels.empty()) {
    const CullVolume view(plan, false);
    want_leaves(*cache_.world(), *spaces[0].cut, &view);
    for (const ObjectBvh::Item& item : plan.items) {
      const double cell = 2 * std::ldexp(item.object->placement.scale, item.tier);
      want_within({item.object->extent.low - cell, item.object->extent.high + cell}, plan, view, voxels);
    }
    if (plan.ground) {
      const double below = *plan.ground - double{glsl::kSurfaceInset};
      want_within({{-kFarthestPoint, below, -kFarthestPoint}, {kFarthestPoint, below, kFarthestPoint}}, plan, view,
                  voxels);
    }
  }
  std::map<const ResidentCut*, std::uint32_t> numbers;
  for (ShownSpace& space : spaces.subspan(1)) {
    const auto [known, added] = numbers.try_emplace(space.cut, 0);
    if (Lamplight::Field* field = added ? cache_.model(space.cut->world()) : nullptr) {
      known->second = Lamplight::number_of(*field);
      want_leaves(*field, *space.cut, nullptr);
    }
    space.lamps = known->second;
  }
}

void ResidentVolumes::drop_unwanted() {
  for (auto& [number, volumes] : by_field_) {
    for (auto entry = volumes.begin(); entry != volumes.end();) {
      if (std::exchange(entry->second.is_wanted, false)) {
        ++entry;
        continue;
      }
      is_table_current_ = is_table_current_ && entry->second.block.empty();
      heap_.release(entry->second.block);
      entry = volumes.erase(entry);
    }
  }
  std::erase_if(by_field_, [](const auto& field) { return field.second.empty(); });
}

Result<void> ResidentVolumes::store(const Job& job, const std::optional<Lamplight::VolumePtr>& volume) {
  if (!volume) {
    complete_ = false;
    return {};
  }
  Resident& resident = *job.resident;
  if (*volume != nullptr || !resident.block.empty()) is_table_current_ = false;
  if (*volume == nullptr || resident.block.words < (*volume)->size()) heap_.release(resident.block);
  if (*volume != nullptr && resident.block.empty()) {
    // As with chunks, some of the heap stays free for each frame's lists.
    CAIRN_ASSIGN(resident.block, heap_.allocate((*volume)->size(), heap_.words() / 32));
  }
  if (*volume != nullptr) CAIRN_TRY(heap_.write(resident.block.at, **volume));
  resident.is_current = resident.was_made = true;
  return {};
}

Result<void> ResidentVolumes::run_jobs(bool wait) {
  // A frame that does not wait spends about a flood on each thread, or looks at this many dark chunks.
  constexpr std::size_t kMostJobs = 512;
  const auto threads = static_cast<std::size_t>(thread_count());
  const std::size_t batch = wait ? kMostJobs : 2 * threads;
  const std::uint64_t last_flood = cache_.flood_count() + 2 * threads;
  std::ranges::stable_sort(jobs_, {}, &Job::distance);
  for (std::size_t first = 0; first < jobs_.size(); first += batch) {
    if (!wait && jobs_[first].distance > 0 && (first >= kMostJobs || cache_.flood_count() >= last_flood)) {
      complete_ = false;
      break;
    }
    std::vector<std::optional<Lamplight::VolumePtr>> volumes(std::min(batch, jobs_.size() - first));
    CAIRN_TRY(parallel_for(volumes.size(), [&](std::size_t i) -> Result<void> {
      const Job& job = jobs_[first + i];
      const Loading loading = wait || job.field != cache_.world() ? Loading::wait : Loading::background;
      CAIRN_ASSIGN(volumes[i], cache_.volume(*job.field, job.place, loading));
      return {};
    }));
    for (std::size_t i = 0; i < volumes.size(); ++i) CAIRN_TRY(store(jobs_[first + i], volumes[i]));
  }
  return {};
}

Result<void> ResidentVolumes::write_table(glsl::LightRecord& record) {
  if (!is_table_current_) {
    std::vector<glsl::VolumeSlot> lit;
    for (const auto& [number, volumes] : by_field_) {
      for (const auto& [place, resident] : volumes) {
        if (!resident.block.empty()) lit.push_back({place.index, 4 * number + place.tier, resident.block.at});
      }
    }
    std::vector<glsl::VolumeSlot> slots(lit.empty() ? 0 : std::bit_ceil(2 * lit.size()));
    for (const glsl::VolumeSlot& slot : lit) {
      std::size_t at = glsl::volume_hash(slot.chunk, slot.owner) % slots.size();
      while (slots[at].volume != 0) at = (at + 1) % slots.size();
      slots[at] = slot;
    }
    if (!slots.empty()) CAIRN_TRY(heap_.replace<glsl::VolumeSlot>(table_, slots));
    table_slots_ = static_cast<std::uint32_t>(slots.size());
    is_table_current_ = true;
  }
  record.volume_slots = table_slots_ != 0 ? table_.at : 0;
  record.volume_mask = table_slots_ - 1;
  return {};
}

Result<void> ResidentVolumes::update(const FramePlan& plan, const RenderOptions& options, std::span<ShownSpace> spaces,
                                     glsl::LightRecord& record) {
  const ShownWorld& world = spaces[0].cut->world();
  CAIRN_ASSIGN(const WorldChanges changes,
               cache_.follow(world, plan.ground, Internals::state(world.snapshot).memory_cap / 8));
  if (const auto own = by_field_.find(0); own != by_field_.end() && !changes.empty()) {
    for (auto& [place, resident] : own->second) {
      if (changes.touch_light_of(place)) resident.is_current = false;
      // An edit shows at once, but the light of a whole new world arrives over several frames.
      if (changes.everything) resident.was_made = false;
    }
  }
  complete_ = true;
  jobs_.clear();
  if (options.color && options.shading == Shading::lit) want_in_frame(plan, spaces);
  drop_unwanted();
  CAIRN_TRY(run_jobs(options.wait_for_data));
  return write_table(record);
}

}  // namespace cairn::gpu
