#pragma once

#include <filesystem>
#include <optional>
#include <variant>

#include "cairn/render.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// The options for what surrounds a scene: the sky, the sun, haze, the background and the ground; and the exposure.
class LightOptions {
 public:
  void declare(Options& options);

  /// Fails if options contradict each other or the shading.
  Result<void> check(Shading shading) const;

  /// Whether the options choose a whole sky, which sets aside the lighting that a file stores.
  bool replaces_stored() const { return sky_ || hour_; }

  bool gives_sky() const { return sky_.has_value(); }
  bool places_sun() const { return sun_ || hour_; }

  bool transparent() const { return background_ && !*background_; }

  std::optional<std::filesystem::path> map_file() const;

  /// Changes the parts of `settings` that the options give. It reads the environment map.
  Result<void> apply(RenderOptions& settings) const;

 private:
  using SkyChoice = std::variant<Color, std::filesystem::path>;

  bool asks_for_sun() const { return sun_ || hour_ || sun_strength_; }
  Result<void> apply_to_sky(Sky& sky) const;

  std::optional<SkyChoice> sky_;
  std::optional<double> hour_;
  std::optional<double> sky_strength_;
  std::optional<double> sky_degrees_;
  std::optional<Vec3d> sun_;
  std::optional<double> sun_strength_;
  std::optional<double> sun_degrees_;
  std::optional<double> haze_;
  std::optional<double> exposure_;
  std::optional<std::optional<Color>> background_;  // An empty value means transparent.
  std::optional<Color> ground_color_;
  bool ground_ = false;
  bool no_ground_ = false;
};

}  // namespace cairn::cli
