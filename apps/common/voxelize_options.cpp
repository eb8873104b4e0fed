#include "common/voxelize_options.hpp"

#include <fmt/core.h>

#include "common/text.hpp"

namespace cairn::cli {

void declare_voxelize_options(Options& options, VoxelizeOptions& voxelize) {
  options.add("--voxel-size", voxelize.voxel_size, real_value("UNITS", 0),
              "Of a mesh or a map: a voxel's width in its units; 8 for a map by default");
  options.add("--resolution", voxelize.resolution, int_value(1, kMaxResolution),
              "Of a mesh: the voxels along its longest side; 256 by default");
  options.add_flag("--fill", voxelize.fill, "Make the inside of a mesh solid");
  options.add_list("--game", voxelize.game_folders, path_value("FOLDER"),
                   "Where a map's textures are: a folder, a .pak file or a zip; give a mod's first");
  options.add("--wall-thickness", voxelize.wall_thickness, int_value(1, kMaxWallThickness),
              "Of a map: how many voxels deep its walls go; 4 by default");
  options.add_flag("--keep-sky", voxelize.keep_sky, "Make a map's sky solid, which seals the level");
  options.add("--no-lightmaps", voxelize.lightmaps, Value<bool>{"", [](std::string_view) { return false; }},
              "Leave a map's light out of its colours");
}

VoxelizeOptions options_for(std::string_view format, const VoxelizeOptions& given) {
  if (format == "glb" || format == "gltf" || format == "obj")
    return {.voxel_size = given.voxel_size, .resolution = given.resolution, .fill = given.fill};
  if (format != "q2bsp") return {};
  return {.voxel_size = given.voxel_size,
          .game_folders = given.game_folders,
          .wall_thickness = given.wall_thickness,
          .keep_sky = given.keep_sky,
          .lightmaps = given.lightmaps};
}

void warn_of_idle_options(const std::filesystem::path& path, std::string_view format, const VoxelizeOptions& voxelize) {
  const VoxelizeOptions used = options_for(format, voxelize);
  std::string idle;
  const auto check = [&](std::string_view option, auto field) {
    if (voxelize.*field != used.*field) idle += fmt::format("{}{}", idle.empty() ? "" : ", ", option);
  };
  check("--voxel-size", &VoxelizeOptions::voxel_size);
  check("--resolution", &VoxelizeOptions::resolution);
  check("--fill", &VoxelizeOptions::fill);
  check("--game", &VoxelizeOptions::game_folders);
  check("--wall-thickness", &VoxelizeOptions::wall_thickness);
  check("--keep-sky", &VoxelizeOptions::keep_sky);
  check("--no-lightmaps", &VoxelizeOptions::lightmaps);
  if (!idle.empty()) warn(fmt::format("{}: its format is {}, which has no use for {}", path.string(), format, idle));
}

}  // namespace cairn::cli
