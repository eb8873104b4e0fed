// What happens where a ray meets glass, water or the ground. A fragment of the path tracer: see path/lanes-inl.hpp.

/// The boundary of a translucent voxel. Part of it may be an opaque coat, and the rest reflects or transmits.
struct Boundary {
  Real coat;
  Real3 tint;
  Real ratio;  ///< The index of refraction beyond it, over the one before it.
  Uint flags;
};

inline Bool is_translucent(CAIRN_IN(Surface) surface) { return (surface.color >> 24u) != 255u; }

inline Boundary boundary_of(TablePointer tables, CAIRN_IN(Surface) surface, CAIRN_IN(Real3) color) {
  const Real opacity = to_real(surface.color >> 24u) * (1.0f / 255.0f);
  const Real ior_before = real_at(tables, select(surface.within == 0u, kAirMaterial, surface.within) + kMaterialIor);
  Boundary boundary;
  boundary.flags = word_at(tables, surface.material + kMaterialFlags);
  boundary.ratio = real_at(tables, surface.material + kMaterialIor) / ior_before;
  // The reflections of clear glass account for an opacity of a tenth.
  const Bool is_filter = has_bits(boundary.flags, kIsFilter);
  const Bool is_untinted = has_bits(boundary.flags, kIsUntinted);
  boundary.coat = max(select(is_filter, 2.0f * opacity - 1.0f, (opacity - 0.102f) * (1.0f / 0.898f)), 0.0f);
  boundary.coat = select(is_untinted, 0.0f, boundary.coat);
  // Artists pick dark colours for glass to get a deep hue, so its brightness counts only by the square root.
  const Real3 tint = select(is_filter, mix(Real3(1.0f), color, min(2.0f * opacity, 1.0f)),
                            color * (1.0f / sqrt(max(largest(color), 1e-8f))));
  boundary.tint = select(is_untinted, Real3(1.0f), tint);
  return boundary;
}

/// Returns the reflectance for a ray that is refracted if `bends`, and otherwise goes straight on. The latter has the
/// angle that it would have outside, on both sides. A sheet has two faces, with all the reflections between them.
inline Real reflectance(CAIRN_IN(Boundary) boundary, Real cosine, Bool bends) {
  const Real one =
      fresnel(max(cosine, 1e-6f), select(bends, boundary.ratio, max(boundary.ratio, 1.0f / boundary.ratio)));
  const Real all = select(has_bits(boundary.flags, kIsSheet), 2.0f * one / (1.0f + one), one);
  return select(abs(boundary.ratio - 1.0f) > 1e-4f, all, 0.0f);
}

/// Returns the slope of one train of ripples, which has `x` and `z` waves in a period.
inline Real3 ripple(CAIRN_IN(Real3) point, float x, float z) {
  const Real turns = (point.x * x + point.z * z) * (1.0f / kRipplePeriod);
  return Real3(x, 0.0f, z) * (on_circle(turns - floor(turns)).x / sqrt(x * x + z * z));
}

/// Tilts the normal of level water by about a degree, so that reflections waver.
inline Real3 rippled(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) point, CAIRN_IN(Real3) normal) {
  const Real3 plain = point + Real3(scene.ripple_origin.x, 0.0f, scene.ripple_origin.y);
  const Real3 at = plain + (ripple(plain, 37.0f, 61.0f) + ripple(plain, -53.0f, 23.0f)) * 1.3f;
  const Real3 slope = ripple(at, 151.0f, 47.0f) + ripple(at, -97.0f, 229.0f) + ripple(at, 353.0f, -199.0f) +
                      ripple(at, 277.0f, 541.0f) + ripple(at, -761.0f, 131.0f);
  return unit(add_scaled(normal, slope, 0.008f * normal.y));
}

/// Returns how far from a surface a new ray must start, to be clear of it after rounding.
inline Real margin_at(CAIRN_IN(Real3) point, Real distance) {
  return fma(largest(abs(point)) + distance, 1.0f / 1048576.0f, 1.0f / 65536.0f);
}

/// Returns where a ray starts that goes on through a surface.
inline Real3 past_surface(CAIRN_IN(Real3) point, CAIRN_IN(Surface) surface) {
  return add_scaled(point, surface.normal, -margin_at(point, surface.distance));
}

/// Returns the distance at which a ray comes down on the ground, or `kFar`.
inline Real distance_to_ground(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) origin, CAIRN_IN(Real3) direction) {
  const Real height = origin.y - scene.ground;
  return select(height > 0.0f && direction.y < -1e-7f, height / max(-direction.y, 1e-7f), kFar);
}

/// Replaces the surfaces that the ground hides, and returns which those are.
inline Bool meet_ground(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) origin, CAIRN_IN(Real3) direction,
                        CAIRN_INOUT(Surface) surface) {
  if (scene.has_ground == 0u) return all_lanes(false);
  // The ground takes the place of the floor of any water that stands on it.
  const Real distance = distance_to_ground(scene, origin, direction);
  const Bool is_met = distance < min(surface.distance * 1.00001f + 1e-4f, kFar) &&
                      (distance < surface.distance * 0.99999f - 1e-4f || surface.material == kAirMaterial);
  surface.distance = select(is_met, distance, surface.distance);
  surface.normal = select(is_met, Real3(0.0f, 1.0f, 0.0f), surface.normal);
  surface.color = select(is_met, scene.ground_color, surface.color);
  surface.material = select(is_met, kMatteMaterial, surface.material);
  surface.size = select(is_met, 0.0f, surface.size);
  return is_met;
}
