// Arithmetic that gives the same results in every lane type. A fragment of the path tracer: see path/lanes-inl.hpp.

// NOLINTBEGIN(modernize-return-braced-init-list, modernize-use-std-numbers): not in GLSL.

inline Real real_at(TablePointer tables, Uint address) { return as_real(word_at(tables, address)); }

inline Real3 real3_at(TablePointer tables, Uint address) {
  return Real3(real_at(tables, address), real_at(tables, address + 1u), real_at(tables, address + 2u));
}

inline Bool has_bits(Uint word, uint bits) { return (word & bits) != 0u; }

inline Real largest(CAIRN_IN(Real3) a) { return max(max(a.x, a.y), a.z); }
inline Real least(CAIRN_IN(Real3) a) { return min(min(a.x, a.y), a.z); }
inline Real average(CAIRN_IN(Real3) a) { return (a.x + a.y + a.z) * (1.0f / 3.0f); }
inline Real squared(Real a) { return a * a; }
inline Real sign_of(Real a) { return select(a < 0.0f, -1.0f, 1.0f); }
inline Real3 unit(CAIRN_IN(Real3) a) { return a * (1.0f / sqrt(max(dot(a, a), 1e-30f))); }

/// Returns `a` + `b` * `factor`.
inline Real3 add_scaled(CAIRN_IN(Real3) a, CAIRN_IN(Real3) b, Real factor) {
  return Real3(fma(b.x, factor, a.x), fma(b.y, factor, a.y), fma(b.z, factor, a.z));
}

/// Returns the cosine and the sine of `turns`, which is from 0 to 1, from the Taylor series of half that angle.
inline Real2 on_circle(Real turns) {
  const Real x = (turns - 0.5f) * kPi;
  const Real x2 = x * x;
  const Real sine = x * fma(x2, fma(x2, fma(x2, fma(x2, 2.7557e-6f, -1.98413e-4f), 1.0f / 120.0f), -1.0f / 6.0f), 1.0f);
  const Real cosine = fma(x2, fma(x2, fma(x2, fma(x2, 2.41e-5f, -1.388889e-3f), 1.0f / 24.0f), -0.5f), 1.0f);
  return Real2(sine * sine - cosine * cosine, -2.0f * sine * cosine);
}

/// Returns atan2(y, x) in turns, from -0.5 to 0.5.
inline Real turns_of(Real y, Real x) {
  const Real t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30f);
  const Real t2 = t * t;
  const Real high = fma(t2, fma(t2, -0.01229114f, 0.05406215f), -0.11767753f);
  Real turns = t * fma(t2, fma(t2, fma(t2, high, 0.19401336f), -0.33269346f), 0.99998003f) * (0.5f / kPi);
  turns = select(abs(y) > abs(x), 0.25f - turns, turns);
  return select(x < 0.0f, 0.5f - turns, turns) * sign_of(y);
}

/// Returns exp(-depth), for an optical depth of 0 or more. The result never gets so small that it slows arithmetic.
inline Real decay(Real depth) {
  const Real halvings = min(depth, 20.0f) * 1.44269504f;
  const Real whole = floor(halvings + 0.5f);
  const Real x = (whole - halvings) * 0.69314718f;
  const Real rest = fma(x, fma(x, fma(x, fma(x, fma(x, 1.0f / 120.0f, 1.0f / 24.0f), 1.0f / 6.0f), 0.5f), 1.0f), 1.0f);
  return rest * as_real((127u - to_uint(whole)) << 23u);
}

inline Real3 decay(CAIRN_IN(Real3) depth) { return Real3(decay(depth.x), decay(depth.y), decay(depth.z)); }

/// Returns the natural logarithm of a positive number, from the series of the inverse hyperbolic tangent.
inline Real logarithm(Real a) {
  const Uint exponent = (as_uint(a) + 0x004AFB0Du) >> 23u;
  const Real mantissa = as_real(as_uint(a) - ((exponent - 127u) << 23u));
  const Real s = (mantissa - 1.0f) / (mantissa + 1.0f);
  const Real s2 = s * s;
  return (to_real(exponent) - 127.0f) * 0.69314718f +
         s * fma(s2, fma(s2, fma(s2, 2.0f / 7.0f, 0.4f), 2.0f / 3.0f), 2.0f);
}

/// Decodes the sRGB byte in the low bits of `word`, to within 0.04%. White is never above 1.
inline Real linear_of(Uint word) {
  const Real x = to_real(word & 255u) * (1.0f / 255.0f);
  const Real high = fma(x, fma(x, fma(x, -0.09684207f, 0.34753606f), -0.5638094f), 0.781096f);
  const Real curve = fma(x, fma(x, fma(x, high, 0.49655497f), 0.034593776f), 0.0008705372f);
  return select(x < 0.04045f, x * (1.0f / 12.92f), min(curve, 1.0f));
}

inline Real3 color_of(Uint word) { return Real3(linear_of(word), linear_of(word >> 8u), linear_of(word >> 16u)); }

// NOLINTEND(modernize-return-braced-init-list, modernize-use-std-numbers)
