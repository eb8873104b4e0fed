// Applies the far filter, first down the columns and then along the rows. gpu/shaders/far_filter.comp does the same.
// Highway compiles it for each target and picks one at run time.

#include <cstring>

#include "base/parallel.hpp"
#include "render/far_filter.hpp"
#include "view/frame_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/far_filter_kernel.cpp"
#include <hwy/foreach_target.h>

#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

/// Filters one row of an image at a time.
class RowFilter {
 public:
  explicit RowFilter(const FarFilter& drawn) : drawn_(drawn), width_(drawn.size.width), row_(width_ + kLanes) {
    for (std::vector<float>& sums : columns_) sums.resize(width_ + kLanes + 2);
  }

  const void* filtered(int y) {
    const std::array<std::size_t, 3> starts{width_ * std::max(y - 1, 0), width_ * y,
                                            width_ * std::min(y + 1, drawn_.size.height - 1)};
    std::uint8_t any_far = 0;
    for (const std::size_t start : starts) {
      for (const std::uint8_t tier : std::span(drawn_.tiers).subspan(start, width_)) any_far |= tier;
    }
    if (any_far == 0) return &drawn_.pixels[starts[1]];
    sum_columns(starts);
    sum_along(starts[1]);
    return row_.data();
  }

 private:
  static constexpr int kAlpha = 3;
  static constexpr int kTiers = 4;

  static HWY_INLINE Floats weighted(Floats before, Floats own, Floats after) {
    return hn::MulAdd(before + after, splat(kFarFilterWeight), own * splat(1 - 2 * kFarFilterWeight));
  }

  static HWY_INLINE Floats byte_of(Words pixels, int channel) {
    return hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRightSame(pixels, 8 * channel) & splat(255u)));
  }

  HWY_INLINE Words pixels_at(std::size_t place) const {
    return hn::LoadU(kWords, reinterpret_cast<const std::uint32_t*>(&drawn_.pixels[place]));
  }

  HWY_INLINE Ints tiers_at(std::size_t place) const {
    return hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<std::uint8_t, decltype(kInts)>(), &drawn_.tiers[place]));
  }

  void sum_columns(const std::array<std::size_t, 3>& starts) {
    for (std::size_t x = 0; x < width_; x += kLanes) {
      const std::array rows{pixels_at(starts[0] + x), pixels_at(starts[1] + x), pixels_at(starts[2] + x)};
      const Triples alphas{byte_of(rows[0], kAlpha), byte_of(rows[1], kAlpha), byte_of(rows[2], kAlpha)};
      for (int channel = 0; channel < 3; ++channel) {
        const auto light = [&](int row) HWY_ATTR {
          const Floats byte = byte_of(rows[row], channel);
          return byte * byte * alphas[row];
        };
        hn::StoreU(weighted(light(0), light(1), light(2)), kFloats, &columns_[channel][x + 1]);
      }
      hn::StoreU(weighted(alphas[0], alphas[1], alphas[2]), kFloats, &columns_[kAlpha][x + 1]);
      const Ints tiers = tiers_at(starts[0] + x) | tiers_at(starts[1] + x) | tiers_at(starts[2] + x);
      hn::StoreU(hn::ConvertTo(kFloats, tiers), kFloats, &columns_[kTiers][x + 1]);
    }
    for (std::vector<float>& sums : columns_) {
      sums[0] = sums[1];
      sums[width_ + 1] = sums[width_];
    }
  }

  void sum_along(std::size_t start) {
    for (std::size_t x = 0; x < width_; x += kLanes) {
      const auto sum = [&](int channel) HWY_ATTR {
        const float* first = &columns_[channel][x];
        return weighted(hn::LoadU(kFloats, first), hn::LoadU(kFloats, first + 1), hn::LoadU(kFloats, first + 2));
      };
      const auto rounded = [](Floats value) HWY_ATTR { return hn::BitCast(kWords, hn::NearestInt(value)); };
      const Floats alpha = sum(kAlpha);
      const Floats per_alpha = splat(1.0f) / hn::Max(alpha, splat(1e-3f));
      Words pixels = hn::ShiftLeft<24>(rounded(alpha));
      for (int channel = 0; channel < 3; ++channel)
        pixels = pixels | hn::ShiftLeftSame(rounded(hn::Sqrt(sum(channel) * per_alpha)), 8 * channel);
      const auto is_far = hn::RebindMask(kWords, sum(kTiers) > splat(0.0f));
      hn::StoreU(hn::IfThenElse(is_far, pixels, pixels_at(start + x)), kWords, &row_[x]);
    }
  }

  const FarFilter& drawn_;
  std::size_t width_;
  std::vector<std::uint32_t> row_;
  // These are the sums of red, green, blue, alpha and the tiers down each column, with a border of one column.
  std::array<std::vector<float>, 5> columns_;
};

}  // namespace

void filter_far_rows(const FarFilter& drawn, Area area, Image& image) {
  RowFilter filter(drawn);
  for (int y = area.top; y < area.bottom; ++y) {
    std::memcpy(&image.pixels[static_cast<std::size_t>(y) * image.size.width + area.left],
                static_cast<const Pixel*>(filter.filtered(y)) + area.left, sizeof(Pixel) * (area.right - area.left));
  }
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(filter_far_rows);

void FarFilter::resize(Size image) {
  constexpr std::size_t kWidestVector = 16;
  size = image;
  pixels.resize(static_cast<std::size_t>(size.width) * size.height + kWidestVector);
  tiers.resize(pixels.size());
}

Result<void> FarFilter::apply(Area area, Image& image) const {
  constexpr int kRows = 32;
  if (area.left >= area.right || area.top >= area.bottom) return {};
  return parallel_for((area.bottom - area.top + kRows - 1) / kRows, [&](std::size_t i) -> Result<void> {
    const int top = area.top + static_cast<int>(i) * kRows;
    HWY_DYNAMIC_DISPATCH(filter_far_rows)(*this, {area.left, top, area.right, std::min(top + kRows, area.bottom)},
                                          image);
    return {};
  });
}

}  // namespace cairn
#endif
