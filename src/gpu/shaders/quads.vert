#version 460
#extension GL_GOOGLE_include_directive : require

// Each instance is one quad, fetched by vertex pulling. It is rasterised conservatively, and fragment.glsl clips it
// exactly.

#include "raster.glsl"

layout(constant_id = 0) const uint kPass = 0;

// This holds the chunk's number, the quad's two words and, for a model, the address of its `QuadRecord`.
layout(location = 0) flat out uvec4 instance;

void main() {
  const uint place = word(2 * gl_InstanceIndex);
  instance = uvec4(gl_VertexIndex >> 2, place, word(2 * gl_InstanceIndex + 1), 0);
  const RasterChunk chunk = chunks.at[instance.x];

  // The first edge turns anticlockwise into the second.
  vec3 corner = vec3(cell_of(place));
  mat2x3 edges;
  if (is_model(place)) {
    const uint table = spaces.at[chunk.space].materials;
    const uint model = variant_at(table, material_of(table, instance.z, 0), chunk.first_cell + cell_of(place));
    instance.w = quad_at(model, place >> 15 & 0x7FFF);
    const vec3 first = quad_corner(instance.w, vec2(0));
    corner += first;
    edges = mat2x3(quad_corner(instance.w, vec2(1, 0)) - first, quad_corner(instance.w, vec2(0, 1)) - first);
  } else {
    const uint face = face_of(place);
    corner += max(face_normal(face), 0);
    if (face == 3) corner.y -= 1 - span_of(place, instance.z).y;
    edges = mat2x3(axis_vector(face / 2 + 1) * size_of(place).x, axis_vector(face / 2 + 2) * size_of(place).y);
    if ((face & 1) == 0) edges = mat2x3(edges[1], edges[0]);
  }
  const CameraRecord camera = views.at[view].camera;
  const float cell = float(1 << chunk.tier);
  corner = chunk.corner + corner * cell;
  edges *= cell;
  if (chunk.space != 0) {
    corner = spaces.at[chunk.space].to_frame * (corner - spaces.at[chunk.space].offset);
    edges = spaces.at[chunk.space].to_frame * edges;
  }
  const vec2 along = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1);
  vec3 point = corner - camera.origin + edges * along;

  // The quad grows by a thirtieth of a pixel at any slant, which is more than the rasteriser's snapping can remove.
  const float distance = length(point);
  const vec3 ray = camera.parallel != 0 ? camera.forward : point / max(distance, 1e-9);
  const float slant = max(abs(dot(normalize(cross(edges[0], edges[1])), ray)), 0.01);
  const float spare = length(camera.right) * (camera.parallel != 0 ? 1 : distance) / (30 * slant);
  point += edges * ((2 * along - 1) * spare / vec2(length(edges[0]), length(edges[1])));

  const float depth = dot(point, camera.forward);
  const float w = camera.parallel != 0 ? 1 : depth;
  const vec2 from_middle = vec2(dot(point, camera.right) / dot(camera.right, camera.right), dot(point, camera.down) / dot(camera.down, camera.down));
  const vec2 middle = vec2(camera.size) / 2 + 0.5 - within - vec2(0, views.at[view].first_row);
  const vec2 clip = (from_middle + middle * w) * 2 / vec2(camera.size.x, views.at[view].rows) - w;
  gl_Position = vec4(clip, camera.parallel != 0 ? 1 - depth / views.at[view].depth_span : exp2(-10.0), w);
  if (kPass == kShadowPass && instance.w != 0 && !quad_is_shaded(instance.w)) gl_Position = vec4(0, 0, -1, 1);
}
