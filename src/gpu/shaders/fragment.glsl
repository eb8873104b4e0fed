// Intersects the pixel's own ray with the quad. Coverage, colour and depth thus match the ray casters', and T-junctions
// between merged quads leave no holes.

#include "raster.glsl"

#include "light.glsl"

layout(constant_id = 0) const uint kPass = 0;

layout(location = 0) flat in uvec4 instance;

// Returns false if the ray misses. `result` is a `PackedSurface`. The transparent pass also adds it to the pixel's
// list.
bool meet_quad(out uvec4 result) {
  const RasterChunk chunk = chunks.at[instance.x];
  const ivec2 local = ivec2(gl_FragCoord.xy) - views.at[view].corner;
  const ivec2 pixel = local + ivec2(0, views.at[view].first_row);
  const uint place = instance.y;
  const uint quad = instance.w;
  const bool dithered_in = (spaces.at[chunk.space].dither >> ((pixel.y & 3) << 2 | (pixel.x & 3)) & 1) != 0;
  result = uvec4(0);
  if (kPass == kShadowPass && (quad == 0 || quad_coverage(quad) != kCutout)) return dithered_in;

  const CameraRecord camera = views.at[view].camera;
  const vec3 varied = spread(camera, pixel, within);
  vec3 origin = camera.parallel != 0 ? varied : camera.origin;
  vec3 direction = camera.parallel != 0 ? camera.forward : varied;
  const mat3 to_tree = spaces.at[chunk.space].to_tree;
  if (chunk.space != 0) {
    origin = to_tree * origin + spaces.at[chunk.space].offset;
    direction = to_tree * direction;
  }
  // From here on, positions are in cells, relative to the quad's first cell.
  const float cell = float(1 << chunk.tier);
  origin = (origin - (chunk.corner + vec3(cell_of(place)) * cell)) / cell;
  direction /= cell;
  const uint face = face_of(place);
  vec3 normal = quad != 0 ? quad_normal(quad) : face_normal(face);
  const vec2 span = span_of(place, instance.z);
  const float depth = ((quad != 0 ? quad_offset(quad) : (face == 3 ? span.y : float(face & 1))) - dot(origin, normal)) / dot(direction, normal);
  const vec3 point = origin + depth * direction;
  const mat2x3 axes = mat2x3(axis_vector(face / 2 + 1), axis_vector(face / 2 + 2));
  const vec2 flat_point = quad != 0 ? quad_point(quad, point) : point * axes;
  const vec2 low = quad != 0 ? quad_low(quad) : vec2(0);
  const vec2 high = quad != 0 ? quad_high(quad) : vec2(size_of(place));
  const vec2 outside = max(low - flat_point, flat_point - high);
  const float slack = (dot(abs(origin), vec3(1)) + 4) * exp2(-20.0);
  const uint table = spaces.at[chunk.space].materials;
  bool meets = depth >= 0 && max(outside.x, outside.y) <= slack && dithered_in;
  if (span != vec2(0, 1) && face != 3 && (point.y < span.x - slack || point.y > span.y + slack)) meets = false;
  if (quad != 0 && any(greaterThan(abs(point - 0.5), vec3(0.5 + slack)))) meets = false;
  if (quad != 0 && quad_coverage(quad) == kCutout && quad_color(table, quad, flat_point, 0).a < 0.5) meets = false;
  if (!meets || kPass == kShadowPass) return meets;

  const float footprint = length(camera.right) * inversesqrt(float(max(frame.sample_count, 1))) *
                          (camera.parallel != 0 ? 1 : depth) * length(to_tree[0]);
  vec4 color;
  float visibility = 1;
  uint material = 0;
  uint marks = 0;
  if (quad != 0) {
    color = quad_color(table, quad, flat_point, footprint);
    visibility = ambient_visibility(instance.z >> 24, clamp(flat_point, 0, 1));
    material = material_of(table, instance.z, 0);
    if (!quad_is_shaded(quad)) normal = vec3(0, 1, 0);
  } else {
    const ivec2 unit = clamp(ivec2(flat_point), ivec2(0), size_of(place) - 1);
    const uint paint = is_skirt(place) ? instance.z : word(chunk.paints + first_paint(instance.z) + unit.y * size_of(place).x + unit.x);
    // A skirt between two tiers is lit as the ground that it is part of.
    if (is_skirt(place)) normal = vec3(0, 1, 0);
    if (is_skirt(place)) marks = kSeam;
    color = unpackUnorm4x8(paint);
    if (is_material(paint)) {
      material = material_of(table, paint, chunk.tier);
      if (kPass == kClearPass) material = material_filling(table, material);
      const vec3 offset = axes * vec2(unit);
      color = side_color(table, material, face, chunk.tier, chunk.first_cell + cell_of(place) + ivec3(offset), point - offset, footprint);
      if (material_color(material) >> 24 == 255) color.a = 1;  // Lava is opaque, whatever its texture.
      if ((material_flags(material) & kMaterialIsWater) != 0 && normal.y > 0) marks |= kWaterTop;
    }
    if (!is_skirt(place)) visibility = ambient_visibility(instance.z >> 24, clamp(flat_point / high, 0, 1));
  }
  if (chunk.space != 0) normal = normalize(normal * to_tree);
  result = uvec4(floatBitsToUint(depth), packUnorm4x8(vec4(color.rgb, kPass == kClearPass ? color.a : visibility)),
                 pack_normal(normal, chunk.tier) | marks, material);
  if (kPass != kClearPass) return true;

  const uint number = atomicAdd(Results(heap).at[heads], 1);
  if (number >= transparent_room) return false;
  const uint node = transparent_hits + kTransparentHitWords * number;
  for (int i = 0; i < 4; ++i) Results(heap).at[node + i] = result[i];
  Results(heap).at[node + 4] = atomicExchange(Results(heap).at[heads + 1 + local.y * camera.size.x + local.x], number + 1);
  return true;
}
