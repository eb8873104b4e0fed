// Light, sky and haze for a vector of rays. Compiled once for each target.

#if defined(CAIRN_RENDER_SHADE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_SHADE_INL
#undef CAIRN_RENDER_SHADE_INL
#else
#define CAIRN_RENDER_SHADE_INL
#endif

#include "render/tile-inl.hpp"
#include "view/lighting.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// Coefficients go from the constant term up.
HWY_INLINE Floats polynomial(const std::array<float, 5>& coefficients, Floats x) {
  Floats sum = splat(coefficients[4]);
  for (int power = 3; power >= 0; --power) sum = hn::MulAdd(sum, x, splat(coefficients[power]));
  return sum;
}

// Minimax fits to the curved part of sRGB: from a byte to linear light, and from the root of that back to a byte. Each
// is within a fifth of a step, so every colour comes back unchanged.
inline constexpr std::array kFromSrgb{1.0648294e-03f, 1.1002815e-04f, 8.6439799e-06f, 3.1580914e-08f, -2.7266008e-11f};
inline constexpr std::array kToSrgb{-9.436677f, 369.2196f, -240.9562f, 214.9312f, -78.94831f};

HWY_INLINE Floats field(Words packed, int shift, std::uint32_t mask) {
  return hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRightSame(packed, shift) & splat(mask)));
}

HWY_INLINE Triples linear_color(Words packed) {
  Triples color;
  for (int channel = 0; channel < 3; ++channel) {
    const Floats byte = field(packed, 8 * channel, 255);
    color[channel] = hn::IfThenElse(byte < splat(11.0f), byte * splat(1 / (12.92f * 255)), polynomial(kFromSrgb, byte));
  }
  return color;
}

HWY_INLINE Triples unpack_normal(Words packed) {
  Triples normal;
  for (int axis = 0; axis < 3; ++axis) {
    const Ints byte = hn::ShiftRight<24>(hn::ShiftLeftSame(hn::BitCast(kInts, packed), 24 - 8 * axis));
    normal[axis] = hn::ConvertTo(kFloats, byte) * splat(1 / kNormalScale);
  }
  return normal;
}

/// How much of the sky's light reaches the point (u, v) of a face, from 0 to 1.
HWY_INLINE Floats openness(Words packed, Floats u, Floats v) {
  const Floats shade = mix(mix(field(packed, 24, 3), field(packed, 26, 3), u),  //
                           mix(field(packed, 28, 3), field(packed, 30, 3), u), v);
  // Falls faster close to a wall than a straight line would, so that the shade has no visible border.
  return hn::NegMulAdd(shade, hn::MulAdd(shade, splat(0.018f), splat(0.2f)), splat(1.0f));
}

/// The sky in a direction, from its cosines to the zenith and to the sun.
HWY_INLINE Triples sky(const Lighting& lighting, Floats height, Floats sunward) {
  if (lighting.plain_background) {
    return {splat(lighting.horizon.r), splat(lighting.horizon.g), splat(lighting.horizon.b)};
  }
  const Floats low = splat(1.0f) - hn::Abs(height);
  const Floats low_squared = low * low;
  const Floats thick = low_squared * low_squared;
  Floats glow = hn::Max(sunward, splat(0.0f));
  for (int i = 0; i < 3; ++i) glow = glow * glow;

  Triples color;
  for (int channel = 0; channel < 3; ++channel) {
    const Floats pole =
        hn::IfThenElse(height < splat(0.0f), splat(lighting.nadir[channel]), splat(lighting.zenith[channel]));
    color[channel] =
        hn::MulAdd(glow, splat(lighting.glow[channel]), mix(pole, splat(lighting.horizon[channel]), thick));
  }
  return color;
}

/// The light that a face gives back. `sunlit` is the cosine of the sun on it, and 0 in shadow.
HWY_INLINE Triples reflected(const Lighting& lighting, const Triples& albedo, const Triples& normal, Floats sunlit,
                             Floats open) {
  const Floats upward = hn::MulAdd(normal[1], splat(0.5f), splat(0.5f));
  const Floats away = hn::Max(dot(normal, glm::vec3(-lighting.sun.x, 0, -lighting.sun.z)), splat(0.0f));
  // Occlusion dims the sun a little too, or sunlit steps would lose their shape.
  const Floats direct = sunlit * hn::MulAdd(open, splat(0.5f), splat(0.5f));
  Triples color;
  for (int channel = 0; channel < 3; ++channel) {
    const Floats ambient =
        hn::MulAdd(away, splat(lighting.from_bounce[channel]),
                   mix(splat(lighting.from_below[channel]), splat(lighting.from_above[channel]), upward));
    const Floats light = albedo[channel] * hn::MulAdd(ambient, open, direct * splat(lighting.sunlight[channel]));
    // Highlights roll off from 0.75 to reach white at 1.25, so that pale voxels keep their shading.
    const Floats capped = hn::Min(light, splat(1.25f));
    const Floats excess = hn::Max(capped - splat(0.75f), splat(0.0f));
    color[channel] = hn::NegMulAdd(excess, excess, capped);
  }
  return color;
}

/// How much of what lies `gap` behind a face it hides. Deep water hides more than shallow.
HWY_INLINE Floats hiding(Words finish, Floats gap) {
  constexpr float kMurkPerVoxel = 0.12f;
  const Floats through = splat(1.0f) - field(finish, 0, 255) * splat(1 / 255.0f);
  const Floats murk = hn::Min(gap, splat(1e4f)) * field(finish, 16, 1) * splat(kMurkPerVoxel);
  return splat(1.0f) - through / hn::MulAdd(murk, hn::MulAdd(murk, splat(0.5f), splat(1.0f)), splat(1.0f));
}

/// The share of a face's light that gets through `distance` of haze.
HWY_INLINE Floats clearness(const Lighting& lighting, Floats distance) {
  const Floats x = hn::Max(distance - splat(lighting.haze_start), splat(0.0f)) * splat(lighting.haze_per_voxel);
  // Clearer than an exponential nearby, where haze would only dull the colours.
  return splat(1.0f) / hn::MulAdd(x, splat(0.25f) + x, splat(1.0f));
}

/// Linear light, never negative, as opaque `Pixel`s.
HWY_INLINE Words encode(const Triples& color) {
  Words pixel = splat(0xFF000000u);
  for (int channel = 0; channel < 3; ++channel) {
    const Floats linear = hn::Min(color[channel], splat(1.0f));
    const Floats byte =
        hn::IfThenElse(linear < splat(0.0031308f), linear * splat(12.92f * 255), polynomial(kToSrgb, hn::Sqrt(linear)));
    // Adding 2^23 rounds it, and leaves it in the lowest bits.
    pixel = pixel | hn::ShiftLeftSame(hn::BitCast(kWords, byte + splat(0x1p23f)), 8 * channel);
  }
  return pixel;
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
