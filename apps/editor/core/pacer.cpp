#include "core/pacer.hpp"

#include <cmath>
#include <utility>

namespace cairn::editor {
namespace {

constexpr double kRestSeconds = 0.12;
constexpr int kSmoothRays = Pacer::kSmoothSamples + 1;  // The pixel's centre is cast too.
constexpr double kLeastScale = 0.2;

double pixels_of(Area area) { return static_cast<double>(area.right - area.left) * (area.bottom - area.top); }
double pixels_of(Size size) { return static_cast<double>(size.width) * size.height; }

}  // namespace

void Pacer::configure(bool in_areas, double seconds) {
  in_areas_ = in_areas;
  seconds_ = seconds;
  stale_ = true;
}

void Pacer::redraw(Size size) {
  size_ = size;
  stale_ = true;
}

void Pacer::redraw(Area area, bool lasting) {
  lasting_ = lasting_ || lasting;
  const Area old = patch_.value_or(area);
  patch_ = {std::min(old.left, area.left), std::min(old.top, area.top), std::max(old.right, area.right),
            std::max(old.bottom, area.bottom)};
}

void Pacer::sweep(Stage stage, double from) {
  stage_ = stage;
  resume_ = from;
  row_ = 0;
  waiting_ = false;
}

Pass Pacer::quick_pass(double now) {
  const double share = rays_ / pixels_of(size_);
  if (share >= 1) {
    const bool smooth = share >= kSmoothRays;
    sweep(smooth ? Stage::rest : Stage::smooth, now + kRestSeconds);
    return {size_, smooth ? kSmoothSamples : 1};
  }
  sweep(Stage::sharpen, now + kRestSeconds);
  // Quantise the scale, so that the image does not shimmer with each frame's time.
  constexpr double kSteps = 20;
  const double scale = std::max(std::floor(std::sqrt(share) * kSteps) / kSteps, kLeastScale);
  const auto scaled = [&](int side) { return std::max(static_cast<int>(std::lround(side * scale)), 1); };
  return {{scaled(size_.width), scaled(size_.height)}};
}

std::optional<Pass> Pacer::next(double now) {
  sweeping_ = false;
  const std::optional<Area> patch = std::exchange(patch_, std::nullopt);
  const bool lasting = std::exchange(lasting_, false);
  if (std::exchange(stale_, false) || (patch && (!in_areas_ || pixels_of(*patch) > 2 * rays_))) return quick_pass(now);
  if (patch) {
    const bool smooth = stage_ != Stage::sharpen && pixels_of(*patch) * kSmoothRays <= rays_;
    if (lasting || (!smooth && stage_ != Stage::sharpen)) sweep(std::min(stage_, Stage::smooth), now + kRestSeconds);
    if (pixels_of(*patch) > 0) return Pass{size_, smooth ? kSmoothSamples : 1, patch};
  }
  if (stage_ == Stage::rest || now < resume_) return std::nullopt;

  sweeping_ = true;
  const bool smooth = stage_ == Stage::smooth;
  constexpr int kRowStep = 16;
  const auto affordable = static_cast<int>(std::min(2 * rays_ / size_.width / (smooth ? kSmoothRays : 1), 1e6));
  const int rows = in_areas_ ? std::max(affordable / kRowStep, 1) * kRowStep : size_.height;
  return Pass{size_, smooth ? kSmoothSamples : 1, Area{0, row_, size_.width, std::min(row_ + rows, size_.height)}};
}

void Pacer::drew(const Pass& pass, double now, double seconds, bool waiting) {
  if (!pass.area) {
    const double could =
        pixels_of(pass.size) * (pass.samples > 1 ? kSmoothRays : 1) * seconds_ / std::max(seconds, 1e-5);
    // Damp the estimate, so that one slow frame, as when new ground comes into view, changes it only a little.
    rays_ *= std::pow(std::clamp(could / rays_, 0.25, 2.0), 0.4);
    rays_ = std::max(rays_, pixels_of(size_) * kLeastScale * kLeastScale);
  }
  if (!sweeping_ || !pass.area) {
    if (waiting && stage_ != Stage::sharpen) sweep(Stage::sharpen, now + kRestSeconds);
    return;
  }
  waiting_ = waiting_ || waiting;
  row_ = pass.area->bottom;
  if (row_ < size_.height) return;
  constexpr double kLoadingSeconds = 0.03;
  if (waiting_) {
    sweep(Stage::sharpen, now + kLoadingSeconds);
  } else {
    sweep(stage_ == Stage::sharpen ? Stage::smooth : Stage::rest, now);
  }
}

double Pacer::due() const {
  if (stale_ || patch_) return 0;
  return stage_ == Stage::rest ? kNever : resume_;
}

}  // namespace cairn::editor
