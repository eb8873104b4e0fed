// Manages the device memory of a cut: uploads, invalidation by edits, and eviction. cut_chooser.cpp selects the leaves.

#include "gpu/resident_cut.hpp"

#include <xxhash.h>

#include <glm/common.hpp>

#include "base/parallel.hpp"
#include "world/index_pair.hpp"

namespace cairn::gpu {
namespace {

/// A chunk that no edit has touched for this many frames gives up its spare room.
constexpr std::uint32_t kSettledFrames = 120;

template <typename Visit>
void for_each_place(Place& place, Visit&& visit) {
  if (place.children != nullptr) {
    for (Place& child : *place.children) for_each_place(child, visit);
  }
  visit(place);
}

}  // namespace

ResidentCut::~ResidentCut() {
  if (jobs_.valid()) jobs_.wait();
  clear();
}

void ResidentCut::count(const Place& place, int sign) {
  if (place.role != Place::Role::leaf || place.block.empty()) return;
  shown_.words += sign * std::int64_t{place.block.words};
  shown_.faces += sign * std::int64_t{place.faces};
  shown_.chunks += sign;
}

void ResidentCut::set_role(Place& place, Place::Role role, std::uint32_t frame) {
  if (place.role == role) return;
  if (place.role == Place::Role::split) {
    heap_.release(place.index);
    for (Place& child : *place.children) set_role(child, Place::Role::none, frame);
  }
  // It may be needed again soon, but this frame can do without it.
  if (place.role == Place::Role::leaf) place.used = frame - 2;
  count(place, -1);
  place.role = role;
  count(place, 1);
  place.changed = true;
  place.even_tier = -1;
}

void ResidentCut::unload(Place& place) {
  count(place, -1);
  heap_.release(place.block);
  place.ready = place.awaited = false;
}

void ResidentCut::drop(Place& place) {
  for_each_place(place, [&](Place& one) {
    unload(one);
    heap_.release(one.index);
  });
  place = {.chunk = place.chunk};
}

void ResidentCut::clear() {
  for (Place& root : roots_) drop(root);
  heap_.release(index);
  reach_ = {};
}

void ResidentCut::place_roots(Vec3l anchor) {
  constexpr std::int64_t kReach = 1 << 28;
  constexpr int kCoarsestRoot = 23;  // This keeps positions within the roots to 30 bits.
  const WorldState& state = Internals::state(world_->snapshot);
  const Box& all = state.tiers[0].bounds();
  if (all.empty()) {
    clear();
    return;
  }
  const Vec3l near = glm::clamp(anchor, Vec3l(all.min), Vec3l(all.max));
  const Box wanted{glm::max(Vec3l(all.min), near - kReach), glm::min(Vec3l(all.max), near + kReach)};
  int tier = std::min(static_cast<int>(state.tiers.size()) - 1, kCoarsestRoot);
  if (reach_.contains(wanted) && roots_[0].chunk.tier >= tier) return;

  clear();
  const auto chunks = [&] { return wanted.at_tier(tier + kChunkShift); };
  while (!Box{chunks().min, chunks().min + 3}.contains(chunks())) ++tier;
  // A node spans two tiers, and the root's tier is chosen so that the full-detail nodes are whole.
  if (tier < kCoarsestRoot) tier += tier % 2;
  // The world is centred in the roots, so that it can grow in any direction.
  const Vec3i first = chunks().min - (3 - (chunks().max - chunks().min)) / 2;
  for (int number = 0; number < kChildren; ++number) roots_[number].chunk = {tier, first + child_position(number)};
  const Extent extent = Extent::of({first, first + 3}, tier + kChunkShift);
  reach_ = {glm::max(extent.low, Vec3d(Box::everywhere().min)),
            glm::min(extent.high - 1.0, Vec3d(Box::everywhere().max))};
}

void ResidentCut::outdate(Place& place, int tier, const Box& changed) {
  if (place.chunk.tier < tier || !changed.at_tier(place.chunk.tier - tier).contains(place.chunk.index)) return;
  place.even_tier = -1;
  if (tier == 0) place.listed = false;
  if (place.chunk.tier == tier) {
    place.ready = place.awaited = false;
  } else if (place.children != nullptr) {
    for (Place& child : *place.children) outdate(child, tier, changed);
  }
}

Result<void> ResidentCut::follow(ShownWorld world) {
  const auto before = std::exchange(world_, std::make_shared<const ShownWorld>(std::move(world)));
  if (before == nullptr) return {};
  const auto& old_tiers = Internals::state(before->snapshot).tiers;
  const auto& new_tiers = Internals::state(world_->snapshot).tiers;
  if (!world_->is_version_of(*before)) clear();
  for (int tier = 0; tier < std::ssize(new_tiers) && !reach_.empty() && &old_tiers != &new_tiers; ++tier) {
    const auto visit = [&](Vec3i cell, int level, const Slot& was, const Slot& now) -> Result<bool> {
      if (level > 0 && !(was.is_uniform() && now.is_uniform())) return true;
      const Box chunks = cell_box(cell, level).at_tier(kChunkShift);
      for (Place& root : roots_) outdate(root, tier, {chunks.min - 1, chunks.max + 1});
      return false;
    };
    if (auto compared = for_each_difference(old_tiers[tier], new_tiers[tier], visit); !compared) {
      clear();
      return compared;
    }
  }
  return {};
}

Place* ResidentCut::find(const TierChunk& chunk) {
  int above = roots_[0].chunk.tier - chunk.tier;
  if (reach_.empty() || above < 0) return nullptr;
  const Vec3i root = (chunk.index >> above) - roots_[0].chunk.index;
  if (!Box{Vec3i(0), Vec3i(3)}.contains(root)) return nullptr;
  Place* place = &roots_[child_number(root)];
  while (above-- > 0) {
    if (place->children == nullptr) return nullptr;
    const Vec3i side = chunk.index >> above & 1;
    place = &(*place->children)[side.x + 2 * side.z + 4 * side.y];
  }
  return place;
}

const Place* ResidentCut::leaf_at(Vec3i voxel) {
  for (int tier = roots_[0].chunk.tier; tier >= 0; --tier) {
    const Place* place = find({tier, chunk_of(voxel >> tier)});
    if (place == nullptr || place->role == Place::Role::leaf) return place;
  }
  return nullptr;
}

Result<PackedChunk> ResidentCut::pack(const ShownWorld& world, const TierChunk& chunk) const {
  CAIRN_ASSIGN(PackedChunk packed, packer_(world, chunk));
  packed.hash = XXH3_64bits(packed.words.data(), std::span(packed.words).size_bytes());
  return packed;
}

Result<void> ResidentCut::store(Place& place, const PackedChunk& packed, std::uint32_t frame) {
  const auto words = static_cast<std::uint32_t>(packed.words.size());
  const bool is_edit = place.role == Place::Role::leaf && !place.block.empty();
  place.used = frame;
  // An edit invalidates the neighbouring chunks too, but most of them pack to the same words as before.
  if (!place.block.empty() && packed.hash == place.hash && packed.notes == place.notes) {
    place.ready = true;
    place.awaited = false;
    return {};
  }
  if (!is_edit || words > place.block.words || words == 0) {
    unload(place);
    // Chunks leave some of the heap free for the back end's index and each frame's lists.
    const std::size_t reserve = heap_.words() / 32;
    CAIRN_ASSIGN(place.block, words == 0 ? Block{} : heap_.allocate(is_edit ? words + words / 2 : words, reserve));
  } else {
    count(place, -1);
  }
  place.words = words;
  place.hash = packed.hash;
  place.faces = packed.faces;
  place.notes = packed.notes;
  place.ready = place.changed = true;
  place.awaited = false;
  count(place, 1);
  if (is_edit && std::exchange(place.edited, frame) == 0) loose_.push_back(place.chunk);
  return heap_.write(place.block.at, packed.words);
}

void ResidentCut::tighten(std::uint32_t frame) {
  std::erase_if(loose_, [&](const TierChunk& chunk) {
    Place* place = find(chunk);
    if (place == nullptr) return true;
    if (frame - place->edited < kSettledFrames) return false;
    place->edited = 0;
    const std::uint32_t kept =
        std::min(static_cast<std::uint32_t>(FreeList::rounded(place->words)), place->block.words);
    Block spare{place->block.at + kept, place->block.words - kept};
    count(*place, -1);
    place->block.words = kept;
    count(*place, 1);
    heap_.release(spare);
    return true;
  });
}

Result<void> ResidentCut::pack_now(std::vector<Place*> places, std::uint32_t frame) {
  constexpr std::size_t kBatch = 512;
  // Runs of neighbours share what they load. Shuffling the runs makes the first ones a fair sample of the total size.
  constexpr std::size_t kRun = 32;
  std::vector<std::size_t> runs((places.size() + kRun - 1) / kRun);
  for (std::size_t run = 0; run < runs.size(); ++run) runs[run] = run * kRun;
  std::ranges::sort(runs, {}, [](std::size_t first) { return first * 0x9E3779B97F4A7C15; });
  std::vector<Place*> order;
  for (const std::size_t first : runs) {
    std::ranges::copy(std::span(places).subspan(first, std::min(kRun, places.size() - first)),
                      std::back_inserter(order));
  }

  const auto held = static_cast<double>(shown_.words);
  for (std::size_t first = 0; first < order.size(); first += kBatch) {
    std::vector<PackedChunk> packed(std::min(kBatch, order.size() - first));
    CAIRN_TRY(parallel_for(packed.size(), [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(packed[i], pack(*world_, order[first + i]->chunk));
      return {};
    }));
    for (std::size_t i = 0; i < packed.size(); ++i) {
      const double now = std::max(static_cast<double>(shown_.words), 1.0);
      shortfall_ = (held + (now - held) * static_cast<double>(order.size()) / static_cast<double>(first + i + 1)) / now;
      CAIRN_TRY(store(*order[first + i], packed[i], frame));
    }
  }
  shortfall_ = 1;
  return {};
}

Result<void> ResidentCut::take_finished(std::uint32_t frame) {
  if (!jobs_.valid() || jobs_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return {};
  CAIRN_ASSIGN(const std::vector<Job> jobs, jobs_.get());
  for (const Job& job : jobs) {
    if (Place* place = find(job.chunk); place != nullptr && place->awaited) CAIRN_TRY(store(*place, job.packed, frame));
  }
  return {};
}

void ResidentCut::start_jobs(std::vector<std::pair<double, Place*>> wishes) {
  // This many can be uploaded within one frame.
  constexpr std::size_t kBatch = 256;
  if (jobs_.valid() || wishes.empty()) return;
  const auto end = wishes.begin() + static_cast<std::ptrdiff_t>(std::min(kBatch, wishes.size()));
  std::ranges::nth_element(wishes, end, {}, &std::pair<double, Place*>::first);
  std::vector<Job> jobs;
  for (const auto& [urgency, place] : std::span(wishes.begin(), end)) {
    place->awaited = true;
    jobs.push_back({place->chunk});
  }
  // Packing uses half the threads, so that it does not starve the frame.
  const auto lanes = static_cast<std::size_t>(std::max(thread_count() / 2, 1));
  auto work = [this, lanes, world = world_, jobs = std::move(jobs)]() mutable -> Result<std::vector<Job>> {
    CAIRN_TRY(parallel_for(lanes, [&](std::size_t lane) -> Result<void> {
      for (std::size_t i = lane; i < jobs.size(); i += lanes) {
        CAIRN_ASSIGN(jobs[i].packed, pack(*world, jobs[i].chunk));
      }
      return {};
    }));
    return std::move(jobs);
  };
  jobs_ = std::async(std::launch::async, std::move(work));
}

void ResidentCut::evict(std::uint32_t frame) {
  constexpr std::size_t kFew = 256;
  std::vector<Place*> spare;
  for (Place& root : roots_) {
    for_each_place(root, [&](Place& place) {
      if (place.role != Place::Role::leaf && frame - place.used > 1 && !place.block.empty()) spare.push_back(&place);
    });
  }
  std::ranges::stable_sort(spare, {}, &Place::used);
  spare.resize(spare.size() > kFew ? spare.size() / 2 : spare.size());
  for (Place* place : spare) unload(*place);
}

void ResidentCut::prune(std::uint32_t frame) {
  const auto is_idle = [&](const Place& place) {
    return place.block.empty() && place.children == nullptr && frame - place.used > kSettledFrames;
  };
  for (Place& root : roots_) {
    for_each_place(root, [&](Place& place) {
      if (place.role == Place::Role::split || place.children == nullptr) return;
      if (!std::ranges::all_of(*place.children, is_idle)) return;
      place.children.reset();
      place.listed = false;
    });
  }
}

}  // namespace cairn::gpu
