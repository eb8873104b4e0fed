#include "render_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cairn/framing.hpp"
#include "common/pack_options.hpp"
#include "common/text.hpp"

namespace cairn::cli {
namespace {

/// Returns the options that reproduce this camera.
std::string camera_text(const Camera& camera) {
  const bool parallel = camera.projection == Projection::orthographic;
  return fmt::format("--eye {} --target {} {} {:.6g}", point_text(camera.eye), point_text(camera.target),
                     parallel ? "--ortho-height" : "--fov", parallel ? camera.height : camera.fov_degrees);
}

const char* shading_name(Shading shading) {
  if (shading == Shading::path) return "path";
  return shading == Shading::flat ? "flat" : "lit";
}

}  // namespace

void RenderReport::add_frame(const Scene& scene, const RenderOptions& settings, const Frame& frame) {
  camera_ = settings.camera.value_or(Camera{});
  const bool traced = settings.shading == Shading::path;
  const int samples = traced ? frame.samples : std::max(settings.samples, 1);
  std::vector<Json> groups;
  groups.reserve(frame.lod.groups.size());
  for (const auto& group : frame.lod.groups)
    groups.push_back(Json::object({{"name", scene.name(group.id)}, {"level", group.level}}));
  fields_ = {{"eye", camera_.eye},
             {"target", camera_.target},
             {"samples", samples},
             {"pixels_by_tier", frame.pixels_by_tier},
             {"groups", Json::array(groups)}};
  frames_.push_back(Json::object(fields_));

  const bool parallel = camera_.projection == Projection::orthographic;
  const ViewAngles angles = angles_of(camera_);
  fields_.insert(fields_.end(), {{"azimuth", angles.azimuth},
                                 {"elevation", angles.elevation},
                                 {"fov", parallel ? Json() : Json(camera_.fov_degrees)},
                                 {"ortho_height", parallel ? Json(camera_.height) : Json()},
                                 {"size", std::vector{settings.size.width, settings.size.height}},
                                 {"shading", shading_name(settings.shading)},
                                 {"assigned_levels", frame.lod.assigned_levels},
                                 {"malformed_groups", frame.lod.refused.size()}});
  if (!traced) return;
  fields_.insert(
      fields_.end(),
      {{"bounces", settings.path.bounces}, {"seed", settings.path.seed}, {"denoised", settings.path.denoise}});
  fields_.emplace_back("sun", settings.sky.hour ? Json() : Json(settings.sun));
  samples_text_ = fmt::format(", with {} a pixel", count_text(samples, "sample"));
}

Report RenderReport::finish(const RendererStatus& status, const std::optional<InstalledGame>& game,
                            const std::vector<std::string>& files, bool is_sequence) {
  std::ranges::sort(times_);
  const double median_ms = (times_[(times_.size() - 1) / 2] + times_[times_.size() / 2]) / 2;
  Fields fields{{"backend", status.backend}, {"device", status.device}, {"median_ms", median_ms}};
  if (const auto& gpu = status.gpu) {
    fields.emplace_back("gpu", Json::object({{"ms", gpu->milliseconds},
                                             {"resident_bytes", gpu->resident_bytes},
                                             {"chunks", gpu->chunks},
                                             {"faces", gpu->faces},
                                             {"coarsening", gpu->coarsening}}));
  }
  fields.insert(fields.end(), fields_.begin(), fields_.end());
  fields.emplace_back("game_jar", game ? Json::object({{"path", game->jar.string()},
                                                       {"version", game->version},
                                                       {"data_version", game->data_version}})
                                       : Json());
  if (is_sequence) fields.emplace_back("frames", Json::array(frames_));

  std::string text;
  for (const std::string& name : files) text += fmt::format("Wrote {}\n", name);
  const std::string time =
      median_ms < 10'000 ? fmt::format("{:.1f} ms", median_ms) : fmt::format("{:.1f} s", median_ms / 1000);
  text += fmt::format("Drawn in {} on the {} ({}){}\n", time, status.gpu ? "GPU" : "CPU", status.device, samples_text_);
  if (game) text += fmt::format("{}\n", textures_text(*game));
  if (!is_sequence) text += fmt::format("Camera: {}\n", camera_text(camera_));
  return {Json::object(fields), text};
}

}  // namespace cairn::cli
