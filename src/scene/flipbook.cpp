#include <utility>

#include "base/error.hpp"
#include "cairn/animation.hpp"
#include "scene/playing.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

class Flipbook final : public Animation {
 public:
  explicit Flipbook(std::vector<Snapshot> frames) : frames_(std::move(frames)) {
    for (const Snapshot& each : frames_) bounds_ = bounds_.joined(Internals::full_detail(each).tiers[0].bounds());
  }

  int frame_count() const override { return static_cast<int>(frames_.size()); }
  Box bounds() const override { return bounds_; }

  Result<Snapshot> frame(int number) const override {
    CAIRN_TRY(check_frame_number(*this, number));
    return frames_[number];
  }

 private:
  std::vector<Snapshot> frames_;
  Box bounds_;
};

}  // namespace

Result<void> check_frame_number(const Animation& animation, int number) {
  if (number >= 0 && number < animation.frame_count()) return {};
  return fail(ErrorCode::invalid_argument, "there is no frame {}; this animation's last is frame {}", number,
              animation.frame_count() - 1);
}

Result<std::shared_ptr<const Animation>> flipbook(std::vector<Snapshot> frames) {
  if (frames.empty()) return fail(ErrorCode::invalid_argument, "an animation needs at least one frame");
  return std::shared_ptr<const Animation>(std::make_shared<const Flipbook>(std::move(frames)));
}

}  // namespace cairn
