// Direct lighting: the rays from a point toward the sun, the sky and the lamps. A fragment of the path tracer: see
// path/lanes-inl.hpp.
//
// The file that includes this one defines `Sink`, `kPartStride`, and these functions for the lanes in `which`:
//
// - `add_to_sum(sink, which, target, color, extra)` adds four floats to the part of a sample at `target`.
// - `queue_shadow(sink, which, shadow)` has the ray traced, and given to `advance_shadow` until that ends it.
// - `note_vertex(sink, which, point, side)` tells of a point that wants the light of lamps.

/// For the denoiser, a ray that is aimed at a lamp counts for at most this many scattered ones. Where the estimate of
/// its density is far off, it would be a firefly bright enough to be spread into a blotch.
inline constexpr float kMostAimedWeight = 64.0f;

inline Shadow shadow_toward(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) origin, CAIRN_IN(Real3) direction,
                            CAIRN_IN(Real3) light, Uint target) {
  Shadow shadow;
  shadow.origin = origin;
  shadow.direction = direction;
  shadow.limit = scene.farthest;
  shadow.light = light;
  shadow.target = target;
  shadow.cell = 0u;
  shadow.near = shadow.travelled = shadow.density = shadow.fluence = 0.0f;
  return shadow;
}

inline Shadow shadow_for(CAIRN_IN(PathScene) scene, CAIRN_IN(Real3) origin, CAIRN_IN(Aim) aim, CAIRN_IN(Real3) light,
                         Uint target) {
  Shadow shadow = shadow_toward(scene, origin, aim.direction, light, target);
  shadow.limit = aim.far;
  shadow.cell = aim.cell;
  shadow.near = aim.near * 0.99f - 1e-3f;
  return shadow;
}

/// Samples the sun or the sky's map. The sun's light goes to `sun_target`.
inline void light_from_sky(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_IN(Path) path, CAIRN_IN(Bsdf) bsdf,
                           Uint sun_target, uint step, Bool live) {
  if (scene.sky.chord2 == 0.0f && scene.sky.map_share == 0.0f) return;
  const Real2 u = random_pair(path.numbers, step, kForSky);
  Real3 direction = sample_cap(scene.sky.sun, scene.sky.chord2, u);
  Real density = sun_density(scene.sky);
  Real3 radiance = scene.sky.irradiance / (kPi * scene.sky.chord2);
  Uint target = sun_target;
  if (scene.sky.map_share > 0.0f) {
    const Real2 choice = random_pair(path.numbers, step, kForSkyChoice);
    const Bool to_map = choice.y < scene.sky.map_share;
    direction = select(to_map, sample_map(scene, choice.x, u), direction);
    density = select(to_map, scene.sky.map_share * map_density(scene, direction), density);
    target = select(to_map, path.target, target);
    radiance = select(to_map, sky_light(scene, direction), radiance);
  }
  direction = unit(direction);
  const Scattered scattered = evaluate(bsdf, direction);
  const Real3 light = path.throughput * scattered.value * radiance * (mis_weight(density, scattered.density) / density);
  queue_shadow(sink, live && density > 0.0f && largest(light) > 0.0f,
               shadow_toward(scene, path.origin, direction, light, target));
}

/// Samples a lamp, and sets the path's fluence.
inline void light_from_lamps(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Path) path,
                             CAIRN_IN(Bsdf) bsdf, uint step, Bool live) {
  const Uint side = select(bsdf.is_medium, kSides - 1u, side_of(bsdf.normal));
  note_vertex(sink, live, path.origin, side);
  if (!kMayHaveLamps || scene.lamps.regions == 0u) return;
  const Uint region = region_at(scene, path.origin, side);
  path.fluence = select(live, real_at(scene.tables, region), path.fluence);

  const Real2 choice = random_pair(path.numbers, step, kForLampChoice);
  const Real share = real_at(scene.tables, region + kRegionShare);
  live = live && choice.x < share;
  if (!any_lane(live)) return;
  const Uint entry =
      region + find_interval(scene.tables, region + kRegionChances, kCutBits, min(choice.x / share, 0.99999994f));
  Real chance = share * interval_chance(scene.tables, entry + kRegionChances);
  const Uint lamp = pick_lamp(scene.tables, word_at(scene.tables, entry + kRegionNodes),
                              random_word(path.numbers, step, kForLampChoice), chance);
  const Aim aim = aim_at_lamp(scene, lamp, path.origin, choice.y, random_pair(path.numbers, step, kForLamp));
  const Scattered scattered = evaluate(bsdf, aim.direction);
  Real scale = 1.0f / chance;
  if (scene.denoised != 0u) {
    const Real most = kMostAimedWeight / max(aim.weight.x * scattered.density, 1e-20f);
    scale = select(aim.cell != 0u, min(scale, most), scale);
  }
  Shadow shadow =
      shadow_for(scene, path.origin, aim, path.throughput * scattered.value * aim.weight * scale, path.target);
  shadow.density = scattered.density;
  shadow.fluence = path.fluence;
  queue_shadow(sink, live && largest(shadow.light) > 0.0f, shadow);
}

/// Takes the surface that a shadow ray has met. Returns whether the ray goes on.
inline Bool advance_shadow(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Shadow) shadow,
                           CAIRN_INOUT(Surface) surface, Bool live) {
  meet_ground(scene, shadow.origin, shadow.direction, surface);
  if (any_lane(live && surface.within != 0u)) {
    const Real3 extinction = real3_at(scene.tables, surface.within + kMaterialAbsorption) +
                             Real3(real_at(scene.tables, surface.within + kMaterialScattering));
    shadow.light = shadow.light * decay(extinction * surface.distance);
  }
  const Bool is_clear = surface.material == kNoMaterial;
  Bool arrives = live && is_clear && shadow.cell == 0u;
  live = live && !is_clear && surface.material != kMatteMaterial && surface.material != kInteriorMaterial;
  if (!kMayHaveFinishes || !any_lane(live)) {
    add_to_sum(sink, arrives, shadow.target, shadow.light, 0.0f);
    return all_lanes(false);
  }

  const Real3 color = color_of(surface.color);
  const Real3 point = add_scaled(shadow.origin, shadow.direction, surface.distance);
  shadow.travelled = shadow.travelled + surface.distance;
  Real3 light = shadow.light;
  const Bool is_lamp = live && shadow.cell != 0u && shadow.cell == surface.cell && shadow.travelled >= shadow.near;
  if (any_lane(is_lamp)) {
    const Real3 radiance = emitted(scene.tables, surface.material, color, all_lanes(false), shadow.travelled);
    const Real density =
        lamp_density(scene, point, surface.material, surface.size, average(radiance), shadow.travelled, shadow.fluence);
    light = select(is_lamp, light * radiance * mis_weight(density, shadow.density), light);
    arrives = arrives || (is_lamp && density > 0.0f);
  }
  add_to_sum(sink, arrives, shadow.target, light, 0.0f);

  live = live && is_translucent(surface);
  if (!any_lane(live)) return live;
  const Boundary boundary = boundary_of(scene.tables, surface, color);
  const Real reflected = reflectance(boundary, -dot(shadow.direction, surface.normal), all_lanes(false));
  shadow.light = shadow.light * boundary.tint * ((1.0f - boundary.coat) * (1.0f - reflected));
  shadow.origin = past_surface(point, surface);
  shadow.limit = shadow.limit - surface.distance;
  return live && shadow.limit > 0.0f && largest(shadow.light) > 1e-12f;
}
