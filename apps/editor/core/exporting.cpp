// Save as, and Export.

#include "common/text.hpp"
#include "core/editor.hpp"
#include "work/wand.hpp"

namespace cairn::editor {

void Files::save_as(const Path& path, bool replace) {
  const Status status = editor_.status();
  const SaveOptions options{.overwrite = replace, .progress = meter.callback()};
  run(
      "Saving " + path.filename().string(),
      [=, reading = editor_.reading, folders = editor_.setup.folders]() -> Result<Input> {
        CAIRN_TRY(save(status.world, path, options));
        return Input::open(path, reading, folders);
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

void Files::start_export(const Path& typed, bool selection_only) {
  ExportChoices choices = exporting;
  const bool is_file = choices.kind == ExportChoices::Kind::file;
  const Path path = is_file ? with_extension(typed, proposed_export()) : typed;
  if (is_file && output_format(path)) last_export_ = path;
  if (!choices.base.empty()) choices.base = editor_.setup.folders.expanded(choices.base.string());
  const auto write = [=, this](bool replace) { export_to(path, choices, selection_only, replace); };
  if (std::error_code error; !is_file && exists(path, error)) {
    editor_.notices.error(path.string() + ": it exists, and a save is never replaced; choose another name");
    return;
  }
  write_to(path, write);
}

void Files::export_to(const Path& path, const ExportChoices& choices, bool selection_only, bool replace) {
  // An animated model that has not been edited keeps its frames.
  const bool keeps_frames = editor_.player.scene() != nullptr && editor_.status().world_file.empty() &&
                            !editor_.status().unsaved && !selection_only;
  const auto scene = keeps_frames ? editor_.player.scene() : std::make_shared<const Scene>(editor_.viewport.scene());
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
    meshing.mesh.models = editor_.reading.textures.models;
  run(
      "Exporting " + path.filename().string(),
      [=, mask = selection_only ? status.selection_mask : nullptr]() -> Result<Exported> {
        if (mask == nullptr) return export_scene(*scene, path, choices, meshing);
        CAIRN_ASSIGN(Snapshot part, masked(scene->world(), *mask));
        return export_scene(Scene(std::move(part)), path, choices, meshing);
      },
      [this, unread](Result<Exported> done) {
        for (const auto& [kind, count] : unread) done->lost[kind] += count;
        editor_.notices.remark(done->summary + (done->lost.empty() ? "" : ". Lost: " + cli::counts_text(done->lost)));
        warn_of(done->warnings);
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

void Files::ask_to_save_as() {
  const Path start = unused_path(beside_input(""), editor_.status().world_path.stem().string(), ".cairn");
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
  if (selection_only) exporting.kind = ExportChoices::Kind::file;
  request = {selection_only ? "Export the selection" : "Export",
             "Export",
             "The name's ending gives the format: " + cli::output_formats_text(),
             proposed_export(),
             [this, selection_only](const Path& path) { start_export(path, selection_only); },
             /*is_export=*/true};
}

Path Files::proposed_export() const {
  const std::string stem = editor_.status().input.stem().string();
  if (exporting.kind == ExportChoices::Kind::file)
    return last_export_.empty() ? beside_input(stem + ".glb") : last_export_;
  const Path base = (editor_.setup.folders.expanded(exporting.base.string()) / "").parent_path();
  if (exporting.kind == ExportChoices::Kind::save_copy && !exporting.base.empty())
    return unused_path(base.parent_path(), base.stem().string() + " edited", "");
  const Path& saves = editor_.setup.folders.game_saves;
  std::error_code error;
  return unused_path(is_directory(saves, error) ? saves : beside_input(""), stem, "");
}

}  // namespace cairn::editor
