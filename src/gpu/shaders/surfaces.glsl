// Finds the colour, normal, material and ambient occlusion of a hit.

// Tests the cell at `offset` from the hit's cell. In another chunk, it tests whichever tier is shown there.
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

// Returns the ambient visibility at `point`, from the 3x3 cells in the layer that lies `ahead` of the hit's cell.
float occlusion(Hit hit, uint face, ivec3 ahead, vec3 point) {
  const ivec3 u = face / 2 == 1 ? ivec3(1, 0, 0) : ivec3(0, 1, 0);
  const ivec3 v = face / 2 == 2 ? ivec3(1, 0, 0) : ivec3(0, 0, 1);
  uint solid = 0;
  for (int bit = 0; bit < 9; ++bit) {
    if (bit != 4 && is_solid_near(hit, ahead + (bit % 3 - 1) * u + (bit / 3 - 1) * v)) solid |= 1 << bit;
  }
  return ambient_visibility(corner_occlusion(solid), clamp(vec2(dot(point, vec3(u)), dot(point, vec3(v))), 0, 1));
}

// Returns an uncovered side of the hit's cell. A face at a seam between tiers is lit with that side's normal.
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
  Surface surface = Surface(hit.depth, vec4(0), vec3(0), 1, kMatte, hit.tier, false);
  uint shaded_face = hit.face;
  bool on_wall = true;
  if (kBlocks && hit.quad != 0) {
    surface.color = quad_color(table, hit.quad, quad_point(hit.quad, point), footprint(hit.space, hit.depth));
    surface.normal = quad_is_shaded(hit.quad) ? quad_normal(hit.quad) : vec3(0, 1, 0);
    surface.material = material_parameters(hit.material);
    shaded_face = quad_is_shaded(hit.quad) ? quad_facing(hit.quad) : kNoFace;
    on_wall = quad_offset(hit.quad) == float(shaded_face & 1);
  } else {
    const uint voxel = hit.entry >> 30 == kRock ? hit.entry | 0xFF000000
                                                : face_voxel(address_of(hit.entry), hit.voxel >> hit.tier & 31, hit.face, hit.tier);
    surface.color = unpackUnorm4x8(voxel);
    if (is_material(voxel)) {
      const uint material = material_of(table, voxel, hit.tier);
      surface.color = !kBlocks || hit.face == kNoFace ? unpackUnorm4x8(material_color(material))
                                          : side_color(table, material, hit.face, hit.tier, hit.voxel + spaces.at[hit.space].corner,
                                                       point, footprint(hit.space, hit.depth));
      surface.material = material_parameters(material);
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
    surface.visibility = occlusion(hit, shaded_face, on_wall ? ivec3(face_normal(shaded_face)) : ivec3(0), point);
  }
  // The CPU stores a normal in three bytes, so this is rounded to match.
  if (surface.normal != vec3(0)) surface.normal = round(frame_normal(hit.space, surface.normal) * 127) / 127;
  return surface;
}
