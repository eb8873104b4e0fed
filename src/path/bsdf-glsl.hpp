// How surfaces and media scatter light. A fragment of the path tracer: see path/lanes-inl.hpp.
//
// A surface is a Lambertian base under a GGX lobe. The lobe is divided by its own albedo, which restores the energy of
// multiple scattering (Turquin, 2019), and the base gets what the lobe leaves. So a white surface loses nothing.

// NOLINTBEGIN(modernize-use-std-numbers): not in GLSL.

struct Bsdf {
  Real3 normal;
  Real3 outgoing;  ///< It points back along the path.
  Real3 diffuse;   ///< The albedo of the base, or of a medium.
  Real3 head_on;   ///< The lobe's reflectance at normal incidence.
  Real grazing;
  Real alpha;
  Real gain;
  Real3 albedo;  ///< Of the base and the lobe together.
  Real lobe_chance;
  Bool is_medium;
  Real anisotropy;
};

struct Scattered {
  Real3 value;  ///< The BSDF times the cosine.
  Real density;
};

/// Below this, a surface is a perfect mirror or window to the camera.
inline constexpr float kPolished = 0.05f;

/// Returns the reflectance of unpolarised light at a smooth boundary. `ratio` is the far side's index over the near's.
inline Real fresnel(Real cosine, Real ratio) {
  const Real far2 = ratio * ratio - 1.0f + cosine * cosine;
  const Real far = sqrt(max(far2, 1e-20f));
  const Real across = (cosine - far) / (cosine + far);
  const Real along = (ratio * ratio * cosine - far) / (ratio * ratio * cosine + far);
  return select(far2 > 0.0f, 0.5f * (across * across + along * along), 1.0f);
}

inline Real schlick_weight(Real cosine) { return squared(squared(1.0f - cosine)) * (1.0f - cosine); }

inline Real3 mirrored(CAIRN_IN(Real3) direction, CAIRN_IN(Real3) normal) {
  return add_scaled(direction, normal, -2.0f * dot(direction, normal));
}

/// Bends `direction` by Snell's law. `normal` faces it.
inline Real3 refracted(CAIRN_IN(Real3) direction, CAIRN_IN(Real3) normal, Real ratio) {
  const Real cosine = -dot(direction, normal);
  return add_scaled(direction, normal, cosine - sqrt(max(ratio * ratio - 1.0f + cosine * cosine, 0.0f))) *
         (1.0f / ratio);
}

/// Returns Smith's masking term for GGX, over twice the cosine.
inline Real unmasked(Real cosine, Real alpha) {
  return 1.0f / (cosine + sqrt(mix(cosine * cosine, 1.0f, alpha * alpha)));
}

/// Samples the visible normals of GGX, as in Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps".
inline Real3 sample_facet(CAIRN_IN(Real3) normal, CAIRN_IN(Real3) outgoing, Real alpha, Real2 u) {
  const Real3 view = unit(add_scaled(outgoing * alpha, normal, dot(outgoing, normal) * (1.0f - alpha)));
  const Real3 sum = view + on_cone(normal, 1.0f - u.x * (1.0f + dot(view, normal)), u.y);
  return unit(add_scaled(sum * alpha, normal, dot(sum, normal) * (1.0f - alpha)));
}

inline Bsdf matte_bsdf(CAIRN_IN(Real3) normal, CAIRN_IN(Real3) outgoing, CAIRN_IN(Real3) color) {
  Bsdf bsdf;
  bsdf.normal = normal;
  bsdf.outgoing = outgoing;
  bsdf.diffuse = bsdf.albedo = color;
  bsdf.head_on = Real3(0.0f);
  bsdf.grazing = bsdf.lobe_chance = bsdf.anisotropy = 0.0f;
  bsdf.alpha = bsdf.gain = 1.0f;
  bsdf.is_medium = all_lanes(false);
  return bsdf;
}

inline Real interpolate_gloss(TablePointer tables, Uint at, Real2 within) {
  const Uint next = at + 2u * kGlossColumns;
  return mix(mix(real_at(tables, at), real_at(tables, at + 2u), within.x),
             mix(real_at(tables, next), real_at(tables, next + 2u), within.x), within.y);
}

/// Gives a matte surface its lobe. A dielectric's fades out as the roughness nears 1, where it is Lambertian.
inline void add_gloss(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Bsdf) bsdf, Real roughness, Real metalness, Real ior) {
  const Real column = sqrt(clamp(dot(bsdf.normal, bsdf.outgoing), 0.0f, 0.99999f)) * to_real(kGlossColumns - 1u);
  const Real row = min(roughness, 0.99999f) * to_real(kGlossRows - 1u);
  const Uint at = scene.gloss +
                  2u * (min(to_uint(row), kGlossRows - 2u) * kGlossColumns + min(to_uint(column), kGlossColumns - 2u));
  const Real2 within = Real2(column - floor(column), row - floor(row));
  const Real toward_grazing = interpolate_gloss(scene.tables, at + 1u, within);

  const Real3 color = bsdf.diffuse;
  const Real coat = (1.0f - metalness) * (1.0f - squared(squared(roughness)));
  const Real coat_head_on = squared((ior - 1.0f) / (ior + 1.0f));
  bsdf.head_on = color * metalness + Real3(coat * coat_head_on);
  bsdf.grazing = metalness + coat;
  bsdf.diffuse = color * (1.0f - metalness - coat * mix(coat_head_on, 1.0f, toward_grazing));
  bsdf.alpha = squared(max(roughness, kPolished));
  bsdf.gain = 1.0f / interpolate_gloss(scene.tables, at, within);
  const Real3 lobe = mix(bsdf.head_on, Real3(bsdf.grazing), toward_grazing);
  bsdf.albedo = bsdf.diffuse + lobe;
  bsdf.lobe_chance = average(lobe) / max(average(bsdf.albedo), 1e-20f);
}

/// Returns the Henyey-Greenstein phase function, for the cosine between the directions before and after.
inline Real phase_function(Real cosine, Real anisotropy) {
  const Real spread = 1.0f + anisotropy * (anisotropy - 2.0f * cosine);
  return (1.0f - anisotropy * anisotropy) / (4.0f * kPi * spread * sqrt(spread));
}

inline Scattered evaluate(CAIRN_IN(Bsdf) bsdf, CAIRN_IN(Real3) incoming) {
  const Real cosine = max(dot(bsdf.normal, incoming), 0.0f);
  Real base = cosine * (1.0f / kPi);
  if (any_lane(bsdf.is_medium))
    base = select(bsdf.is_medium, phase_function(-dot(bsdf.outgoing, incoming), bsdf.anisotropy), base);
  Scattered scattered;
  scattered.value = bsdf.diffuse * base;
  scattered.density = (1.0f - bsdf.lobe_chance) * base;
  if (!any_lane(bsdf.lobe_chance > 0.0f)) return scattered;

  const Real3 facet = unit(bsdf.outgoing + incoming);
  const Real along = dot(facet, bsdf.normal);
  const Real3 across = add_scaled(facet, bsdf.normal, -along);
  const Real spread = max(along * along * bsdf.alpha + dot(across, across) / bsdf.alpha, 1e-10f);
  const Real density =
      unmasked(max(dot(bsdf.normal, bsdf.outgoing), 0.0f), bsdf.alpha) / (2.0f * kPi * spread * spread);
  const Real3 reflectance = mix(bsdf.head_on, Real3(bsdf.grazing), schlick_weight(max(dot(facet, incoming), 0.0f)));
  scattered.value =
      add_scaled(scattered.value, reflectance, density * bsdf.gain * 2.0f * cosine * unmasked(cosine, bsdf.alpha));
  scattered.density = scattered.density + bsdf.lobe_chance * density;
  return scattered;
}

/// Returns a direction with the density that `evaluate` gives.
inline Real3 sample_bsdf(CAIRN_IN(Bsdf) bsdf, Real2 u) {
  // What is left of the number that chooses the base or the lobe stays stratified for each.
  const Bool by_lobe = u.y < bsdf.lobe_chance;
  u.y = select(by_lobe, u.y, u.y - bsdf.lobe_chance) / select(by_lobe, bsdf.lobe_chance, 1.0f - bsdf.lobe_chance);
  Real3 direction = sample_cosine(bsdf.normal, u);
  if (any_lane(by_lobe))
    direction =
        select(by_lobe, mirrored(-bsdf.outgoing, sample_facet(bsdf.normal, bsdf.outgoing, bsdf.alpha, u)), direction);
  if (any_lane(bsdf.is_medium)) {
    // This form of the inverse distribution has no singularity at an anisotropy of 0.
    const Real g = bsdf.anisotropy;
    const Real even = 2.0f * u.x - 1.0f;
    const Real ratio = (even + g) / (1.0f + g * even);
    const Real cosine = ratio + 0.5f * g * (1.0f - ratio * ratio);
    direction = select(bsdf.is_medium, on_cone(-bsdf.outgoing, cosine, u.y), direction);
  }
  return unit(direction);
}

// NOLINTEND(modernize-use-std-numbers)
