#pragma once

#include <memory>
#include <string>

#include "cairn/render.hpp"
#include "kit/disk.hpp"

namespace cairn::editor {

/// The choices of the Light panel that change the view. Each is an option of `cairn render`, and has the same effect.
struct Lighting {
  enum class SkyChoice : std::uint8_t { natural, even, image };

  /// Sets the sky, the ground, the exposure and the lens of `options`, whose shading must already be set.
  void apply(const Snapshot& world, RenderOptions& options) const;

  /// Returns the options of the command, each after a space. `options` is a result of `apply`.
  std::string flags(const RenderOptions& options) const;

  std::optional<int> minute;  ///< Of the day.
  SkyChoice sky = SkyChoice::natural;
  Color sky_color{235, 238, 242};
  Path sky_file;
  std::shared_ptr<const Raster<Radiance>> sky_map;  ///< The content of `sky_file`.
  double exposure = 0;                              ///< In stops, added to any that the file stores.
  std::optional<bool> ground;                       ///< Unset leaves it to the file.

  // Only the path tracer uses these.
  double aperture = 0;
  double focus = 32;
  int samples = kDefaultPathSamples;

  friend bool operator==(const Lighting&, const Lighting&) = default;
};

/// As in "21:30".
std::string clock_text(int minute);

}  // namespace cairn::editor
