// Traces one path from start to end. It is the GPU's driver, and the scalar reference of wavefront_kernel.cpp.
// A fragment of the path tracer: see path/lanes-inl.hpp.
//
// The file that includes this one defines `trace_ray(origin, direction, limit, medium)`, which returns a `Surface`.
// `medium` is the material that the ray is thought to start in, for a tracer that cannot tell by itself.

inline constexpr uint kPartStride = 1u;

/// One step may cast a shadow ray for the haze, the sky and a lamp.
inline constexpr uint kMostShadows = 3u;

struct Sink {
  // NOLINTBEGIN(modernize-avoid-c-arrays): GLSL has no others.
  vec4 parts[kSampleParts];
  Shadow shadows[kMostShadows];
  // NOLINTEND(modernize-avoid-c-arrays)
  uint shadow_count;
};

inline void add_to_sum(CAIRN_INOUT(Sink) sink, bool which, uint target, vec3 color, float extra) {
  // Constant indices let a GPU keep the parts in registers.
  for (uint part = 0u; part < kSampleParts; ++part) {
    if (which && target == part) sink.parts[part] += vec4(color, extra);
  }
}

inline void queue_shadow(CAIRN_INOUT(Sink) sink, bool which, CAIRN_IN(Shadow) shadow) {
  if (which) sink.shadows[sink.shadow_count++] = shadow;
}

// NOLINTNEXTLINE(readability-named-parameter): only the CPU learns where lamps are wanted.
inline void note_vertex(CAIRN_INOUT(Sink), bool, vec3, uint) {}

#include "path/shadow-glsl.hpp"
// The next fragment needs the one above.
#include "path/integrator-glsl.hpp"

/// Returns the medium of a ray that has gone through a surface.
inline uint medium_beyond(TablePointer tables, CAIRN_IN(Surface) surface) {
  if (has_bits(word_at(tables, surface.material + kMaterialFlags), kIsSheet)) return surface.within;
  return surface.material == kAirMaterial ? 0u : surface.material;
}

inline void trace_shadows(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, uint first_medium) {
  uint medium = first_medium;
  for (uint crossings = 1u; sink.shadow_count > 0u; ++crossings) {
    Shadow shadow = sink.shadows[sink.shadow_count - 1u];
    Surface surface = trace_ray(shadow.origin, shadow.direction, shadow.limit, medium);
    if (advance_shadow(scene, sink, shadow, surface, true) && crossings < kMostCrossings) {
      sink.shadows[sink.shadow_count - 1u] = shadow;
      medium = medium_beyond(scene.tables, surface);
    } else {
      --sink.shadow_count;
      medium = first_medium;
      crossings = 0u;
    }
  }
}

/// Leaves one sample of a pixel in `sink.parts`. `medium` is the one around the camera.
inline void trace_sample(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, uint x, uint y, uint index, uint medium) {
  for (uint part = 0u; part < kSampleParts; ++part) sink.parts[part] = vec4(0.0f);  // NOLINT(modernize-loop-convert)
  sink.shadow_count = 0u;
  Path path = start_path(scene, x, y, index, 0u);
  bool goes_on = true;
  for (uint step = 0u; goes_on && step <= scene.bounces + kMostCrossings; ++step) {
    Surface surface = trace_ray(path.origin, path.direction, step == 0u ? kFar : scene.farthest, medium);
    meet_ground(scene, path.origin, path.direction, surface);
    if (surface.material == kNoMaterial) {
      escape(scene, sink, path, true);
      return;
    }
    const vec3 point = add_scaled(path.origin, path.direction, surface.distance);
    goes_on = advance(scene, sink, path, surface, step, true);
    medium = surface.within;
    trace_shadows(scene, sink, medium);
    if (is_translucent(surface) && dot(path.origin - point, surface.normal) < 0.0f)
      medium = medium_beyond(scene.tables, surface);
  }
}
