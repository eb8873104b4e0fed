#include "core/editor.hpp"

#include <glm/geometric.hpp>

#include "cairn/minecraft_info.hpp"
#include "common/text.hpp"

namespace cairn::editor {
namespace {

/// Quotes text for a POSIX shell.
std::string shell_word(const std::string& text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("/._-:,").find(letter) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return word + "'";
}

/// Returns the command-line options that read an import as the editor did.
std::string import_options(const OpenOptions& options) {
  const VoxelizeOptions& voxelize = options.voxelize;
  std::string text;
  if (!options.minecraft.dimension.empty()) text += " --dimension " + shell_word(options.minecraft.dimension);
  if (options.minecraft.unfinished) text += " --unfinished";
  if (voxelize.voxel_size) text += fmt::format(" --voxel-size {}", *voxelize.voxel_size);
  if (voxelize.resolution) text += fmt::format(" --resolution {}", *voxelize.resolution);
  if (voxelize.wall_thickness) text += fmt::format(" --wall-thickness {}", *voxelize.wall_thickness);
  for (const Path& folder : voxelize.game_folders) text += " --game " + shell_word(absolute(folder));
  if (voxelize.fill) text += " --fill";
  if (voxelize.keep_sky) text += " --keep-sky";
  if (!voxelize.lightmaps) text += " --no-lightmaps";
  return text;
}

}  // namespace

Editor::Editor(Setup given)
    : setup(std::move(given)),
      recent(read_recent(setup.folders)),
      session(Session::fresh({})),
      controls(*this),
      files(*this),
      save_worker_(setup.wake) {
  viewport.blocks = setup.textures.models;
  viewport.navigator.set({.eye = {0, 40, 60}, .target = {0, 0, 0}});
  read_settings();
}

Editor::~Editor() { remember(); }  // NOLINT(bugprone-exception-escape): only running out of memory could throw.

void Editor::change(std::function<void(Workbench&)> work) {
  if (document_ != nullptr) document_->change(std::move(work));
}

void Editor::run(std::function<void(Workbench&)> work) {
  if (document_ != nullptr) document_->run(std::move(work));
}

void Editor::perform(std::string_view action_id) {
  action(action_id).run(*this);
  controls.aim_again();
}

void Editor::adopt(Input input, bool keep_view) {
  controls.release_all();
  remember();
  const std::optional<Stamp> clipboard = status().clipboard;
  keep_view = keep_view || input.path == status().input;
  if (input.textures) {
    viewport.blocks = input.textures->models;
    game = input.textures->game;
    if (game) notices.remark(cli::textures_text(*game));
  }
  document_.reset();
  document_ =
      std::make_unique<Document>(std::move(input), setup.options, setup.wake, [this](const Status& now) { take(now); });
  run([clipboard](Workbench& bench) { bench.clipboard = clipboard; });
  viewport.show(status(), true);
  note_input(status().input);
  if (keep_view) return;

  viewport.slice.reset();
  session = Session::fresh(status().world);
  if (const auto read = session.read(session_file_); !read) notices.error(read.error().message);
  if (const auto camera = session.camera ? session.camera : status().world.source().camera) {
    viewport.navigator.set(*camera);
  } else {
    const Camera overview = named_camera(NamedView::overview);
    viewport.navigator.set({.eye = 100.0 * overview.eye, .target = overview.target});
    frame_world();
  }
  if (std::exchange(starts_at_stored_view, false)) show_stored_view();
}

void Editor::show_stored_view() {
  const auto view = stored_view(status().world);
  if (!view) {
    notices.error(view.error().message);
  } else if (const std::optional<Camera>& camera = *view) {
    viewport.navigator.set(*camera);
  } else {
    notices.remark("This world stores no camera and no spawn");
  }
}

void Editor::note_input(const Path& input) {
  session_file_ = setup.folders.of_input(input) / "desk.json";
  remembered_ = {};
  std::erase(recent, input);
  recent.insert(recent.begin(), input);
  save_worker_.run([folders = setup.folders, input] { return add_recent(folders, input); },
                   [this](const Result<void>& written) {
                     if (!written) notices.error(written.error().message);
                   });
}

void Editor::take(const Status& status) {
  viewport.show(status, false);
  controls.aim_again();
  if (!status.touched.empty()) ++version_;
  if (status.picked) ink() = *status.picked;
  if (!status.remark.empty()) notices.remark(status.remark);
  if (!status.error.empty()) notices.error(status.error);
  if (status.input != recent.front()) note_input(status.input);
  if (status.names_another_world) files.open(status.input);
}

void Editor::frame_world() {
  Camera camera = viewport.navigator.camera();
  // From the side, a landscape is a line, and its rim fills the middle of the view.
  const Box bounds = bounds_of(status().world);
  const Vec3d size = Vec3d(bounds.max) - Vec3d(bounds.min);
  const double slope = !bounds.empty() && 4 * size.y < std::min(size.x, size.z) ? 1.2 : 0.6;
  const Vec3d way = camera.target - camera.eye;
  camera.target.y = camera.eye.y + std::min(way.y, -slope * std::hypot(way.x, way.z));
  const auto framed = frame_all(camera, viewport.scene(), viewport.navigator.size, viewport.slice);
  framed ? viewport.navigator.set(*framed) : notices.error(framed.error().message);
}

std::string Editor::render_command() const {
  const RenderOptions options = viewport.options();
  const Camera camera = viewport.navigator.camera();
  // The edits of an import are only in its recovery world.
  const bool is_import = status().world_file.empty();
  const Path& input = status().scene != nullptr || is_import ? status().input : status().world_file;
  std::string command =
      fmt::format("cairn render {} -o view.png --size {}x{} --eye={} --target={} --fov {:.6g} --samples {}",
                  shell_word(input), options.size.width, options.size.height, cli::point_text(camera.eye),
                  cli::point_text(camera.target), camera.fov_degrees, options.samples);
  if (options.slice) command += fmt::format(" --slice={}", *options.slice);
  constexpr std::array kDebugWords{"", "tiers", "chunks", "normals", "uv", "cost"};
  if (options.debug != DebugView::none)
    command += fmt::format(" --debug {}", kDebugWords.at(static_cast<int>(options.debug)));
  if (game) command += " --pack " + shell_word(absolute(game->jar));
  if (setup.textures.is_game_refused) command += " --no-game-jar";
  for (const Path& pack : setup.textures.packs) command += " --pack " + shell_word(absolute(pack));
  return is_import || status().scene != nullptr ? command + import_options(setup.options) : command;
}

void Editor::read_settings() {
  std::error_code missing;
  const auto time = last_write_time(setup.folders.settings(), missing);
  if (std::exchange(settings_time_, time) == time) return;
  std::vector<std::string> problems;
  settings = Settings::read(setup.folders.settings(), problems);
  for (const std::string& problem : problems) notices.error(problem);
  next_blink_ = 0;
}

void Editor::remember() {
  session.camera = viewport.navigator.camera();
  if (session_file_.empty() || std::exchange(remembered_, session) == session) return;
  save_worker_.run([path = session_file_, text = session.text()] { return write_text(path, text); },
                   [this](const Result<void>& written) {
                     if (!written) notices.error(written.error().message);
                   });
}

void Editor::poll_and_save() {
  read_settings();
  if (!controls.dragging() && !save_worker_.busy()) remember();
  std::error_code missing;
  if (status().scene != nullptr && !is_editing() && last_write_time(status().input, missing) != status().scene_time &&
      !missing) {
    run(&Workbench::reload_scene);
  }
}

bool Editor::update(double now) {
  bool changed = notices.expire(now);
  changed = save_worker_.deliver() || changed;
  changed = (document_ != nullptr && document_->deliver()) || changed;
  changed = files.update() || changed;
  changed = controls.update(now) || changed;
  if (now >= next_poll_) {
    constexpr double kChoreSeconds = 0.5;
    next_poll_ = now + kChoreSeconds;
    poll_and_save();
  }
  // Progress bars move while there is work.
  constexpr double kProgressSeconds = 0.05;
  const bool blinks = now >= next_blink_;
  if (blinks) next_blink_ = kNever;
  if (files.meter.running || is_editing()) next_blink_ = std::min(next_blink_, now + kProgressSeconds);
  return changed || blinks;
}

double Editor::due() const { return std::min({next_poll_, next_blink_, controls.due()}); }

}  // namespace cairn::editor
