// Writes a world into a copy of a save, or into a new one.

#include <xxhash.h>

#include <glm/common.hpp>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/common/cursor.hpp"
#include "formats/formats.hpp"
#include "formats/minecraft/level_file.hpp"
#include "formats/minecraft/region_file.hpp"
#include "formats/minecraft/save_layout.hpp"
#include "formats/minecraft/save_writer/chunk_layout.hpp"
#include "formats/minecraft/save_writer/new_level.hpp"
#include "formats/minecraft/save_writer/region_patch.hpp"
#include "formats/vox/vox_settings.hpp"
#include "world/column_reader.hpp"
#include "world/from_tier.hpp"

namespace cairn {
namespace minecraft {
namespace {

namespace fs = std::filesystem;

/// The game keeps its world border within this many blocks of the origin.
constexpr std::int64_t kWorldBorder = 29'999'984;

/// One call of `write_minecraft_save`.
class SaveWriter {
 public:
  SaveWriter(const Scene& scene, fs::path output, const SaveOptions& options)
      : scene_(scene), output_(std::move(output)), options_(options) {}

  Result<WrittenSave> write_copy(const SaveBase& base) {
    CAIRN_TRY(choose_part());
    const MinecraftSource& source = world_.source.minecraft;
    OpenOptions reading{.minecraft = {.dimension = base.dimension.empty() ? source.dimension : base.dimension}};
    // With no name, a server's folder for one dimension serves as well as a whole save.
    if (reading.minecraft.dimension == "overworld") reading.minecraft.dimension.clear();
    CAIRN_ASSIGN(SaveLayout layout, named(base.path, SaveLayout::of(base.path, reading)));
    if (!layout.folder) {
      return fail(ErrorCode::invalid_argument, "{}: the base must be a save's folder, not one of its region files",
                  base.path.string());
    }
    const bool is_zipped = layout.folder->tree->is_zipped();
    fs::path root = is_level_file(base.path) ? (fs::current_path() / base.path).parent_path() : base.path;
    CAIRN_ASSIGN(const std::optional<LockFile> lock, is_zipped ? std::nullopt : lock_against_game(root));
    CAIRN_ASSIGN(const auto draft, SaveDraft::create(output_, root, options_.overwrite));
    if (is_zipped) {
      CAIRN_TRY(draft->unpack(layout.home.value_or(*layout.folder), {options_.progress, "unpacking", 0, 0.5}));
      root = draft->path();
      CAIRN_ASSIGN(layout, SaveLayout::of(root, reading));
    }

    CAIRN_ASSIGN(const DimensionFolders folders, folders_of(layout, root, base.path));
    CAIRN_ASSIGN(const Base found, inspect(layout, base.path));
    CAIRN_ASSIGN(const bool is_own, came_from(found, layout.dimension, base.path));
    // What the import left out is still in its own save.
    CAIRN_TRY(count_what_is_left_out(!is_own, is_own));
    CAIRN_ASSIGN(const WorldEdits edits,
                 WorldEdits::of(world_, is_own ? WorldEdits::Baseline::import : WorldEdits::Baseline::other_save));
    const PatchSettings settings{.materials = world_.materials(),
                                 .options = options_.minecraft,
                                 .data_version = found.data_version,
                                 .is_overworld = layout.dimension.empty() || layout.dimension == "overworld",
                                 .known = is_own ? source.extent : Box{},
                                 .knows_data = source.data_version != 0};
    const double start = is_zipped ? 0.5 : 0;
    CAIRN_ASSIGN(const PatchTotals totals,
                 patch_regions(edits, settings, folders, *draft, {options_.progress, "chunks", start, start + 0.5}));
    CAIRN_TRY(judge(totals, base.path));
    warn_of_surprises(totals, is_own);
    if (!is_zipped) CAIRN_TRY(draft->copy_all(root, {options_.progress, "copying", 0.5, 1}));
    CAIRN_TRY(draft->commit());
    return WrittenSave{totals.changed_chunks, lost_};
  }

  Result<WrittenSave> write_new() {
    CAIRN_TRY(choose_part());
    CAIRN_ASSIGN(const int version, choose_target(options_.minecraft, Internals::snapshot(world_)));
    const SectionRange range = SectionRange::usual(true, version);
    CAIRN_ASSIGN(const Vec3i offset, offset_to_fit(range, version));
    CAIRN_TRY(count_what_is_left_out(true, true));
    if (offset != Vec3i(0)) {
      add_loss(lost_, "position");
      warn(fmt::format("{}: the world was moved by {},{},{} to fit", output_.string(), offset.x, offset.y, offset.z));
    }
    CAIRN_ASSIGN(const auto draft, SaveDraft::create(output_, {}, options_.overwrite));
    NewLevel level{.name = draft->output().filename().string(), .data_version = version};
    level.seed = static_cast<std::int64_t>(
        XXH3_64bits_withSeed(level.name.data(), level.name.size(), world_.tiers[0].voxel_count()));
    CAIRN_TRY(choose_spawn(offset, level));
    CAIRN_ASSIGN(const WorldEdits edits, WorldEdits::of(world_, WorldEdits::Baseline::new_save, offset));
    const PatchSettings settings{
        .materials = world_.materials(), .options = options_.minecraft, .data_version = version};
    fs::create_directories(draft->path() / level.regions());
    CAIRN_ASSIGN(const PatchTotals totals, patch_regions(edits, settings, {draft->path(), level.regions()}, *draft,
                                                         {options_.progress, "chunks"}));
    CAIRN_TRY(judge(totals, output_));
    CAIRN_TRY(level.write(draft->path()));
    CAIRN_TRY(draft->commit());
    return WrittenSave{totals.changed_chunks, lost_};
  }

 private:
  struct Base {
    int data_version = 0;
    std::uint32_t seed_hash = 0;
  };

  void warn(const std::string& message) const {
    if (options_.warn) options_.warn(message);
  }

  Result<void> choose_part() {
    if (options_.shard || options_.mesh != MeshExportOptions{}) {
      return fail(ErrorCode::invalid_argument, "{}: the options for shards and for meshes do not apply to a save",
                  output_.string());
    }
    Snapshot part = scene_.world();
    CAIRN_TRY(Internals::state(part).tier(options_.tier));
    if (part.is_endless() && !options_.region)
      return fail(ErrorCode::too_large, "{}: this world is endless; give a region to write", output_.string());
    if (options_.region) {
      CAIRN_ASSIGN(part, part.cropped(*options_.region));
    }
    if (options_.tier != 0) {
      CAIRN_ASSIGN(lost_, metadata_losses(Internals::state(part), Box::everywhere()));
    }
    world_ = from_tier(Internals::state(part), options_.tier);
    return {};
  }

  Result<void> count_what_is_left_out(bool counts_reading, bool holds_biomes) {
    if (counts_reading) add_losses(lost_, lost_in_reading(scene_.world()));
    add_loss(lost_, "objects", scene_.object_count());
    add_loss(lost_, "lights", scene_.lights().size());
    add_loss(lost_, "camera", world_.source.camera ? 1 : 0);
    add_loss(lost_, "render_settings", has_own_lighting(world_.source) ? 1 : 0);
    add_loss(lost_, "metres_per_voxel", world_.metres_per_voxel != 1 ? 1 : 0);
    CAIRN_ASSIGN(
        const Losses metadata,
        metadata_losses(world_, Box::everywhere(), {.block_entities = true, .entities = true, .biomes = holds_biomes}));
    add_losses(lost_, metadata);
    return check_losses(lost_, output_, options_);
  }

  static Result<DimensionFolders> folders_of(const SaveLayout& layout, const fs::path& root, const fs::path& given) {
    const std::string regions = layout.folder ? layout.folder->path() : "";
    const fs::path relative =
        fs::absolute(regions).lexically_normal().lexically_proximate(fs::absolute(root).lexically_normal());
    if (*relative.begin() != "..")
      return DimensionFolders{root, relative.has_filename() ? relative : relative.parent_path()};
    return fail(ErrorCode::invalid_argument,
                "{}: the server keeps that dimension in {}; give the folder that holds it as the base", given.string(),
                regions);
  }

  /// Returns the version of the first chunk that can be read, for a save with no level.dat.
  static int version_of_chunks(const SaveLayout& layout) {
    RecordParser parser;
    for (const FileTree::Entry& entry : layout.regions) {
      const RegionFile file(layout.folder ? layout.folder->tree->path_of(entry.name) : entry.name);
      for (const int slot : file.used_slots().value_or(std::vector<int>())) {
        const auto records = file.read({&slot, 1}, file.named_region());
        if (!records) continue;
        if (const Result<ChunkNbt> chunk = parser.parse(records->front())) return chunk->data_version();
      }
    }
    return 0;
  }

  Result<Base> inspect(const SaveLayout& layout, const fs::path& given) const {
    Base found;
    if (layout.home) {
      CAIRN_ASSIGN(const LevelFile level, LevelFile::read(*layout.home));
      found = {level.data_version(), level.seed_hash(*layout.home)};
    }
    if (found.data_version == 0) found.data_version = version_of_chunks(layout);
    if (found.data_version < kOldestTarget) {
      return fail(ErrorCode::unsupported,
                  "{}: Cairn writes saves from 1.13 on; open this one in a newer game, and use Optimize World",
                  given.string());
    }
    if (options_.minecraft.game_version.empty()) return found;
    CAIRN_ASSIGN(const int asked, parse_game_version(options_.minecraft.game_version));
    if (asked == found.data_version) return found;
    return fail(ErrorCode::invalid_argument,
                "{}: the save is of {}, so MinecraftWriteOptions::game_version cannot be {}", given.string(),
                release_name(found.data_version), options_.minecraft.game_version);
  }

  /// Returns whether the world counts as an import of the base, so that only its edits are written.
  Result<bool> came_from(const Base& base, const std::string& dimension, const fs::path& given) const {
    // `world_` forgets its import if it is a coarser tier.
    const MinecraftSource source = scene_.world().source().minecraft;
    if (!source.is_save) return false;
    if (source.seed_hash != base.seed_hash && source.seed_hash != 0 && base.seed_hash != 0) {
      warn(fmt::format("{}: the world was imported from another save, so all its blocks are written", given.string()));
      return false;
    }
    if (options_.tier != 0) {
      return fail(ErrorCode::invalid_argument,
                  "{}: the world was imported from this save, and a smaller copy would overwrite what is there; leave "
                  "out SaveOptions::tier",
                  given.string());
    }
    if (!source.dimension.empty() && !dimension.empty() && dimension != source.dimension) {
      return fail(ErrorCode::invalid_argument,
                  "{}: the world was imported from the {}, so its edits cannot go into the {}", given.string(),
                  source.dimension, dimension);
    }
    return true;
  }

  Result<void> judge(const PatchTotals& totals, const fs::path& save) {
    if (totals.conflicts != 0) {
      return fail(ErrorCode::invalid_argument,
                  "{}: both the save and the world have changed since the import: {}{}. Undo that edit, or import the "
                  "save again",
                  save.string(), totals.first_conflict,
                  totals.conflicts > 1
                      ? fmt::format(", and there are at least {} more", with_commas(totals.conflicts - 1))
                      : "");
    }
    add_losses(lost_, totals.lost);
    add_loss(lost_, "biomes", totals.missing_biomes.size());
    return check_losses(lost_, output_, options_);
  }

  void warn_of_surprises(const PatchTotals& totals, bool is_own) const {
    if (totals.new_chunks != 0) {
      warn(fmt::format("{}: {} of the chunks had not been generated, and now hold only the world's blocks",
                       output_.string(), with_commas(totals.new_chunks)));
    }
    if (totals.changed_chunks == 0 && is_own) {
      warn(
          fmt::format("{}: no chunk changed, because only edits are written to the save that a world came from. If it "
                      "came from another, export a schematic and stamp that",
                      output_.string()));
    }
    if (totals.replaced_unseen != 0 && is_own) {
      warn(fmt::format("{}: {} of the blocks that were replaced lie outside what was imported", output_.string(),
                       with_commas(totals.replaced_unseen)));
    }
  }

  Result<Vec3i> offset_to_fit(SectionRange range, int version) const {
    const Box& bounds = world_.tiers[0].bounds();
    if (bounds.empty())
      return fail(ErrorCode::invalid_argument, "{}: there are no voxels to make a save of", output_.string());
    const Vec3l lowest(-kWorldBorder, 16 * range.lowest, -kWorldBorder);
    const Vec3l highest(kWorldBorder - 1, 16 * range.highest + 15, kWorldBorder - 1);
    const Vec3l size = Vec3l(bounds.max) - Vec3l(bounds.min) + Vec3l(1);
    Vec3i offset(0);
    for (int axis = 0; axis < 3; ++axis) {
      if (bounds.min[axis] >= lowest[axis] && bounds.max[axis] <= highest[axis]) continue;
      const std::int64_t room = axis == 1 ? highest.y - lowest.y + 1 : kWorldBorder - kChunkSize;
      if (size[axis] > room || bounds.min[axis] < -Box::everywhere().max.x + 4096) {
        return fail(ErrorCode::too_large,
                    "{}: {} x {} x {} blocks do not fit a world of {}, where they may be {} {}; choose a part with "
                    "SaveOptions::region, or a coarser SaveOptions::tier",
                    output_.string(), size.x, size.y, size.z, release_name(version), with_commas(room),
                    axis == 1 ? "high" : "wide");
      }
      const std::int64_t height =
          std::clamp<std::int64_t>(bounds.min.y, lowest.y, highest.y + 1 - std::min(size.y, room));
      offset[axis] = axis == 1 ? static_cast<int>(height - bounds.min.y) : -(bounds.min[axis] & -kChunkSize);
    }
    return offset;
  }

  /// A save's own spawn stays if it is within the world. Otherwise it is south of the world, and faces it.
  Result<void> choose_spawn(Vec3i offset, NewLevel& level) const {
    const Box& bounds = world_.tiers[0].bounds();
    const std::optional<Vec3i>& own = world_.source.minecraft.spawn;
    if (own && Box{bounds.min, bounds.max + Vec3i(0, 1, 0)}.contains(*own)) {
      level.spawn = *own + offset;
      return {};
    }
    // It is level with the ground at the middle of that side.
    const int x = bounds.min.x + (bounds.max.x - bounds.min.x) / 2;
    ColumnReader columns(world_.tiers[0]);
    CAIRN_ASSIGN(const std::optional<int> ground, columns.solid_at_or_below({x, bounds.max.y, bounds.max.z}));
    level.spawn = Vec3i(x, ground.value_or(bounds.min.y), bounds.max.z) + offset + Vec3i(0, ground ? 1 : 0, 3);
    level.yaw = 180;
    return {};
  }

  const Scene& scene_;
  fs::path output_;
  const SaveOptions& options_;
  WorldState world_;
  Losses lost_;
};

/// Turns the exceptions of std::filesystem into errors.
template <typename Write>
Result<WrittenSave> catching_file_errors(const fs::path& folder, const Write& write) {
  try {
    return write();
  } catch (const fs::filesystem_error& error) {
    const bool is_draft = error.path1().string().find(".cairn-") != std::string::npos;
    return fail(ErrorCode::io, "{}: {}", (is_draft || error.path1().empty() ? folder : error.path1()).string(),
                error.code().message());
  }
}

}  // namespace
}  // namespace minecraft

Result<WrittenSave> write_minecraft_save(const Scene& scene, const std::filesystem::path& folder, const SaveBase& base,
                                         const SaveOptions& options) {
  return minecraft::catching_file_errors(
      folder, [&] { return minecraft::SaveWriter(scene, folder, options).write_copy(base); });
}

Result<WrittenSave> write_minecraft_save(const Scene& scene, const std::filesystem::path& folder,
                                         const SaveOptions& options) {
  return minecraft::catching_file_errors(folder,
                                         [&] { return minecraft::SaveWriter(scene, folder, options).write_new(); });
}

}  // namespace cairn
