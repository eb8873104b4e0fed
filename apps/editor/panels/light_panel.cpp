// The hour, the sky, the exposure and the lens, and the pictures that are rendered with them.

#include <cmath>

#include "common/times_of_day.hpp"
#include "panels/panels.hpp"
#include "panels/theme.hpp"

namespace cairn::editor {
namespace {

/// The value is rounded to tenths, so that it reads well in the command line.
bool light_slider(const char* name, double& value, double least, double most, const char* format,
                  ImGuiSliderFlags more = 0) {
  field_label(name, px(kSideWidth));
  ImGui::PushID(name);
  const bool moved =
      ImGui::SliderScalar("", ImGuiDataType_Double, &value, &least, &most, format, more | ImGuiSliderFlags_AlwaysClamp);
  ImGui::PopID();
  if (moved) value = std::round(10 * value) / 10;
  return moved;
}

void draw_hour(Lighting& lighting) {
  using cli::kNamedTimes;
  constexpr int kMinutesInStep = 5;
  constexpr std::array<std::optional<int>, 5> kTimes{std::nullopt, kNamedTimes[0].minute, kNamedTimes[1].minute,
                                                     kNamedTimes[2].minute, kNamedTimes[3].minute};
  const auto lit = static_cast<int>(std::ranges::find(kTimes, lighting.minute) - kTimes.begin());
  section("Time of day");
  if (const auto pressed = choice_row({"Auto", "Dawn", "Day", "Dusk", "Night"}, lit, px(kSideWidth)))
    lighting.minute = kTimes.at(*pressed);
  field_label("Hour", px(kSideWidth));
  int step = lighting.minute.value_or(12 * 60) / kMinutesInStep;
  const std::string shown = lighting.minute ? clock_text(*lighting.minute) : "not set";
  if (ImGui::SliderInt("##hour", &step, 0, 24 * 60 / kMinutesInStep, shown.c_str(), ImGuiSliderFlags_NoInput))
    lighting.minute = step * kMinutesInStep;
}

void draw_sky(Editor& editor) {
  using SkyChoice = Lighting::SkyChoice;
  Lighting& lighting = editor.viewport.lighting;
  section("Sky");
  if (const auto pressed =
          choice_row({"Natural", "Studio", "Image..."}, static_cast<int>(lighting.sky), px(kSideWidth))) {
    const auto chosen = static_cast<SkyChoice>(*pressed);
    if (chosen == SkyChoice::image) {
      editor.files.ask_for_sky();
    } else {
      lighting.sky = chosen;
    }
  }
  if (bool has_ground = editor.viewport.options().ground.has_value(); ImGui::Checkbox("Ground", &has_ground))
    lighting.ground = has_ground;
  if (lighting.sky == SkyChoice::even) {
    ImGui::SameLine(0, px(24));
    ImVec4 color = floats_of(lighting.sky_color);
    if (ImGui::ColorEdit3("Colour of the sky", &color.x, ImGuiColorEditFlags_NoInputs))
      lighting.sky_color = color_of(color);
  }
}

void draw_lens(Editor& editor) {
  Lighting& lighting = editor.viewport.lighting;
  section("Camera");
  light_slider("Exposure", lighting.exposure, -6, 6, "%+.1f stops");
  ImGui::BeginDisabled(!editor.viewport.traces_paths);
  const bool was_sharp = lighting.aperture == 0;
  if (light_slider("Blur", lighting.aperture, 0, 8, was_sharp ? "none" : "%.1f") && was_sharp) editor.perform("focus");
  light_slider("Focus", lighting.focus, 0.5, 4096, "%.1f voxels", ImGuiSliderFlags_Logarithmic);
  if (ImGui::IsItemHovered())
    ImGui::SetTooltip("%s focuses on what the pointer is on", editor.settings.key_of("focus").c_str());
  ImGui::EndDisabled();
}

void draw_picture_size(std::optional<Size>& chosen) {
  constexpr std::array<std::optional<Size>, 6> kSizes{std::nullopt,     Size{1280, 720},  Size{1920, 1080},
                                                      Size{3840, 2160}, Size{1080, 1080}, Size{1080, 1920}};
  const auto name = [](std::optional<Size> size) {
    return size ? fmt::format("{} \u00d7 {}", size->width, size->height) : std::string("As the window");
  };
  field_label("Size", px(kSideWidth));
  if (!ImGui::BeginCombo("##size", name(chosen).c_str())) return;
  for (const std::optional<Size> size : kSizes) {
    if (ImGui::Selectable(name(size).c_str(), size == chosen)) chosen = size;
  }
  ImGui::EndCombo();
}

void draw_picture(Editor& editor) {
  constexpr std::array kSamples{4, 16, 64, 256, 1024};
  int& samples = editor.viewport.lighting.samples;
  section("Picture");
  draw_picture_size(editor.session.picture_size);
  ImGui::BeginDisabled(!editor.viewport.traces_paths);
  field_label("Samples", px(kSideWidth));
  const auto lit = static_cast<int>(std::ranges::find(kSamples, samples) - kSamples.begin());
  if (const auto pressed = choice_row({"4", "16", "64", "256", "1024"}, lit, ImGui::CalcItemWidth()))
    samples = kSamples.at(*pressed);
  ImGui::EndDisabled();
  action_button(editor, "render", px(kSideWidth));
  ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, {0, 0.5f});
  if (ImGui::Button("Render a turntable...", {px(kSideWidth - 104), 0})) editor.perform("turntable");
  ImGui::PopStyleVar();
  action_tooltip(editor, "turntable");
  ImGui::SameLine(0, px(4));
  ImGui::SetNextItemWidth(px(100));
  ImGui::DragInt("##frames", &editor.session.turntable_frames, 0.5f, 2, kMostTurntableFrames, "%d frames",
                 ImGuiSliderFlags_AlwaysClamp);
  action_button(editor, "copy_command", px(kSideWidth));
}

}  // namespace

void draw_light_panel(Editor& editor) {
  action_button(editor, "path_tracer", px(kSideWidth), nullptr, editor.viewport.traces_paths);
  draw_hour(editor.viewport.lighting);
  draw_sky(editor);
  draw_lens(editor);
  draw_picture(editor);
}

}  // namespace cairn::editor
