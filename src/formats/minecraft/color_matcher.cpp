#include "formats/minecraft/color_matcher.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/srgb.hpp"
#include "blocks/block_traits.hpp"

namespace cairn::minecraft {
namespace {

Vec3d linear_light_of(Color color) { return linear_color(color); }

Vec3d oklab_of_linear(Vec3d rgb) {
  const double l = std::cbrt(0.4122214708 * rgb.r + 0.5363325363 * rgb.g + 0.0514459929 * rgb.b);
  const double m = std::cbrt(0.2119034982 * rgb.r + 0.6806995451 * rgb.g + 0.1073969566 * rgb.b);
  const double s = std::cbrt(0.0883024619 * rgb.r + 0.2817188376 * rgb.g + 0.6299787005 * rgb.b);
  return {0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
          1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
          0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s};
}

double squared_distance_between(Vec3d a, Vec3d b) { return glm::dot(a - b, a - b); }

}  // namespace

Vec3d oklab_of(Color color) { return oklab_of_linear(linear_light_of(color)); }

Color block_color(const BlockState& state) { return material_of(state, traits_of(state)).color; }

ColorMatcher::ColorMatcher(std::vector<BlockState> blocks) : blocks_(std::move(blocks)) {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const Color color = block_color(blocks_[i]);
    (traits_of(blocks_[i]).opacity < 1 ? translucent_ : opaque_)
        .push_back({static_cast<std::uint16_t>(i), linear_light_of(color), oklab_of(color)});
  }
  for (std::vector<Choice>* choices : {&opaque_, &translucent_})
    std::ranges::stable_sort(*choices, {}, &Choice::lightness);
  if (opaque_.empty()) opaque_ = translucent_;
  if (translucent_.empty()) translucent_ = opaque_;
}

const ColorMatcher::Choice& ColorMatcher::nearest_to(Vec3d linear, bool is_opaque) const {
  const Vec3d wanted = oklab_of_linear(linear);
  const std::span<const Choice> choices = is_opaque ? opaque_ : translucent_;
  const Choice* nearest = choices.data();
  double least = squared_distance_between(nearest->oklab, wanted);
  // The search goes outward from the wanted lightness, until lightness alone rules the rest out.
  const auto may_go_on = [&](const Choice& each) {
    const double distance = squared_distance_between(each.oklab, wanted);
    if (distance < least || (distance == least && each.index < nearest->index)) {
      least = distance;
      nearest = &each;
    }
    return (each.lightness() - wanted.x) * (each.lightness() - wanted.x) <= least;
  };
  const auto middle = std::ranges::lower_bound(choices, wanted.x, {}, &Choice::lightness);
  for (auto lighter = middle; lighter != choices.end() && may_go_on(*lighter);) ++lighter;
  for (auto darker = middle; darker != choices.begin() && may_go_on(darker[-1]);) --darker;
  return *nearest;
}

std::uint16_t ColorMatcher::nearest(Color color, bool is_opaque) const {
  return nearest_to(linear_light_of(color), is_opaque).index;
}

ColorMatcher::Pattern ColorMatcher::pattern(Color color, bool is_opaque) const {
  const Vec3d wanted = linear_light_of(color);
  std::array<const Choice*, kPatternSize> chosen{};
  Vec3d sum(0);
  for (int i = 0; i < kPatternSize; ++i) {
    // Each choice makes up for the error of those before it.
    chosen[i] = &nearest_to(glm::clamp(wanted * (i + 1.0) - sum, 0.0, 1.0), is_opaque);
    sum += chosen[i]->linear;
  }
  // Outside the set's gamut, a mixture may be further off than one block is.
  const Choice* single = chosen[0];
  const Vec3d goal = oklab_of_linear(wanted);
  if (squared_distance_between(single->oklab, goal) <=
      squared_distance_between(oklab_of_linear(sum / double{kPatternSize}), goal))
    chosen.fill(single);
  std::ranges::sort(chosen, {}, [](const Choice* each) { return std::pair(each->lightness(), each->index); });
  Pattern pattern{};
  std::ranges::transform(chosen, pattern.begin(), &Choice::index);
  return pattern;
}

}  // namespace cairn::minecraft
