#pragma once

#include <optional>

#include "cairn/render.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// The options that say where a picture is taken from.
class CameraOptions {
 public:
  void declare(Options& options);

  /// Whatever the options leave open is chosen to frame `scene`. But a Quake 2 map is seen from the player's start,
  /// unless the picture is orthographic or the camera is `orbiting`.
  Result<Camera> camera(const Scene& scene, Size size, bool orbiting) const;

  /// For cameras that a file places: the projection that the options ask for.
  Result<Camera> lens_only() const;

  /// Whether it was the scene alone that placed and sized the camera.
  bool frames_all() const { return view_.value_or(NamedView::overview) && !eye_ && !target_ && !height_; }

  std::optional<int> slice() const { return slice_; }

 private:
  Result<Camera> with_lens(Camera camera) const;

  /// None stands for the stored camera.
  using View = std::optional<NamedView>;

  std::optional<View> view_;
  std::optional<Vec3d> eye_;
  std::optional<Vec3d> target_;
  std::optional<double> fov_;
  std::optional<Projection> projection_;
  std::optional<double> height_;
  std::optional<int> slice_;
};

}  // namespace cairn::cli
