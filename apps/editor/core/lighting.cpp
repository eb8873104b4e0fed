#include "core/lighting.hpp"

#include <fmt/core.h>

#include "common/text.hpp"
#include "platform/shell.hpp"

namespace cairn::editor {

std::string clock_text(int minute) { return fmt::format("{:02}:{:02}", minute / 60, minute % 60); }

void Lighting::apply(const Snapshot& world, RenderOptions& options) const {
  const bool is_traced = options.shading == Shading::path;
  if (const auto& stored = world.source().lighting; stored && is_traced && sky == SkyChoice::natural) {
    if (!minute) apply_stored_lighting(world, options);
    options.ground = stored->ground;
  }
  if (sky == SkyChoice::even) options.sky = {.kind = SkyKind::even, .color = sky_color};
  if (sky == SkyChoice::image) options.sky = {.kind = SkyKind::map, .map = sky_map};
  if (minute) {
    const int whole_hours = *minute / 60;
    options.sky.hour = whole_hours + *minute % 60 / 60.0;
    if (sky != SkyChoice::natural) options.sky.sun_strength = 1;
  }
  options.exposure += exposure;
  if (ground) options.ground = *ground ? std::optional(options.ground.value_or(Ground{})) : std::nullopt;
  if (!is_traced) return;
  options.samples = samples;
  options.path.aperture = aperture;
  if (aperture > 0) options.path.focus = focus;
}

std::string Lighting::flags(const RenderOptions& options) const {
  std::string text = options.shading == Shading::path ? " --shading path" : "";
  if (minute) text += fmt::format(" --time {}", clock_text(*minute));
  if (sky == SkyChoice::even) text += fmt::format(" --sky {}", cli::color_text(sky_color));
  if (sky == SkyChoice::image) text += fmt::format(" --sky {}", shell_word(sky_file));
  if (exposure != 0) text += fmt::format(" --exposure={}", options.exposure);
  if (ground) text += *ground ? " --ground" : " --no-ground";
  if (options.path.focus) text += fmt::format(" --aperture {} --focus {}", aperture, *options.path.focus);
  return text;
}

}  // namespace cairn::editor
