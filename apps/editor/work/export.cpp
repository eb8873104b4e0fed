#include "work/export.hpp"

#include "cairn/minecraft_save.hpp"
#include "cairn/minecraft_target.hpp"
#include "common/text.hpp"
#include "kit/errors.hpp"

namespace cairn::editor {
namespace {

Result<void> export_file(const Scene& scene, const Path& path, bool is_schematic, const SaveOptions& options,
                         Exported& done) {
  CAIRN_ASSIGN(done.lost, save(scene, path, options));
  done.summary = "Exported " + path.string();
  if (!is_schematic) return {};
  if (const auto version = game_version_for(scene.world(), options.minecraft))
    done.summary += fmt::format(" for Minecraft {}", version->name);
  return {};
}

Result<void> export_save(const Scene& scene, const Path& folder, const ExportChoices& choices,
                         const SaveOptions& options, Exported& done) {
  const bool is_copy = choices.kind == ExportChoices::Kind::save_copy;
  if (is_copy && choices.base.empty())
    return failure(ErrorCode::invalid_argument, "name the save to copy, or export a new save");
  CAIRN_ASSIGN(WrittenSave written, is_copy ? write_minecraft_save(scene, folder, SaveBase{choices.base}, options)
                                            : write_minecraft_save(scene, folder, options));
  done.lost = std::move(written.lost);
  done.summary = fmt::format("Exported {}. Chunks {}: {}", folder.string(), is_copy ? "changed" : "written",
                             cli::count_text(written.changed_chunks));
  return {};
}

}  // namespace

bool ExportChoices::is_for_minecraft(const Path& path) const {
  const std::string extension = lower_cased(path.extension().string());
  return kind != Kind::file || extension == ".schem" || extension == ".litematic" || extension == ".nbt";
}

Result<Exported> export_scene(const Scene& scene, const Path& path, const ExportChoices& choices, SaveOptions options) {
  Exported done;
  options.warn = [&](const std::string& text) { done.warnings.push_back(text); };
  options.minecraft = choices.is_for_minecraft(path) ? choices.minecraft : MinecraftWriteOptions{};
  // A copy keeps the version of its base.
  if (choices.kind == ExportChoices::Kind::save_copy) options.minecraft.game_version.clear();
  CAIRN_TRY(choices.kind == ExportChoices::Kind::file
                ? export_file(scene, path, choices.is_for_minecraft(path), options, done)
                : export_save(scene, path, choices, options, done));
  return done;
}

}  // namespace cairn::editor
