#pragma once

#include <optional>

#include "cairn/render.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// Whether the scene's world is a file of this format, or a .cairn world that was made from one.
bool comes_from(const Scene& scene, std::string_view format);

/// The options that place the camera.
class CameraOptions {
 public:
  void declare(Options& options);

  /// Whatever the options leave open is chosen to frame `scene`. Without `may_stand_within`, the default is never a
  /// stored camera or one in the Nether.
  Result<Camera> camera(const Scene& scene, Size size, bool may_stand_within) const;

  /// Returns a camera with only the projection that the options ask for, for a file that gives the positions.
  Result<Camera> projection_only() const;

  /// Whether the camera frames all of `scene`. By default, it frames only the surface of a save.
  bool frames_all(const Scene& scene) const;

  /// Whether no option says from where the camera looks.
  bool has_default_direction() const { return !view_ && !eye_ && !target_ && !azimuth_ && !elevation_; }

  std::optional<int> slice() const { return slice_; }

 private:
  Result<Camera> with_projection(Camera camera) const;

  /// Returns the stored camera or the Nether's, if the options choose it or leave it as the default.
  Result<std::optional<Camera>> viewpoint(const Scene& scene, bool may_stand_within) const;

  /// Returns a camera outside the scene that frames it, from the side that the options choose.
  Result<Camera> framing(const Scene& scene, Size size) const;

  /// An empty value means the stored camera.
  using View = std::optional<NamedView>;

  std::optional<View> view_;
  std::optional<double> azimuth_;
  std::optional<double> elevation_;
  std::optional<Vec3d> eye_;
  std::optional<Vec3d> target_;
  std::optional<double> fov_;
  std::optional<Projection> projection_;
  std::optional<double> height_;
  std::optional<int> slice_;
};

}  // namespace cairn::cli
