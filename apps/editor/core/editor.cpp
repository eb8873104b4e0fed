#include "core/editor.hpp"

#include "core/palette.hpp"
#include "core/views.hpp"

namespace cairn::editor {
namespace {

/// A model or a build is worked on a voxel at a time, and a new model starts with a box. Anything else is dug into.
Brush first_brush(const Snapshot& world, const Session& session, Brush brush) {
  const bool is_fine = session.has_grid || has_blocks(world);
  if (brush.sculpts()) brush.tool = is_fine ? Tool::add : Tool::remove;
  brush.shape = bounds_of(world).empty() ? BrushShape::corners : BrushShape::sphere;
  brush.size = is_fine ? 1 : Brush{}.size;
  return brush;
}

/// Each dimension of a save has cameras of its own.
std::string session_name(const std::vector<std::string>& dimensions, const Snapshot& world) {
  const std::string dimension = dimensions.size() > 1 ? dimension_in_file_name(world.source().minecraft.dimension) : "";
  return dimension.empty() || dimension == "overworld" ? "desk.json" : fmt::format("desk ({}).json", dimension);
}

}  // namespace

Editor::Editor(Setup given)
    : setup(std::move(given)),
      reading{setup.options, setup.textures},
      recent(read_recent(setup.folders)),
      session(Session::fresh({})),
      viewport(setup.wake, setup.make_renderer),
      icons(setup.wake),
      controls(*this),
      finder(*this),
      files(*this),
      first_palette_(first_palette({})),
      save_worker_(setup.wake) {
  viewport.blocks = setup.textures.models;
  viewport.navigator.set({.eye = {0, 40, 60}, .target = {0, 0, 0}});
  read_settings();
}

Editor::~Editor() { remember(); }  // NOLINT(bugprone-exception-escape): only running out of memory could throw.

void Editor::change(std::function<void(Workbench&)> work) {
  run(std::move(work));
  run(&Workbench::save);
}

void Editor::run(std::function<void(Workbench&)> work) {
  if (document_ == nullptr) return;
  document_->run([work = std::move(work), follows = brush.follows_game](Workbench& bench) {
    bench.follow_game(follows);
    work(bench);
  });
}  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a std::function.

void Editor::perform(std::string_view action_id) {
  action(action_id).run(*this);
  controls.aim_again();
}

void Editor::adopt(Input input, bool keep_view) {
  controls.release_all();
  remember();
  const std::optional<Stamp> clipboard = status().clipboard;
  const auto dimension_of = [](const Snapshot& world) { return world.source().minecraft.dimension; };
  keep_view = keep_view ||
              (input.path == status().input && dimension_of(input.world.snapshot()) == dimension_of(status().world));
  if (input.textures) {
    viewport.blocks = input.textures->models;
    game = input.textures->game;
    if (game) notices.remark(cli::textures_text(*game));
  }
  reading = input.reading;
  dimensions = input.dimensions;
  player.stop();
  player.load(input.frames);
  animated_source_.reset();
  document_.reset();
  document_ = std::make_unique<Document>(std::move(input), setup.wake, [this](const Status& now) { take(now); });
  run([clipboard](Workbench& bench) { bench.clipboard = clipboard; });
  viewport.show(status(), true);
  load_player();
  note_input(status().input);
  if (!keep_view) start_session();
  if (std::exchange(starts_at_stored_view, false)) show_stored_view(*this);
}

void Editor::start_session() {
  const Snapshot& world = status().world;
  viewport.slice.reset();
  marked.reset();
  finder.clear();
  ink_change_.reset();
  first_palette_ = first_palette(world);
  session = Session::fresh(world);
  // A dimension that has no state yet takes the save's inks and saved cameras.
  std::error_code error;
  const bool is_own = exists(session_file_, error);
  Session kept = session;
  if (const auto read = kept.read(is_own ? session_file_ : session_file_.parent_path() / "desk.json"); !read)
    notices.error(read.error().message);
  session.slots = kept.slots;
  session.saved = kept.saved;
  if (is_own) session = std::move(kept);
  viewport.lighting = session.lighting;
  brush = first_brush(world, session, brush);
  session.camera ? viewport.navigator.set(*session.camera) : show_first_view(*this);
  if (player.scene() != nullptr) notices.remark(fmt::format("It is animated. {} plays it", settings.key_of("play")));
}

void Editor::load_player() {
  const Status& now = status();
  if (now.scene == nullptr || (animated_source_ == now.scene && now.touched.empty())) return;
  animated_source_ = now.scene;
  if (now.scene->timeline().fps == 0) {
    player.load(nullptr);
    return;
  }
  Scene animated = now.scene->copy();
  if (!now.world_file.empty()) animated.set_world(now.world);
  player.load(std::make_shared<const Scene>(std::move(animated)));
}

void Editor::write_later(std::function<Result<void>()> write) {
  save_worker_.run(std::move(write), [this](const Result<void>& written) {
    if (!written) notices.error(written.error().message);
  });
}

void Editor::keep_reading() {
  write_later(
      [path = reading_file(setup.folders, status().input), text = reading.text()] { return write_text(path, text); });
}

void Editor::note_input(const Path& input) {
  session_file_ = setup.folders.of_input(input) / session_name(dimensions, status().world);
  remembered_ = {};
  std::erase(recent, input);
  recent.insert(recent.begin(), input);
  write_later([folders = setup.folders, input] { return add_recent(folders, input); });
  keep_reading();
}

void Editor::use_textures(const cli::TextureChoice& choice, const cli::BlockTextures& textures) {
  reading.textures = choice;
  viewport.blocks = textures.models;
  game = textures.game;
  if (!status().input.empty()) keep_reading();
}

void Editor::take(const Status& status) {
  const bool objects_changed = status.scene != animated_source_;
  viewport.show(status, false);
  controls.aim_again();
  load_player();
  if (!status.touched.empty()) {
    ++version_;
    player.stop();
  }
  if (!status.touched.empty() || objects_changed) controls.note_change();
  if (status.picked) ink() = *status.picked;
  if (!status.remark.empty()) notices.remark(status.remark);
  if (!status.error.empty()) notices.error(status.error);
  if (status.input != recent.front()) note_input(status.input);
  if (status.names_another_world) files.read_again();
}

void Editor::choose_block(const Material& block) {
  ink() = block;
  if (brush.tool != Tool::paint && brush.tool != Tool::select) brush.tool = Tool::add;
  if (brush.tool == Tool::add && brush.sweeps() && block.form != Form::cube) brush.size = 1;
  controls.aim_again();
}

void Editor::change_ink(const Material& entry) {
  std::vector<Material> entries = palette();
  if (const auto own = std::ranges::find(entries, entry_of_ink(ink())); own != entries.end()) {
    *own = entry;
    session.palette = std::move(entries);
  }
  ink_change_ = {former_ink().value_or(ink()), ink_of_entry(entry)};
  ink() = ink_of_entry(entry);
}

std::optional<Ink> Editor::former_ink() const {
  const bool is_current = ink_change_ && ink_change_->second == session.slots.at(slot);
  return is_current && ink_change_->first != ink_change_->second ? std::optional(ink_change_->first) : std::nullopt;
}

void Editor::update_former_ink() {
  if (const std::optional<Ink> from = former_ink())
    change([from = *from, to = ink()](Workbench& bench) { bench.swap_ink(from, to); });
  ink_change_.reset();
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
  session.lighting = viewport.lighting;
  if (session_file_.empty() || remembered_ == session) return;
  remembered_ = session;
  write_later([path = session_file_, kept = session] { return write_text(path, kept.text()); });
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
  changed = finder.update() || changed;
  changed = icons.update() || changed;
  changed = player.update(now) || changed;
  changed = controls.update(now) || changed;
  changed = viewport.refiner.update(now, files.meter.running) || changed;
  viewport.show_grid(session.has_grid && document_ != nullptr ? std::optional(session.floor) : std::nullopt);
  if (const auto shown_frame = viewport.show_frame(player.scene(), player.time()); !shown_frame) {
    notices.error(shown_frame.error().message);
    player.stop();
  }
  if (now >= next_poll_) {
    constexpr double kChoreSeconds = 0.5;
    next_poll_ = now + kChoreSeconds;
    poll_and_save();
  }
  // Progress bars move while there is work.
  constexpr double kProgressSeconds = 0.05;
  const bool blinks = now >= next_blink_;
  if (blinks) next_blink_ = kNever;
  if (files.meter.running || is_editing() || finder.busy()) next_blink_ = std::min(next_blink_, now + kProgressSeconds);
  return changed || blinks;
}

double Editor::due() const { return std::min({next_poll_, next_blink_, controls.due(), player.due()}); }

}  // namespace cairn::editor
