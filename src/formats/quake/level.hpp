#pragma once

// The parts of a map that become voxels: polygons, and the volumes of liquids and windows.

#include <optional>

#include "formats/quake/bsp_file.hpp"
#include "formats/quake/entities.hpp"

namespace cairn::quake {

enum class SurfaceKind : std::uint8_t { nothing, sky, wall, fence, glass, water, slime, lava };

/// A *finish* is a texture and the kind of surface that it stands for.
struct Finish {
  SurfaceKind surface_kind = SurfaceKind::nothing;
  std::string name;  ///< In lower case. Empty if there is no texture.
  std::uint32_t flags = 0;

  friend auto operator<=>(const Finish&, const Finish&) = default;
};

/// A brush model: the world, or a door, a lift or the like. Its patches and volumes are relative to `origin`.
struct Body {
  std::int32_t head = 0;
  Vec3d origin{0};
};

struct Patch {
  Polygon polygon;
  std::uint32_t body = 0;
  std::uint32_t finish = 0;
  const TexinfoRecord* texinfo = nullptr;
  std::optional<std::uint32_t> face;  ///< None for a side of a brush, which has no lightmap.
};

/// A convex part of a liquid or a window. With a finish of `nothing`, it is space that the tree wrongly calls solid.
struct Volume {
  Hull hull;
  std::vector<std::uint32_t> walls;  ///< The `Level::walls` that cut into it.
  std::uint32_t body = 0;
  std::uint32_t finish = 0;
};

struct Level {
  /// `map` must outlive it. The sky is always among the patches, but only `keep_sky` seals every other gap with sky.
  static Result<Level> of(const BspFile& map, std::span<const Entity> entities, bool keep_sky);

  Vec3d in_voxels(Vec3d point, std::uint32_t body, double voxel_size) const {
    return to_y_up(point + bodies[body].origin) / voxel_size;
  }

  std::vector<Finish> finishes;
  std::vector<Body> bodies;
  std::vector<Patch> patches;
  std::vector<Volume> volumes;
  std::vector<Hull> walls;
  std::map<std::string, std::uint64_t> skipped;
};

}  // namespace cairn::quake
