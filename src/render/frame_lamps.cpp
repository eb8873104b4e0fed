#include "render/frame_lamps.hpp"

#include <glm/common.hpp>

namespace cairn {

FrameLamps::FrameLamps(Lamplight& cache, std::span<const ObjectBvh::Item> items, Loading loading)
    : cache_(cache), loading_(loading) {
  for (const ObjectBvh::Item& item : items) {
    if (Lamplight::Field* field = cache.model(*item.model)) models_[&Internals::state(item.model->snapshot)] = field;
  }
}

Lamplight::Field* FrameLamps::model(const ViewTree& tree) const {
  const auto known = models_.find(&tree.world());
  return known != models_.end() ? known->second : nullptr;
}

LitChunk FrameLamps::chunk_at(ViewTree& tree, Lamplight::Field& field, glm::vec3 point) {
  const Vec3d voxel = Vec3d(tree.anchor()) + Vec3d(glm::floor(point));
  const TierChunk place = tree.place_at(glm::clamp(voxel, Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max)));
  const Extent extent = Extent::of(place);
  LitChunk chunk{&tree, extent.low - Vec3d(tree.anchor()), static_cast<float>(extent.high.x - extent.low.x)};
  auto volume = cache_.volume(field, place, &field == world() ? loading_ : Loading::wait);
  if (!volume) {
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = std::move(volume.error());
    return chunk;
  }
  if (!volume->has_value()) is_complete_ = false;
  chunk.volume = volume->value_or(nullptr);
  return chunk;
}

}  // namespace cairn
