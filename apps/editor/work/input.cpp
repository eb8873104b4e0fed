#include "work/input.hpp"

#include "kit/errors.hpp"

namespace cairn::editor {

Result<Input> Input::open(const Path& path, const OpenOptions& options, const Folders& folders) {
  std::error_code error;
  Input input{.path = canonical(path, error)};
  if (error) return failure("{}: {}", path.string(), error.message());
  input.world_path = input.path;

  if (Result<World> world = cairn::open(input.path, options)) {
    input.world = std::move(*world);
  } else {
    if (world.error().code != ErrorCode::unsupported) return tl::unexpected(world.error());
    EDITOR_LET(scene, SceneFile::open(input.path, options));
    const Snapshot voxels = scene.scene()->world();
    if (!scene.world_path().empty()) input.world_path = scene.world_path();
    EDITOR_LET(own, voxels.source().format == "cairn" ? cairn::open(input.world_path, options) : Result<World>(voxels));
    input.world = std::move(own);
    input.scene = std::move(scene);
  }
  input.world_file = input.world.is_stored()
                         ? input.world_path
                         : folders.of_input(input.world_path) / (input.world_path.stem().string() + ".cairn");
  return input;
}

std::optional<Path> Input::recovery() const {
  std::optional<Path> newest;
  if (world.is_stored()) return newest;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(world_file.parent_path(), error)) {
    if (entry.path().extension() != ".cairn") continue;
    if (!newest || entry.last_write_time(error) > last_write_time(*newest, error)) newest = entry.path();
  }
  return newest;
}

Result<void> Input::recover(const Path& recovery_world, const OpenOptions& options) {
  EDITOR_LET(recovered, cairn::open(recovery_world, options));
  world = std::move(recovered);
  world_file = recovery_world;
  return {};
}

}  // namespace cairn::editor
