#include "core/viewport.hpp"

#include <chrono>
#include <glm/common.hpp>

#include "cairn/lamplight.hpp"
#include "core/grid.hpp"

namespace cairn::editor {

Camera as_printed(Camera camera) {
  const auto rounded = [](auto value) { return glm::round(value * 1000.0) / 1000.0; };
  camera.eye = rounded(camera.eye);
  camera.target = rounded(camera.target);
  camera.fov_degrees = rounded(camera.fov_degrees);
  camera.height = rounded(camera.height);
  return camera;
}

void Viewport::reset_scene() {
  scene_ = shown_scene();
  for (Aid* aid : {&ghost_, &mask_, &grid_}) aid->id.reset();
  drawn_.reset();
}

void Viewport::show(const Status& status, bool is_new) {
  const Snapshot before = std::exchange(world_, status.world);
  if (is_new || status.scene != source_) {
    source_ = status.scene;
    frame_scene_.reset();
    time_.reset();
    ghost_ = {};
    reset_scene();
    objects_ = scene_.objects();
  }
  if (is_new) show_grid(std::nullopt);
  if (!frame_scene_) scene_.set_world(world_);
  if (std::exchange(mask_source_, status.selection_mask) != mask_source_)
    replace(mask_, mask_source_ != nullptr ? *mask_source_ : Snapshot());
  if (status.touched.empty()) return;
  if (is_traced()) drawn_.reset();
  // An edit that removes the last lamp may also drop its material.
  redraw(status.touched, true, std::max(lamplight_reach(before), lamplight_reach(world_)));
}

void Viewport::replace(Aid& aid, Snapshot model) {
  // This cannot fail, because the id is the scene's own.
  if (const auto old = std::exchange(aid.id, std::nullopt)) std::ignore = scene_.remove(*old);
  redraw(bounds_of(aid.model), false);
  aid.model = std::move(model);
  redraw(bounds_of(aid.model), false);
}

void Viewport::show_ghost(Snapshot ghost) { replace(ghost_, std::move(ghost)); }

void Viewport::show_grid(std::optional<int> floor) {
  const Box model = bounds_of(world_);
  std::pair<Box, bool> form;
  if (floor) form = {grid_cells(model, *floor), !model.empty() && model.min.y < *floor};
  // It does not shrink while there is work on it.
  if (!form.first.empty() && grid_form_.first.contains(form.first)) form.first = grid_form_.first;
  if (std::exchange(grid_form_, form) == form) return;
  replace(grid_, grid_model(form.first, form.second).value_or(Snapshot()));
  if (!is_traced()) drawn_.reset();
}

Result<void> Viewport::show_frame(const std::shared_ptr<const Scene>& animated, std::optional<double> time) {
  if (std::exchange(time_, time) == time) return {};
  Result<void> shown;
  if (time && animated != nullptr) {
    if (!frame_scene_) frame_scene_ = animated->copy();
    shown = frame_scene_->set_time(*time);
  } else {
    frame_scene_.reset();
  }
  reset_scene();
  return shown;
}

Result<void> Viewport::arrange_aids() {
  // Moved toward the eye, a ghost covers the same pixels, and lies just in front of the surface that it would change.
  constexpr double kNearerScale = 0.997;
  const Transform nearer = navigator.is_parallel()
                               ? Transform{.position = -0.05 * navigator.ahead()}
                               : Transform{.position = navigator.eye() * (1 - kNearerScale), .scale = kNearerScale};
  const double floor = bounds_of(grid_.model).max.y + 1.0;
  const bool is_above_grid = navigator.is_parallel() ? navigator.ahead().y <= 0 : navigator.eye().y > floor;
  for (Aid* aid : {&grid_, &mask_, &ghost_}) {
    const bool is_wanted = !is_traced() && !bounds_of(aid->model).empty() &&
                           (aid != &grid_ || (is_above_grid && !lighting.ground.value_or(false)));
    if (is_wanted && !aid->id) {
      CAIRN_ASSIGN(aid->id, scene_.add_object(aid->model));
    }
    if (!aid->id) continue;
    const ObjectId id = *aid->id;
    CAIRN_TRY(is_wanted ? scene_.set_transform(id, aid == &grid_ ? Transform{} : nearer) : scene_.remove(id));
    if (!is_wanted) aid->id.reset();
  }
  return {};
}

void Viewport::redraw(const Box& voxels, bool lasting, int margin) {
  if (voxels.empty() || is_traced()) return;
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
  made.set_world(world_);
  return made;
}

Lighting Viewport::lighting_in_use() const {
  Lighting used = lighting;
  if (is_traced() && !used.ground && !grid_form_.first.empty() && !world_.source().lighting) used.ground = true;
  return used;
}

RenderOptions Viewport::options() const {
  RenderOptions made{.size = navigator.size,
                     .camera = navigator.camera(),
                     .shading = is_traced() ? Shading::path : Shading::lit,
                     .samples = Pacer::kSmoothSamples,
                     .debug = debug,
                     .blocks = blocks,
                     .slice = slice};
  if (is_traced()) made.camera = as_printed(navigator.camera());
  lighting_in_use().apply(world_, made);
  return made;
}

double Viewport::due() const {
  if (drawn_ != view()) return 0;
  return is_traced() ? refiner.due() : pacer.due();
}

Result<bool> Viewport::draw(double now, const Draw& draw) {
  if (std::exchange(drawn_, view()) != view()) {
    constexpr double kTracerDelay = 0.15;
    pacer.redraw(navigator.size);
    stalled_passes_ = 0;
    is_traced() ? refiner.start(shown_scene(), options(), now + kTracerDelay) : refiner.stop();
  } else if (is_traced()) {
    return false;
  }
  const std::optional<Pass> pass = pacer.next(now);
  if (!pass) return false;
  CAIRN_TRY(arrange_aids());

  RenderOptions wanted = options();
  wanted.shading = Shading::lit;
  wanted.path = {};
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
