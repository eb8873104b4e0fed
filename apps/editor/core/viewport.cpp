#include "core/viewport.hpp"

#include <chrono>
#include <glm/common.hpp>

#include "cairn/lamplight.hpp"

namespace cairn::editor {

void Viewport::show(const Status& status, bool is_new) {
  const Snapshot before = scene_.world();
  if (is_new || status.scene != source_) {
    source_ = status.scene;
    scene_ = source_ != nullptr ? source_->copy() : Scene();
    objects_ = scene_.objects();
    ghost_ = {};
    ghost_id_.reset();
    drawn_.reset();
  }
  scene_.set_world(status.world);
  // An edit that removes the last lamp may also drop its material.
  const int reach = status.touched.empty() ? 0 : std::max(lamplight_reach(before), lamplight_reach(status.world));
  redraw(status.touched, true, reach);
}

void Viewport::show_ghost(Snapshot ghost) {
  // Neither call can fail: the id is the scene's own, and the transform is the default.
  if (const auto old = std::exchange(ghost_id_, std::nullopt)) std::ignore = scene_.remove(*old);
  redraw(bounds_of(ghost_), false);
  ghost_ = std::move(ghost);
  if (!bounds_of(ghost_).empty()) ghost_id_ = *scene_.add_object(ghost_);
  redraw(bounds_of(ghost_), false);
}

void Viewport::redraw(const Box& voxels, bool lasting, int margin) {
  if (voxels.empty()) return;
  const Point size(navigator.size.width, navigator.size.height);
  Point low = size;
  Point high(0);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 side((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
    const Vec3d seen =
        navigator.in_view(glm::mix(Vec3d(voxels.min) - (1.0 + margin), Vec3d(voxels.max) + (2.0 + margin), side));
    low = seen.z > 0 ? glm::min(low, navigator.to_pixels(seen)) : Point(0);
    high = seen.z > 0 ? glm::max(high, navigator.to_pixels(seen)) : size;
  }
  constexpr double kCoarseCells = 6;  // Pixels that the cells of a coarser tier may reach beyond the voxels.
  const glm::ivec2 first = glm::clamp(low - kCoarseCells, Point(0), size);
  const glm::ivec2 end = glm::clamp(high + kCoarseCells, Point(0), size);
  pacer.redraw({first.x, first.y, end.x, end.y}, lasting);
}

Scene Viewport::scene() const {
  Scene made = source_ != nullptr ? source_->copy() : Scene();
  made.set_world(scene_.world());
  return made;
}

RenderOptions Viewport::options() const {
  return {.size = navigator.size,
          .camera = navigator.camera(),
          .samples = Pacer::kSmoothSamples,
          .debug = debug,
          .blocks = blocks,
          .slice = slice};
}

double Viewport::due() const { return drawn_ != view() ? 0 : pacer.due(); }

Result<bool> Viewport::draw(double now, const Draw& draw) {
  if (std::exchange(drawn_, view()) != view()) {
    pacer.redraw(navigator.size);
    stalled_passes_ = 0;
  }
  const std::optional<Pass> pass = pacer.next(now);
  if (!pass) return false;

  // Scaled towards the eye, the ghost covers the same pixels, and lies just in front of the surface that it would
  // change.
  constexpr double kGhostScale = 0.997;
  const Transform nearer{.position = navigator.camera().eye * (1 - kGhostScale), .scale = kGhostScale};
  if (ghost_id_) CAIRN_TRY(scene_.set_transform(*ghost_id_, nearer));

  RenderOptions wanted = options();
  wanted.size = pass->size;
  wanted.samples = pass->samples;
  wanted.area = pass->area;
  wanted.wait_for_data = false;
  // Cells smaller than a pixel cost the most, and that time is better spent on more pixels.
  if (pass->size != navigator.size) wanted.lod_pixels = 2;
  const std::uint64_t loaded = scene_.world().streaming().finished;
  const auto start = std::chrono::steady_clock::now();
  const Result<void> drawn = draw(scene_, wanted, frame_);
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  // A view that does not fit in memory is never complete, but must still stop redrawing.
  constexpr int kMostStalledPasses = 100;
  const Streaming streaming = scene_.world().streaming();
  if (!frame_.complete)
    stalled_passes_ = streaming.queued > 0 || streaming.finished != loaded ? 0 : stalled_passes_ + 1;
  pacer.drew(*pass, now + seconds, seconds, drawn && !frame_.complete && stalled_passes_ < kMostStalledPasses);
  CAIRN_TRY(drawn);
  if (!pass->area) figures_ = {pass->size, 1000 * seconds, frame_.lod};
  return true;
}

}  // namespace cairn::editor
