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

  const Floats side = hn::MulAdd(sunward, splat(0.5f), splat(0.5f));
  const Floats dusk = thick * thick * side * side * side;

  Triples color;
  for (int channel = 0; channel < 3; ++channel) {
    const Floats pole =
        hn::IfThenElse(height < splat(0.0f), splat(lighting.nadir[channel]), splat(lighting.zenith[channel]));
    color[channel] =
        hn::MulAdd(glow, splat(lighting.glow[channel]), mix(pole, splat(lighting.horizon[channel]), thick));
    color[channel] = hn::MulAdd(dusk, splat(lighting.dusk[channel]), color[channel]);
  }
  return color;
}

HWY_INLINE Floats disc_brightness(const Lighting& lighting, Floats cosine) {
  const Floats outward = hn::Max(splat(1.0f) - cosine, splat(0.0f)) * splat(1 / lighting.disc_size);
  return clamp01(hn::NegMulAdd(outward, splat(4.0f), splat(4.0f))) +
         splat(glsl::kHaloStrength) / (splat(1.0f) + outward);
}

/// The sky must have discs.
HWY_INLINE Triples celestial_radiance(const Lighting& lighting, const Triples& direction) {
  constexpr std::array kPrimes{0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du};
  Triples within;
  Words hash = splat(0u);
  for (int axis = 0; axis < 3; ++axis) {
    const Floats at = direction[axis] * splat(glsl::kStarCells);
    within[axis] = at - hn::Floor(at) - splat(0.5f);
    hash = hash + hn::Mul(hn::BitCast(kWords, hn::ConvertTo(kInts, hn::Floor(at))), splat(kPrimes[axis]));
  }
  hash = hn::Mul(hash ^ hn::ShiftRight<15>(hash), splat(0x2C1B3C6Du));
  const Floats size = hn::IfThenElseZero(field(hash, 24, glsl::kStarRarity - 1) == splat(0.0f),
                                         field(hash, 16, 255) * splat(1 / 255.0f));
  const Floats star =
      size * size * size * splat(lighting.stars) * hn::Min(direction[1] * splat(3.0f), splat(1.0f)) *
      hn::Max(hn::NegMulAdd(dot(within, within), splat(glsl::kStarSharpness), splat(1.0f)), splat(0.0f));
  const Floats sun = disc_brightness(lighting, dot(direction, lighting.sun_in_sky));
  const Floats moon = disc_brightness(lighting, dot(direction, lighting.moon_in_sky));
  const Floats risen = clamp01(direction[1] * splat(50.0f));
  Triples radiance;
  for (int channel = 0; channel < 3; ++channel) {
    radiance[channel] = risen * hn::MulAdd(sun, splat(lighting.sun_disc[channel]),
                                           hn::MulAdd(moon, splat(lighting.moon_disc[channel]), star));
  }
  return radiance;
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

HWY_INLINE Triples local_radiance(Floats emission, const Triples& albedo, const Triples& lamplight,
                                  const Triples& direct, Floats visibility) {
  const Floats taken = visibility * hn::Max(splat(1.0f) - emission, splat(0.0f));
  Triples radiance;
  for (int channel = 0; channel < 3; ++channel) {
    const Floats from_others = hn::Max(hn::NegMulAdd(emission, albedo[channel], lamplight[channel]), splat(0.0f));
    radiance[channel] = albedo[channel] * hn::MulAdd(from_others, taken, direct[channel]);
  }
  return radiance;
}

HWY_INLINE Floats water_reflectance(const Triples& direction, const Triples& normal) {
  const Floats grazing = clamp01(splat(1.0f) + dot(direction, normal));
  const Floats squared = grazing * grazing;
  return mix(splat(glsl::kWaterReflectance), splat(glsl::kGrazingReflectance), squared * squared * grazing);
}

HWY_INLINE Triples water_reflection(const Lighting& lighting, const Triples& direction, const Triples& normal,
                                    Floats sun_cosine) {
  const Floats twice = splat(2.0f) * dot(direction, normal);
  Triples halfway;
  Triples mirrored;
  for (int axis = 0; axis < 3; ++axis) {
    halfway[axis] = splat(lighting.sun[axis]) - direction[axis];
    mirrored[axis] = hn::NegMulAdd(twice, normal[axis], direction[axis]);
  }
  const Floats along = dot(halfway, normal);
  Floats glint = hn::Min(along * along / hn::Max(dot(halfway, halfway), splat(1e-12f)), splat(1.0f));
  // Below this the glint would be a denormal number, which is slow.
  constexpr float kFaintestGlint = 0.8f;
  glint = hn::IfThenElseZero(hn::And(sun_cosine > splat(0.0f), glint > splat(kFaintestGlint)), glint);
  for (int i = 1; i < glsl::kGlintSquarings; ++i) glint = glint * glint;
  Triples radiance = sky_radiance(lighting, mirrored[1], dot(mirrored, lighting.sun_in_sky));
  for (int channel = 0; channel < 3; ++channel) {
    radiance[channel] = hn::MulAdd(glint, splat(glsl::kGlintStrength * lighting.sunlight[channel]), radiance[channel]);
  }
  return radiance;
}

HWY_INLINE Floats shadow_opacity(const Lighting& lighting, Floats sun_cosine, Floats visibility) {
  const Triples white{splat(1.0f), splat(1.0f), splat(1.0f)};
  const Triples up{splat(0.0f), splat(1.0f), splat(0.0f)};
  const Floats open =
      surface_radiance(lighting, splat(0.0f), white, up, splat(std::max(lighting.sun.y, 0.0f)), splat(1.0f))[1];
  const Floats left = surface_radiance(lighting, splat(0.0f), white, up, sun_cosine, visibility)[1];
  return hn::Max(open - left, splat(0.0f)) / hn::Max(open, splat(1e-12f));
}

HWY_INLINE Floats haze_transmittance(const Lighting& lighting, Floats ray_length) {
  const Floats x = hn::Max(ray_length - splat(lighting.haze_start), splat(0.0f)) * splat(lighting.haze_per_voxel);
  return splat(1.0f) / hn::MulAdd(x, splat(glsl::kHazeLinear) + x, splat(1.0f));
}

/// The layer is given by its finish. The next surface lies `gap` behind it.
HWY_INLINE Floats layer_weight(Words finish, Floats gap) {
  const Floats through = splat(1.0f) - field(finish, 0, 255) * splat(1 / 255.0f);
  const Floats x =
      hn::Min(gap, splat(glsl::kDeepestWater)) * field(finish, kWaterTopShift, 1) * splat(glsl::kWaterExtinction);
  return splat(1.0f) - through / hn::MulAdd(x, hn::MulAdd(x, splat(0.5f), splat(1.0f)), splat(1.0f));
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
