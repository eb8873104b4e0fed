// 3D Tiles 1.1: an octree of .glb files, one level for each tier.

#include <fmt/format.h>

#include <atomic>
#include <glm/geometric.hpp>
#include <numbers>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "formats/formats.hpp"
#include "formats/gltf/gltf_writer.hpp"
#include "formats/mesh_export/sidecars.hpp"

namespace cairn {
namespace {

constexpr int kTileShift = 2;  // A tile is 4x4x4 chunks of its tier.
constexpr std::size_t kTilesBetweenReports = 64;
constexpr std::string_view kObjectsFile = "objects.glb";

/// A tile and its descendants, as the tileset lists them.
struct Branch {
  Extent extent;
  std::string json;
};
using Branches = std::vector<Branch>;

/// `file` is empty for a tile with no content of its own.
Branch make_branch(std::optional<Extent> own, const std::string& file, double error, std::string_view refine,
                   const Branches& children) {
  std::vector<std::string_view> listed;
  for (const Branch& child : children) {
    own = child.extent.joined(own.value_or(child.extent));
    listed.push_back(child.json);
  }
  const Extent extent = own.value_or(Extent{});
  // A tileset has Z up. Viewers turn its glTF contents to match, from (x, y, z) to (x, -z, y).
  const Vec3d middle = extent.centre();
  const Vec3d half = extent.high - middle;
  std::string json =
      fmt::format(R"({{"boundingVolume":{{"box":[{},{},{},{},0,0,0,{},0,0,0,{}]}},"geometricError":{},"refine":"{}")",
                  middle.x, 0 - middle.z, middle.y, half.x, half.z, half.y, error, refine);
  if (!file.empty()) json += fmt::format(R"(,"content":{{"uri":"{}"}})", uri_for(file));
  if (!listed.empty()) json += fmt::format(",\"children\":[\n{}]", fmt::join(listed, ",\n"));
  return {extent, json + '}'};
}

class TilesetWriter {
 public:
  TilesetWriter(ExportPlan& plan, Sidecars& sidecars, std::string folder)
      : plan_(plan), sidecars_(sidecars), folder_(std::move(folder)) {}

  /// Returns the tiles of the coarsest tier.
  Result<Branches> write_world() {
    const auto& levels = plan_.world().levels;
    std::vector<std::vector<Vec3i>> tiles;
    std::size_t total = 0;
    for (const ExportNode::Level& level : levels) {
      CAIRN_ASSIGN(std::vector<Vec3i> own,
                   tiles_of(level.subject, tiles.empty() ? std::span<const Vec3i>() : tiles.back()));
      total += tiles.emplace_back(std::move(own)).size();
    }
    Meter meter(plan_.options().progress, total);
    std::map<Vec3i, Branches, CellOrder> by_parent;
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const Subject subject = levels[level].subject;
      CAIRN_ASSIGN(const auto extents, write_tier(subject, tiles[level], meter));
      auto below = std::exchange(by_parent, {});
      for (std::size_t i = 0; i < extents.size(); ++i) {
        const Vec3i tile = tiles[level][i];
        const Branches& children = below[tile];
        if (!extents[i] && children.empty()) continue;
        by_parent[tile >> 1].push_back(make_branch(extents[i], extents[i] ? name_of(subject.tier, tile) : "",
                                                   children.empty() ? 0 : error_of(subject.tier), "REPLACE", children));
      }
    }
    Branches tops;
    for (auto& [parent, branches] : by_parent) std::ranges::move(branches, std::back_inserter(tops));
    return tops;
  }

  /// All of a scene's objects are one tile.
  Result<void> write_objects(Branches& tops) {
    if (plan_.objects().empty()) return {};
    const std::string name = fmt::format("{}/{}", folder_, kObjectsFile);
    CAIRN_ASSIGN(GltfFile file, create_tile(name));
    const ProgressCallback silent;
    Meter meter(silent, 0);
    CAIRN_ASSIGN(const auto extent, add_nodes(plan_, plan_.objects(), meter, file));
    if (!extent) return {};
    CAIRN_TRY(file.commit());
    tops.push_back(make_branch(extent, name, 0, "REPLACE", {}));
    return {};
  }

  /// Returns a tier's geometric error. A cell is solid only if one of the finest cells within it is, so no part of it
  /// is farther from one than this.
  double error_of(int tier) const {
    const SaveOptions& options = plan_.options();
    return std::numbers::sqrt3 * (std::ldexp(options.mesh.scale, tier) - std::ldexp(options.mesh.scale, options.tier));
  }

 private:
  std::string name_of(int tier, Vec3i tile) const {
    return fmt::format("{}/{}_{}_{}_{}.glb", folder_, tier, tile.x, tile.y, tile.z);
  }

  /// Returns the tiles that hold any cell of the tier, or any tile of the tier below.
  static Result<std::vector<Vec3i>> tiles_of(Subject subject, std::span<const Vec3i> below) {
    std::set<Vec3i, CellOrder> tiles;
    for (const Vec3i tile : below) tiles.insert(tile >> 1);
    CAIRN_TRY(subject.index().for_each_chunk(Box::everywhere(), [&](Vec3i chunk, const Slot& /*slot*/) -> Result<void> {
      tiles.insert(chunk >> kTileShift);
      return {};
    }));
    return std::vector(tiles.begin(), tiles.end());
  }

  Result<GltfFile> create_tile(const std::string& name) const {
    CAIRN_ASSIGN(const std::filesystem::path waiting, sidecars_.add(name));
    return GltfFile::create(waiting, GltfFile::Container::glb, IfExists::replace, plan_.options().mesh.compress);
  }

  /// Returns the tile's bounds. If it has no faces, it returns nothing and writes no file.
  Result<std::optional<Extent>> write_tile(const Surface& surface, int tier, Vec3i tile) const {
    const std::string name = name_of(tier, tile);
    CAIRN_ASSIGN(GltfFile file, create_tile(name));
    std::vector<GltfFile::Part> parts;
    std::optional<Extent> extent;
    const Vec3i first = tile * (1 << kTileShift);
    CAIRN_TRY(surface.stream_tile({first, first + ((1 << kTileShift) - 1)}, [&](const Piece& piece) -> Result<void> {
      const Extent own = extent_of(piece);
      extent = own.joined(extent.value_or(own));
      CAIRN_ASSIGN(parts.emplace_back(), file.add_piece(piece));
      return {};
    }));
    if (!extent) return extent;
    file.add_node({}, std::array{GltfFile::Level{parts, {}}}, {});
    CAIRN_TRY(file.commit());
    return extent;
  }

  Result<std::vector<std::optional<Extent>>> write_tier(Subject subject, std::span<const Vec3i> tiles, Meter& meter) {
    CAIRN_ASSIGN(const Surface* surface, plan_.surface(subject));
    std::vector<std::optional<Extent>> extents(tiles.size());
    for (std::size_t first = 0; first < tiles.size(); first += kTilesBetweenReports) {
      const std::size_t end = std::min(first + kTilesBetweenReports, tiles.size());
      std::atomic<std::size_t> next = first;
      CAIRN_TRY(parallel_for(pieces_at_once(*subject.world), [&](std::size_t /*worker*/) -> Result<void> {
        for (std::size_t i = next++; i < end; i = next++) {
          CAIRN_ASSIGN(extents[i], write_tile(*surface, subject.tier, tiles[i]));
        }
        return {};
      }));
      CAIRN_TRY(meter.advance(end - first));
    }
    return extents;
  }

  ExportPlan& plan_;
  Sidecars& sidecars_;
  std::string folder_;
};

bool is_tile_name(std::string_view name) {
  return name == kObjectsFile || (name.ends_with(".glb") && std::ranges::count(name, '_') == 3 &&
                                  name.find_first_not_of("-_0123456789") == name.size() - 4);
}

/// `json` with `prefix` before each URI.
std::string with_uri_prefix(std::string_view json, const std::string& prefix) {
  constexpr std::string_view kUri = R"("uri":")";
  std::string changed;
  for (std::size_t at = json.find(kUri); at != std::string_view::npos; at = json.find(kUri)) {
    changed.append(json.substr(0, at + kUri.size())).append(prefix);
    json.remove_prefix(at + kUri.size());
  }
  return changed.append(json);
}

Result<Losses> write_tileset(const SceneData& scene, const std::filesystem::path& path, const SaveOptions& options) {
  CAIRN_ASSIGN(const auto plan, ExportPlan::make(scene, path, options, std::numeric_limits<int>::max()));
  CAIRN_TRY(check_losses(plan->losses(), path, options));
  // If this fails, so does the next step, which says why.
  const NewFolders folders(path.parent_path());
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists(options)));
  CAIRN_ASSIGN(const auto sidecars, Sidecars::create(path, if_exists(options)));
  CAIRN_ASSIGN(const std::string stem, sidecars->claim_stem(path.stem().string(), "_tiles"));
  const std::string folder = stem + "_tiles";
  TilesetWriter writer(*plan, *sidecars, folder);
  CAIRN_ASSIGN(Branches tops, writer.write_world());
  CAIRN_TRY(writer.write_objects(tops));

  // The geometric error of showing nothing is the size of the whole scene.
  Branch root = make_branch({}, "", 0, "ADD", tops);
  const double error =
      glm::distance(root.extent.low, root.extent.high) + writer.error_of(plan->world().levels.back().subject.tier);
  root = tops.size() == 1 ? tops.front() : make_branch({}, "", error, "ADD", tops);
  CAIRN_TRY(Meter(options.progress, 1).advance(1));
  CAIRN_TRY(sidecars->commit(file, [&](const std::string& prefix) {
    return fmt::format("{{\"asset\":{{\"version\":\"1.1\"}},\"geometricError\":{},\"root\":\n{}}}\n", error,
                       with_uri_prefix(root.json, prefix));
  }));
  sidecars->remove_stale(folder, is_tile_name);
  return plan->losses();
}

}  // namespace

Format tileset_format() { return {.name = "3d-tiles", .extension = ".json", .write_mesh = write_tileset}; }

}  // namespace cairn
