#pragma once

#include <glm/vec2.hpp>

#include "formats/formats.hpp"
#include "formats/quake/level.hpp"

namespace cairn::quake {

/// The light on one face: a grid of samples for each of its styles, which are added up.
struct Lightmap {
  std::array<glm::dvec4, 2> axes{};  ///< Each gives a coordinate in samples, from a point and a 1.
  glm::ivec2 size{0};
  int styles = 0;
  Bytes samples;  ///< None if the face has no lightmap.
};

/// A map's baked light, as factors for linear colours.
class Lightmaps {
 public:
  /// All is 1 if the map has no light, the options decline it, or its layout is damaged, which is warned of.
  Lightmaps(const BspFile& map, const Level& level, const Reading& reading);

  /// Null for a patch that has none.
  const Lightmap* of(const Patch& patch) const;

  /// `place` is in samples.
  glm::vec3 at(const Lightmap& lightmap, glm::dvec2 place) const;

  /// How many faces have a lightmap that could not be read.
  std::uint64_t unread() const { return unread_; }

  /// For a wall that has no lightmap.
  float usual() const { return usual_; }

 private:
  static constexpr int kStepsForEachValue = 4;

  void expose(const Level& level);
  float factor_for(float value) const { return factors_[static_cast<std::size_t>(value * kStepsForEachValue + 0.25f)]; }

  std::vector<Lightmap> faces_;
  std::vector<float> factors_;  // By the sum of the styles' values.
  float usual_ = 1;
  std::uint64_t unread_ = 0;
};

}  // namespace cairn::quake
