#include "formats/vox/vox_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>

namespace cairn {
namespace {

struct VoxDefaults {
  std::string_view type;
  std::string_view values;  ///< Each is between semicolons. A key comes twice if versions differ.
};

constexpr auto kVoxDefaults = std::to_array<VoxDefaults>({
    {"", ";_anim_range=0 30;"},
    {"_atm", ";_ray_d=0.4;_ray_k=45 104 255;_mie_d=0.4;_mie_k=255 255 255;_mie_g=0.85;_o3_d=0;_o3_k=105 255 110;"},
    {"_bg", ";_color=0 0 0;_enable=0;"},
    {"_bloom", ";_mix=0.5;_scale=0;_aspect=0;_threshold=1;"},
    {"_bounce", ";_diffuse=2;_specular=5;_scatter=5;_energy=3;"},
    {"_edge", ";_color=0 0 0;_width=0.2;_enable=0;"},
    {"_env", ";_mode=0;"},
    {"_film", ";_expo=1;_vig=0;_aces=0;_aces=1;_gam=2.2;"},
    {"_fog", ";_d=0.2;_k=255 255 255;_enable=0;"},
    {"_fog_uni", ";_d=0;_k=255 255 255;_g=0;"},
    {"_grid", ";_color=0 0 0;_spacing=1;_width=0.02;_width=0.05;_display=0;_enable=0;"},
    {"_ground", ";_color=80 80 80;_hor=0.1;_enable=1;"},
    {"_ibl", ";_path=HDR_041_Path_Env.hdr;_i=1;_rot=0;_angle=0 0;"},
    {"_inf", ";_i=0.6;_i=0.7;_k=255 255 255;_angle=50 50;_area=0.07;_disk=0;"},
    {"_len", ";_fov=45;_dof=0.25;_exp=0;_vig=0;_sg=0;_gam=2.2;_blade_n=0;_blade_r=0;"},
    {"_lens", ";_proj=0;_fov=45;_aperture=0.25;_blade_n=0;_blade_r=0;"},
    {"_mie", ";_d=0.4;_k=255 255 255;_g=0.78;"},
    {"_rayleigh", ";_d=0.4;_k=77 153 255;"},
    {"_setting", ";_ground=1;_sw=1;_aa=1;_grid=0;_edge=0;_bg_c=0;_bg_a=0;_scale=1 1 1;_cell=1;"},
    {"_uni", ";_i=0.7;_k=255 255 255;"},
});

// MagicaVoxel's defaults stand for Cairn's neutral values.
constexpr double kVoxIntensity = 0.7;
constexpr double kOlderVoxSunIntensity = 0.6;
constexpr double kVoxSunArea = 0.07;
constexpr double kVoxBloomMix = 0.5;
constexpr double kHazePerVoxFog = 100;
constexpr double kMostVoxFactor = 1000;

/// Looks up settings by group and key. Where a group comes twice, the later one counts.
class VoxSettings {
 public:
  explicit VoxSettings(std::span<const VoxDict> groups) : groups_(groups) {}

  template <std::size_t Count>
  std::array<double, Count> numbers(std::string_view type, std::string_view key,
                                    std::array<double, Count> usual) const {
    for (const VoxDict& group : groups_) {
      if (group.find("_type") != type) continue;
      const auto found = group.numbers<double, Count>(key);
      if (found && std::ranges::all_of(*found, [](double value) { return std::isfinite(value); })) usual = *found;
    }
    return usual;
  }

  double number(std::string_view type, std::string_view key, double usual, double most = kMostVoxFactor) const {
    return std::clamp(numbers<1>(type, key, {usual}).front(), 0.0, most);
  }

  Color color(std::string_view type, std::string_view key, double usual) const {
    const auto [r, g, b] = numbers<3>(type, key, {usual, usual, usual});
    const auto byte = [](double value) { return static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0)); };
    return {byte(r), byte(g), byte(b)};
  }

 private:
  std::span<const VoxDict> groups_;
};

/// Compares two texts of up to three numbers.
bool are_same_vox_numbers(std::string_view a, std::string_view b) {
  const auto take = [](std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    double value = 0;
    const auto [rest, error] = read_number(text, value);
    if (error == std::errc{}) text = rest;
    return value;
  };
  for (int i = 0; i < 3; ++i) {
    if (!(std::abs(std::remainder(take(a) - take(b), 360)) < 1e-3)) return false;
  }
  return a.empty() && b.empty();
}

}  // namespace

StoredLighting read_vox_lighting(std::span<const VoxDict> groups) {
  const VoxSettings settings(groups);
  StoredLighting lighting;
  Sky& sky = lighting.sky;
  // Mode 1 is the atmosphere. Mode 2 names an image in the artist's copy of MagicaVoxel, so the atmosphere stands in.
  const bool is_even = settings.number("_env", "_mode", 0) == 0;
  sky.kind = is_even ? SkyKind::even : SkyKind::atmosphere;
  if (is_even) {
    sky.color = settings.color("_uni", "_k", 255);
    sky.strength = settings.number("_uni", "_i", kVoxIntensity) / kVoxIntensity;
  }

  const double intensity = settings.number("_inf", "_i", kVoxIntensity);
  sky.sun_strength = intensity / std::clamp(intensity, kOlderVoxSunIntensity, kVoxIntensity);
  sky.sun_color = settings.color("_inf", "_k", 255);
  sky.sun_degrees = std::min(settings.number("_inf", "_area", kVoxSunArea) / kVoxSunArea * Sky{}.sun_degrees, 90.0);
  // The angles are an elevation, and an azimuth that turns as a camera's yaw does.
  const auto [pitch, yaw] = settings.numbers<2>("_inf", "_angle", {50, 50});
  const glm::dvec2 angles = glm::radians(glm::dvec2(std::remainder(pitch, 360), std::remainder(yaw, 360)));
  lighting.sun = {std::cos(angles.x) * std::sin(angles.y), std::sin(angles.x), std::cos(angles.x) * std::cos(angles.y)};

  lighting.haze = 1 + kHazePerVoxFog * settings.number("_fog_uni", "_d", 0);
  lighting.exposure = std::log2(std::max(settings.number("_film", "_expo", 1), 1 / kMostVoxFactor));
  lighting.bloom = settings.number("_bloom", "_mix", kVoxBloomMix, 1) / kVoxBloomMix;
  if (settings.number("_setting", "_ground", settings.number("_ground", "_enable", 1)) != 0)
    lighting.ground = Ground{settings.color("_ground", "_color", 80)};
  if (settings.number("_setting", "_bg_c", settings.number("_bg", "_enable", 0)) != 0)
    lighting.background = settings.color("_bg", "_color", 0);
  return lighting;
}

std::vector<VoxProperties> vox_settings_of(const StoredLighting& lighting) {
  const auto text = [](double value) { return fmt::format("{:.6g}", value + 0.0); };
  const auto rgb = [](Color color) { return fmt::format("{} {} {}", color.r, color.g, color.b); };
  const auto flag = [](bool is_set) { return is_set ? "1" : "0"; };
  const Sky& sky = lighting.sky;
  const double sun = sky.sun_strength.value_or(1);
  const Vec3d way = lighting.sun;
  const double pitch = glm::degrees(std::atan2(way.y, std::hypot(way.x, way.z)));
  const double yaw = glm::degrees(std::atan2(way.x, way.z));
  return {{{"_type", "_env"}, {"_mode", flag(sky.kind != SkyKind::even)}},
          {{"_type", "_inf"},
           {"_i", text(sun * (sun < 1 ? kOlderVoxSunIntensity : kVoxIntensity))},
           {"_k", rgb(sky.sun_color)},
           {"_angle", fmt::format("{} {}", text(pitch), text(yaw < -1e-6 ? yaw + 360 : yaw))},
           {"_area", text(sky.sun_degrees / Sky{}.sun_degrees * kVoxSunArea)}},
          {{"_type", "_uni"}, {"_i", text(sky.strength * kVoxIntensity)}, {"_k", rgb(sky.color)}},
          {{"_type", "_fog_uni"}, {"_d", text(std::max(lighting.haze - 1, 0.0) / kHazePerVoxFog)}},
          {{"_type", "_film"}, {"_expo", text(std::exp2(lighting.exposure))}},
          {{"_type", "_bloom"}, {"_mix", text(lighting.bloom * kVoxBloomMix)}},
          {{"_type", "_ground"}, {"_color", rgb(lighting.ground.value_or(Ground{{80, 80, 80}}).color)}},
          {{"_type", "_bg"}, {"_color", rgb(lighting.background.value_or(Color{}))}},
          {{"_type", "_setting"},
           {"_ground", flag(lighting.ground.has_value())},
           {"_bg_c", flag(lighting.background.has_value())}}};
}

bool has_unkept_vox_settings(const VoxDict& group, std::span<const VoxProperties> kept) {
  const std::string_view type = group.find("_type").value_or("");
  const std::span types(kVoxDefaults);
  const auto known = std::ranges::find(types, type, &VoxDefaults::type);
  const std::string_view defaults = known != types.end() ? known->values : "";
  const auto written = std::ranges::find_if(kept, [&](const VoxProperties& each) { return each[0][1] == type; });
  return std::ranges::any_of(group.entries(), [&](const auto& entry) {
    if (entry[0] == "_type" || defaults.find(fmt::format(";{}={};", entry[0], entry[1])) != std::string_view::npos)
      return false;
    return written == kept.end() || std::ranges::none_of(*written, [&](const auto& own) {
             return own[0] == entry[0] && are_same_vox_numbers(own[1], entry[1]);
           });
  });
}

bool has_own_lighting(const Source& source) {
  return source.lighting && vox_settings_of(*source.lighting) != vox_settings_of(read_vox_lighting({}));
}

}  // namespace cairn
