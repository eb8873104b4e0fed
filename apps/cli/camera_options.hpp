#pragma once

#include <optional>

#include "cairn/render.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// The options that place the camera.
class CameraOptions {
 public:
  void declare(Options& options);

  /// Whatever the options leave open is chosen to frame `scene`. But a Quake 2 map is seen from the player's start,
  /// unless the view is orthographic or the camera is `orbiting`.
  Result<Camera> camera(const Scene& scene, Size size, bool orbiting) const;

  /// Returns a camera with only the projection that the options ask for, for a file that gives the positions.
  Result<Camera> projection_only() const;

  /// Whether the camera's position and size come from the scene alone.
  bool frames_all() const { return view_.value_or(NamedView::overview) && !eye_ && !target_ && !height_; }

  std::optional<int> slice() const { return slice_; }

 private:
  Result<Camera> with_projection(Camera camera) const;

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
