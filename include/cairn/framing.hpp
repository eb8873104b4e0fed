#pragma once

// Cameras that are chosen for a scene. "cairn/render.hpp" has the named views and `frame_all`.

#include "cairn/render.hpp"

namespace cairn {

/// The direction from a camera's target to its eye, in degrees.
struct ViewAngles {
  double azimuth = 0;    ///< 0 is from +Z, the front, and 90 is from +X.
  double elevation = 0;  ///< Above the horizon, from -90 to 90.
};

ViewAngles angles_of(const Camera& camera);

/// Returns a camera that looks from `angles`, with the lens of `NamedView::overview`. It has yet to be positioned.
Camera angled_camera(ViewAngles angles);

/// Works like `frame_all`, but fits the world's voxels instead of boxes around them, so a small model looks larger.
Result<Camera> frame_tightly(const Camera& camera, const Scene& scene, Size size, std::optional<int> slice = {});

/// Returns a camera that frames everything from `angles`.
Result<Camera> frame_from(ViewAngles angles, const Scene& scene, Size size, std::optional<int> slice = {});

/// Returns the camera of a frame that is given none:
///
/// - the stored camera of a .vox file or a Quake 2 map;
/// - one above a Minecraft save's surface, or in a cavern of the Nether unless there is a `slice`;
/// - `NamedView::overview` for other maps, for terrain, and for a scene with objects;
/// - for a model, one that frames it from above its front, which is the side that shows the most detail.
Result<Camera> default_camera(const Scene& scene, Size size, std::optional<int> slice = {});

/// Works like `default_camera`, but always stands outside the scene, and has the projection and the field of view of
/// `lens`.
Result<Camera> default_framing(const Camera& lens, const Scene& scene, Size size, std::optional<int> slice = {});

/// Returns the view from within that `default_camera` chooses, if it chooses one: a stored camera, or the Nether's.
Result<std::optional<Camera>> default_viewpoint(const Scene& scene, std::optional<int> slice = {});

/// Returns the sun of a path-traced frame that is given no camera, and so has `camera`. A sun that nobody chose,
/// Cairn's default or MagicaVoxel's, moves to the side of the view if it would shine from behind the camera or toward
/// it. Any other `sun` is returned as it is.
Vec3d default_sun(const Scene& scene, const Camera& camera, Vec3d sun);

}  // namespace cairn
