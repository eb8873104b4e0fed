// Finds the `Surface` that a path's ray meets, as path/tracer.cpp does. The device does not hold the inside of water or
// glass, so a ray must know the medium that it starts in, and leaves that by the first open face.

// These take the place of `Hit::material` for a transparent cube.
const uint kEntersMedium = 1;
const uint kLeavesMedium = 2;

bool is_in_medium = false;

bool meet_clear_quad(Hit at, vec2 point, inout Hit hit) { return true; }

void meet_clear_cell(Ray ray, Hit at, uvec2 value, inout Hit hit) {
  const uint levels = value.y >> kLevelsShift;
  Hit entry = at;
  if ((levels == 0 || reach_fluid(ray, entry, levels)) && entry.face != kNoFace && (value.y >> entry.face & 1) != 0) {
    entry.material = kEntersMedium;
    if (entry.depth < hit.depth) hit = entry;
    return;
  }
  if (!is_in_medium) return;

  const ivec3 low = at.voxel >> at.tier << at.tier;
  const vec3 exits = reaches(ray, mix(low + (1 << at.tier), low, ray.backward));
  float depth = min(min(exits.x, exits.y), exits.z);
  const uint axis = exits.x == depth ? 0 : (exits.y == depth ? 1 : 2);
  uint face = 2 * axis + uint(!ray.backward[axis]);
  if (levels != 0) {
    const float top = fluid_height(kFullFluid - levels % kFullFluid);
    const float height = in_cell(ray, depth, at.voxel).y;
    if (top < 1 && height > top) {
      if (ray.backward.y || (at.face != kNoFace && in_cell(ray, at.depth, at.voxel).y > top)) return;
      depth = max(depth - (height - top) * ray.inverse.y, at.depth);
      face = 3;
    } else if (axis != 1 && height < fluid_height(side_level(levels, face))) {
      return;
    }
  }
  if ((value.y >> face & 1) == 0 || depth >= hit.depth) return;
  // What starts in the next cell comes first.
  hit = Hit(depth * (1 + exp2(-21.0)), at.space, at.entry, at.tier, at.voxel, face ^ 1, 0, kLeavesMedium);
}

Surface trace_ray(vec3 origin, vec3 direction, float limit, uint medium) {
  is_in_medium = medium != 0;
  const Hit hit = cast_ray_within(limit, origin, direction, 1, false);
  Surface surface = Surface(hit.depth, vec3(0), 0xFFFFFFFF, kNoMaterial, kNonSolids ? medium : 0, 0, 1);
  if (hit.entry == 0) return surface;
  surface.material = kInteriorMaterial;
  if (hit.quad == 0 && hit.face == kNoFace) return surface;

  const bool is_quad = kBlocks && hit.quad != 0;
  surface.normal = frame_normal(hit.space, is_quad ? quad_normal(hit.quad) : face_normal(hit.face));
  if (kNonSolids && !is_quad && hit.material == kLeavesMedium) {
    surface.color = 0x00FFFFFF;
    surface.material = kAirMaterial;
    return surface;
  }

  const bool is_solid = !kNonSolids || (!is_quad && hit.material != kEntersMedium);
  const ivec3 cell = hit.voxel >> hit.tier & 31;
  surface.color = hit.entry >> 30 == kRock ? hit.entry | 0xFF000000
                                           : (is_solid ? solid_voxel(address_of(hit.entry), cell) : value_at(address_of(hit.entry), cell).x);
  surface.material = kMatteMaterial;
  const uint materials = word(piece.materials + hit.space);
  if (!is_material(surface.color)) {
    if (!is_solid) surface.material = surface.color >> 24 == kPlainWaterOpacity ? word_at(scene.tables, materials) : kTintedMaterial;
    return surface;
  }

  const uint voxel = surface.color;
  const uint table = spaces.at[hit.space].materials;
  uint material = material_of(table, voxel, hit.tier);
  surface.material = word_at(scene.tables, materials + 1 + 2 * (voxel & 0xFFFFFF) + min(hit.tier, 1));
  if (!is_solid && !is_quad) {
    material = material_filling(table, material);
    const uint filling = word_at(scene.tables, surface.material + kMaterialFilling);
    if (filling != 0) surface.material = filling;
  }
  const ivec3 in_world = hit.voxel + spaces.at[hit.space].corner;
  surface.color = material_color(material);
  if (kBlocks) {
    const vec3 point = in_cell(ray_in(hit.space, origin, direction), hit.depth, hit.voxel);
    surface.color = packUnorm4x8(is_quad ? quad_color(table, hit.quad, quad_point(hit.quad, point), 0)
                                         : side_color(table, material, hit.face, hit.tier, in_world, point, 0));
  }
  if (is_solid || (is_quad && quad_coverage(hit.quad) != kTranslucent)) surface.color |= 0xFF000000;
  const uvec3 key = uvec3(in_world >> hit.tier);
  surface.cell = cell_key(key.x, key.y, key.z);
  surface.size = float(1 << hit.tier) / (kObjects ? length(spaces.at[hit.space].to_tree[0]) : 1);
  return surface;
}
