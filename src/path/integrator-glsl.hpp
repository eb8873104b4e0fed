// The steps of a path: unidirectional path tracing with next-event estimation and multiple importance sampling.
// A fragment of the path tracer: see path/lanes-inl.hpp.
//
// A driver calls `start_path`. Then at each step it traces the path's ray and calls `meet_ground`, and either `escape`
// or `advance`. The CPU's driver is in wavefront_kernel.cpp, and the GPU's in serial-glsl.hpp.

/// After a rough bounce, smooth surfaces count as this rough. That turns the fireflies of caustics into a soft glow.
inline constexpr float kRegularised = 0.45f;

/// The camera sees through refraction up to this rough, and the denoiser works on what lies beyond.
inline constexpr float kFrosted = 0.2f;

/// Past this many steps, too few bits of one random number are left to choose with.
inline constexpr uint kStratifiedCrossings = 12u;

inline constexpr float kHaloShare = 0.008f;  ///< Of the light of the sun or the moon.

/// A path plays Russian roulette once it carries less than this share of what it had after its first rough bounce.
inline constexpr float kRouletteShare = 0.5f;

/// The denoiser divides by the albedo.
inline constexpr float kLeastAlbedo = 1e-4f;

inline Bool is_view_path(CAIRN_IN(Path) path) { return path.density <= 0.0f; }
inline Bool may_bounce(CAIRN_IN(PathScene) scene, CAIRN_IN(Path) path) {
  return (path.state & kBounceBits) < scene.bounces;
}

/// Whether the background, and not the sky, lies at the end of a path.
inline Bool shows_background(CAIRN_IN(PathScene) scene, CAIRN_IN(Path) path) {
  return all_lanes(scene.background != kSkyBehind) && is_view_path(path) && !has_bits(path.state, kWasReflected);
}

inline Uint part_of(CAIRN_IN(Path) path, uint part) { return (path.target & (kPartStride - 1u)) + part * kPartStride; }

/// Adds the background that a path ends on, but for the part that alpha can stand for, which it returns. Alpha cannot
/// tint, so the rest is added as colour.
inline Real add_tinted_background(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_IN(Path) path, Bool which) {
  Real3 behind = scene.backdrop;
  if (scene.background == kNothingBehind) behind = Real3(min(average(sky_light(scene, path.direction)), 1.0f));
  const Real clear = least(path.throughput);
  add_to_sum(sink, which, part_of(path, kSeenPart), (path.throughput - Real3(clear)) * behind, 0.0f);
  return clear;
}

/// `slot` is below `kPartStride`, and tells the samples in one sink apart.
inline Path start_path(CAIRN_IN(PathScene) scene, Uint x, Uint y, Uint index, Uint slot) {
  Path path;
  path.numbers = sampler_for(x, y, index, scene.seed);
  const Real2 within = random_pair(path.numbers, 0u, kForPixel);
  const Real3 offset = add_scaled(scene.camera.right * ((to_real(x) - scene.camera.centre.x) + within.x),
                                  scene.camera.down, (to_real(y) - scene.camera.centre.y) + within.y);
  path.origin = scene.camera.origin;
  path.direction = scene.camera.forward;
  if (scene.camera.parallel != 0u) path.origin = path.origin + offset;
  if (scene.camera.parallel == 0u) path.direction = path.direction + offset;
  if (scene.camera.lens > 0.0f) {
    const Real2 u = random_pair(path.numbers, 0u, kForLens);
    const Real2 circle = on_circle(u.y);
    const Real3 on_lens =
        add_scaled(scene.camera.right * circle.x, scene.camera.down, circle.y) * (scene.camera.lens * sqrt(u.x));
    path.origin = path.origin + on_lens;
    path.direction = add_scaled(path.direction, on_lens, -1.0f / scene.camera.focus);
  }
  path.direction = unit(path.direction);
  if (scene.camera.parallel != 0u && scene.has_ground != 0u && scene.camera.forward.y < -1e-4f) {
    // Parallel rays start on a plane, which the endless ground cuts.
    const Real lift = max(scene.ground + 0.01f + 1e-5f * largest(abs(path.origin)) - path.origin.y, 0.0f);
    path.origin = add_scaled(path.origin, path.direction, lift / min(path.direction.y, -1e-4f));
  }
  path.throughput = Real3(1.0f);
  path.density = path.travelled = path.fluence = path.blur = path.expected = 0.0f;
  path.choice = -1.0f;
  path.state = 0u;
  path.target = slot;
  return path;
}

/// Ends the paths that have left the scene.
inline void escape(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_IN(Path) path, Bool which) {
  const Bool is_seen = is_view_path(path);
  Real3 light = sky_light(scene, path.direction) * select(is_seen, scene.sky.seen, 1.0f);
  if (scene.sky.map_share > 0.0f) {
    light = light *
            select(is_seen, 1.0f, mis_weight(path.density, scene.sky.map_share * map_density(scene, path.direction)));
  }
  if (scene.sky.stars > 0.0f && any_lane(which && is_seen))
    light = light + Real3(select(is_seen, starlight(scene, path.direction), 0.0f));
  if (scene.sky.chord2 > 0.0f) {
    // The sun is wide to soften shadows, so in an atmosphere the camera sees a smaller one, with a halo. No shadow ray
    // finds it through frosted glass, so there it is as wide as the blur.
    const float seen_chord2 = scene.sky.chord2 * (scene.sky.squeezed != 0u ? 0.25f : 1.0f);
    const Real chord2 = select(is_seen, max(0.25f * squared(squared(path.blur)), seen_chord2), scene.sky.chord2);
    const Real3 offset = path.direction - scene.sky.sun;
    if (scene.sky.squeezed != 0u) {
      const Real halo = kHaloShare * scene.sky.chord2 / (kPi * squared(scene.sky.chord2 + dot(offset, offset)));
      light = add_scaled(light, scene.sky.irradiance, select(is_seen, halo, 0.0f));
    }
    const Bool in_sun = dot(offset, offset) < chord2;
    if (any_lane(in_sun)) {
      const Real weight = select(is_seen, 1.0f, mis_weight(path.density, sun_density(scene.sky)));
      light = add_scaled(light, scene.sky.irradiance, select(in_sun, weight / (kPi * chord2), 0.0f));
    }
  }
  light = light * path.throughput;
  const Bool is_clear = which && shows_background(scene, path);
  if (any_lane(is_clear))
    add_to_sum(sink, is_clear, part_of(path, kSeenPart), Real3(0.0f),
               add_tinted_background(scene, sink, path, is_clear));
  add_to_sum(sink, which && !is_clear, path.target, light, 0.0f);
}

/// Starts the part of a sample that is denoised, at a surface through the path's origin.
inline void start_layer(CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Path) path, Bool which, Uint layer, CAIRN_IN(Real3) albedo,
                        CAIRN_IN(Real3) normal) {
  add_to_sum(sink, which, part_of(path, kAlbedoPart), path.throughput * albedo, dot(path.origin, normal));
  add_to_sum(sink, which, part_of(path, kNormalPart), normal, to_real(layer + 1u));
  add_to_sum(sink, which, part_of(path, kLitPart), Real3(0.0f), min(path.travelled, 1e9f));
  path.state = select(which, path.state | kHasLayer, path.state);
  path.target = select(which, part_of(path, kLitPart), path.target);
}

inline void start_face_layer(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Path) path, Bool which,
                             CAIRN_IN(Real3) albedo, CAIRN_IN(Real3) normal) {
  which = which && !has_bits(path.state, kHasLayer);
  if (scene.layers != 0u && any_lane(which)) start_layer(sink, path, which, side_of(normal) >> 1u, albedo, normal);
}

/// Ends the view paths that meet the ground of a transparent image. The background shows as far as light gets there.
inline void catch_shadow(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Path) path, Real distance,
                         uint step, Bool which) {
  const Real3 up = Real3(0.0f, 1.0f, 0.0f);
  const Real3 point = add_scaled(path.origin, path.direction, distance);
  const Real2 choice = random_pair(path.numbers, step, kForSkyChoice);
  const Real2 u = random_pair(path.numbers, step, kForDirection);
  const Real3 direction = sample_daylight(scene, up, choice, u);
  const Real clear = add_tinted_background(scene, sink, path, which);
  path.throughput = select(which, Real3(clear), path.throughput);
  path.travelled = select(which, path.travelled + distance, path.travelled);
  path.origin = select(which, add_scaled(point, up, margin_at(point, distance)), path.origin);
  start_layer(sink, path, which, kCatcherLayer, Real3(1.0f), up);
  if (scene.guides_only == 0u)
    queue_shadow(sink, which, shadow_toward(scene, path.origin, direction, Real3(clear), path.target));
}

/// Applies the haze between the camera and the first surface. It has the horizon's colour where the sky reaches it,
/// which one shadow ray tests, so a cave stays dark and a low sun draws rays.
inline void cross_haze(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Path) path, Real distance,
                       Bool which) {
  const Real amount = select(which, 1.0f - through_haze(scene.sky, distance), 0.0f);
  path.throughput = path.throughput * (1.0f - amount);
  which = amount > 0.0f;
  if (scene.background == kColorBehind) {
    add_to_sum(sink, which, part_of(path, kSeenPart), Real3(0.0f), amount);
    return;
  }
  const Real3 color =
      sky_light(scene, unit(Real3(path.direction.x, max(path.direction.y, 0.0f), path.direction.z))) * scene.sky.seen;
  if (scene.sky.haze_glows != 0u) {
    add_to_sum(sink, which, path.target, color * amount, 0.0f);
    return;
  }
  const Real2 u = random_pair(path.numbers, 0u, kForHaze);
  const Real chance = min(64.0f * amount, 1.0f);
  const Real end = min(distance, scene.sky.haze_start + 1.0f / scene.sky.haze_per_voxel);
  const Real3 point = add_scaled(path.origin, path.direction, mix(scene.sky.haze_start, end, 0.999f * u.y));
  const Real3 direction =
      select(u.x < chance * min(3.0f * scene.sky.sun_share, 0.5f), scene.sky.sun, Real3(0.0f, 1.0f, 0.0f));
  queue_shadow(sink, which && u.x < chance,
               shadow_toward(scene, point, direction, color * (amount / chance), path.target));
}

/// Takes a path through its medium, by Beer's law. Where it is scattered on the way, `surface` becomes that point, and
/// the result is true.
inline Bool cross_medium(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Path) path, CAIRN_INOUT(Surface) surface, uint step) {
  const Real scattering = real_at(scene.tables, surface.within + kMaterialScattering);
  Bool scatters = scattering > 0.0f;
  if (any_lane(scatters)) {
    const Real flight = -logarithm(1.0f - random_pair(path.numbers, step, kForMedium).x) / max(scattering, 1e-20f);
    scatters = scatters && flight < surface.distance;
    surface.distance = select(scatters, flight, surface.distance);
    surface.normal = select(scatters, -path.direction, surface.normal);
    surface.color = select(scatters, 0xFFFFFFFFu, surface.color);
    surface.material = select(scatters, kMatteMaterial, surface.material);
  }
  path.throughput =
      path.throughput * decay(real3_at(scene.tables, surface.within + kMaterialAbsorption) * surface.distance);
  return scatters;
}

inline void add_emission(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_IN(Path) path,
                         CAIRN_IN(Surface) surface, CAIRN_IN(Real3) point, CAIRN_IN(Real3) color, Bool which) {
  const Bool is_seen = is_view_path(path);
  const Real3 radiance = emitted(scene.tables, surface.material, color, is_seen, path.travelled);
  const Real aimed =
      lamp_density(scene, point, surface.material, surface.size, average(radiance), path.travelled, path.fluence);
  const Real weight = select(is_seen, 1.0f, mis_weight(path.density, aimed));
  add_to_sum(sink, which, path.target, path.throughput * radiance * weight, 0.0f);
}

/// How a path leaves a surface. One that takes none of these ways scatters by the surface's BSDF.
struct Crossing {
  Bool passes;
  Bool reflects;
  Real3 normal;  ///< What it is reflected about.
};

/// Decides whether a path is reflected at the boundary of a translucent voxel, meets its coat, or passes. One that
/// passes is moved on.
inline Crossing cross_boundary(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Path) path,
                               CAIRN_IN(Surface) surface, CAIRN_IN(Real3) point, CAIRN_IN(Real3) color, Real roughness,
                               uint step, Bool which) {
  const Boundary boundary = boundary_of(scene.tables, surface, color);
  const Bool is_seen = is_view_path(path);
  const Bool bends = is_seen && !has_bits(boundary.flags, kIsSheet) && abs(boundary.ratio - 1.0f) > 1e-4f;
  Crossing crossing;
  crossing.normal = surface.normal;
  const Bool ripples =
      which && bends && has_bits(boundary.flags | word_at(scene.tables, surface.within + kMaterialFlags), kRipples);
  if (any_lane(ripples)) crossing.normal = select(ripples, rippled(scene, point, surface.normal), surface.normal);
  Real3 facet = crossing.normal;
  const Bool is_rough = bends && roughness > kPolished;
  if (any_lane(which && is_rough)) {
    const Real2 u = random_pair(path.numbers, step, kForFacet);
    facet = select(is_rough, sample_facet(facet, -path.direction, squared(roughness), u), facet);
  }

  // One stratified number makes all of a view path's early choices. At the first two, the chance is a whole number of
  // quarters. The shares of a pixel that are reflected and refracted then have no noise, from 16 samples on.
  const Real reflected = reflectance(boundary, -dot(path.direction, facet), bends);
  Real chance = reflected;
  if (step < 2u) {
    const Real quarters = clamp(floor(4.0f * reflected + 0.5f), 1.0f, 3.0f) * 0.25f;
    chance = select(is_seen && reflected > 0.0f && reflected < 1.0f, quarters, reflected);
  }
  Real choice = fraction_of(random_word(path.numbers, step, kForCrossing));
  if (step < kStratifiedCrossings && any_lane(which && is_seen)) {
    choice =
        select(is_seen, select(path.choice < 0.0f, random_pair(path.numbers, 0u, kForCrossing).x, path.choice), choice);
    const Real rest = select(choice < chance, choice / chance, (choice - chance) / (1.0f - chance));
    path.choice = select(which && is_seen, min(rest, 0.99999994f), path.choice);
  }
  which = which && random_pair(path.numbers, step, kForMedium).y >= boundary.coat;
  crossing.reflects = which && choice < chance;
  crossing.passes = which && !crossing.reflects;
  const Real weight = select(crossing.reflects, reflected / chance, (1.0f - reflected) / (1.0f - chance));
  path.throughput = select(which, path.throughput * weight, path.throughput);

  const Bool passes = crossing.passes;
  const Bool is_cloud = real_at(scene.tables, surface.material + kMaterialScattering) > 0.0f;
  start_face_layer(scene, sink, path, passes && is_seen && (is_cloud || (bends && roughness > kFrosted)), boundary.tint,
                   surface.normal);
  // A facet or a ripple may send a ray to the wrong side of the surface, from where it is turned back.
  Real3 bent = refracted(path.direction, facet, boundary.ratio);
  bent = unit(add_scaled(bent, surface.normal, -2.0f * max(dot(bent, surface.normal), 0.0f)));
  path.throughput = select(passes, path.throughput * boundary.tint, path.throughput);
  if (scene.bounces == 0u) path.throughput = select(passes && bends, Real3(0.0f), path.throughput);
  path.origin = select(passes, past_surface(point, surface), path.origin);
  path.direction = select(passes && bends, bent, path.direction);
  path.blur = select(passes && bends, max(path.blur, roughness), path.blur);
  return crossing;
}

/// Scatters paths by a BSDF at their origins, after it has sampled the lights there. Returns those that go on.
inline Bool scatter(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Path) path, CAIRN_IN(Bsdf) bsdf,
                    uint step, Bool which) {
  const Bool is_first = which && is_view_path(path);
  // The sun's direct light has little noise and sharp shadows, so it is not denoised.
  const Uint sun_target = path.target;
  start_face_layer(scene, sink, path, is_first, bsdf.albedo, bsdf.normal);
  if (scene.guides_only == 0u || scene.sky.chord2 > 0.0f)
    light_from_sky(scene, sink, path, bsdf, sun_target, step, which);
  if (scene.guides_only != 0u) return all_lanes(false);
  if (scene.sky.ambient.x > 0.0f)
    add_to_sum(sink, is_first, path.target, path.throughput * bsdf.albedo * scene.sky.ambient, 0.0f);
  light_from_lamps(scene, sink, path, bsdf, step, which);

  const Real3 direction = sample_bsdf(bsdf, random_pair(path.numbers, step, kForDirection));
  const Scattered scattered = evaluate(bsdf, direction);
  Real3 throughput = path.throughput * scattered.value * (1.0f / max(scattered.density, 1e-20f));
  const Real carried = largest(throughput);
  Bool goes_on = which && scattered.density > 1e-12f && carried > 1e-12f;
  if (any_lane(which && carried < path.expected)) {
    const Real chance = min(carried / max(path.expected, 1e-20f), 1.0f);
    goes_on = goes_on && random_pair(path.numbers, step, kForRoulette).x < chance;
    throughput = throughput * (1.0f / max(chance, 1e-20f));
  }
  path.expected = select(is_first, kRouletteShare * carried, path.expected);
  path.throughput = select(which, throughput, path.throughput);
  path.direction = select(which, direction, path.direction);
  path.density = select(which, scattered.density, path.density);
  path.travelled = select(which, 0.0f, path.travelled);
  return goes_on;
}

/// Applies what makes a material more than matte. Returns the paths that have already left it, because they passed or
/// were mirrored. For the others it completes `bsdf`.
inline Bool meet_material(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Path) path,
                          CAIRN_IN(Surface) surface, CAIRN_IN(Real3) point, CAIRN_INOUT(Bsdf) bsdf, uint step,
                          Bool live) {
  const Bool emits = live && has_bits(word_at(scene.tables, surface.material + kMaterialFlags), kEmits);
  if (any_lane(emits)) add_emission(scene, sink, path, surface, point, bsdf.diffuse, emits);

  // The end of a medium is as rough as its start.
  const Uint finish = select(surface.material == kAirMaterial, surface.within, surface.material);
  Real roughness = real_at(scene.tables, finish + kMaterialRoughness);
  Real metalness = real_at(scene.tables, finish + kMaterialMetalness);
  Real3 mirror_normal = surface.normal;
  Bool passes = all_lanes(false);
  const Bool translucent = live && is_translucent(surface);
  if (any_lane(translucent)) {
    // A roughness of 1 is the default, which for glass means polished.
    const Real smoothed = select(roughness < 1.0f, roughness, 0.0f);
    const Crossing crossing =
        cross_boundary(scene, sink, path, surface, point, bsdf.diffuse, smoothed, step, translucent);
    passes = crossing.passes;
    mirror_normal = crossing.normal;
    roughness = select(crossing.reflects, smoothed, roughness);
    metalness = select(crossing.reflects, 1.0f, metalness);
    bsdf.diffuse = bsdf.albedo = select(crossing.reflects, Real3(1.0f), bsdf.diffuse);
  }
  live = live && !passes && may_bounce(scene, path);

  const Bool mirrors = live && is_view_path(path) && roughness <= kPolished && metalness >= 1.0f;
  if (any_lane(mirrors)) {
    const Real3 turned = mirrored(path.direction, mirror_normal);
    const Real3 reflected =
        mix(bsdf.diffuse, Real3(1.0f), schlick_weight(max(-dot(path.direction, surface.normal), 0.0f)));
    path.throughput = select(mirrors, path.throughput * reflected, path.throughput);
    path.direction =
        select(mirrors, unit(add_scaled(turned, surface.normal, -2.0f * min(dot(turned, surface.normal), 0.0f))),
               path.direction);
    path.state = select(mirrors, (path.state | kWasReflected) + 1u, path.state);
  }
  live = live && !mirrors;
  if (any_lane(live && (roughness < 1.0f || metalness > 0.0f))) {
    roughness = max(roughness, kRegularised * path.blur);
    add_gloss(scene, bsdf, roughness, metalness, real_at(scene.tables, finish + kMaterialIor));
  }
  path.blur = select(live, max(path.blur, mix(1.0f, roughness, metalness)), path.blur);
  return passes || mirrors;
}

/// Takes the surface that a path has met, and gives the path its next ray. Returns the paths that go on.
inline Bool advance(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Path) path,
                    CAIRN_INOUT(Surface) surface, uint step, Bool live) {
  Bool in_medium = all_lanes(false);
  if (any_lane(live && surface.within != 0u)) in_medium = cross_medium(scene, path, surface, step);
  if (scene.has_ground != 0u && scene.background == kNothingBehind) {
    const Bool caught =
        live && !in_medium && surface.size <= 0.0f && shows_background(scene, path) && !has_bits(path.state, kHasLayer);
    if (any_lane(caught)) catch_shadow(scene, sink, path, surface.distance, step, caught);
    live = live && !caught;
  }
  live = live && surface.material != kInteriorMaterial && surface.material != kNoMaterial;
  if (step == 0u && scene.sky.haze_per_voxel > 0.0f)
    cross_haze(scene, sink, path, surface.distance, live && surface.within == 0u);

  // The next ray starts a little back along this one too, so that it is not inside a wall that meets this surface.
  const Real3 point = add_scaled(path.origin, path.direction, surface.distance);
  const Real margin = margin_at(point, surface.distance);
  Bsdf bsdf = matte_bsdf(surface.normal, -path.direction,
                         max(color_of(surface.color), scene.denoised != 0u ? kLeastAlbedo : 0.0f));
  path.origin = add_scaled(add_scaled(point, path.direction, -min(margin, surface.distance)), surface.normal, margin);
  path.travelled = path.travelled + surface.distance;

  Bool has_left = all_lanes(false);
  if (kMayHaveFinishes && any_lane(live && surface.material != kMatteMaterial)) {
    has_left = meet_material(scene, sink, path, surface, point, bsdf, step, live);
  } else {
    path.blur = 1.0f;
  }
  if (any_lane(in_medium)) {
    bsdf.is_medium = in_medium;
    bsdf.diffuse = bsdf.albedo =
        select(in_medium, real3_at(scene.tables, surface.within + kMaterialScatterColor), bsdf.diffuse);
    bsdf.anisotropy = real_at(scene.tables, surface.within + kMaterialAnisotropy);
  }
  Bool goes_on = has_left && largest(path.throughput) > 1e-12f;
  // How much background shows through a cloud is known only at the end.
  if (scene.guides_only != 0u && scene.background == kSkyBehind) goes_on = goes_on && !has_bits(path.state, kHasLayer);
  live = live && !has_left && may_bounce(scene, path);
  if (any_lane(live)) {
    goes_on = goes_on || scatter(scene, sink, path, bsdf, step, live);
    path.state = select(live, path.state + 1u, path.state);
  }
  return goes_on;
}
