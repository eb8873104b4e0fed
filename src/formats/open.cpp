#include "formats/open.hpp"

#include "base/error.hpp"
#include "base/file.hpp"
#include "formats/dense.hpp"
#include "formats/foreign.hpp"
#include "formats/formats.hpp"
#include "formats/gzip.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/region_file.hpp"
#include "formats/minecraft/save_folder.hpp"
#include "formats/minecraft/save_import.hpp"
#include "formats/slabs.hpp"
#include "lod/ladder.hpp"
#include "store/stored_history.hpp"
#include "store/world_file.hpp"
#include "voxelize/triangles.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kMaxFileBytes = std::uint64_t{5} << 30;
constexpr int kMaxGzipLayers = 4;

Result<void> check_stored_rule(LodRule stored, const OpenOptions& options) {
  if (options.lod_rule.value_or(stored) == stored) return {};
  return fail(ErrorCode::invalid_argument, "a .cairn world keeps its LOD rule, and this one's is {}",
              stored == LodRule::majority ? "majority" : "silhouette");
}

Result<World> open_in_place(const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_TRY(Store::check_cap(options.max_memory));
  CAIRN_ASSIGN(auto history, stored_history(path, options.max_memory, options.history_bytes));
  CAIRN_TRY(check_stored_rule(history->snapshot().lod_rule(), options));
  return Internals::world(std::move(history));
}

/// Every other way in ends here, with the full-detail voxels that a reader made, or all the tiers of a .cairn world.
Result<World> finish_world(WorldState state, const OpenOptions& options) {
  CAIRN_TRY(Store::check_cap(options.max_memory));
  state.memory_cap = options.max_memory;
  if (state.tiers.size() > 1) {
    CAIRN_TRY(check_stored_rule(state.lod_rule, options));
  } else if (options.full_detail_only) {
    state.lod_rule = options.lod_rule.value_or(LodRule::silhouette);
  } else {
    CAIRN_ASSIGN(state, build_ladder(std::move(state), options.lod_rule.value_or(LodRule::silhouette)));
  }
  return World(Internals::snapshot(std::move(state)), options.history_bytes);
}

/// A file's bytes, or those of `inflated` if they are gzipped. `allowance` earns the file's size.
Result<Bytes> without_gzip(Bytes bytes, Buffer& inflated, Allowance& allowance) {
  allowance.earn(bytes.size());
  for (int layers = 0; is_gzip(bytes); ++layers) {
    if (layers == kMaxGzipLayers) {
      return fail(ErrorCode::too_large, "the file is gzipped more than the limit of {} times over", kMaxGzipLayers);
    }
    CAIRN_ASSIGN(inflated, gunzip(bytes, allowance));
    bytes = inflated;
  }
  return bytes;
}

Result<WorldState> read_plain(Bytes bytes, const Reading& reading) {
  Result<WorldState> state = read_any_format(bytes, reading);
  // A region file has no signature, and its table may be what is damaged.
  const bool named_so = !state && state.error().code == ErrorCode::unsupported &&
                        minecraft::has_region_name(reading.path) && std::ranges::count(bytes, 0) > 0 &&
                        bytes.size() >= minecraft::kRegionHeaderBytes;
  return !state && (named_so || minecraft::is_region(bytes)) ? minecraft::read_region(bytes, reading) : state;
}

Result<World> finish_file(WorldState state, const std::filesystem::path& path, const OpenOptions& options) {
  if (const std::string unknown = minecraft::describe_unknown_blocks(state.materials());
      !unknown.empty() && options.warn) {
    options.warn(fmt::format("{}: {}", path.string(), unknown));
  }
  return named(path, finish_world(std::move(state), options));
}

}  // namespace

Result<std::variant<World, Buffer>> open_unless_scene(const std::filesystem::path& path, const OpenOptions& options) {
  if (WorldFile::is_database_file(path)) {
    CAIRN_ASSIGN(World stored, named(path, open_in_place(path, options)));
    return stored;
  }
  WorldState state;
  if (is_minecraft_save(path)) {
    CAIRN_ASSIGN(state, minecraft::read_save(path, options));
  } else {
    Allowance allowance(options.max_memory);
    CAIRN_ASSIGN(Buffer file, read_file(path, kMaxFileBytes));
    CAIRN_ASSIGN(const Bytes bytes, named(path, without_gzip(file, file, allowance)));
    if (is_scene(bytes)) {
      CAIRN_TRY(named(path, allowance.parse_json(bytes)));
      return file;
    }
    CAIRN_ASSIGN(state, named(path, read_plain(bytes, {path, options, allowance})));
  }
  CAIRN_ASSIGN(World world, finish_file(std::move(state), path, options));
  return world;
}

Result<World> open(const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_ASSIGN(auto opened, open_unless_scene(path, options));
  if (World* world = std::get_if<World>(&opened)) return std::move(*world);
  return fail(ErrorCode::unsupported, "{}: {}", path.string(), describe_foreign(std::get<Buffer>(opened)));
}

Result<World> from_file_bytes(Bytes bytes, const OpenOptions& options) {
  Allowance allowance(options.max_memory);
  Buffer inflated;
  CAIRN_ASSIGN(bytes, without_gzip(bytes, inflated, allowance));
  CAIRN_ASSIGN(WorldState state, read_plain(bytes, {{}, options, allowance}));
  return finish_world(std::move(state), options);
}

Result<World> from_triangles(TriangleMesh mesh, const OpenOptions& options) {
  CAIRN_ASSIGN(WorldState state, voxelizer::voxelize(std::move(mesh), options));
  return finish_world(std::move(state), options);
}

Result<World> from_slabs(Bytes columns, SlabSize size, const OpenOptions& options) {
  Allowance allowance(options.max_memory);
  allowance.earn(columns.size());
  CAIRN_ASSIGN(WorldState state, read_slabs(Cursor(columns), size, allowance));
  return finish_world(std::move(state), options);
}

Result<World> from_rgba(Bytes rgba, Vec3i size, Vec3i origin, const OpenOptions& options) {
  Allowance allowance(options.max_memory);
  allowance.earn(rgba.size());
  CAIRN_ASSIGN(WorldState state, read_dense(rgba, size, origin, ArrayOrder::c, allowance));
  return finish_world(std::move(state), options);
}

}  // namespace cairn
