// Random numbers, and the distributions that they are mapped to. A fragment of the path tracer: see path/lanes-inl.hpp.

// NOLINTBEGIN(modernize-return-braced-init-list): not in GLSL.

/// Names one sample of one pixel. Its numbers depend on nothing else, so threads and tiles do not change an image.
struct Sampler {
  Uint seed;
  Uint reversed_index;
};

// A path draws a pair of numbers for each of these uses at each step.
inline constexpr uint kForDirection = 0u;
inline constexpr uint kForSky = 1u;
inline constexpr uint kForSkyChoice = 2u;
inline constexpr uint kForLamp = 3u;
inline constexpr uint kForLampChoice = 4u;
inline constexpr uint kForFacet = 5u;
inline constexpr uint kForCrossing = 6u;
inline constexpr uint kForMedium = 7u;
inline constexpr uint kForRoulette = 8u;
inline constexpr uint kForPixel = 9u;
inline constexpr uint kForLens = 10u;
inline constexpr uint kForHaze = 11u;

/// Later steps gain too little from stratification to pay for it.
inline constexpr uint kStratifiedSteps = 2u;

inline Uint scramble(Uint word) {
  word = (word ^ word >> 16u) * 0x21F0AAADu;
  word = (word ^ word >> 15u) * 0x735A2D97u;
  return word ^ word >> 15u;
}

/// Flips each bit by a hash of the lower ones, after Laine and Karras. On reversed bits, that is Owen scrambling.
inline Uint permute_nested(Uint word, Uint seed) {
  word = ((word ^ word * 0x3D20ADEAu) + seed) * (seed >> 16u | 1u);
  word = word ^ word * 0x05526C56u;
  return word ^ word * 0x53A22864u;
}

inline Real fraction_of(Uint word) { return to_real(word >> 8u) * (1.0f / 16777216.0f); }

inline Sampler sampler_for(Uint x, Uint y, Uint index, uint seed) {
  Sampler numbers;
  numbers.seed = scramble(scramble(x | y << 16u) + seed * 0x9E3779B9u);
  numbers.reversed_index = reverse_bits(index);
  return numbers;
}

/// Returns 32 independent random bits.
inline Uint random_word(CAIRN_IN(Sampler) numbers, uint step, uint use) {
  return scramble(scramble(numbers.seed + (16u * step + use) * 0x9E3779B9u) + (numbers.reversed_index >> 12u));
}

/// Returns two numbers from 0 to 1. They are the first two dimensions of Sobol's sequence, shuffled and scrambled for
/// each use as in Burley, "Practical Hash-based Owen Scrambling", 2020.
inline Real2 random_pair(CAIRN_IN(Sampler) numbers, uint step, uint use) {
  if (step >= kStratifiedSteps) {
    const Uint word = random_word(numbers, step, use);
    return Real2(fraction_of(word), fraction_of(scramble(word + 0x9E3779B9u)));
  }
  const Uint seed = scramble(numbers.seed + (16u * step + use) * 0x9E3779B9u);
  const Uint first = reverse_bits(permute_nested(numbers.reversed_index, seed));
  // The second dimension's matrix is Pascal's triangle.
  Uint second = first ^ first >> 16u;
  second = second ^ (second >> 8u & 0x00FF00FFu);
  second = second ^ (second >> 4u & 0x0F0F0F0Fu);
  second = second ^ (second >> 2u & 0x33333333u);
  second = second ^ (second >> 1u & 0x55555555u);
  const Uint next = (seed ^ seed >> 13u) * 0x2C1B3C6Du;
  return Real2(fraction_of(reverse_bits(permute_nested(first, next))),
               fraction_of(reverse_bits(permute_nested(second, (next ^ next >> 15u) * 0x297A2D39u))));
}

/// Returns the vector that has the components `along` the unit `axis` and `across` it, `turns` of the way around. The
/// basis is that of Duff and others, "Building an Orthonormal Basis, Revisited", 2017.
inline Real3 around_axis(CAIRN_IN(Real3) axis, Real along, Real across, Real turns) {
  const Real2 circle = on_circle(turns);
  const Real side = sign_of(axis.z);
  const Real x = across * circle.x;
  const Real y = across * circle.y;
  const Real lean = axis.x * x + axis.y * y;
  const Real share = along - lean / (1.0f + abs(axis.z));
  return Real3(fma(axis.x, share, x), fma(axis.y, share, y), axis.z * along - side * lean);
}

/// Returns the unit vector whose cosine with `axis` is `cosine`.
inline Real3 on_cone(CAIRN_IN(Real3) axis, Real cosine, Real turns) {
  return around_axis(axis, cosine, sqrt(max(1.0f - cosine * cosine, 0.0f)), turns);
}

/// The density is the cosine with `normal`, over pi.
inline Real3 sample_cosine(CAIRN_IN(Real3) normal, Real2 u) {
  return around_axis(normal, sqrt(1.0f - u.x), sqrt(u.x), u.y);
}

/// Samples the unit vectors whose squared distance from `axis` is below `chord2`. The density is 1 / (pi chord2).
inline Real3 sample_cap(CAIRN_IN(Real3) axis, float chord2, Real2 u) {
  const Real drop = u.x * (0.5f * chord2);
  return around_axis(axis, 1.0f - drop, sqrt(drop * (2.0f - drop)), u.y);
}

/// Returns the interval that holds `u`, in a cumulative distribution over 2^bits intervals at the address `table`.
inline Uint find_interval(TablePointer tables, Uint table, uint bits, Real u) {
  const Uint value = to_uint(u * 16777216.0f);
  Uint at = table;
  for (uint stride = (1u << bits) >> 1u; stride > 0u; stride >>= 1u)
    at = select(value < word_at(tables, at + stride), at, at + stride);
  return at - table;
}

/// Returns the chance of the interval that starts at an address in a cumulative distribution.
inline Real interval_chance(TablePointer tables, Uint at) {
  return to_real(word_at(tables, at + 1u) - word_at(tables, at)) * (1.0f / 16777216.0f);
}

/// Returns the weight of a sample of density `own`, by Veach's power heuristic. The densities must not both be 0.
inline Real mis_weight(Real own, Real other) { return 1.0f / (1.0f + squared(min(other / max(own, 1e-20f), 1e18f))); }

// NOLINTEND(modernize-return-braced-init-list)
