#include "lod/cut.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace cairn {

bool within_reach(Vec3d v) {
  return std::abs(v.x) <= kFarthestPoint && std::abs(v.y) <= kFarthestPoint && std::abs(v.z) <= kFarthestPoint;
}

Extent Extent::of(const Box& cells, int tier) {
  const auto size = static_cast<double>(std::int64_t{1} << tier);
  return {Vec3d(cells.min) * size, (Vec3d(cells.max) + 1.0) * size};
}

Extent Extent::of(const TierChunk& chunk) { return of({chunk.index, chunk.index}, chunk.tier + kChunkShift); }

Extent Extent::joined(const Extent& other) const { return {glm::min(low, other.low), glm::max(high, other.high)}; }

double Extent::distance_to(Vec3d point) const { return glm::distance(point, glm::clamp(point, low, high)); }

std::pair<double, double> Extent::depth_range(Vec3d from, Vec3d direction) const {
  const double middle = glm::dot(centre() - from, direction);
  const double reach = glm::dot((high - low) / 2.0, glm::abs(direction));
  return {middle - reach, middle + reach};
}

double Viewpoint::nearest_depth(const Extent& extent) const {
  return std::max(extent.depth_range(eye, forward).first, extent.distance_to(eye) * edge_cosine);
}

Cut::Cut(const Viewpoint& viewpoint, double pixels, const Extent& extent, int tier_count,
         const TierChunkSet* split_before)
    : coarsest_(tier_count - 1), viewpoint_(viewpoint), pixels_(pixels), split_before_(split_before) {
  coarsest_ = coarsest_within(extent);
  // The chunks of a tier reach past the world, and so nearer to the eye, by up to their own size.
  while (finest_ < coarsest_) {
    const Vec3d size(std::ldexp(kChunkSize, finest_ + 1));
    const Extent chunks{glm::floor(extent.low / size) * size, glm::ceil(extent.high / size) * size};
    const double allowed = pixels_ * viewpoint_.pixel_size(viewpoint_.nearest_depth(chunks));
    const bool may_linger = split_before_ != nullptr && viewpoint_.pixel_per_depth > 0;
    if (std::ldexp(may_linger ? kHysteresis : 1, finest_ + 1) > allowed) break;
    ++finest_;
  }
}

int Cut::tier_for_size(double voxels, int tier_count) {
  return voxels >= 2 ? std::min(std::ilogb(voxels), tier_count - 1) : 0;
}

bool Cut::splits(int tier, const Extent& extent, bool was_split) const {
  if (tier <= finest_ || tier > coarsest_) return tier > finest_;
  const double allowed = pixels_ * viewpoint_.pixel_size(viewpoint_.nearest_depth(extent));
  return static_cast<double>(std::int64_t{1} << tier) * (was_split ? kHysteresis : 1) > allowed;
}

bool Cut::splits(const TierChunk& chunk) const {
  if (chunk.tier <= finest_ || chunk.tier > coarsest_) return chunk.tier > finest_;
  const Extent extent = Extent::of(chunk);
  if (!splits(chunk.tier, extent, true)) return false;
  return splits(chunk.tier, extent, false) || (split_before_ != nullptr && split_before_->contains(chunk));
}

double Cut::farthest_distance(const Extent& extent) const {
  return glm::length(glm::max(glm::abs(extent.low - viewpoint_.eye), glm::abs(extent.high - viewpoint_.eye)));
}

double Cut::farthest_depth(const Extent& extent) const {
  return std::max(extent.depth_range(viewpoint_.eye, viewpoint_.forward).second,
                  farthest_distance(extent) * viewpoint_.edge_cosine);
}

bool Cut::keeps(int tier, const Extent& extent) const {
  if (tier < finest_ || splits(tier, extent, false) || (reach_ != 0 && farthest_distance(extent) > reach_))
    return false;
  return tier >= coarsest_ || static_cast<double>(std::int64_t{2} << tier) * kHysteresis >
                                  pixels_ * viewpoint_.pixel_size(farthest_depth(extent));
}

int Cut::coarsest_within(const Extent& extent) const {
  if (finest_ == coarsest_) return coarsest_;
  return std::max(finest_, tier_for_size(pixels_ * viewpoint_.pixel_size(farthest_depth(extent)), coarsest_ + 1));
}

}  // namespace cairn
