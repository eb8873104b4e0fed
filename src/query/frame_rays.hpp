#pragma once

// Rays in the floats of one frame, for a caller that works in vectors. They take the same ray streams as the rays of
// `Intersector`, and skip the conversions from and to doubles.

#include <array>
#include <vector>

#include "query/distance_field.hpp"
#include "query/surface_hit.hpp"

namespace cairn {

/// A structure of arrays. Each is aligned for vectors, and can be read up to the next multiple of 64 rays.
struct FrameRays {
  Vec3l anchor{};  ///< The voxel that the origins are relative to.
  std::size_t count = 0;
  std::array<const float*, 3> origins{};
  std::array<const float*, 3> directions{};  ///< They are unit vectors.
  float* distances = nullptr;                ///< How far each may go. A hit shortens it.

  Ray ray(std::size_t i) const {
    return {Vec3d(anchor) + Vec3d(origins[0][i], origins[1][i], origins[2][i]),
            Vec3d(directions[0][i], directions[1][i], directions[2][i])};
  }
};

/// The part of a `SceneHit` that differs between the rays at one grid.
struct FrameHit {
  std::uint32_t ray = 0;
  Vec3i cell{};
  std::optional<Face> face;
  HitDetail detail;
};

/// Casts the rays at the field's grid, which must be one of the world's, and whose window must be placed. Fills the
/// start of `hits`, which has room for all rays, in no set order, and returns how many there are.
Result<std::size_t> cast_frame_rays(DistanceField& distances, const FrameRays& rays, std::span<FrameHit> hits);

}  // namespace cairn
