#pragma once

#include <optional>

#include "cairn/render.hpp"
#include "options.hpp"

namespace cairn::cli {

/// The options that say where a picture is taken from.
class CameraOptions {
 public:
  void declare(Options& options);

  /// `content` is what to frame where the options leave that open, and `stored` the camera that the file holds.
  Result<Camera> camera(const Box& content, const std::optional<Camera>& stored, Size size) const;

 private:
  /// None stands for the stored camera.
  using View = std::optional<NamedView>;

  std::optional<View> view_;
  std::optional<Vec3d> eye_;
  std::optional<Vec3d> target_;
  std::optional<double> fov_;
  std::optional<Projection> projection_;
  std::optional<double> height_;
};

}  // namespace cairn::cli
