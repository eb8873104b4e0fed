// Opens inputs, makes new worlds, and offers recovery worlds.

#include <fmt/chrono.h>

#include <random>

#include "core/editor.hpp"
#include "platform/names.hpp"
#include "work/fingerprint.hpp"

namespace cairn::editor {
namespace {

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

std::string recovery_text(const Input& input, const Path& recovery, bool has_changed) {
  std::error_code error;
  const auto when = std::chrono::system_clock::to_time_t(
      std::chrono::floor<std::chrono::seconds>(std::chrono::file_clock::to_sys(last_write_time(recovery, error))));
  const std::string name = input.world_path.filename().string();
  std::string text = fmt::format("You edited {} on {:%Y-%m-%d at %H:%M}. The edits are in a recovery world:\n{}", name,
                                 fmt::localtime(when), recovery.string());
  if (!has_changed) return text;
  text += fmt::format("\n\n{} has changed since those edits began, and the recovery world lacks its changes.", name);
  if (input.world.snapshot().source().minecraft.is_save) text += " Exporting a copy of the save keeps both.";
  return text;
}

}  // namespace

void Files::start(const Path& input) {
  if (!input.empty()) {
    open(input);
    return;
  }
  for (const Path& last : editor_.recent) {
    if (std::error_code error; exists(last, error)) {
      reopen(last);
      return;
    }
  }
  create({.path = unused_path(editor_.setup.folders.worlds(), "Terrain", ".cairn")});
}

void Files::open(const Path& path) {
  when_safe([this, path] { load(path, {editor_.setup.options, editor_.setup.textures}, Reading::Recall::packs); });
}

void Files::reopen(const Path& path) {
  when_safe([this, path] { load(path, {editor_.setup.options, editor_.setup.textures}, Reading::Recall::all); });
}

void Files::read_again() {
  when_safe([this] { load(editor_.status().input, editor_.reading, Reading::Recall::nothing); });
}

void Files::switch_dimension(const std::string& dimension) {
  when_safe([this, dimension] {
    Reading reading = editor_.reading;
    reading.options.minecraft.dimension = dimension;
    load(editor_.status().input, reading, Reading::Recall::nothing, /*resumes=*/true);
  });
}

void Files::load(const Path& path, const Reading& reading, Reading::Recall recall, bool resumes) {
  auto warnings = std::make_shared<std::vector<std::string>>();
  const Input::Watcher watcher{[warnings](const std::string& text) { warnings->push_back(text); }, meter.callback()};
  run(
      "Opening " + (path.has_filename() ? path : path.parent_path()).filename().string(),
      [=, folders = editor_.setup.folders]() -> Result<Input> {
        Reading own = reading;
        std::error_code missing;
        own.recall(reading_file(folders, resolved(path, missing)), recall, watcher.warn);
        CAIRN_ASSIGN(Input input, Input::open(path, own, folders, watcher));
        CAIRN_ASSIGN(input.textures, own.textures.for_world(input.world.snapshot(), path, watcher.warn));
        return input;
      },
      [this, warnings, resumes](Result<Input> input) {
        if (meter.cancelled) {
          report({ErrorCode::cancelled}, {});
          return;
        }
        warn_of(*warnings);
        // Edits may have been made, or have failed, while the input was read.
        when_safe([this, resumes, opened = std::make_shared<Input>(std::move(*input))] { offer(opened, resumes); });
      });
}

void Files::offer(const std::shared_ptr<Input>& input, bool resumes) {
  const auto adopt = [this, input] {
    const bool is_save = input->world.snapshot().source().minecraft.is_save && input->world_file != input->world_path;
    exporting.base = is_save ? save_folder_of(input->world_path) : Path();
    exporting.kind = is_save ? ExportChoices::Kind::save_copy : ExportChoices::Kind::file;
    last_export_.clear();
    last_picture_.clear();
    editor_.adopt(std::move(*input));
  };
  given_up_.reset();
  const Input::Recoveries found = input->recoveries();
  for (const Path& other : resumes ? std::vector<Path>() : found.others)
    editor_.notices.warning("Other edits of this file are in " + other.string());
  std::error_code error;
  if (const Path scene = SceneFile::beside(input->path); !input->scene && exists(scene, error))
    editor_.notices.warning("To see this world with its objects, open " + scene.string());
  if (!found.newest) {
    adopt();
    return;
  }
  const Path recovery = *found.newest;
  const auto recover = [=, this] {
    const Result<void> recovered = input->recover(recovery);
    if (!recovered) editor_.notices.error(recovered.error().message);
    adopt();
  };
  const auto discard = [=] {
    std::error_code ignored;
    remove(recovery, ignored);
    remove(fingerprint_file(recovery), ignored);
    adopt();
  };
  const bool has_changed = has_changed_since(recovery, input->world_path, input->fingerprint);
  if (resumes && !has_changed) {
    recover();
    return;
  }
  question = {has_changed ? "The original has changed. Go on with your edits?" : "Go on with your edits?",
              recovery_text(*input, recovery, has_changed),
              {{"Go on with them", recover}, {"Delete them", discard}, {"Open the original", adopt}}};
}

void Files::create(const NewWorld& wanted) {
  when_safe([this, own = wanted]() mutable {
    own.path = as_world(editor_.setup.folders.expanded(own.path.string()));
    const CreateOptions options{.max_memory = editor_.setup.options.max_memory, .progress = meter.callback()};
    run(
        "Making " + own.path.filename().string(), [=] { return write_world(own, options); },
        [this, own](const Result<void>&) {
          // A world of this name may have been deleted, and its camera and floor would not suit the new one.
          std::error_code ignored;
          remove(editor_.setup.folders.of_input(resolved(own.path, ignored)) / "desk.json", ignored);
          load(own.path, {editor_.setup.options, editor_.setup.textures}, Reading::Recall::nothing);
        });
  });
}

void Files::create_at_once(NewWorld::Kind kind) {
  constexpr unsigned kSeeds = 1'000'000;
  const char* const stem = kind == NewWorld::Kind::empty ? "Model" : "Endless";
  create({.kind = kind,
          .seed = static_cast<int>(std::random_device()() % kSeeds),
          .path = unused_path(editor_.setup.folders.worlds(), stem, ".cairn")});
}

void Files::ask_to_open() {
  request = {"Open", "Open", "A world, a model, a map, a schematic, a scene, or the folder of a Minecraft save",
             beside_input(""), [this](const Path& path) { open(path); }};
}

void Files::ask_to_place() {
  request = {"Place an object", "Place", "It stands where the middle of the picture is", beside_input(""),
             [this](const Path& path) { editor_.controls.place(path, editor_.viewport.navigator.middle()); }};
}

void Files::ask_for_new_world() {
  new_world = {.path = unused_path(editor_.setup.folders.worlds(), "World", ".cairn")};
}

}  // namespace cairn::editor
