#include "core/render_command.hpp"

#include "common/text.hpp"
#include "core/editor.hpp"
#include "core/views.hpp"
#include "platform/shell.hpp"

namespace cairn::editor {
namespace {

std::string camera_flags(const Camera& camera) {
  const bool is_parallel = camera.projection == Projection::orthographic;
  return fmt::format("--eye={} --target={} {} {}", cli::point_text(camera.eye), cli::point_text(camera.target),
                     is_parallel ? "--ortho-height" : "--fov", is_parallel ? camera.height : camera.fov_degrees);
}

std::string texture_flags(const Editor& editor) {
  const cli::TextureChoice& textures = editor.reading.textures;
  std::string flags = editor.game ? " --pack " + shell_word(absolute(editor.game->jar)) : "";
  if (textures.is_game_refused) flags += " --no-game-jar";
  for (const Path& pack : textures.packs) flags += " --pack " + shell_word(absolute(pack));
  return flags;
}

}  // namespace

Picture picture_of_view(const Editor& editor, bool is_turntable) {
  Picture picture{.options = editor.viewport.options(),
                  .frames = is_turntable ? editor.session.turntable_frames : 0,
                  .plays = is_turntable && editor.player.is_playing()};
  Camera camera = editor.viewport.navigator.camera();
  if (is_turntable) camera.target = centre_of_view(editor);
  picture.options.camera = as_printed(camera);
  picture.options.size = editor.session.picture_size.value_or(picture.options.size);
  return picture;
}

std::string render_command(const Editor& editor, bool is_turntable) {
  const Status& status = editor.status();
  const Picture picture = picture_of_view(editor, is_turntable);
  const RenderOptions& options = picture.options;
  const std::optional<double> time = editor.player.time();
  // The edits of an import are only in its recovery world, and the frames of an animation only in its original.
  const bool is_original = status.scene != nullptr || status.world_file.empty() || time;
  std::string command = fmt::format(
      "cairn render {} -o {} --size {}x{} {} --samples {}", shell_word(is_original ? status.input : status.world_file),
      is_turntable ? "turntable.mp4" : "view.png", options.size.width, options.size.height,
      camera_flags(options.camera.value_or(Camera{})), options.samples);
  command += editor.viewport.lighting_in_use().flags(options);
  if (is_turntable) command += fmt::format(" --orbit {}", picture.frames);
  if (time && !picture.plays) command += fmt::format(" --start {}", *time);
  if (is_turntable && !picture.plays && editor.player.scene() != nullptr) command += " --still";
  if (options.slice) command += fmt::format(" --slice={}", *options.slice);
  constexpr std::array kDebugWords{"", "tiers", "chunks", "normals", "uv", "cost"};
  if (options.debug != DebugView::none)
    command += fmt::format(" --debug {}", kDebugWords.at(static_cast<int>(options.debug)));
  return command + texture_flags(editor) + (is_original ? editor.reading.import_flags() : "");
}

}  // namespace cairn::editor
