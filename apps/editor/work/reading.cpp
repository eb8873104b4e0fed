#include "work/reading.hpp"

#include <fmt/core.h>

#include "kit/json_fields.hpp"
#include "platform/shell.hpp"

namespace cairn::editor {
namespace {

std::vector<std::string> absolute_names(const std::vector<Path>& paths) {
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const Path& path : paths) names.push_back(absolute(path).lexically_normal().string());
  return names;
}

std::vector<Path> paths_in(const nlohmann::json& file, const char* key) {
  const auto names = file.value(key, std::vector<std::string>());
  return {names.begin(), names.end()};
}

void recall_import(const nlohmann::json& file, OpenOptions& options) {
  VoxelizeOptions& voxelize = options.voxelize;
  options.minecraft.dimension = file.value("dimension", "");
  options.minecraft.unfinished = file.value("unfinished", false);
  read_optional(file, "voxel_size", voxelize.voxel_size);
  read_optional(file, "resolution", voxelize.resolution);
  read_optional(file, "wall_thickness", voxelize.wall_thickness);
  voxelize.game_folders = paths_in(file, "game");
  voxelize.fill = file.value("fill", false);
  voxelize.keep_sky = file.value("keep_sky", false);
  voxelize.lightmaps = file.value("lightmaps", true);
}

}  // namespace

Result<void> Reading::use_packs(std::vector<Path> packs) {
  CAIRN_ASSIGN(textures.models, BlockModels::open(packs));
  textures.packs = std::move(packs);
  return {};
}

void Reading::recall(const Path& file, Recall what, const std::function<void(const std::string&)>& warn) {
  if (what == Recall::nothing) return;
  const Result<nlohmann::json> kept = read_json(file);
  if (!kept) {
    warn(kept.error().message);
    return;
  }
  try {
    if (what == Recall::all && import_flags().empty()) recall_import(*kept, options);
    if (!textures.packs.empty() || textures.is_game_refused) return;
    textures.is_game_refused = what == Recall::all && kept->value("no_game_jar", false);
    for (const Path& pack : paths_in(*kept, "packs")) {
      std::vector<Path> more = textures.packs;
      more.push_back(pack);
      if (const auto opened = use_packs(more); !opened)
        warn("A resource pack that this world had is left out: " + opened.error().message);
    }
  } catch (const nlohmann::json::exception& error) {
    warn(fmt::format("{}: {}", file.string(), error.what()));
  }
}

std::string Reading::text() const {
  const VoxelizeOptions& voxelize = options.voxelize;
  nlohmann::json file{{"packs", absolute_names(textures.packs)},
                      {"no_game_jar", textures.is_game_refused},
                      {"dimension", options.minecraft.dimension},
                      {"unfinished", options.minecraft.unfinished},
                      {"game", absolute_names(voxelize.game_folders)},
                      {"fill", voxelize.fill},
                      {"keep_sky", voxelize.keep_sky},
                      {"lightmaps", voxelize.lightmaps}};
  write_optional(file, "voxel_size", voxelize.voxel_size);
  write_optional(file, "resolution", voxelize.resolution);
  write_optional(file, "wall_thickness", voxelize.wall_thickness);
  return json_file_text(file);
}

std::string Reading::import_flags() const {
  const VoxelizeOptions& voxelize = options.voxelize;
  std::string flags;
  if (!options.minecraft.dimension.empty()) flags += " --dimension " + shell_word(options.minecraft.dimension);
  if (options.minecraft.unfinished) flags += " --unfinished";
  if (voxelize.voxel_size) flags += fmt::format(" --voxel-size {}", *voxelize.voxel_size);
  if (voxelize.resolution) flags += fmt::format(" --resolution {}", *voxelize.resolution);
  if (voxelize.wall_thickness) flags += fmt::format(" --wall-thickness {}", *voxelize.wall_thickness);
  for (const Path& folder : voxelize.game_folders) flags += " --game " + shell_word(absolute(folder));
  if (voxelize.fill) flags += " --fill";
  if (voxelize.keep_sky) flags += " --keep-sky";
  if (!voxelize.lightmaps) flags += " --no-lightmaps";
  return flags;
}

}  // namespace cairn::editor
