#pragma once

#include <glm/vec2.hpp>

#include "formats/formats.hpp"
#include "formats/quake/level.hpp"

namespace cairn::quake {

/// The light on one face: a grid of samples for each of its styles, which are added up.
struct Lightmap {
  std::array<glm::dvec4, 2> axes{};  ///< Each is dotted with (x, y, z, 1) to give a coordinate in samples.
  glm::ivec2 size{0};
  int styles = 0;
  Bytes samples;  ///< Empty if the face has no lightmap.
};

/// A map's baked light, as factors for linear colours.
class Lightmaps {
 public:
  /// Every factor is 1 if the map has no light, if the options turn it off, or if its layout is damaged, which warns.
  Lightmaps(const BspFile& map, const Level& level, const Reading& reading);

  /// Returns null for a patch that has no lightmap.
  const Lightmap* of(const Patch& patch) const;

  /// `place` is in samples.
  glm::vec3 at(const Lightmap& lightmap, glm::dvec2 place) const;

  /// How many faces have a lightmap that could not be read.
  std::uint64_t unread() const { return unread_; }

  /// Returns the factor for a wall that has no lightmap.
  float usual() const { return usual_; }

 private:
  static constexpr int kStepsForEachValue = 4;

  void expose(const Level& level);
  float factor_for(float value) const { return factors_[static_cast<std::size_t>(value * kStepsForEachValue + 0.25f)]; }

  std::vector<Lightmap> faces_;
  std::vector<float> factors_;  // Indexed by the sum of the styles' values.
  float usual_ = 1;
  std::uint64_t unread_ = 0;
};

}  // namespace cairn::quake
