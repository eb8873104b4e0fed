// What a hit looks like: its colour, its normal, and how much of the sky it sees.

// Of the cell `offset` cells from a hit's. In another chunk, that is whatever tier is shown there.
bool is_solid_near(Hit hit, ivec3 offset) {
  const ivec3 cell = (hit.voxel >> hit.tier & 31) + offset;
  if ((cell.x | cell.y | cell.z) >> 5 == 0) return hit.entry >> 30 == kRock || is_solid(address_of(hit.entry), cell);
  const ivec3 p = (((hit.voxel >> hit.tier) + offset) << hit.tier) + (1 << hit.tier >> 1);
  if (clamp(p, spaces.at[hit.space].low, spaces.at[hit.space].high) != p) return false;
  uint node = spaces.at[hit.space].root;
  int shift = spaces.at[hit.space].root_shift;
  const uint entry = descend(node, shift, p);
  return entry >> 30 == kChunk ? is_solid(address_of(entry), p >> tier_of(entry, shift) & 31) : entry >> 30 == kRock;
}

// From the 3x3 cells in the layer `ahead` of the hit's.
float occlusion(Hit hit, uint face, ivec3 ahead, vec3 point) {
  const ivec3 u = face / 2 == 1 ? ivec3(1, 0, 0) : ivec3(0, 1, 0);
  const ivec3 v = face / 2 == 2 ? ivec3(1, 0, 0) : ivec3(0, 0, 1);
  uint solid = 0;
  for (int bit = 0; bit < 9; ++bit) {
    if (bit != 4 && is_solid_near(hit, ahead + (bit % 3 - 1) * u + (bit / 3 - 1) * v)) solid |= 1 << bit;
  }
  const uvec4 walls = (uvec4(solid) >> uvec4(3, 5, 3, 5) & 1) + (uvec4(solid) >> uvec4(1, 1, 7, 7) & 1);
  const uvec4 shades = mix(walls + (uvec4(solid) >> uvec4(0, 2, 6, 8) & 1), uvec4(3), equal(walls, uvec4(2)));
  return openness(vec4(shades), clamp(vec2(dot(point, vec3(u)), dot(point, vec3(v))), 0, 1));
}

// A face that its own tier covers shows only as a step between two tiers, and is lit as the surface that it is part of.
uint open_side(Hit hit) {
  const uint order[6] = {3, 0, 1, 4, 5, 2};
  for (int i = 0; i < 6; ++i) {
    if (order[i] != hit.face && !is_solid_near(hit, ivec3(face_normal(order[i])))) return order[i];
  }
  return 3;
}

bool is_on_step(Hit hit) {
  if (hit.quad != 0 || hit.face == kNoFace) return false;
  return hit.entry >> 30 == kRock || is_covered(address_of(hit.entry), hit.voxel >> hit.tier & 31, hit.face);
}

Surface surface_of(Hit hit, vec3 origin, vec3 direction) {
  const uint table = spaces.at[hit.space].materials;
  const Ray ray = ray_in(hit.space, origin, direction);
  const vec3 point = in_cell(ray, hit.depth, hit.voxel >> hit.tier << hit.tier) / float(1 << hit.tier);
  Surface surface = Surface(hit.depth, vec4(0), vec3(0), 1, 0, hit.tier, false);
  uint shaded_face = hit.face;
  bool on_wall = true;
  if (kBlocks && hit.quad != 0) {
    surface.color = quad_color(table, hit.quad, quad_point(hit.quad, point), footprint(hit.space, hit.depth));
    surface.normal = quad_is_shaded(hit.quad) ? quad_normal(hit.quad) : vec3(0, 1, 0);
    surface.emission = material_emission(hit.material);
    shaded_face = quad_is_shaded(hit.quad) ? quad_facing(hit.quad) : kNoFace;
    on_wall = quad_offset(hit.quad) == float(shaded_face & 1);
  } else {
    const uint voxel = hit.entry >> 30 == kRock ? hit.entry | 0xFF000000
                                                : solid_voxel(address_of(hit.entry), hit.voxel >> hit.tier & 31);
    surface.color = unpackUnorm4x8(voxel);
    if (is_material(voxel)) {
      const uint material = material_of(table, voxel, hit.tier);
      surface.color = !kBlocks || hit.face == kNoFace ? unpackUnorm4x8(material_color(material))
                                          : side_color(table, material, hit.face, hit.tier, hit.voxel + spaces.at[hit.space].corner,
                                                       point, footprint(hit.space, hit.depth));
      surface.emission = material_emission(material);
    }
    if (kDebug && hit.face != kNoFace) {
      surface.color.rgb = debug_color_of_face(surface.color.rgb, hit.tier, hit.face, hit.voxel >> hit.tier & 31, point);
    }
    if ((kLit || kDebug) && hit.face != kNoFace) {
      const bool is_step = is_on_step(hit);
      surface.normal = face_normal(is_step ? open_side(hit) : hit.face);
      if (is_step) shaded_face = kNoFace;
    }
  }
  surface.color.a = 1;
  if (!kLit && !kDebug) return surface;
  if (shaded_face != kNoFace) {
    surface.open = occlusion(hit, shaded_face, on_wall ? ivec3(face_normal(shaded_face)) : ivec3(0), point);
  }
  // The CPU keeps a normal in three bytes.
  if (surface.normal != vec3(0)) surface.normal = round(frame_normal(hit.space, surface.normal) * 127) / 127;
  return surface;
}

Surface surface_of(TransparentHit transparent) {
  return Surface(transparent.depth, unpackUnorm4x8(transparent.color), unpackSnorm4x8(transparent.normal).xyz, 1, float(transparent.finish & 255) / 16,
                 transparent.finish >> 8 & 255, (transparent.finish & kWaterTop) != 0);
}
