#pragma once

#include <optional>
#include <vector>

#include "light/contact_map-glsl.hpp"
#include "view/shown_world.hpp"

namespace cairn {

/// Holds the ambient occlusion that a world casts on the ground, and keeps it while both stay the same. It blurs the
/// outlines of a few slices of the world, and blurs the higher ones more.
class ContactMap {
 public:
  /// Returns whether `texels` changed. With no `ground`, or an endless world, the map is empty.
  Result<bool> update(const ShownWorld& world, std::optional<double> ground);

  glsl::ContactMapView view(Vec3l anchor) const;
  const std::vector<std::uint32_t>& texels() const { return texels_; }

 private:
  Result<void> make(const ShownWorld& world, double ground);

  std::optional<ShownWorld> world_;
  std::optional<double> ground_;
  int tier_ = 0;
  Vec3l first_{};  // The cell of the first texel.
  glm::ivec2 size_{};
  std::vector<std::uint32_t> texels_;
};

}  // namespace cairn
