#include "work/input.hpp"

#include "cairn/minecraft_info.hpp"
#include "common/voxelize_options.hpp"
#include "kit/errors.hpp"
#include "platform/names.hpp"
#include "work/fingerprint.hpp"

namespace cairn::editor {
namespace {

/// The name includes the options that give a different world from the same file, as in "Home (nether).cairn".
std::string recovery_name(const Path& file, const std::string& format, const OpenOptions& options) {
  const VoxelizeOptions used = cli::options_for(format, options.voxelize);
  std::string kind =
      format == "anvil" || format == "bedrock" ? dimension_in_file_name(lower_cased(options.minecraft.dimension)) : "";
  if (used.voxel_size) kind = fmt::format("voxel size {}", *used.voxel_size);
  if (used.resolution) kind = fmt::format("resolution {}", *used.resolution);
  return file.stem().string() + (kind.empty() || kind == "overworld" ? "" : " (" + kind + ")") + ".cairn";
}

/// Whether `unused_path` could have given `path` in place of `first`.
bool is_numbered_after(const Path& path, const Path& first) {
  const std::string stem = first.stem().string();
  const std::string own = path.stem().string();
  return own.starts_with(stem) && own.find_first_not_of(" 0123456789", stem.size()) == std::string::npos;
}

}  // namespace

Result<Input> Input::open(const Path& path, const Reading& reading, const Folders& folders, const Watcher& watcher) {
  OpenOptions options = reading.options;
  options.warn = watcher.warn;
  options.progress = watcher.progress;
  std::error_code error;
  Input input{.path = resolved(path, error), .reading = reading};
  if (error) return failure(ErrorCode::io, "{}: {}", path.string(), error.message());
  input.world_path = input.path;

  if (Result<World> world = cairn::open(input.path, options)) {
    input.world = std::move(*world);
  } else {
    if (world.error().code != ErrorCode::unsupported) return world.error();
    CAIRN_ASSIGN(auto scene, SceneFile::open(input.path, options));
    const Snapshot voxels = scene.scene()->world();
    if (!scene.world_path().empty()) input.world_path = scene.world_path();
    CAIRN_ASSIGN(auto own,
                 voxels.source().format == "cairn" ? cairn::open(input.world_path, options) : Result<World>(voxels));
    input.world = std::move(own);
    scene.read_with(reading.options);
    input.scene = std::move(scene);
  }
  input.world_file = input.world_path;
  if (input.world.is_stored()) return input;

  const Snapshot imported = input.world.snapshot();
  const std::string& format = imported.source().format;
  input.world_file = folders.of_input(input.world_path) / recovery_name(input.world_path, format, options);
  input.fingerprint = fingerprint_of(input.world_path);
  if (input.scene) return input;
  if (format == "anvil" || format == "bedrock") input.dimensions = dimensions_of_save(input.path);
  if (lost_in_reading(imported).contains("later_frames")) {
    options.warn = nullptr;
    CAIRN_ASSIGN(Scene animated, open_scene(input.path, options));
    input.frames = std::make_shared<const Scene>(std::move(animated));
  }
  return input;
}

Input::Recoveries Input::recoveries() const {
  Recoveries found;
  if (world.is_stored()) return found;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(world_file.parent_path(), error)) {
    if (entry.path().extension() != ".cairn") continue;
    found.others.push_back(entry.path());
    if (!is_numbered_after(entry.path(), world_file)) continue;
    if (!found.newest || entry.last_write_time(error) > last_write_time(*found.newest, error))
      found.newest = entry.path();
  }
  std::erase(found.others, found.newest);
  std::ranges::sort(found.others);
  return found;
}

Result<void> Input::recover(const Path& recovery_world) {
  CAIRN_ASSIGN(auto recovered, cairn::open(recovery_world, reading.options));
  world = std::move(recovered);
  world_file = recovery_world;
  return {};
}

}  // namespace cairn::editor
