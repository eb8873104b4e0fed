// Shades the surfaces along a ray with the model of view/lighting-glsl.hpp, as render/tile_shader-inl.hpp does.
// Radiance is premultiplied, with its alpha in the fourth component.

CAIRN_GLSL_POINTER(PointLightPointer, PointLight);
CAIRN_GLSL_POINTER(LightNodePointer, LightNode);

// Holds the light that falls on a surface, besides the sky's.
struct Incident {
  float sun_cosine;  // This is 0 in shadow.
  vec3 lamplight;
  vec3 direct;
};

const Incident kUnlit = Incident(0, vec3(0), vec3(0));

float unshadowed_sun_cosine(vec3 normal) {
  return frame.lighting.sunlight != vec3(0) ? max(dot(normal, frame.lighting.sun), 0) : 0;
}

// Returns the surface's point, moved back along the ray and off the surface by more than the rounding error.
vec3 point_before(Surface surface, vec3 origin, vec3 direction) {
  const float reach = frame.camera.parallel != 0 ? length(spread(frame.camera, ivec2(0), vec2(0))) : 0;
  const float margin = (abs(surface.depth) + reach) * exp2(-19.0) + exp2(-16.0);
  return origin + (surface.depth - margin) * direction + margin * surface.normal;
}

// Samples the volume of `model` and `tier` that contains the point `behind`, and returns false if there is none.
// Points are relative to the voxel `anchor`.
bool find_lamplight(uint model, int tier, ivec3 anchor, vec3 point, vec3 behind, inout vec3 light) {
  const ivec3 chunk = (anchor + ivec3(floor(behind))) >> (tier + 5);
  const uint owner = 4 * model + tier;
  for (uint probe = volume_hash(chunk, owner);; ++probe) {
    const uint slot = frame.light.volume_slots + kVolumeSlotWords * (probe & frame.light.volume_mask);
    const uint volume = word(slot + 4);
    if (volume == 0) return false;
    if (word(slot + 3) != owner || ivec3(word(slot), word(slot + 1), word(slot + 2)) != chunk) continue;
    light += sample_volume(volume, (point - vec3((chunk << (tier + 5)) - anchor)) / float(1 << tier) + float(kVolumeBorder));
    return true;
  }
}

// Returns the light of the world's lamps at a point of any surface.
vec3 world_lamplight(vec3 point, vec3 normal) {
  vec3 light = vec3(0);
  for (int tier = 0; tier <= kCoarsestLampTier; ++tier) {
    if (find_lamplight(0, tier, frame.light.anchor, point, point - kSurfaceInset * normal, light)) break;
  }
  return light;
}

// Traverses the lights' BVH from `node`. Returns false after the last light that may reach the point.
bool next_light(inout uint node, vec3 point, out PointLight light) {
  while (node < frame.light.light_node_count) {
    const LightNode bound = LightNodePointer(device_address(frame.light.light_nodes)).at[node];
    const bool meets = clamp(point, bound.low, bound.high) == point;
    node = meets ? node + 1 : bound.end;
    if (!meets || bound.light == 0) continue;
    light = PointLightPointer(device_address(frame.light.lights)).at[bound.light - 1];
    return true;
  }
  return false;
}

// Returns the depth at which a ray meets the ground, or infinity. A parallel ray may start below it.
float depth_of_ground(vec3 origin, vec3 direction) {
  if (frame.backdrop.ground_color == 0 || direction.y >= 0) return kInfinity;
  const float depth = (origin.y - frame.backdrop.ground_height) / max(-direction.y, exp2(-64.0));
  return depth > (frame.camera.parallel != 0 ? -kFarthestGround : 0) && depth < kFarthestGround ? depth : kInfinity;
}

// Returns the depth up to which voxels show before the ground.
float limit_before(float ground) { return max(ground, exp2(-64.0)) * kGroundOvershoot; }

// Returns the depth of the ground for the depth image.
float shown_depth_of(float ground) { return frame.backdrop.transparent != 0 ? kInfinity : ground; }

Surface ground_surface(float depth, vec3 origin, vec3 direction) {
  const float visibility = ground_visibility(frame.light.contact_map, frame.light.contact_texels, (origin + depth * direction).xz);
  return Surface(depth, unpackUnorm4x8(frame.backdrop.ground_color), vec3(0, 1, 0), visibility, kMatte, 0, false);
}

// Returns what a ray shows if it hits nothing. `sky` is the `sky_radiance` of its unit direction.
vec4 open_sky(vec3 sky, vec3 direction) {
  if (frame.backdrop.transparent != 0) return vec4(0);
  if (frame.light.sky_map.size.x != 0) return vec4(sky_map_radiance(frame.light.sky_map, frame.light.sky_texels, direction), 1);
  return vec4(sky + celestial_radiance(frame.lighting, direction), 1);
}

bool is_terrain_water(Surface surface) {
  return frame.light.terrain_water != 0 && round(surface.color.a * 255) == float(frame.light.terrain_water) &&
         surface.normal.y > 0.99 && surface.material == kMatte;
}

// Shades a surface and composites it over `behind`. Haze takes the radiance `sky`. `gap` is the depth from this surface
// to the one behind it.
vec4 composite(vec4 behind, Surface surface, bool is_ground, bool lit, Incident light, vec3 sky, vec3 direction, float gap) {
  const float stretch = length(direction);
  const float transmittance = haze_transmittance(frame.lighting, surface.depth * stretch);
  if (is_ground && frame.backdrop.transparent != 0) {
    return vec4(0, 0, 0, lit ? shadow_opacity(frame.lighting, light.sun_cosine, surface.visibility) * transmittance : 0);
  }
  const bool recolored = frame.debug != 0 && !is_ground;
  const vec3 albedo = to_linear(recolored ? debug_color(surface.color.rgb, surface.tier, surface.normal) : surface.color.rgb);
  if (!lit) return mix(behind, vec4(albedo, 1), layer_weight(surface.color.a, 0));
  const vec3 radiance = surface_radiance(frame.lighting, surface.material, albedo, surface.normal, light.sun_cosine, surface.visibility) +
                        local_radiance(surface.material, albedo, light.lamplight, light.direct, surface.visibility);
  const vec4 blended = mix(behind, vec4(mix(sky, radiance, transmittance), 1),
                           layer_weight(surface.color.a, surface.is_water_top ? gap * stretch : 0));
  if (!surface.is_water_top && !is_terrain_water(surface)) return blended;
  return mix(blended, vec4(water_reflection(frame.lighting, direction / stretch, surface.normal, light.sun_cosine), 1),
             water_reflectance(direction / stretch, surface.normal) * transmittance);
}
