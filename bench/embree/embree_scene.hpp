#pragma once

#include <embree4/rtcore.h>

#include <deque>
#include <memory>
#include <span>

#include "query/query_scene.hpp"

namespace cairn::bench {

/// A scene at full detail in Embree, on one thread, with a high-quality build. Cubes are merged quads, and each model
/// is one instanced scene. Block models lose their hidden quads and one of each back-to-back pair, and only the quads
/// with holes have a filter function.
class EmbreeScene {
 public:
  struct FloatRay {
    glm::vec3 origin;
    glm::vec3 direction;
  };

  /// How many rays a call can take.
  static constexpr std::array kWidths{1, 8, 16};

  explicit EmbreeScene(const Scene& scene);

  std::size_t quad_count() const { return quad_count_; }

  /// The number of rays must be a multiple of 16. A miss has a distance of infinity, and with `any_hit` a hit has minus
  /// infinity.
  void cast(int width, bool any_hit, std::span<const FloatRay> rays, std::span<float> distances) const;

 private:
  using Corners = std::array<glm::vec3, 4>;
  using SceneHandle = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;

  RTCScene new_scene();
  void add_grid(RTCScene scene, const Grid& grid);
  void add_quads(RTCScene scene, std::span<const Corners> quads, std::vector<const ModelQuad*>* with_holes);

  QueryScene source_;
  std::deque<std::vector<const ModelQuad*>> cutouts_;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_;
  std::vector<SceneHandle> scenes_;  ///< The first is the top level.
  std::size_t quad_count_ = 0;
};

}  // namespace cairn::bench
