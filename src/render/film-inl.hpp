// The last step for a vector of pixels: exposure, tone mapping and sRGB encoding. Compiled once for each target.

#if defined(CAIRN_RENDER_FILM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_FILM_INL
#undef CAIRN_RENDER_FILM_INL
#else
#define CAIRN_RENDER_FILM_INL
#endif

#include "render/shade-inl.hpp"
#include "view/film-glsl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

/// This is a minimax fit from the square root of linear light to an sRGB byte, on the curved part of sRGB. Like
/// `kFromSrgb`, it is within a fifth of a step, so every colour survives the round trip.
inline constexpr std::array kToSrgb{-9.436677f, 369.2196f, -240.9562f, 214.9312f, -78.94831f};

/// Restates `glsl::develop` for one channel.
HWY_INLINE Floats develop(Film film, Floats radiance) {
  if (film.tone_mapped == 0) return hn::Min(radiance, splat(1.0f));
  const Floats exposed = hn::Min(radiance * splat(film.gain), splat(glsl::kToneWhite));
  const Floats excess = hn::Max(exposed - splat(glsl::kToneKnee), splat(0.0f));
  return hn::NegMulAdd(excess, excess, exposed);
}

/// Develops radiance, which is never negative, and encodes it as opaque `Pixel`s.
HWY_INLINE Words encode(Film film, const Triples& radiance) {
  Words pixel = splat(0xFF000000u);
  for (int channel = 0; channel < 3; ++channel) {
    const Floats linear = develop(film, radiance[channel]);
    const Floats byte =
        hn::IfThenElse(linear < splat(0.0031308f), linear * splat(12.92f * 255), polynomial(kToSrgb, hn::Sqrt(linear)));
    // Adding 2^23 rounds the value to an integer, which is left in the lowest bits of the mantissa.
    pixel = pixel | hn::ShiftLeftSame(hn::BitCast(kWords, byte + splat(0x1p23f)), 8 * channel);
  }
  return pixel;
}

/// Encodes premultiplied radiance as `Pixel`s with straight alpha.
HWY_INLINE Words encode(Film film, const Triples& radiance, Floats alpha) {
  const Floats per_alpha = splat(1.0f) / hn::Max(alpha, splat(glsl::kLeastAlpha));
  const Words opaque = encode(film, {radiance[0] * per_alpha, radiance[1] * per_alpha, radiance[2] * per_alpha});
  const Floats byte = hn::MulAdd(clamp01(alpha), splat(255.0f), splat(0x1p23f));
  return (opaque & splat(0xFFFFFFu)) | hn::ShiftLeft<24>(hn::BitCast(kWords, byte));
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
