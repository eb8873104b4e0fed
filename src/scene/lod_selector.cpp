#include "scene/lod_selector.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace cairn {
namespace {

int level_for(double size, std::span<const double> thresholds) {
  return static_cast<int>(std::ranges::count_if(thresholds, [&](double threshold) { return size < threshold; }));
}

bool holds(int level, double size, std::span<const double> thresholds) {
  return (level == 0 || size < thresholds[level - 1] * (1 + LodSelector::kHysteresis)) &&
         (level == std::ssize(thresholds) || size >= thresholds[level] * (1 - LodSelector::kHysteresis));
}

/// Returns that share of the pixels, by ordered dithering with a 4x4 Bayer matrix.
DitherMask dither(double share) {
  constexpr std::array kOrder{0, 10, 2, 8, 5, 15, 7, 13, 1, 11, 3, 9, 4, 14, 6, 12};
  unsigned pixels = 0;
  for (int i = 0; i + 0.5 <= share * 16; ++i) pixels |= 1u << kOrder[i];
  return static_cast<DitherMask>(pixels);
}

}  // namespace

void LodSelector::Memory::move_to(int next, FadeClock clock) {
  if (next != level) {
    // A reversed fade goes back from where it is. Otherwise the new fade starts from the level that shows most.
    const bool turned_round = next == fading_from;
    if (turned_round || faded >= 0.5) fading_from = level;
    faded = turned_round ? 1 - faded : 0;
    level = next;
  }
  faded = clock.duration > 0 ? std::min(1.0, faded + clock.step / clock.duration) : 1;
}

void LodSelector::begin_frame() {
  groups_.clear();
  levels_.clear();
}

void LodSelector::select(const Viewpoint& viewpoint, int image_height, FadeClock clock, std::vector<Shown>& shown) {
  for (Group& group : groups_) {
    // Use distance and not depth, so that turning the camera changes nothing.
    const double distance = glm::distance(viewpoint.eye, group.sphere.centre);
    const double size = 2 * group.sphere.radius / (viewpoint.pixel_size(distance) * image_height);

    if (group.parent.slot >= memories_.size()) memories_.resize(2 * std::size_t{group.parent.slot} + 1);
    Memory& memory = memories_[group.parent.slot];
    const int plain = level_for(size, group.thresholds);
    if (memory.serial != group.parent.serial ||
        std::max(memory.level, memory.fading_from) > std::ssize(group.thresholds)) {
      memory = {.serial = group.parent.serial, .level = plain, .fading_from = plain};
    }
    memory.move_to(holds(memory.level, size, group.thresholds) ? memory.level : plain, clock);

    group.level = memory.level;
    const DitherMask pixels = memory.faded < 1 ? dither(memory.faded) : kEveryPixel;
    if (pixels != 0) shown.push_back({levels_[group.first_level + memory.level], pixels});
    if (pixels != kEveryPixel) {
      shown.push_back({levels_[group.first_level + memory.fading_from], static_cast<DitherMask>(~pixels)});
    }
  }
}

}  // namespace cairn
