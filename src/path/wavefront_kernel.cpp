// The CPU's driver of the path tracer. Highway compiles it for each target and picks one at run time. Its scalar
// reference is path/serial-glsl.hpp.
//
// A *wave* of paths takes each step together: its rays are cast as ray streams, and then shaded a vector at a time. The
// paths that go on are packed to the front, so vectors stay full. Shadow rays gather in a queue of their own.

#include <cstddef>

#include "base/error.hpp"
#include "path/wavefront.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "path/wavefront_kernel.cpp"
#include <hwy/foreach_target.h>

#include "path/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::paths::HWY_NAMESPACE {
namespace {

#include "path/optics-glsl.hpp"

constexpr uint kPartStride = Tracer::kMostRays;

struct Sink {
  std::array<vec4, std::size_t{kSampleParts} * kPartStride> parts{};
  Columns<Shadow, kPartStride> shadows;
  std::size_t shadow_count = 0;
  std::vector<Vertex>* vertices = nullptr;
};

/// The lanes of a vector, for scalar code.
struct LaneValues {
  HWY_INLINE LaneValues(const Real3& value, Uint word) {
    simd::store(value.x.lanes, x[0]);
    simd::store(value.y.lanes, y[0]);
    simd::store(value.z.lanes, z[0]);
    simd::store(word.lanes, words[0]);
  }

  void set(std::size_t lane, vec3 value, uint word) {
    x[lane] = value.x;
    y[lane] = value.y;
    z[lane] = value.z;
    words[lane] = word;
  }

  HWY_INLINE Real3 vector() const { return {Real(simd::load(x[0])), Real(simd::load(y[0])), Real(simd::load(z[0]))}; }
  HWY_INLINE Uint word() const { return Uint(simd::load(words[0])); }

  Aligned<float, kLanes> x, y, z;
  Aligned<uint, kLanes> words;
};

HWY_INLINE void add_to_sum(Sink& sink, Bool which, Uint target, const Real3& color, Real extra) {
  const LaneValues values(color, target);
  Aligned<float, kLanes> extras;
  simd::store(extra.lanes, extras[0]);
  for (const int lane : SetBits(simd::bits_of(which.lanes)))
    sink.parts[values.words[lane]] += vec4(values.x[lane], values.y[lane], values.z[lane], extras[lane]);
}

HWY_INLINE void queue_shadow(Sink& sink, Bool which, const Shadow& shadow) {
  if (!any_lane(which)) return;
  const Packer pack(which);
  sink.shadows.store(sink.shadow_count, shadow, pack);
  sink.shadow_count += pack.count();
}

HWY_INLINE void note_vertex(Sink& sink, Bool which, const Real3& point, Uint side) {
  if (sink.vertices == nullptr) return;
  const LaneValues values(point, side);
  for (const int lane : SetBits(simd::bits_of(which.lanes)))
    sink.vertices->push_back({{values.x[lane], values.y[lane], values.z[lane]}, values.words[lane]});
}

#include "path/shadow-glsl.hpp"
// The next fragment needs the one above.
#include "path/integrator-glsl.hpp"

HWY_INLINE Bool lanes_before(std::size_t end, std::size_t first) { return {hn::FirstN(kFloats, end - first)}; }
HWY_INLINE Uint numbers_from(std::size_t first) { return Uint(hn::Iota(kWords, static_cast<uint>(first))); }

class LaneWavefront final : public Wavefront {
 public:
  LaneWavefront(const PathScene& scene, const TracedScene& traced)
      : scene_(scene), tracer_(traced), anchor_(traced.anchor) {}

  Result<void> trace(const PixelBatch& batch, std::span<vec4> sums) override {
    const std::size_t total =
        batch.samples *
        (batch.chosen.empty() ? static_cast<std::size_t>(batch.size.x) * batch.size.y : batch.chosen.size());
    for (std::size_t first = 0; first < total; first += kPartStride) {
      const std::size_t count = std::min<std::size_t>(kPartStride, total - first);
      start_wave(batch, first, count);
      CAIRN_TRY(run_wave(count));
      if (!sums.empty()) add_samples(count, sums);
    }
    return {};
  }

  Result<void> find_vertices(const PixelBatch& batch, std::vector<Vertex>& vertices) override {
    sink_.vertices = &vertices;
    Result<void> traced = trace(batch, {});
    sink_.vertices = nullptr;
    return traced;
  }

  Result<void> probe(std::span<const Probe> probes, uint seed, std::span<std::uint8_t> seen) override {
    for (std::size_t first = 0; first < probes.size(); first += kPartStride) {
      const std::size_t count = std::min<std::size_t>(kPartStride, probes.size() - first);
      std::fill_n(sink_.parts.begin(), count, vec4(0));
      for (std::size_t i = 0; i < count; i += kLanes)
        aim_probes(probes.subspan(first, count), i, seed + static_cast<uint>(first));
      CAIRN_TRY(trace_shadows());
      for (std::size_t i = 0; i < count; ++i) seen[first + i] = sink_.parts[i] != vec4(0) ? 1 : 0;
    }
    return {};
  }

  Tracer& tracer() override { return tracer_; }

 private:
  /// A pixel's samples are neighbours in the wave, so that their rays read the same memory.
  void start_wave(const PixelBatch& batch, std::size_t first, std::size_t count) {
    auto number = static_cast<uint>(first / batch.samples);
    auto sample = static_cast<uint>(first % batch.samples);
    for (std::size_t slot = 0; slot < count; ++number, sample = 0) {
      const uint pixel = batch.chosen.empty() ? number : batch.chosen[number];
      const glm::ivec2 at = batch.first + batch.stride * glm::ivec2(pixel % batch.size.x, pixel / batch.size.x);
      const auto place = static_cast<uint>(at.x) | static_cast<uint>(at.y) << 16;
      const std::size_t run = std::min<std::size_t>(batch.samples - sample, count - slot);
      std::fill_n(&places_[slot], run, place);
      std::fill_n(&pixels_[slot], run, pixel);
      for (uint i = 0; i < run; ++i) indices_[slot + i] = batch.first_sample + sample + i;
      slot += run;
    }
    for (std::size_t i = 0; i < count; i += kLanes) {
      const Uint place(simd::load(places_[i]));
      const Path path =
          start_path(scene_, place & 0xFFFFu, place >> 16u, Uint(simd::load(indices_[i])), numbers_from(i));
      paths_.store(i, path, Unpacked());
    }
    for (uint part = 0; part < (scene_.layers != 0 ? kSampleParts : 1); ++part)
      std::fill_n(&sink_.parts[std::size_t{part} * kPartStride], count, vec4(0));
  }

  Result<void> run_wave(std::size_t count) {
    for (uint step = 0; count > 0 && step <= scene_.bounces + kMostCrossings; ++step) {
      std::fill_n(surfaces_.field<float>(offsetof(Surface, distance)), count, step == 0 ? kFar : scene_.farthest);
      CAIRN_TRY(cast(paths_.vector_field(offsetof(Path, origin)), paths_.vector_field(offsetof(Path, direction)), count,
                     surfaces_));
      CAIRN_ASSIGN(count, shade(end_escaped(count), step));
    }
    return trace_shadows();
  }

  /// The distances of `surfaces` hold the rays' limits.
  Result<void> cast(std::array<const float*, 3> origins, std::array<const float*, 3> directions, std::size_t count,
                    Columns<Surface, kPartStride>& surfaces) {
    const auto normal = [&](int axis)
                            HWY_ATTR { return surfaces.field<float>(offsetof(Surface, normal) + axis * sizeof(Real)); };
    return tracer_.trace({anchor_, count, origins, directions, surfaces.field<float>(offsetof(Surface, distance))},
                         {.normals = {normal(0), normal(1), normal(2)},
                          .colors = surfaces.field<uint>(offsetof(Surface, color)),
                          .materials = surfaces.field<uint>(offsetof(Surface, material)),
                          .media = surfaces.field<uint>(offsetof(Surface, within)),
                          .cells = surfaces.field<uint>(offsetof(Surface, cell)),
                          .sizes = surfaces.field<float>(offsetof(Surface, size))});
  }

  /// Returns how many paths have met a surface.
  HWY_NOINLINE std::size_t end_escaped(std::size_t count) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; i += kLanes) {
      const Path path = paths_.load(i);
      Surface surface = surfaces_.load(i);
      meet_ground(scene_, path.origin, path.direction, surface);
      const Bool live = lanes_before(count, i);
      const Bool escaped = live && surface.material == kNoMaterial;
      if (any_lane(escaped)) escape(scene_, sink_, path, escaped);
      const Packer pack(live && !escaped);
      if (pack.count() == 0) continue;
      paths_.store(kept, path, pack);
      surfaces_.store(kept, surface, pack);
      kept += pack.count();
    }
    return kept;
  }

  /// Returns how many paths go on.
  HWY_NOINLINE Result<std::size_t> shade(std::size_t count, uint step) {
    constexpr std::size_t kMostPerVector = std::size_t{4} * kLanes;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; i += kLanes) {
      if (sink_.shadow_count + kMostPerVector > kPartStride) CAIRN_TRY(trace_shadows());
      Path path = paths_.load(i);
      Surface surface = surfaces_.load(i);
      const Packer pack(advance(scene_, sink_, path, surface, step, lanes_before(count, i)));
      paths_.store(kept, path, pack);
      kept += pack.count();
    }
    return kept;
  }

  HWY_NOINLINE Result<void> trace_shadows() {
    Columns<Shadow, kPartStride>& shadows = sink_.shadows;
    std::size_t count = std::exchange(sink_.shadow_count, 0);
    for (uint crossings = 0; count > 0 && crossings < kMostCrossings && sink_.vertices == nullptr; ++crossings) {
      std::copy_n(shadows.field<float>(offsetof(Shadow, limit)), count,
                  blockers_.field<float>(offsetof(Surface, distance)));
      CAIRN_TRY(cast(shadows.vector_field(offsetof(Shadow, origin)), shadows.vector_field(offsetof(Shadow, direction)),
                     count, blockers_));
      std::size_t kept = 0;
      for (std::size_t i = 0; i < count; i += kLanes) {
        Shadow shadow = shadows.load(i);
        Surface surface = blockers_.load(i);
        const Bool goes_on = advance_shadow(scene_, sink_, shadow, surface, lanes_before(count, i));
        if (!any_lane(goes_on)) continue;
        const Packer pack(goes_on);
        shadows.store(kept, shadow, pack);
        kept += pack.count();
      }
      count = kept;
    }
    return {};
  }

  void add_samples(std::size_t count, std::span<vec4> sums) const {
    if (scene_.layers == 0) {
      for (std::size_t slot = 0; slot < count; ++slot) sums[pixels_[slot]] += sink_.parts[slot];
      return;
    }
    const std::size_t stride = sums_per_pixel(scene_.layers);
    for (std::size_t slot = 0; slot < count; ++slot) {
      const auto part = [&](std::size_t number) HWY_ATTR { return sink_.parts[number * kPartStride + slot]; };
      vec4* const pixel = &sums[pixels_[slot] * stride];
      const vec4 light = part(kLitPart);
      const vec4 normal = part(kNormalPart);
      pixel[0] += part(kSeenPart) + (normal.w == 0 ? vec4(vec3(light), 0) : vec4(0));
      if (normal.w == 0) continue;
      pixel[1] += vec4(light.w, 1, 0, 0);
      vec4* const layer = pixel + kFirstLayerSum + kLayerSums * (static_cast<std::size_t>(normal.w) - 1);
      layer[0] += light_and_square(light, part(kAlbedoPart));
      layer[1] += part(kAlbedoPart);
      layer[2] += vec4(vec3(normal), 1);
    }
  }

  void aim_probes(std::span<const Probe> probes, std::size_t first, uint seed) {
    LaneValues points(Real3(0.0f), 0u);
    LaneValues normals(Real3(0.0f), 0u);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const Probe& probe = probes[std::min(first + lane, probes.size() - 1)];
      points.set(lane, probe.from.point, probe.node);
      normals.set(lane, probe.from.side < kSides - 1 ? vec3(normal(static_cast<Face>(probe.from.side))) : vec3(0, 1, 0),
                  0);
    }
    const Sampler numbers = sampler_for(numbers_from(first), 0u, 0u, seed);
    const Real2 choice = random_pair(numbers, kStratifiedSteps, kForSkyChoice);
    const Real2 u = random_pair(numbers, kStratifiedSteps, kForLamp);
    const Bool live = lanes_before(probes.size(), first);
    const Bool to_sky = points.word() == 0u;
    queue_shadow(sink_, live && to_sky,
                 shadow_toward(scene_, points.vector(), sample_daylight(scene_, normals.vector(), choice, u),
                               Real3(1.0f), numbers_from(first)));

    Real chance = 1.0f;
    const Uint node = select(to_sky, scene_.lamps.first | kLeafBit, points.word());
    const Uint lamp = pick_lamp(scene_.tables, node, random_word(numbers, 0, kForLampChoice), chance);
    const Aim aim = aim_at_lamp(scene_, lamp, points.vector(), choice.x, u);
    queue_shadow(sink_, live && !to_sky && largest(aim.weight) > 0.0f,
                 shadow_for(scene_, points.vector(), aim, Real3(1.0f), numbers_from(first)));
  }

  const PathScene& scene_;
  Tracer tracer_;
  Vec3l anchor_;
  Sink sink_;
  Columns<Path, kPartStride> paths_;
  Columns<Surface, kPartStride> surfaces_;
  Columns<Surface, kPartStride> blockers_;

  // For each slot of the wave: its pixel's x and y, its pixel's number in the batch, and its sample's number.
  Aligned<uint, kPartStride> places_{};
  Aligned<uint, kPartStride> pixels_{};
  Aligned<uint, kPartStride> indices_{};
};

}  // namespace

std::unique_ptr<Wavefront> make_wavefront(const PathScene& scene, const TracedScene& traced) {
  return std::make_unique<LaneWavefront>(scene, traced);
}

}  // namespace cairn::paths::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::paths {

HWY_EXPORT(make_wavefront);

std::unique_ptr<Wavefront> Wavefront::make(const PathScene& scene, const TracedScene& traced) {
  return HWY_DYNAMIC_DISPATCH(make_wavefront)(scene, traced);
}

}  // namespace cairn::paths
#endif
