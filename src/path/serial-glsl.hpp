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

/// A sample that is under way. Its shadow rays are traced before its path goes on.
struct Walker {
  Path path;
  bool goes_on;
  uint step;
  uint medium;
  uint vertex_medium;  ///< That in which its shadow rays start.
  uint shadow_medium;
  uint crossings;  ///< Of the last shadow ray.
};

/// Starts one sample of a pixel. `medium` is the one around the camera.
inline Walker start_sample(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, uint x, uint y, uint index, uint medium) {
  for (uint part = 0u; part < kSampleParts; ++part) sink.parts[part] = vec4(0.0f);  // NOLINT(modernize-loop-convert)
  sink.shadow_count = 0u;
  Walker walker;
  walker.path = start_path(scene, x, y, index, 0u);
  walker.goes_on = true;
  walker.step = walker.crossings = 0u;
  walker.medium = walker.vertex_medium = walker.shadow_medium = medium;
  return walker;
}

inline void take_shadow_surface(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Walker) walker,
                                Surface surface) {
  Shadow shadow = sink.shadows[--sink.shadow_count];
  const bool goes_on = advance_shadow(scene, sink, shadow, surface, true) && walker.crossings + 1u < kMostCrossings;
  queue_shadow(sink, goes_on, shadow);
  walker.shadow_medium = goes_on ? medium_beyond(scene.tables, surface) : walker.vertex_medium;
  walker.crossings = goes_on ? walker.crossings + 1u : 0u;
}

inline void take_path_surface(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Walker) walker,
                              Surface surface) {
  meet_ground(scene, walker.path.origin, walker.path.direction, surface);
  if (surface.material == kNoMaterial) {
    escape(scene, sink, walker.path, true);
    walker.goes_on = false;
    return;
  }
  const vec3 point = add_scaled(walker.path.origin, walker.path.direction, surface.distance);
  walker.goes_on =
      advance(scene, sink, walker.path, surface, walker.step, true) && walker.step < scene.bounces + kMostCrossings;
  ++walker.step;
  walker.medium = walker.vertex_medium = walker.shadow_medium = surface.within;
  if (is_translucent(surface) && dot(walker.path.origin - point, surface.normal) < 0.0f)
    walker.medium = medium_beyond(scene.tables, surface);
}

/// Traces a sample's next ray. Returns false once the sample is complete in `sink.parts`. All kinds of ray share one
/// call of `trace_ray`, so the threads of a GPU traverse together whatever each is doing.
inline bool trace_next_ray(CAIRN_IN(PathScene) scene, CAIRN_INOUT(Sink) sink, CAIRN_INOUT(Walker) walker) {
  const bool is_shadow = sink.shadow_count > 0u;
  vec3 origin = walker.path.origin;
  vec3 direction = walker.path.direction;
  float limit = walker.step == 0u ? kFar : scene.farthest;
  if (is_shadow) {
    origin = sink.shadows[sink.shadow_count - 1u].origin;
    direction = sink.shadows[sink.shadow_count - 1u].direction;
    limit = sink.shadows[sink.shadow_count - 1u].limit;
  }
  const Surface surface = trace_ray(origin, direction, limit, is_shadow ? walker.shadow_medium : walker.medium);
  if (is_shadow) {
    take_shadow_surface(scene, sink, walker, surface);
  } else {
    take_path_surface(scene, sink, walker, surface);
  }
  return walker.goes_on || sink.shadow_count > 0u;
}
