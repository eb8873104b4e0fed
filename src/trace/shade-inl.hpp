// Light, sky and haze for a vector of rays. Compiled once for each target.

#if defined(CAIRN_TRACE_SHADE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_TRACE_SHADE_INL
#undef CAIRN_TRACE_SHADE_INL
#else
#define CAIRN_TRACE_SHADE_INL
#endif

#include "trace/lighting.hpp"
#include "trace/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// A position, a direction or a linear colour in each lane.
using Triples = std::array<Floats, 3>;

HWY_INLINE Floats dot(const Triples& a, glm::vec3 b) {
  return a[0] * splat(b.x) + a[1] * splat(b.y) + a[2] * splat(b.z);
}
HWY_INLINE Floats length(const Triples& a) { return hn::Sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]); }

HWY_INLINE Floats field(Words packed, int shift, std::uint32_t mask) {
  return hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRightSame(packed, shift) & splat(mask)));
}

HWY_INLINE Triples unpack_albedo(Words albedo) {
  Triples color;
  for (int channel = 0; channel < 3; ++channel) {
    const Floats root = field(albedo, 10 * channel, 1023) * splat(1 / kAlbedoScale);
    color[channel] = root * root;
  }
  return color;
}

HWY_INLINE Triples unpack_normal(Words shape) {
  Triples normal;
  for (int axis = 0; axis < 3; ++axis) {
    const Ints byte = hn::ShiftRight<24>(hn::ShiftLeftSame(hn::BitCast(kInts, shape), 24 - 8 * axis));
    normal[axis] = hn::ConvertTo(kFloats, byte) * splat(1 / kNormalScale);
  }
  return normal;
}

/// How much of the sky's light reaches the point (u, v) of a face, from 0 to 1.
HWY_INLINE Floats openness(Words shape, Floats u, Floats v) {
  const Floats shade = mix(mix(field(shape, 24, 3), field(shape, 26, 3), u),  //
                           mix(field(shape, 28, 3), field(shape, 30, 3), u), v);
  // Falls faster close to a wall than a straight line would, so that the shade has no visible border.
  return splat(1.0f) - shade * (splat(0.2f) + shade * splat(0.018f));
}

/// The sky along `direction`, of which `per_length` makes a unit vector.
HWY_INLINE Triples sky(const Lighting& lighting, const Triples& direction, Floats per_length) {
  if (lighting.plain_background) {
    return {splat(lighting.horizon.r), splat(lighting.horizon.g), splat(lighting.horizon.b)};
  }
  const Floats height = direction[1] * per_length;
  const Floats low = splat(1.0f) - hn::Abs(height);
  const Floats low_squared = low * low;
  const Floats thick = low_squared * low_squared;
  Floats glow = hn::Max(dot(direction, lighting.sun) * per_length, splat(0.0f));
  for (int i = 0; i < 3; ++i) glow = glow * glow;

  Triples color;
  for (int channel = 0; channel < 3; ++channel) {
    const Floats pole =
        hn::IfThenElse(height < splat(0.0f), splat(lighting.nadir[channel]), splat(lighting.zenith[channel]));
    color[channel] = mix(pole, splat(lighting.horizon[channel]), thick) + glow * splat(lighting.glow[channel]);
  }
  return color;
}

/// The light that a face gives back. `sunlit` is the cosine of the sun on it, and 0 in shadow.
HWY_INLINE Triples reflected(const Lighting& lighting, const Triples& albedo, const Triples& normal, Floats sunlit,
                             Floats open) {
  const Floats upward = normal[1] * splat(0.5f) + splat(0.5f);
  const Floats away = hn::Max(dot(normal, {-lighting.sun.x, 0, -lighting.sun.z}), splat(0.0f));
  // Occlusion dims the sun a little too, or sunlit steps would lose their shape.
  const Floats direct = sunlit * (open * splat(0.5f) + splat(0.5f));
  Triples color;
  for (int channel = 0; channel < 3; ++channel) {
    const Floats ambient = mix(splat(lighting.from_below[channel]), splat(lighting.from_above[channel]), upward) +
                           away * splat(lighting.from_bounce[channel]);
    const Floats light = albedo[channel] * (ambient * open + direct * splat(lighting.sunlight[channel]));
    // Highlights roll off from 0.75 to reach white at 1.25, so that pale voxels keep their shading.
    const Floats capped = hn::Min(light, splat(1.25f));
    const Floats excess = hn::Max(capped - splat(0.75f), splat(0.0f));
    color[channel] = capped - excess * excess;
  }
  return color;
}

/// The share of a face's light that gets through `distance` of haze.
HWY_INLINE Floats clearness(const Lighting& lighting, Floats distance) {
  const Floats x = hn::Max(distance - splat(lighting.haze_start), splat(0.0f)) * splat(lighting.haze_per_voxel);
  // Clearer than an exponential nearby, where haze would only dull the colours.
  return splat(1.0f) / (splat(1.0f) + x * (splat(0.25f) + x));
}

/// The minimax polynomial, in the square root of linear light, for the curved part of sRGB in bytes.
inline constexpr std::array kSrgbCurve{-9.436677f, 369.2196f, -240.9562f, 214.9312f, -78.94831f};

/// Linear light as opaque `Pixel`s, within a fifth of a step of the sRGB curve before rounding.
HWY_INLINE Words encode(const Triples& color) {
  Words pixel = splat(0xFF000000u);
  for (int channel = 0; channel < 3; ++channel) {
    const Floats linear = clamp01(color[channel]);
    const Floats root = hn::Sqrt(linear);
    Floats curve = splat(kSrgbCurve.back());
    for (int power = kSrgbCurve.size() - 2; power >= 0; --power) curve = curve * root + splat(kSrgbCurve[power]);
    const Floats value = hn::IfThenElse(linear < splat(0.0031308f), linear * splat(12.92f * 255), curve);
    pixel = pixel | hn::ShiftLeftSame(hn::BitCast(kWords, hn::ConvertTo(kInts, value + splat(0.5f))), 8 * channel);
  }
  return pixel;
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
