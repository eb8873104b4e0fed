#pragma once

// Cameras for the page's buttons, and what lies under its pointer. On a published world, any of these may fail with
// `ErrorCode::busy` until more packs have been supplied.

#include "cairn/pick.hpp"

namespace cairn::web {

/// Returns the finest tier that is small enough to be fetched whole.
int overview_tier(const Snapshot& world);

/// Frames everything. Over a landscape, the target is on the ground.
Result<Camera> fitted_view(const Scene& scene, Size size, std::optional<int> slice);

/// Whether a world is meant to be seen from within, and whether it has any place to start from.
bool starts_within(const Source& source);
bool has_start(const Source& source);
Result<std::optional<Camera>> start_view(const Scene& scene);

struct Pointed {
  double distance = 0;
  Vec3d point{};
  Vec3i cell{};        ///< In the world's space, even for an object.
  std::string name{};  ///< That of the block or the object, if it has one.
};

/// Returns what a ray of unit length meets first.
Result<std::optional<Pointed>> pointed_by(const Scene& scene, const Ray& ray, std::optional<int> slice);

}  // namespace cairn::web
