#include "query/distance_field.hpp"

#include <bit>
#include <glm/common.hpp>

#include "base/error.hpp"

namespace cairn {

void DistanceField::move_window(Vec3d point) {
  const Box bounds = grid_->bounds();
  if (bounds.empty()) return;
  const Vec3i near = glm::clamp(point / grid_->cell_size(), Vec3d(bounds.min), Vec3d(bounds.max));
  bool changed = window_.entries.empty();

  // At most 2 MiB of entries. It moves only once `near` is out of its middle half.
  constexpr Vec3i kMostShifts{7, 5, 7};
  const Box chunks = bounds.at_tier(kChunkShift);
  for (int axis = 0; axis < 3; ++axis) {
    const auto span = static_cast<unsigned>(chunks.max[axis] - chunks.min[axis]);
    const int shift = std::min(static_cast<int>(std::bit_width(span)), kMostShifts[axis]);
    const int size = 1 << shift;
    const int first =
        std::max(std::min(chunk_of(near)[axis] - size / 2, chunks.max[axis] + 1 - size), chunks.min[axis]);
    if (!changed && std::abs(first - window_.first[axis]) <= size / 4) continue;
    changed = true;
    window_.first[axis] = first;
    window_.shifts[axis] = shift;
  }
  if (changed) forget_entries();
}

void DistanceField::forget_entries() {
  window_.entries.assign((std::size_t{1} << (window_.shifts.x + window_.shifts.y + window_.shifts.z)) + 1, kUnknown);
  beyond_window_.clear();
}

void DistanceField::renew_records() {
  records_ = nullptr;
  use(cache_->current());
}

void DistanceField::use_private_records() { use(std::make_shared<DistanceRecords>(0)); }

void DistanceField::use(std::shared_ptr<DistanceRecords> records) {
  records_ = std::move(records);
  if (entries_refer_to_.lock() == records_) return;
  entries_refer_to_ = records_;
  forget_entries();
}

Result<std::int32_t> DistanceField::entry(Vec3i chunk) {
  constexpr std::size_t kMostBeyondWindow = 16384;
  if (beyond_window_.size() > kMostBeyondWindow) beyond_window_.clear();
  const Vec3i place = chunk - window_.first;
  const Vec3i& shifts = window_.shifts;
  std::int32_t& known = (place >> shifts) == Vec3i(0)
                            ? window_.entries[(place.y << shifts.z | place.z) << shifts.x | place.x]
                            : beyond_window_[chunk];
  if (known != kUnknown) return known;
  CAIRN_ASSIGN(const Grid::Leaf leaf, grid_->leaf(chunk));
  if (leaf.chunk.is_uniform() && grid_->shapes->stop(leaf.chunk.uniform(), grid_->tier, passed_) == Stop::none) {
    return known = std::min(leaf.shift, kMostShift);
  }
  const std::optional<std::int32_t> record = records_->place_of(leaf.chunk, *grid_, passed_);
  return known = record ? *record + kChunkShift : kUnknown;
}

}  // namespace cairn
