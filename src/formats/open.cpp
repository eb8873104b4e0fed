#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/common/cursor.hpp"
#include "formats/common/dense.hpp"
#include "formats/foreign.hpp"
#include "formats/formats.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/npy/npy_values.hpp"
#include "formats/original.hpp"
#include "formats/unpack.hpp"
#include "formats/vxl/slabs.hpp"
#include "lod/ladder.hpp"
#include "store/world_file.hpp"
#include "voxelize/triangles.hpp"

namespace cairn {
namespace {

Result<void> check_stored_rule(LodRule stored, const OpenOptions& options) {
  if (options.lod_rule.value_or(stored) == stored) return {};
  return fail(ErrorCode::invalid_argument, "a .cairn world keeps its LOD rule, and this one's is {}",
              stored == LodRule::majority ? "majority" : "silhouette");
}

/// Makes a world of the full-detail voxels that a reader made, or of all the tiers of a .cairn world.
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

Result<WorldState> read_unpacked(const Unpacked& file, const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_TRY(Store::check_cap(options.max_memory));
  ResourceBudget budget(options.max_memory);
  if (file.zip_format != nullptr) return file.zip_format->read_zip(file.zip, options);
  if (file.zip == nullptr)
    return read_any_format(file.format, file.content.bytes(), {path, options, budget, nullptr, file.content});
  OpenOptions within = options;
  within.warn = [&](const std::string& message) { Reading{path, options, budget}.warn(message); };
  const std::filesystem::path entry = file.entry;
  CAIRN_ASSIGN(WorldState state, named(entry, read_any_format(file.format, file.content.bytes(),
                                                              {entry, within, budget, file.zip.get(), file.content})));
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

Result<World> open_by_path(const Format& format, const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_ASSIGN(Opened opened, format.open_path(path, options));
  World* stored = std::get_if<World>(&opened);
  if (stored == nullptr) return finish_file(std::get<WorldState>(std::move(opened)), path, options);
  CAIRN_TRY(named(path, check_stored_rule(stored->snapshot().lod_rule(), options)));
  return std::move(*stored);
}

Result<Unpacked> load_unpacked(const std::filesystem::path& path, const OpenOptions& options) {
  const std::uint64_t limit = std::max(kMaxFileBytes, longest_file(peek_file(path, 4096)));
  CAIRN_ASSIGN(FileContent content, FileContent::load(path, limit, most_held_bytes(options)));
  return named(path, unpack(std::move(content), options));
}

/// This frees the file's bytes before it builds the coarser tiers.
Result<World> open_unpacked(Unpacked file, const std::filesystem::path& path, const OpenOptions& options) {
  CAIRN_ASSIGN(WorldState state, named(path, read_unpacked(file, path, options)));
  file.zip.reset();
  file = {};
  return finish_file(std::move(state), path, options);
}

Result<Snapshot> as_snapshot(const World& world) { return world.snapshot(); }
Result<Scene> as_scene(const World& world) { return Scene(world.snapshot()); }

bool has_original(const Unpacked& file) { return file.format != nullptr && file.format->read_original != nullptr; }

Result<Original> open_original(Unpacked file, const std::filesystem::path& path, const OpenOptions& options) {
  if (!has_original(file)) {
    CAIRN_ASSIGN(const World world, open_unpacked(std::move(file), path, options));
    return Original{world.snapshot()};
  }
  const Result<Snapshot> still = open_unpacked(file, path, options).and_then(as_snapshot);
  ResourceBudget budget(options.max_memory);
  return read_original(*file.format, still, {path, options, budget, nullptr, file.content},
                       std::make_shared<KeptMemory>(options));
}

}  // namespace

Result<World> open(const std::filesystem::path& path, const OpenOptions& options) {
  if (const Format* format = find_format(&Format::recognize_path, path, options))
    return open_by_path(*format, path, options);
  CAIRN_ASSIGN(Unpacked file, load_unpacked(path, options));
  return open_unpacked(std::move(file), path, options);
}

Result<Scene> open_scene(const std::filesystem::path& path, const OpenOptions& options) {
  if (const Format* format = find_format(&Format::recognize_path, path, options))
    return open_by_path(*format, path, options).and_then(as_scene);
  CAIRN_ASSIGN(Unpacked file, load_unpacked(path, options));
  if (file.zip == nullptr && file.format != nullptr && file.format->read_scene != nullptr)
    return named(path, file.format->read_scene(file.content.bytes(), path, options));
  CAIRN_ASSIGN(Original original, open_original(std::move(file), path, options));
  Scene scene(original.still);
  if (original.animation != nullptr) CAIRN_TRY(named(path, scene.set_world_animation(original.animation)));
  if (original.file) keep_world_file(scene, std::move(*original.file));
  return scene;
}

Result<std::shared_ptr<const Animation>> open_animation(const std::filesystem::path& path, const OpenOptions& options) {
  if (const Format* format = find_format(&Format::recognize_path, path, options)) {
    CAIRN_ASSIGN(const World world, open_by_path(*format, path, options));
    return flipbook({world.snapshot()});
  }
  CAIRN_ASSIGN(Unpacked file, load_unpacked(path, options));
  CAIRN_ASSIGN(const Original original, open_original(std::move(file), path, options));
  if (original.animation != nullptr) return original.animation;
  return flipbook({original.still});
}

Result<Original> with_frames(const std::filesystem::path& path, const Result<Snapshot>& still,
                             const OpenOptions& options, const std::shared_ptr<KeptMemory>& memory) {
  std::error_code ignored;
  const bool may_have_frames =
      still ? lost_in_reading(*still).contains("later_frames") : still.error().code == ErrorCode::unsupported;
  if (may_have_frames && is_regular_file(path, ignored)) {
    if (const Result<Unpacked> file = load_unpacked(path, options); file && has_original(*file)) {
      ResourceBudget budget(options.max_memory);
      return read_original(*file->format, still, {path, options, budget, nullptr, file->content}, memory);
    }
  }
  if (!still) return tl::unexpected(still.error());
  return Original{*still};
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
