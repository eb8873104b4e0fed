// Collects the transparent faces along a view ray, which cast.comp blends.

// These are the transparent faces that the view ray has crossed, in no order. The last entry is for one made opaque.
PackedSurface transparent_hits[kNonSolids ? kMaxTransparentHits + 1 : 1];
int transparent_count = 0;

// Returns the width of a pixel at this depth, in the cells of a space.
float footprint(uint space, float depth) {
  const float pixel = length(frame.camera.right) * inversesqrt(float(max(frame.sample_count, 1)));
  return pixel * (frame.camera.parallel != 0 ? 1 : depth) * length(spaces.at[space].to_tree[0]);
}

// Records a transparent hit. Lava, and the one after `kMaxTransparentHits`, are opaque and stop the ray.
void add_transparent_hit(PackedSurface layer, bool is_opaque, inout Hit hit) {
  if (transparent_count > kMaxTransparentHits) return;
  if (is_opaque || transparent_count == kMaxTransparentHits) {
    layer.color |= 0xFF000000;
    hit.depth = uintBitsToFloat(floatBitsToUint(layer.depth) + 1);
    hit.entry = 0;
  }
  transparent_hits[transparent_count++] = layer;
}

void meet_clear_cell(Ray ray, Hit at, uvec2 value, inout Hit hit) {
  if (value.y >> kLevelsShift != 0 && (!reach_fluid(ray, at, value.y >> kLevelsShift) || at.depth >= hit.depth)) return;
  const bool is_open = at.face == kNoFace ? frame.inside == 0 || at.space != 0 : (value.y >> at.face & 1) != 0;
  // Water that continues in the next chunk has no face there. But a finer tier's water may stand lower, and leave a
  // seam.
  const bool is_step = !is_open && at.face != kNoFace && (at.voxel[at.face / 2] >> at.tier & 31) == int(at.face & 1) * 31;
  if (!is_open && !(is_step && transparent_count == 0)) return;

  const uint face = is_step ? 3 : at.face;
  const vec3 normal = face == kNoFace ? vec3(0) : frame_normal(at.space, face_normal(face));
  PackedSurface layer = PackedSurface(at.depth, value.x, pack_normal(normal, at.tier), 0);
  bool is_opaque = false;
  if (is_material(value.x)) {
    const uint table = spaces.at[at.space].materials;
    const uint material = material_filling(table, material_of(table, value.x, at.tier));
    layer.color = !kBlocks || face == kNoFace ? material_color(material)
                                 : packUnorm4x8(side_color(table, material, face, at.tier, at.voxel + spaces.at[at.space].corner,
                                                           in_cell(ray, at.depth, at.voxel), footprint(at.space, at.depth)));
    layer.material = material;
    if ((material_flags(material) & kMaterialIsWater) != 0 && face == 3) layer.normal |= kWaterTop;
    is_opaque = material_color(material) >> 24 == 255;
  }
  add_transparent_hit(layer, is_opaque, hit);
}

bool meet_clear_quad(Hit at, vec2 point, inout Hit hit) {
  const vec4 color = quad_color(spaces.at[at.space].materials, at.quad, point, footprint(at.space, at.depth));
  const vec3 lit_as = frame_normal(at.space, quad_is_shaded(at.quad) ? quad_normal(at.quad) : vec3(0, 1, 0));
  add_transparent_hit(PackedSurface(at.depth, packUnorm4x8(color), pack_normal(lit_as, 0), at.material), false, hit);
  return false;
}
