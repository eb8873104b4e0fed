// Selects the nodes of the octree that one frame shows.

#include "gpu/resident_cut.hpp"
#include "view/slot_reader.hpp"

namespace cairn::gpu {

class ResidentCut::Chooser {
 public:
  Chooser(ResidentCut& owner, const Request& request)
      : owner_(owner),
        request_(request),
        full_detail_(Internals::state(owner.world_->snapshot).tiers[0]),
        top_tier_(owner.world_->snapshot.view().tier_count() - 1) {}

  Result<void> choose_root(Place& root) {
    CAIRN_ASSIGN(const bool any, holds_anything(root.chunk));
    if (any) return choose(root, CullVolume::Overlap::part);
    set_role(root, Place::Role::none);
    return {};
  }

  std::vector<Place*> needed;  ///< Leaves that must be packed before the frame is drawn.
  std::vector<std::pair<double, Place*>> wishes;

 private:
  using Role = Place::Role;

  void set_role(Place& place, Role role) { owner_.set_role(place, role, request_.frame); }

  /// A cell of any tier is solid only if a voxel within it is, so the full-detail tier answers for all tiers.
  Result<bool> holds_anything(const TierChunk& chunk) {
    const Box voxels = full_detail_.bounds().clipped(owner_.world_->kept(0));
    if (!voxels.at_tier(chunk.tier + kChunkShift).contains(chunk.index)) return false;
    const int level = chunk.tier / 2;
    if (level > full_detail_.root().level) return true;
    const int odd = chunk.tier % 2;
    SlotReader& slots = readers_.try_emplace(level, full_detail_, level, Loading::wait).first->second;
    for (int number = 0; number < (odd != 0 ? 8 : 1); ++number) {
      CAIRN_ASSIGN(const Slot* slot, slots.at(chunk.index * (1 + odd) + Place::child_offset(number)));
      if (!slot->is_air()) return true;
    }
    return false;
  }

  Result<void> list_children(Place& place) {
    if (place.listed) return {};
    if (place.children == nullptr) place.children = std::make_unique<std::array<Place, 8>>();
    place.occupied = 0;
    for (int number = 0; number < 8; ++number) {
      Place& child = (*place.children)[number];
      child.chunk = {place.chunk.tier - 1, place.chunk.index * 2 + Place::child_offset(number)};
      CAIRN_ASSIGN(const bool any, holds_anything(child.chunk));
      if (any) {
        place.occupied |= static_cast<std::uint8_t>(1 << number);
      } else {
        place.changed = place.changed || child.role != Role::none;
        owner_.drop(child);
        child.changed = false;
      }
    }
    place.listed = true;
    return {};
  }

  /// Coarse and near places are loaded first, and siblings together.
  void wish_for(Place& place, const Extent& family) {
    place.used = request_.frame;
    owner_.complete_ = false;
    if (owner_.jobs_.valid()) return;
    const double width = family.high.x - family.low.x;
    wishes.emplace_back((family.distance_to(request_.cull_volume.eye()) + width) / width, &place);
  }

  bool can_show(const Place& place) const {
    return place.ready || place.role != Role::none || place.chunk.tier > top_tier_;
  }

  /// Decides whether the place is split in this frame, given whether the cut asks for a split.
  Result<bool> settle(Place& place, const Extent& extent, bool asked) {
    if (asked) CAIRN_TRY(list_children(place));
    if (request_.wait || place.chunk.tier > top_tier_) return asked;
    if (!asked) {
      // Its children stay visible until its own chunk has been uploaded.
      if (place.role != Role::split || place.ready) return false;
      wish_for(place, extent);
      CAIRN_TRY(list_children(place));
      return true;
    }
    bool all_here = true;
    for_each_bit(place.occupied, [&](int number) {
      Place& child = (*place.children)[number];
      if (child.role == Role::none) child.used = request_.frame;
      // An edit can add a child to a visible place, and that child must be uploaded at once.
      if (can_show(child) || place.role == Role::split || !request_.cut.reaches(Extent::of(child.chunk))) return;
      wish_for(child, extent);
      all_here = false;
    });
    return all_here;
  }

  /// Whether nothing below a place that stays split can change. Only the borders of the tiers and of the view are
  /// visited, then, and not all that lies between them.
  bool stays_even(const Place& place, const Extent& extent, CullVolume::Overlap overlap) const {
    if (place.even_tier < 0) return false;
    if (place.even_tier == place.chunk.tier - 1 && !request_.cut.splits(place.even_tier, extent, false)) return true;
    return overlap == CullVolume::Overlap::all && request_.cut.keeps(place.even_tier, extent);
  }

  Result<void> choose(Place& place, CullVolume::Overlap overlap) {
    const Extent extent = Extent::of(place.chunk);
    if (!request_.cut.reaches(extent)) {
      set_role(place, Role::none);
      return {};
    }
    if (overlap == CullVolume::Overlap::part) overlap = request_.cull_volume.overlap(extent);
    const bool matters = overlap != CullVolume::Overlap::none;
    if (!matters && request_.wait) {
      set_role(place, Role::none);
      return {};
    }
    // In a frame that does not wait, places outside the view stay resident at a coarse tier, so that turning shows no
    // hole.
    const int tier = place.chunk.tier;
    const bool asked = tier > top_tier_ || (matters && request_.cut.splits(tier, extent, place.role == Role::split));
    if (asked && stays_even(place, extent, overlap)) return {};

    CAIRN_ASSIGN(const bool split, settle(place, extent, asked));
    set_role(place, split ? Role::split : Role::leaf);
    if (!split) {
      if (!place.ready) needed.push_back(&place);
      place.changed = place.changed || !place.ready;
      return {};
    }
    std::optional<int> even;
    for (int number = 0; number < 8; ++number) {
      if ((place.occupied >> number & 1) == 0) continue;
      Place& child = (*place.children)[number];
      const Role before = child.role;
      CAIRN_TRY(choose(child, overlap));
      place.changed = place.changed || child.role != before || (child.changed && child.role != Role::none);
      const int own = child.role == Role::leaf && child.ready ? tier - 1 : child.even_tier;
      even = even.value_or(own) == own ? own : -1;
    }
    place.even_tier = static_cast<std::int8_t>(even.value_or(-1));
    return {};
  }

  ResidentCut& owner_;
  const Request& request_;
  const Index& full_detail_;
  int top_tier_;
  std::map<int, SlotReader> readers_;
};

Result<void> ResidentCut::update(const Request& request) {
  constexpr std::uint32_t kPruningFrames = 1024;
  place_roots(request.anchor);
  complete_ = true;
  shortfall_ = 1;
  if (reach_.empty()) return {};
  if (request.frame % kPruningFrames == 0) prune(request.frame);
  tighten(request.frame);

  Chooser chooser(*this, request);
  CAIRN_TRY(take_finished(request.frame));
  for (Place& root : roots_) CAIRN_TRY(chooser.choose_root(root));
  CAIRN_TRY(pack_now(std::move(chooser.needed), request.frame));
  start_jobs(std::move(chooser.wishes));
  return {};
}

}  // namespace cairn::gpu
