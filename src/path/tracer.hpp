#pragma once

#include "path/materials.hpp"
#include "query/frame_rays.hpp"
#include "query/medium_walk.hpp"
#include "query/scene_cast.hpp"

namespace cairn::paths {

/// What all of a frame's threads cast rays at.
struct TracedScene {
  const QueryScene* scene = nullptr;
  RecordCache* records = nullptr;
  std::vector<const WorldMaterials*> materials;  ///< For each grid.
  Vec3l anchor{};
  Vec3d centre{};  ///< A point in the world near what the camera sees.
};

/// Arrays for the fields of `Surface` but its distance, with an element for each ray.
struct SurfaceArrays {
  std::array<float*, 3> normals{};
  uint* colors = nullptr;
  uint* materials = nullptr;
  uint* media = nullptr;
  uint* cells = nullptr;
  float* sizes = nullptr;
  std::uint8_t* tiers = nullptr;  ///< It may be null.
};

/// One thread's link between the intersector and the path tracer. It finds what rays meet, also from inside a medium.
class Tracer {
 public:
  static constexpr std::size_t kMostRays = 2048;

  /// The scene must outlive it.
  explicit Tracer(const TracedScene& scene);

  /// Leaves each ray's distance in `rays`. For one that meets nothing, it sets only the material, the medium and the
  /// size.
  Result<void> trace(const FrameRays& rays, const SurfaceArrays& surfaces);

 private:
  struct Inside {
    std::uint32_t ray = 0;
    SceneHit hit;
  };

  Result<void> meet_world(std::uint32_t grid);

  /// Casts the rays in `chosen_` at the objects, and at the world too if `with_world`.
  Result<void> meet_objects(RayFilter passes, bool with_world);
  Result<void> leave_media();

  /// Writes the surface of a hit, or notes that its ray starts inside a medium.
  Result<void> take(std::uint32_t ray, SceneHit found);
  Result<void> write_surface(std::uint32_t ray, const SceneHit& found);
  void write_cube(std::uint32_t ray, Face face, uint color, uint material) const;

  const WorldMaterials& materials_of(const Grid& grid) const { return *traced_.materials[&grid - scene_.grids.data()]; }

  const TracedScene& traced_;
  const QueryScene& scene_;
  SceneCaster caster_;
  MediumWalker walker_;
  std::vector<DistanceField*> fields_;

  // For one call.
  FrameRays rays_;
  SurfaceArrays surfaces_;
  std::vector<FrameHit> hits_ = std::vector<FrameHit>(kMostRays);
  std::vector<float> limits_ = std::vector<float>(kMostRays);
  std::vector<Inside> insides_;
  std::vector<std::uint32_t> chosen_;
  std::vector<Ray> wide_rays_;
  std::vector<double> wide_limits_;
};

}  // namespace cairn::paths
