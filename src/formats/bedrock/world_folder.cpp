#include "formats/bedrock/world_folder.hpp"

#include <algorithm>
#include <set>

#include "base/cursor.hpp"
#include "base/error.hpp"
#include "formats/minecraft/save_layout.hpp"
#include "nbt/nbt.hpp"

namespace cairn::bedrock {
namespace {

using minecraft::is_named;
using minecraft::SaveFolder;

constexpr std::string_view kDatabaseNames = "current manifest-* *.ldb";

/// A world that was converted in place also has Java's region files, which then take precedence.
bool is_world_folder(const SaveFolder& folder) {
  const auto has_regions = [](const SaveFolder& regions) { return regions.has(minecraft::kRegionNames); };
  return SaveFolder{folder.tree, child_name(folder.name, "db")}.has(kDatabaseNames) &&
         std::ranges::none_of(folder.folders("region"), has_regions);
}

std::optional<SaveFolder> folder_at(const std::filesystem::path& path) {
  if (minecraft::is_level_file(path)) return SaveFolder::on_disk(path.parent_path());
  return SaveFolder::on_disk(path);
}

}  // namespace

std::vector<SaveFolder> worlds_in_zip(const std::shared_ptr<const FileTree>& zip) {
  std::set<std::string> roots;
  for (const FileTree::Entry& file : zip->files("").value_or(std::vector<FileTree::Entry>())) {
    if (is_named(file.name, minecraft::kRegionNames)) return {};
    const std::string_view folder = parent_name(file.name);
    if (leaf_name(folder) == "db" && is_named(file.name, kDatabaseNames)) roots.emplace(parent_name(folder));
  }
  std::vector<SaveFolder> worlds;
  worlds.reserve(roots.size());
  for (const std::string& root : roots) worlds.push_back({zip, root});
  return worlds;
}

std::vector<SaveFolder> worlds_at(const std::filesystem::path& path) {
  std::optional<SaveFolder> folder = folder_at(path);
  if (const auto place = minecraft::split_at_zip(path)) {
    const auto zip = FileTree::open(place->first);
    if (!zip) return {};
    const std::string_view name = place->second;
    if (name.empty()) return worlds_in_zip(*zip);
    folder = SaveFolder{*zip, std::string(is_named(name, "level.dat") ? parent_name(name) : name)};
  }
  if (folder && folder->leaf() == "db" && folder->has(kDatabaseNames)) folder = folder->parent();
  return folder && is_world_folder(*folder) ? std::vector{*folder} : std::vector<SaveFolder>();
}

Result<Level> Level::parse(Bytes level_dat) {
  constexpr std::int64_t kSurfaceHeight = 32767;
  constexpr std::int64_t kFarthestSpawn = 1 << 30;
  Cursor input(level_dat);
  input.skip(8);  // The storage version and the length.
  minecraft::NbtTree tree(std::endian::little);
  CAIRN_ASSIGN(const minecraft::Nbt* parsed, tree.parse(input.rest(), 1 << 20));
  const minecraft::Nbt& root = *parsed;
  Level level;
  const minecraft::Nbt& version = root["lastOpenedWithVersion"];
  for (std::size_t i = 0; i < std::min(level.release.size(), version.integer_count()); ++i)
    level.release[i] = version.integer_at(i);
  Vec3i spawn{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto part = root[std::array{"SpawnX", "SpawnY", "SpawnZ"}[axis]].integer();
    if (!part || *part < -kFarthestSpawn || *part > kFarthestSpawn) return level;
    spawn[axis] = static_cast<int>(*part);
  }
  level.spawn = spawn;
  level.spawns_on_surface = spawn.y >= kSurfaceHeight;
  return level;
}

}  // namespace cairn::bedrock
