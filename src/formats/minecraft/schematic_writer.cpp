#include "formats/minecraft/schematic_writer.hpp"

#include <algorithm>
#include <tuple>

#include "base/losses.hpp"
#include "formats/common/written_part.hpp"
#include "formats/minecraft/data_translation.hpp"
#include "formats/minecraft/listed_air.hpp"
#include "formats/vox/vox_settings.hpp"
#include "store/new_world.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::int64_t kLongestSide = 0xFFFF;
constexpr std::uint64_t kMostSchematicCells = std::uint64_t{1} << 29;

Box box_to_write(const WorldState& world, const Index& index, const SaveOptions& options) {
  if (options.region) return options.region->at_tier(options.tier);
  const MinecraftSource& source = world.source.minecraft;
  const bool has_margins = options.tier == 0 && !is_whole_world(source) && !source.extent.empty();
  return has_margins ? source.extent.joined(index.bounds()) : index.bounds();
}

/// Returns nothing if the result is too far away for other programs, and for Cairn's reader.
std::optional<Vec3i> within_reach(Vec3l vector) {
  constexpr std::int64_t kFarthest = 1 << 29;
  const bool is_near = std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)}) < kFarthest;
  return is_near ? std::optional(Vec3i(vector)) : std::nullopt;
}

}  // namespace

Result<SchematicSource> SchematicSource::open(const WorldState& world, const std::filesystem::path& path,
                                              const SaveOptions& options) {
  CAIRN_ASSIGN(const Index* index, world.tier(options.tier));
  Box box = box_to_write(world, *index, options);
  if (box.empty()) box = {Vec3i(0), Vec3i(0)};  // Other programs expect at least one cell.
  const Vec3l size = Vec3l(box.max) - Vec3l(box.min) + Vec3l(1);
  const std::uint64_t most_cells = std::min(kMostSchematicCells, world.memory_cap / 2);
  if (std::max({size.x, size.y, size.z}) > kLongestSide || std::cmp_greater(size.x * size.y * size.z, most_cells)) {
    return fail(ErrorCode::too_large,
                "{}: {} x {} x {} blocks pass the limits for a {} of {} a side and, under this memory cap, {} in "
                "all; choose a smaller part with SaveOptions::region",
                path.string(), size.x, size.y, size.z, path.extension().string(), kLongestSide, most_cells);
  }
  CAIRN_ASSIGN(const int target, choose_target(options.minecraft, world.source, world.materials()));
  CAIRN_ASSIGN(BlockMapper mapper, BlockMapper::create(world.materials(), options.minecraft, target));
  SchematicSource source(world, options, *index, std::move(mapper));
  source.path_ = path;
  source.target_ = target;
  source.box_ = box;
  CAIRN_TRY(source.count_blocks());
  if (options.tier == 0) CAIRN_TRY(source.gather_metadata());
  return source;
}

std::optional<Vec3i> SchematicSource::paste_offset() const {
  std::optional<Vec3i> anchor = world_->source.minecraft.anchor;
  // A litematic is placed about its origin.
  if (!anchor && came_from(*world_, "litematic")) anchor = Vec3i(0);
  return anchor && options_->tier == 0 ? within_reach(Vec3l(box_.min) - Vec3l(*anchor)) : std::nullopt;
}

std::optional<Vec3i> SchematicSource::corner_in_save() const {
  const MinecraftSource& source = world_->source.minecraft;
  const std::optional<Vec3i> origin = is_whole_world(source) ? Vec3i(0) : source.copied_from;
  return origin && options_->tier == 0 ? within_reach(Vec3l(box_.min) + Vec3l(*origin)) : std::nullopt;
}

void SchematicSource::lose_tints() { add_loss(losses_, "biome_tints", mapper_.tinted_blocks()); }

void SchematicSource::place_corner_at(Vec3i corner) {
  if (corner != box_.min && !options_->region) losses_["position"] = 1;
}

Result<void> SchematicSource::for_each_row(const RowVisitor& visit, bool reports_progress) {
  return read_rows(false, visit, reports_progress);
}

Result<void> SchematicSource::read_rows(bool is_counting, const RowVisitor& visit, bool reports_progress) {
  const ProgressRange progress{options_->progress, "writing"};
  std::vector<std::uint32_t> row(size().x);
  for (int y = 0; y < size().y; ++y) {
    if (reports_progress) CAIRN_TRY(progress.report(y + (is_counting ? 0 : size().y), 2.0 * size().y));
    for (int z = 0; z < size().z; ++z) {
      CAIRN_TRY(read_row(box_.min + Vec3i(0, y, z), is_counting, row));
      CAIRN_TRY(visit({0, y, z}, row));
    }
  }
  return {};
}

Result<void> SchematicSource::read_row(Vec3i first, bool is_counting, std::span<std::uint32_t> row) {
  for (int x = 0; x < std::ssize(row);) {
    CAIRN_ASSIGN(const Chunk chunk, index_->chunk(chunk_of(first + Vec3i(x, 0, 0))));
    const int end = std::min(static_cast<int>(row.size()), x + kChunkSize - ((first.x + x) & (kChunkSize - 1)));
    if (chunk.is_same(Chunk())) {
      std::fill(row.begin() + std::exchange(x, end), row.begin() + end, 0);
      continue;
    }
    for (; x < end; ++x) {
      const Vec3i cell = first + Vec3i(x, 0, 0);
      Voxel voxel = chunk.at(cell);
      if (voxel.is_uncolored()) {
        CAIRN_ASSIGN(voxel, columns_.surface(cell));
      }
      row[x] = is_counting ? mapper_.add(voxel, cell) : mapper_.number(voxel, cell);
    }
  }
  return {};
}

Result<void> SchematicSource::count_blocks() {
  CAIRN_TRY(read_rows(true, [&](Vec3i /*first*/, std::span<const std::uint32_t> row) {
    counts_.resize(palette().size());
    for (const std::uint32_t number : row) ++counts_[number];
    return Result<void>();
  }));
  losses_ = mapper_.losses();
  return {};
}

Result<void> SchematicSource::hold(std::size_t bytes) {
  held_bytes_ += bytes + 2 * sizeof(Entity);
  if (held_bytes_ <= world_->memory_cap / 3) return {};
  return fail(ErrorCode::too_large,
              "{}: the block entities and entities pass a third of the memory cap; raise OpenOptions::max_memory, or "
              "choose a smaller part with SaveOptions::region",
              path_.string());
}

Result<void> SchematicSource::gather_metadata() {
  CAIRN_TRY(
      for_each_block_entity(world_->tree(Metadata::block_entities), box_, [&](const BlockEntity& each) -> Result<void> {
        std::uint32_t number = 0;
        CAIRN_TRY(read_row(each.cell, false, {&number, 1}));
        // A block entity in the air would belong to whatever is there when it is pasted.
        if (number == 0) add_loss(losses_, "block_entities", each.is_blank ? 0 : 1);
        if (number == 0) return {};
        CAIRN_ASSIGN(const std::optional<NbtValue> nbt,
                     translate_block_entity(each, palette()[number], target_, losses_));
        if (!nbt) return {};
        return hold(
            block_entities_.emplace_back(BlockEntity{each.cell - box_.min, target_, each.is_blank, nbt->bytes()})
                .nbt.size());
      }));
  std::ranges::sort(block_entities_, {},
                    [](const BlockEntity& each) { return std::tuple(each.cell.y, each.cell.z, each.cell.x); });

  // An item frame on an outer wall lies outside the bounds of the blocks.
  const Box region = options_->region.value_or(Box::everywhere());
  return for_each_entity(world_->tree(Metadata::entities), region, [&](const Entity& each) -> Result<void> {
    CAIRN_ASSIGN(const std::optional<NbtValue> nbt, translate_entity(each, target_, losses_));
    if (!nbt) return {};
    return hold(entities_.emplace_back(Entity{each.position - Vec3d(box_.min), target_, nbt->bytes()}).nbt.size());
  });
}

Result<Losses> write_schematic(const WorldState& world, const std::filesystem::path& path, const SaveOptions& options,
                               Result<void> (*write)(SchematicSource&, NbtStream&)) {
  CAIRN_ASSIGN(SchematicSource source, SchematicSource::open(world, path, options));
  Losses& losses = source.losses();
  if (write != write_structure) {
    CAIRN_ASSIGN(const std::uint64_t air, ListedAir(source).count_wanted(source));
    add_loss(losses, "structure_voids", source.counts()[0] - air);
  }
  if (world.source.camera) losses["camera"] = 1;
  if (has_own_lighting(world.source)) losses["render_settings"] = 1;
  if (options.metres_per_voxel.value_or(world.metres_per_voxel) != 1) losses["metres_per_voxel"] = 1;
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists(options)));
  NbtStream out(file);
  CAIRN_TRY(write(source, out));
  CAIRN_TRY(out.finish());
  CAIRN_TRY((ProgressRange{options.progress, "writing"}.report(1, 1)));
  CAIRN_TRY(file.commit());
  return losses;
}

Result<void> append_compound(NbtStream& out, const NbtValue& compound) {
  // A root compound starts with its type and the length of its empty name.
  constexpr std::ptrdiff_t kRootHeader = 3;
  const std::vector<std::uint8_t> root = compound.bytes();
  out.bytes().insert(out.bytes().end(), root.begin() + kRootHeader, root.end());
  return out.drain();
}

Result<void> write_palette_list(NbtStream& out, std::string_view name, const SchematicSource& source) {
  out.start_list(name, NbtType::compound, source.palette().size());
  for (const BlockState& state : source.palette())
    CAIRN_TRY(append_compound(out, block_state_tag(state, source.target())));
  return {};
}

NbtValue vector_list(NbtType type, Vec3d vector) {
  NbtValue list = NbtValue::of_list({});
  for (int axis = 0; axis < 3; ++axis) {
    list.children.push_back(type == NbtType::float64
                                ? NbtValue::of_real(type, vector[axis])
                                : NbtValue::of_integer(type, static_cast<std::int64_t>(vector[axis])));
  }
  return list;
}

}  // namespace cairn::minecraft
