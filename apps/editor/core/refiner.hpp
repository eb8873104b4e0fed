#pragma once

#include "core/notices.hpp"
#include "kit/worker.hpp"
#include "work/picture.hpp"

namespace cairn::editor {

/// Path-traces a resting view on a thread of its own: first small drafts, and then at full size with four times the
/// samples each time. The last image is the one that the options ask for. No call waits for that thread.
class Refiner {
 public:
  Refiner(std::function<void()> wake, RendererMaker make_renderer);
  Refiner(const Refiner&) = delete;
  Refiner& operator=(const Refiner&) = delete;
  ~Refiner() { stop(); }

  /// Gives up the last view, and starts on this one at the time `at`.
  void start(Scene scene, const RenderOptions& options, double at);
  void stop();

  /// Collects a finished image, and starts the next. While `is_paused`, the processor is left to other work.
  bool update(double now, bool is_paused);
  double due() const { return is_tracing() && !worker_.busy() && !is_paused_ ? resume_ : kNever; }

  /// Returns each new image, or the error that ended the work, once.
  std::optional<Result<Image>> take() { return std::exchange(news_, std::nullopt); }

  bool is_tracing() const { return view_ != nullptr && stage_ < view_->stages.size(); }

  /// How many samples each pixel of the newest image has. A draft counts as none.
  int samples() const { return samples_; }

 private:
  struct View {
    Scene scene;
    std::vector<RenderOptions> stages;
  };

  void launch();

  RendererMaker make_renderer_;
  std::shared_ptr<const View> view_;
  std::size_t stage_ = 0;
  int samples_ = 0;
  double resume_ = 0;
  bool is_paused_ = false;
  std::optional<Result<Image>> news_;
  std::shared_ptr<Meter> meter_;
  std::unique_ptr<FrameRenderer> renderer_;  // Only the worker's thread uses it.
  Worker worker_;
};

}  // namespace cairn::editor
