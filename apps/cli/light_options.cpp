#include "light_options.hpp"

#include "cairn/image_files.hpp"
#include "common/times_of_day.hpp"

namespace cairn::cli {
namespace {

constexpr double kMostStrength = 1e6;

/// Parses a time of day, and gives it in hours.
Value<double> clock_value() {
  return {
      "HH:MM", [](std::string_view text) -> Result<double> {
        text = trimmed(text);
        for (const NamedTime& time : kNamedTimes) {
          if (word_value({time.name}).parse(text)) return time.minute / 60.0;
        }
        if (real_value("").parse(text))
          return usage_error("expected a time of day, such as 18:30; for a time in an animation, use --start SECONDS");
        const std::size_t colon = text.find(':');
        if (colon <= 2 && text.size() == colon + 3 && text.find_first_of("+- ") == std::string_view::npos) {
          const auto hours = int_value(0, 24).parse(text.substr(0, colon));
          const auto minutes = int_value(0, 59).parse(text.substr(colon + 1));
          if (hours && minutes && (*hours < 24 || *minutes == 0)) return *hours + *minutes / 60.0;
        }
        return usage_error("expected HH:MM, from 00:00 to 24:00, or dawn, day, dusk or night");
      }};
}

Value<std::optional<Color>> background_value() {
  return {"RRGGBB|transparent", [](std::string_view text) -> Result<std::optional<Color>> {
            if (word_value({"transparent"}).parse(text)) return std::optional<Color>();
            if (const auto color = color_value().parse(text)) return std::optional(*color);
            return usage_error("expected RRGGBB: six hexadecimal digits; or transparent");
          }};
}

}  // namespace

void LightOptions::declare(Options& options) {
  const Value<SkyChoice> sky_value{"RRGGBB|FILE", [](std::string_view text) -> Result<SkyChoice> {
                                     if (const auto color = color_value().parse(text)) return SkyChoice(*color);
                                     if (std::error_code error; std::filesystem::exists(text, error))
                                       return SkyChoice(std::filesystem::path(text));
                                     return usage_error("it is neither six hexadecimal digits nor a file that exists");
                                   }};
  options.add("--time", hour_, clock_value(),
              "The sun, the moon and the sky of this time of day; or dawn, day, dusk or night");
  options.add("--sky", sky_, sky_value, "An even colour, or an .hdr, .exr, .pfm, .png or .jpg map; it has no sun");
  options.add("--sky-strength", sky_strength_, real_value("FACTOR", 0, kMostStrength), "Multiplies the sky's light");
  options.add("--sky-rotation", sky_degrees_, real_value("DEGREES"), "Turn the map anticlockwise, as seen from above");
  options.add("--sun", sun_, point_value(), "The direction to the sun");
  options.add("--sun-strength", sun_strength_, real_value("FACTOR", 0, kMostStrength),
              "Multiplies the light of the sun or the moon");
  options.add("--sun-size", sun_degrees_, real_value("DEGREES", 0, 90),
              "The sun's diameter; a wider sun casts softer path-traced shadows");
  options.add("--haze", haze_, real_value("AMOUNT", 0), "0 for clear air; 1 by default");
  options.add("--exposure", exposure_, real_value("STOPS", -kMaxExposure, kMaxExposure),
              "Brighter or darker, before tone mapping");
  options.add("--background", background_, background_value(), "A colour in place of the sky, or alpha");
  options.add_flag("--ground", ground_, "An endless floor; on a transparent background, only its shadows");
  options.add("--ground-color", ground_color_, color_value(), "A floor of this colour");
  options.add_flag("--no-ground", no_ground_, "Leave out the floor that a .vox file's settings ask for");
}

Result<void> LightOptions::check(Shading shading) const {
  if (sun_ && hour_) return usage_error("--sun and --time both place the sun; give one of them");
  if (sky_degrees_ && !map_file())
    return usage_error("--sky-rotation turns an environment map, so it needs --sky FILE");
  if (sky_ && haze_.value_or(0) > 0) return usage_error("--sky has no haze; leave out --haze");
  if (sky_ && sun_degrees_ && !asks_for_sun())
    return usage_error("--sky has no sun for --sun-size; add one with --sun, --time or --sun-strength");
  if (no_ground_ && (ground_ || ground_color_))
    return usage_error("--no-ground contradicts --ground and --ground-color; give one of them");
  if (shading == Shading::flat && exposure_.value_or(0) != 0)
    return usage_error("--shading flat shows each voxel's exact colour; leave out --exposure");
  return {};
}

std::optional<std::filesystem::path> LightOptions::map_file() const {
  const auto* file = sky_ ? std::get_if<std::filesystem::path>(&*sky_) : nullptr;
  return file != nullptr ? std::optional(*file) : std::nullopt;
}

Result<void> LightOptions::apply_to_sky(Sky& sky) const {
  if (const auto file = map_file()) {
    CAIRN_ASSIGN(Raster<Radiance> map, read_environment_map(*file));
    sky.kind = SkyKind::map;
    sky.map = std::make_shared<const Raster<Radiance>>(std::move(map));
    sky.map_degrees = sky_degrees_.value_or(0);
  } else if (sky_) {
    sky.kind = SkyKind::even;
    sky.color = std::get<Color>(*sky_);
  }
  if (hour_) sky.hour = hour_;
  sky.strength = sky_strength_.value_or(sky.strength);
  sky.sun_degrees = sun_degrees_.value_or(sky.sun_degrees);
  if (sun_strength_) {
    sky.sun_strength = sun_strength_;
  } else if (asks_for_sun() && sky.kind != SkyKind::automatic && sky.sun_strength.value_or(0) == 0) {
    sky.sun_strength = 1;
  }
  return {};
}

Result<void> LightOptions::apply(RenderOptions& settings) const {
  CAIRN_TRY(apply_to_sky(settings.sky));
  settings.sun = sun_.value_or(settings.sun);
  settings.haze = haze_.value_or(settings.haze);
  settings.exposure = exposure_.value_or(settings.exposure);
  if (background_) settings.background = *background_;
  settings.transparent = transparent();
  if (ground_ || ground_color_) {
    Ground ground = settings.ground.value_or(Ground{});
    ground.color = ground_color_.value_or(ground.color);
    settings.ground = ground;
  } else if (no_ground_ || transparent()) {
    settings.ground.reset();
  }
  return {};
}

}  // namespace cairn::cli
