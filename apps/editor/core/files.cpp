#include "core/files.hpp"

#include <fmt/chrono.h>

#include "common/text.hpp"
#include "core/editor.hpp"

namespace cairn::editor {
namespace {

/// Draws strip by strip, so that it can be cancelled.
Result<void> write_screenshot(const Scene& scene, RenderOptions options, const Path& path,
                              const ProgressCallback& progress) {
  constexpr int kRows = 128;
  const Size size = options.size;
  Renderer renderer;
  Frame frame{.image = {size, std::vector<Pixel>(static_cast<std::size_t>(size.width) * size.height)}};
  for (int row = 0; row < size.height; row += kRows) {
    if (!progress({.fraction = static_cast<double>(row) / size.height})) return Error{ErrorCode::cancelled};
    options.area = {0, row, size.width, row + kRows};
    CAIRN_TRY(renderer.draw(scene, options, frame));
  }
  return write_png(frame.image, path);
}

/// Returns the save that a level.dat, a region file or a dimension's folder belongs to. A zip stands for itself.
Path save_folder_of(const Path& input) {
  constexpr int kDeepest = 6;  // As in dimensions/namespace/name/region/r.0.0.mca.
  std::error_code error;
  if (!is_directory(input, error) && input.extension() != ".mca" && input.extension() != ".dat") return input;
  Path folder = input;
  for (int depth = 0; depth < kDeepest; ++depth, folder = folder.parent_path()) {
    if (exists(folder / "level.dat", error)) return folder;
  }
  return input;
}

std::string first_of(const std::vector<std::string>& warnings) {
  const std::size_t more = warnings.size() - 1;
  return warnings.front() + (more > 0 ? fmt::format(" (and {} more warnings)", more) : "");
}

Path as_world(Path path) { return lower_cased(path.extension().string()) == ".cairn" ? path : path += ".cairn"; }

}  // namespace

Files::Files(Editor& editor) : editor_(editor), worker_(editor.setup.wake) {}

template <typename Work, typename Done>
void Files::run(const std::string& title, Work work, Done done, const Obstacle& in_the_way) {
  job = title;
  meter.start();
  worker_.run(std::move(work), [this, done = std::move(done), in_the_way](auto result) {
    meter.running = false;
    if (result) {
      done(std::move(result));
      return;
    }
    given_up_.reset();
    if (result.error().code == ErrorCode::cancelled) {
      editor_.notices.remark("Cancelled");
    } else if (result.error().code == ErrorCode::already_exists && in_the_way) {
      in_the_way(result.error().message);
    } else {
      editor_.notices.error(result.error().message);
    }
  });
}

bool Files::update() {
  bool changed = worker_.deliver();
  while (!waiting_.empty() && !worker_.busy() && !question && !editor_.is_editing()) {
    const std::function<void()> next = std::move(waiting_.front());
    waiting_.pop_front();
    next();
    changed = true;
  }
  return changed;
}

void Files::when_safe(const std::function<void()>& next) {
  editor_.controls.release_all();
  when_settled([this, next] {
    if (!editor_.status().unsaved || given_up_ == editor_.version()) {
      next();
      return;
    }
    const auto give_up = [this, next] {
      given_up_ = editor_.version();
      next();
    };
    question = {"Some edits are not saved",
                editor_.status().failure,
                {{"Save as...", [this] { ask_to_save_as(); }}, {"Lose the edits", give_up}, {"Go back"}}};
  });
}

void Files::answer(std::size_t number) {
  const std::optional<Question> asked = std::exchange(question, std::nullopt);
  if (asked && asked->answers.at(number).take) asked->answers[number].take();
}

void Files::start(const Path& input) {
  if (!input.empty()) {
    open(input);
    return;
  }
  for (const Path& last : editor_.recent) {
    if (std::error_code error; exists(last, error)) {
      open(last);
      return;
    }
  }
  create({.path = unused_path(editor_.setup.folders.worlds(), "Terrain", ".cairn")});
}

void Files::quit() {
  waiting_.clear();
  question.reset();
  const auto leave = [this] {
    meter.cancelled = true;
    when_safe([this] { quitting = true; });
  };
  if (!meter.running || editor_.status().input.empty()) {
    leave();
    return;
  }
  question = {job + " has not finished", "Quitting stops it.", {{"Stop and quit", leave}, {"Go back"}}};
}

void Files::open(const Path& path) {
  when_safe([this, path] { load(path); });
}

void Files::load(const Path& path) {
  auto warnings = std::make_shared<std::vector<std::string>>();
  OpenOptions options = editor_.setup.options;
  options.progress = meter.callback();
  options.warn = [warnings](const std::string& text) { warnings->push_back(text); };
  run(
      "Opening " + (path.has_filename() ? path : path.parent_path()).filename().string(),
      [path, options, folders = editor_.setup.folders, textures = editor_.setup.textures]() -> Result<Input> {
        CAIRN_ASSIGN(Input input, Input::open(path, options, folders));
        CAIRN_ASSIGN(input.textures, textures.for_world(input.world.snapshot(), path, options.warn));
        return input;
      },
      [this, warnings](Result<Input> input) {
        if (meter.cancelled) {
          given_up_.reset();
          editor_.notices.remark("Cancelled");
          return;
        }
        if (!warnings->empty()) editor_.notices.warning(first_of(*warnings));
        if (input->scene) input->scene->read_with(editor_.setup.options);
        // Edits may have been made, or have failed, while the input was read.
        when_safe([this, opened = std::make_shared<Input>(std::move(*input))] { offer(opened); });
      });
}

void Files::offer(const std::shared_ptr<Input>& input) {
  const auto adopt = [this, input] {
    const bool is_save = input->world.snapshot().source().minecraft.is_save && input->world_file != input->world_path;
    exporting.base = is_save ? save_folder_of(input->world_path) : Path();
    exporting.kind = ExportChoices::Kind::file;
    editor_.adopt(std::move(*input));
  };
  given_up_.reset();
  const Input::Recoveries found = input->recoveries();
  const std::optional<Path> recovery = found.newest;
  for (const Path& other : found.others) editor_.notices.warning("Other edits of this file are in " + other.string());
  std::error_code error;
  if (const Path scene = SceneFile::beside(input->path); !input->scene && exists(scene, error))
    editor_.notices.warning("To see this world with its objects, open " + scene.string());
  if (!recovery) {
    adopt();
    return;
  }
  const auto recover = [=, this] {
    const Result<void> recovered = input->recover(*recovery, editor_.setup.options);
    if (!recovered) editor_.notices.error(recovered.error().message);
    adopt();
  };
  const auto discard = [=] {
    std::error_code ignored;
    remove(*recovery, ignored);
    adopt();
  };
  const auto time = last_write_time(*recovery, error);
  const auto when = std::chrono::system_clock::to_time_t(std::chrono::file_clock::to_sys(time));
  const std::string name = input->world_path.filename().string();
  question = {
      "Go on with your edits?",
      fmt::format("You edited {} on {:%Y-%m-%d at %H:%M}. The edits are in a recovery world:\n{}{}", name,
                  fmt::localtime(when), recovery->string(),
                  last_write_time(input->world_path, error) > time ? "\n\nThe original has changed since." : ""),
      {{"Go on with them", recover}, {"Delete them", discard}, {"Open the original", adopt}}};
}

void Files::create(const NewWorld& wanted) {
  when_safe([this, own = wanted]() mutable {
    own.path = as_world(editor_.setup.folders.expanded(own.path));
    const CreateOptions options{.max_memory = editor_.setup.options.max_memory, .progress = meter.callback()};
    run(
        "Making " + own.path.filename().string(), [=] { return write_world(own, options); },
        [this, own](const Result<void>&) { load(own.path); });
  });
}

void Files::write_to(const Path& path, const std::function<void(bool replace)>& write) {
  const Status& status = editor_.status();
  std::error_code error;
  if (!exists(path, error)) {
    when_settled([=] { write(false); });
    return;
  }
  for (const Path& own : {status.input, status.world_path, status.world_file}) {
    if (equivalent(path, own, error)) {
      editor_.notices.error(path.string() + ": the open file is never overwritten; choose another name");
      return;
    }
  }
  ask_to_replace(path.string() + " exists", [=] { write(true); });
}

void Files::ask_to_replace(const std::string& text, const std::function<void()>& replace) {
  question = {"Replace the file?",
              text + ".\nIts own pictures, materials or tiles are replaced with it.",
              {{"Replace it", [=, this] { when_settled(replace); }}, {"Keep it"}}};
}

void Files::save_as(const Path& path, bool replace) {
  const Status status = editor_.status();
  const SaveOptions options{.overwrite = replace, .progress = meter.callback()};
  run(
      "Saving " + path.filename().string(),
      [=, own = editor_.setup]() -> Result<Input> {
        CAIRN_TRY(save(status.world, path, options));
        return Input::open(path, own.options, own.folders);
      },
      [this, path, version = editor_.version()](Result<Input> copy) {
        editor_.notices.remark("Saved " + path.string());
        when_settled([this, path, version, opened = std::make_shared<Input>(std::move(*copy))] {
          if (version != editor_.version()) {
            editor_.notices.error("The copy lacks the edits made while it was written, so the first world stays open");
          } else if (editor_.status().scene == nullptr) {
            editor_.adopt(std::move(*opened), /*keep_view=*/true);
          } else {
            given_up_ = version;
            editor_.run([path](Workbench& bench) { bench.name_world(path); });
          }
        });  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a std::function.
      });
}

void Files::start_export(const Path& path, bool selection_only) {
  ExportChoices choices = exporting;
  if (!choices.base.empty()) choices.base = editor_.setup.folders.expanded(choices.base);
  const auto write = [=, this](bool replace) { export_to(path, choices, selection_only, replace); };
  if (std::error_code error; choices.kind != ExportChoices::Kind::file && exists(path, error)) {
    editor_.notices.error(path.string() + ": it exists, and a save is never replaced; choose another name");
    return;
  }
  write_to(path, write);
}

void Files::export_to(const Path& path, const ExportChoices& choices, bool selection_only, bool replace) {
  const auto scene = std::make_shared<const Scene>(editor_.viewport.scene());
  const SaveOptions options{.region = selection_only ? editor_.status().selection : std::nullopt,
                            .overwrite = replace,
                            .progress = meter.callback()};
  // A recovery world stands for its original, so what was left out of that is lost in the export too.
  const Status& status = editor_.status();
  const bool is_recovery = status.world.source().format == "cairn" && status.world_file != status.world_path;
  // A copy of a save still has all that.
  const Losses unread =
      is_recovery && choices.kind != ExportChoices::Kind::save_copy ? status.world.source().skipped : Losses{};
  SaveOptions meshing = options;
  const bool is_file = choices.kind == ExportChoices::Kind::file;
  if (is_file && output_format(path).value_or(OutputFormat{}).is_mesh)
    meshing.mesh.models = editor_.setup.textures.models;
  run(
      "Exporting " + path.filename().string(), [=] { return export_scene(*scene, path, choices, meshing); },
      [this, unread](Result<Exported> done) {
        for (const auto& [kind, count] : unread) done->lost[kind] += count;
        editor_.notices.remark(done->summary + (done->lost.empty() ? "" : ". Lost: " + cli::counts_text(done->lost)));
        if (!done->warnings.empty()) editor_.notices.warning(first_of(done->warnings));
      },
      [=, this](const std::string& text) {
        if (!is_file) {
          editor_.notices.error(text);
          return;
        }
        // An existing file that is not part of the export is kept, so ask only about the named one.
        const auto again = [=, this] { export_to(path, choices, selection_only, true); };
        std::error_code ignored;
        exists(path, ignored) ? ask_to_replace(text, again) : when_settled(again);
      });
}

void Files::screenshot() {
  const std::string stem = fmt::format("{} {:%Y-%m-%d %H-%M-%S}", editor_.status().input.stem().string(),
                                       fmt::localtime(std::time(nullptr)));
  when_settled([this, stem, options = editor_.viewport.options()] {
    const Path path = unused_path(editor_.setup.screenshots, stem, ".png");
    run(
        "Drawing the screenshot",
        [=, scene = std::make_shared<const Scene>(editor_.viewport.scene()), progress = meter.callback()] {
          return write_screenshot(*scene, options, path, progress);
        },
        [this, path](const Result<void>&) { editor_.notices.remark("Saved " + path.string()); });
  });
}

Path Files::beside_input(const std::string& name) const {
  const Path& input = editor_.status().input;
  const bool is_ours = input.empty() || input.native().starts_with(editor_.setup.folders.data.native());
  return (is_ours ? editor_.setup.screenshots : input.parent_path()) / name;
}

void Files::ask_to_open() {
  request = {"Open", "Open", "A world, a model, a map, a schematic, a scene, or the folder of a Minecraft save",
             beside_input(""), [this](const Path& path) { open(path); }};
}

void Files::ask_to_save_as() {
  const Path start = unused_path(beside_input(""), editor_.status().world_path.stem(), ".cairn");
  request = {"Save as a .cairn world", "Save", "Editing goes on in the new file, with a new history", start,
             [this](const Path& typed) {
               write_to(as_world(typed), [this, path = as_world(typed)](bool replace) { save_as(path, replace); });
             }};
}

void Files::ask_to_export(bool selection_only) {
  if (selection_only && !editor_.status().selection) {
    editor_.notices.remark("Nothing is selected");
    return;
  }
  request = {selection_only ? "Export the selection" : "Export",
             "Export",
             "The name's ending gives the format: " + cli::output_formats_text(),
             proposed_export(),
             [this, selection_only](const Path& path) { start_export(path, selection_only); },
             /*is_export=*/true};
}

Path Files::proposed_export() const {
  const std::string stem = editor_.status().input.stem();
  if (exporting.kind == ExportChoices::Kind::file) return beside_input(stem + ".glb");
  const Path base = (editor_.setup.folders.expanded(exporting.base) / "").parent_path();
  if (exporting.kind == ExportChoices::Kind::save_copy && !exporting.base.empty())
    return unused_path(base.parent_path(), base.stem().string() + " edited", "");
  const Path saves = editor_.setup.folders.home / ".minecraft/saves";
  std::error_code error;
  return unused_path(is_directory(saves, error) ? saves : beside_input(""), stem, "");
}

void Files::ask_to_place() {
  request = {"Place an object", "Place", "It stands where the middle of the picture is", beside_input(""),
             [this](const Path& path) { editor_.controls.place(path, editor_.viewport.navigator.middle()); }};
}

void Files::ask_for_new_world() {
  new_world = {.path = unused_path(editor_.setup.folders.worlds(), "World", ".cairn")};
}

}  // namespace cairn::editor
