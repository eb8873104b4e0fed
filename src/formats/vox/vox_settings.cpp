#include "formats/vox/vox_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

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

}  // namespace

bool has_own_vox_settings(const VoxDict& settings) {
  const std::span types(kVoxDefaults);
  const auto known = std::ranges::find(types, settings.find("_type").value_or(""), &VoxDefaults::type);
  const std::string_view defaults = known != types.end() ? known->values : "";
  return std::ranges::any_of(settings.entries(), [&](const auto& entry) {
    return entry[0] != "_type" && defaults.find(fmt::format(";{}={};", entry[0], entry[1])) == std::string_view::npos;
  });
}

}  // namespace cairn
