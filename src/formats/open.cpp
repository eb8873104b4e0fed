#include "formats/open.hpp"

#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/common/cursor.hpp"
#include "formats/common/dense.hpp"
#include "formats/foreign.hpp"
#include "formats/formats.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/region_file.hpp"
#include "formats/minecraft/save_folder.hpp"
#include "formats/minecraft/save_import.hpp"
#include "formats/npy/npy_values.hpp"
#include "formats/unpack.hpp"
#include "formats/vxl/slabs.hpp"
#include "lod/ladder.hpp"
#include "store/stored_history.hpp"
#include "store/world_file.hpp"
#include "voxelize/triangles.hpp"

namespace cairn {
namespace {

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

Result<WorldState> read_plain(Bytes bytes, const Reading& reading) {
  Result<WorldState> state = read_any_format(bytes, reading);
  // A region file has no signature, and its table may be what is damaged.
  const bool named_so = !state && state.error().code == ErrorCode::unsupported &&
                        minecraft::has_region_name(reading.path) && std::ranges::count(bytes, 0) > 0 &&
                        bytes.size() >= minecraft::kRegionHeaderBytes;
  return !state && (named_so || minecraft::is_region(bytes)) ? minecraft::read_region(bytes, reading) : state;
}

Result<WorldState> read_unpacked(const Unpacked& file, const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_TRY(Store::check_cap(options.max_memory));
  ResourceBudget budget(options.max_memory);
  if (file.holds_save) return minecraft::read_zipped_save(file.zip, options);
  if (file.zip == nullptr) return read_plain(file.content.bytes(), {path, options, budget, nullptr, file.content});
  OpenOptions within = options;
  within.warn = [&](const std::string& message) { Reading{path, options, budget}.warn(message); };
  const std::filesystem::path entry = file.entry;
  CAIRN_ASSIGN(WorldState state,
               named(entry, read_plain(file.content.bytes(), {entry, within, budget, file.zip.get(), file.content})));
  add_losses(state.source.skipped, file.skipped);
  return state;
}

Result<World> finish_file(WorldState state, const std::filesystem::path& path, const OpenOptions& options) {
  if (const std::string unknown = minecraft::describe_unknown_blocks(state.materials());
      !unknown.empty() && options.warn) {
    options.warn(fmt::format("{}: {}", path.string(), unknown));
  }
  return named(path, finish_world(std::move(state), options));
}

}  // namespace

Result<std::variant<World, FileContent>> open_unless_scene(const std::filesystem::path& path,
                                                           const OpenOptions& options) {
  if (WorldFile::is_database_file(path)) {
    CAIRN_ASSIGN(World stored, named(path, open_in_place(path, options)));
    return stored;
  }
  WorldState state;
  if (options.entry.empty() && is_minecraft_save(path)) {
    CAIRN_ASSIGN(state, minecraft::read_save(path, options));
  } else {
    const std::uint64_t limit = std::max(kMaxFileBytes, longest_file(peek_file(path, 4096)));
    CAIRN_ASSIGN(FileContent content, FileContent::load(path, limit, most_held_bytes(options)));
    CAIRN_ASSIGN(const Unpacked file, named(path, unpack(std::move(content), options)));
    if (file.zip == nullptr && is_scene(file.content.bytes())) return file.content;
    CAIRN_ASSIGN(state, named(path, read_unpacked(file, path, options)));
  }
  CAIRN_ASSIGN(World world, finish_file(std::move(state), path, options));
  return world;
}

Result<World> open(const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_ASSIGN(auto opened, open_unless_scene(path, options));
  if (World* world = std::get_if<World>(&opened)) return std::move(*world);
  return fail(ErrorCode::unsupported, "{}: {}", path.string(), describe_foreign(std::get<FileContent>(opened).bytes()));
}

Result<World> from_file_bytes(Bytes bytes, const OpenOptions& options) {
  CAIRN_ASSIGN(const Unpacked file, unpack(FileContent::borrow(bytes), options));
  CAIRN_ASSIGN(WorldState state, read_unpacked(file, {}, options));
  return finish_world(std::move(state), options);
}

Result<World> from_triangles(TriangleMesh mesh, const OpenOptions& options) {
  CAIRN_ASSIGN(WorldState state, voxelizer::voxelize(std::move(mesh), options));
  return finish_world(std::move(state), options);
}

Result<World> from_slabs(Bytes columns, SlabSize size, const OpenOptions& options) {
  ResourceBudget budget(options.max_memory);
  CAIRN_ASSIGN(WorldState state, read_slabs(Cursor(columns), size, {{}, options, budget}));
  return finish_world(std::move(state), options);
}

Result<World> from_rgba(Bytes rgba, Vec3i size, Vec3i origin, const OpenOptions& options) {
  if (std::min({size.x, size.y, size.z}) < 0 || dense_bytes(size) != static_cast<double>(rgba.size())) {
    return fail(ErrorCode::invalid_argument, "{} bytes are not 4 for each of {} x {} x {} voxels",
                with_commas(rgba.size()), size.x, size.y, size.z);
  }
  if (rgba.empty()) return finish_world({}, options);
  const Vec3l last = Vec3l(origin) + Vec3l(size) - Vec3l(1);
  if (last != Vec3l(Vec3i(last))) return fail(ErrorCode::too_large, "the array reaches past 32-bit coordinates");
  ResourceBudget budget(options.max_memory);
  const NpyLayout layout{size, {std::int64_t{4} * size.y * size.z, std::int64_t{4} * size.z, 4}, 4, 1};
  CAIRN_ASSIGN(WorldState state, read_byte_colors(rgba, layout, origin, {{}, options, budget}));
  return finish_world(std::move(state), options);
}

}  // namespace cairn
