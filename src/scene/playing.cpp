#include "scene/playing.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace cairn {

Result<void> check_playback(const Playback& playback) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (!(playback.fps >= 0 && playback.fps <= 10'000))
    return fail(kBad, "fps must be from 0 to 10,000, not {}", playback.fps);
  if (!(std::abs(playback.start) <= 0x1p40)) return fail(kBad, "start must be within 2^40 of zero");
  return {};
}

Result<Playing> Playing::of(std::shared_ptr<const Animation> animation, const Playback& playback, double seconds) {
  if (animation == nullptr || animation->frame_count() < 1)
    return fail(ErrorCode::invalid_argument, "an animation needs at least one frame");
  CAIRN_TRY(check_playback(playback));
  Playing playing{std::move(animation), playback};
  playing.frame = playing.frame_at(seconds);
  return playing;
}

int Playing::frame_at(double seconds) const {
  // A time of exactly k / fps must show frame k, however the division was rounded.
  constexpr double kSlack = 1e-6;
  const double count = animation->frame_count();
  const double number = std::floor(playback.start + playback.fps * seconds + kSlack);
  if (!playback.loop) return static_cast<int>(std::clamp(number, 0.0, count - 1));
  const double rest = std::fmod(number, count);
  return static_cast<int>(rest < 0 ? rest + count : rest);
}

Result<Snapshot> Playing::model(int number) const {
  CAIRN_ASSIGN(Snapshot made, animation->frame(number));
  if (made.is_endless()) return fail(ErrorCode::invalid_argument, "an endless world cannot be a frame; crop it first");
  return made;
}

}  // namespace cairn
