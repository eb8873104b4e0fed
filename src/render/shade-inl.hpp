// Restates the lighting model of view/lighting-glsl.hpp for a vector of rays, under the same names. That file explains
// each function. Compiled once for each target.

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

/// This is a minimax fit from an sRGB byte to linear light, on the curved part of sRGB. It is within a fifth of a step.
inline constexpr std::array kFromSrgb{1.0648294e-03f, 1.1002815e-04f, 8.6439799e-06f, 3.1580914e-08f, -2.7266008e-11f};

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

/// The occlusion of the corners is the top byte of `packed`.
HWY_INLINE Floats ambient_visibility(Words packed, Floats u, Floats v) {
  const Floats shade = mix(mix(field(packed, 24, 3), field(packed, 26, 3), u),  //
                           mix(field(packed, 28, 3), field(packed, 30, 3), u), v);
  return hn::NegMulAdd(shade, hn::MulAdd(shade, splat(glsl::kOcclusionQuadratic), splat(glsl::kOcclusionLinear)),
                       splat(1.0f));
}

/// The direction is given by its cosines to the zenith and to the sun.
HWY_INLINE Triples sky_radiance(const Lighting& lighting, Floats height, Floats sunward) {
  if (lighting.plain_background != 0) {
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

HWY_INLINE Triples surface_radiance(const Lighting& lighting, Floats emission, const Triples& albedo,
                                    const Triples& normal, Floats sun_cosine, Floats visibility) {
  const Floats upward = hn::MulAdd(normal[1], splat(0.5f), splat(0.5f));
  const Floats away = hn::Max(dot(normal, glm::vec3(-lighting.sun.x, 0, -lighting.sun.z)), splat(0.0f));
  const Floats direct = sun_cosine * hn::MulAdd(visibility, splat(0.5f), splat(0.5f));
  Triples radiance;
  for (int channel = 0; channel < 3; ++channel) {
    const Floats ambient =
        hn::MulAdd(away, splat(lighting.from_bounce[channel]),
                   mix(splat(lighting.from_below[channel]), splat(lighting.from_above[channel]), upward));
    radiance[channel] = albedo[channel] * hn::MulAdd(ambient, visibility,
                                                     hn::MulAdd(direct, splat(lighting.sunlight[channel]), emission));
  }
  return radiance;
}

HWY_INLINE Floats haze_transmittance(const Lighting& lighting, Floats ray_length) {
  const Floats x = hn::Max(ray_length - splat(lighting.haze_start), splat(0.0f)) * splat(lighting.haze_per_voxel);
  return splat(1.0f) / hn::MulAdd(x, splat(glsl::kHazeLinear) + x, splat(1.0f));
}

/// Returns the weight that `glsl::blend_layer` gives a layer with this finish. The next surface lies `gap` behind it.
HWY_INLINE Floats layer_weight(Words finish, Floats gap) {
  const Floats through = splat(1.0f) - field(finish, 0, 255) * splat(1 / 255.0f);
  const Floats x =
      hn::Min(gap, splat(glsl::kDeepestWater)) * field(finish, kWaterTopShift, 1) * splat(glsl::kWaterExtinction);
  return splat(1.0f) - through / hn::MulAdd(x, hn::MulAdd(x, splat(0.5f), splat(1.0f)), splat(1.0f));
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
