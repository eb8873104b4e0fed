// The ways that a world is read: from a folder or a zip, to be opened or into a .cairn file.

#include "formats/bedrock/world_import.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "formats/bedrock/world_folder.hpp"
#include "formats/bedrock/world_reader.hpp"
#include "formats/formats.hpp"
#include "store/world_file.hpp"

namespace cairn {
namespace bedrock {
namespace {

Result<ImportedChunks> read_only_world(std::span<const minecraft::SaveFolder> worlds, const OpenOptions& options) {
  constexpr std::size_t kMostNamed = 10;
  if (worlds.empty()) return fail(ErrorCode::io, "the world's folder cannot be read");
  if (worlds.size() == 1) return read_world(worlds[0], options);
  std::vector<std::string> names;
  for (const auto& world : worlds.first(std::min(worlds.size(), kMostNamed))) names.push_back(world.name + '/');
  return fail(ErrorCode::invalid_argument, "the zip holds several saves: {}{}; give one, as in {}",
              fmt::join(names, ", "), worlds.size() > kMostNamed ? ", and more" : "",
              (worlds[0].tree->path() / worlds.back().name).string());
}

Result<ImportedChunks> read_world_at(const std::filesystem::path& path, const OpenOptions& options) {
  Result<ImportedChunks> read = read_only_world(worlds_at(path), options);
  if (read || read.error().message.starts_with(path.string())) return read;
  return named(path, std::move(read));
}

Result<Opened> open_world(const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_ASSIGN(ImportedChunks read, read_world_at(path, options));
  return Opened(std::move(read.state));
}

Result<WorldState> read_zipped_world(const std::shared_ptr<const FileTree>& zip, const OpenOptions& options) {
  CAIRN_ASSIGN(ImportedChunks read, read_only_world(worlds_in_zip(zip), options));
  return std::move(read.state);
}

/// Reports a job's progress as the half of a longer job that begins at `start`.
ProgressCallback half_of(const ProgressCallback& whole, double start) {
  return [whole, start](const Progress& now) { return !whole || whole({now.stage, start + now.fraction / 2}); };
}

}  // namespace

bool is_world(const std::filesystem::path& path) { return !worlds_at(path).empty(); }

Result<MinecraftImport> import_world(const std::filesystem::path& world, const std::filesystem::path& path,
                                     const OpenOptions& from, const SaveOptions& to) {
  SaveOptions writing = to;
  const ProgressCallback& progress = to.progress ? to.progress : from.progress;
  writing.progress = half_of(progress, 0.5);
  OpenOptions reading = from;
  reading.full_detail_only = true;
  reading.progress = half_of(progress, 0);
  if (to.region && from.minecraft.regions.empty()) reading.minecraft.regions = {*to.region};
  CAIRN_ASSIGN(ImportedChunks read, read_world_at(world, reading));
  const std::string unknown = minecraft::describe_unknown_blocks(read.state.materials());
  CAIRN_ASSIGN(Losses lost, save(Internals::snapshot(std::move(read.state)), path, writing));
  if (!unknown.empty() && from.warn) from.warn(minecraft::about_file(world.string(), unknown));
  return MinecraftImport{.chunks = read.count, .skipped = std::move(lost)};
}

}  // namespace bedrock

Format bedrock_format() {
  return {.name = "bedrock",
          .recognize_path = [](const std::filesystem::path& path,
                               const OpenOptions& options) { return options.entry.empty() && bedrock::is_world(path); },
          .open_path = bedrock::open_world,
          // The tree is only borrowed.
          .recognize_zip =
              [](const FileTree& zip) { return !bedrock::worlds_in_zip({std::shared_ptr<void>(), &zip}).empty(); },
          .read_zip = bedrock::read_zipped_world};
}

}  // namespace cairn
