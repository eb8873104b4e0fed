#include "core/refiner.hpp"

namespace cairn::editor {
namespace {

constexpr int kDraftSamples = 4;
constexpr std::size_t kDrafts = 2;

std::vector<RenderOptions> stages_toward(const RenderOptions& last) {
  std::vector<RenderOptions> stages;
  for (std::size_t draft = kDrafts; draft > 0; --draft) {
    RenderOptions& stage = stages.emplace_back(last);
    stage.size = {std::max(last.size.width >> draft, 1), std::max(last.size.height >> draft, 1)};
    stage.samples = kDraftSamples;
  }
  for (int samples = kDraftSamples; samples < last.samples; samples *= 4) stages.emplace_back(last).samples = samples;
  stages.push_back(last);
  return stages;
}

}  // namespace

Refiner::Refiner(std::function<void()> wake, RendererMaker make_renderer)
    : make_renderer_(std::move(make_renderer)), worker_(std::move(wake)) {}

void Refiner::stop() {
  if (meter_ != nullptr) meter_->cancelled = true;
  view_.reset();
  news_.reset();
  stage_ = 0;
  samples_ = 0;
}

void Refiner::start(Scene scene, const RenderOptions& options, double at) {
  stop();
  view_ = std::make_shared<const View>(View{std::move(scene), stages_toward(options)});
  resume_ = at;
}

void Refiner::launch() {
  meter_ = std::make_shared<Meter>();
  worker_.run(
      [this, view = view_, stage = stage_, meter = meter_]() -> Result<Image> {
        // A renderer remembers the tiers that it chose, and those of a draft would coarsen the picture.
        if (renderer_ == nullptr || stage == kDrafts) renderer_ = make_renderer_();
        RenderOptions options = view->stages[stage];
        options.progress = meter->callback();
        Frame frame;
        CAIRN_TRY(draw_in_full(renderer_, view->scene, options, frame));
        return std::move(frame.image);
      },
      [this, view = view_](Result<Image> image) {
        if (view != view_ || (!image && image.error().code == ErrorCode::cancelled)) return;
        if (image && stage_ >= kDrafts) samples_ = view->stages[stage_].samples;
        stage_ = image ? stage_ + 1 : view->stages.size();
        news_ = std::move(image);
      });
}

bool Refiner::update(double now, bool is_paused) {
  const bool delivered = worker_.deliver();
  is_paused_ = is_paused;
  if (is_paused && meter_ != nullptr) meter_->cancelled = true;
  if (now >= due()) launch();
  return delivered;
}

}  // namespace cairn::editor
