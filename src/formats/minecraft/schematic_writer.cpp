#include <libdeflate.h>

#include <cmath>
#include <map>
#include <unordered_map>

#include "base/error.hpp"
#include "base/srgb.hpp"
#include "base/wire.hpp"
#include "blocks/block_list.hpp"
#include "blocks/block_traits.hpp"
#include "formats/minecraft/schematics.hpp"
#include "nbt/nbt_writer.hpp"
#include "store/new_world.hpp"
#include "world/column_reader.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::int64_t kLongestSide = 0xFFFF;
constexpr std::uint64_t kMostSchematicCells = std::uint64_t{1} << 29;

constexpr std::string_view kDyeNames =
    "white light_gray gray black brown red orange yellow lime green cyan light_blue blue purple magenta pink";

/// These are full cubes that never change: none falls, melts, spreads or weathers.
constexpr std::string_view kBuildingBlocks =
    "stone smooth_stone andesite diorite granite deepslate blackstone tuff calcite coarse_dirt packed_mud mud clay "
    "sandstone red_sandstone terracotta bricks nether_bricks netherrack end_stone purpur_block prismarine "
    "dark_prismarine quartz_block snow_block packed_ice moss_block oak_planks spruce_planks birch_planks jungle_planks "
    "acacia_planks dark_oak_planks mangrove_planks cherry_planks crimson_planks warped_planks gold_block diamond_block "
    "emerald_block lapis_block amethyst_block waxed_copper_block waxed_oxidized_copper";

/// Finds the block that looks most like a colour, by distance in Oklab.
class NearestBlocks {
 public:
  NearestBlocks() {
    for (std::string_view rest = kBuildingBlocks; !rest.empty();) add(opaque_, std::string(take_until(rest, ' ')));
    for (std::string_view rest = kDyeNames; !rest.empty();) {
      const std::string dye(take_until(rest, ' '));
      for (const char* kind : {"_concrete", "_wool", "_terracotta"}) add(opaque_, dye + kind);
      add(glass_, dye + "_stained_glass");
    }
  }

  const std::string& to(Color color, bool opaque) const {
    const Vec3d wanted = oklab(color);
    const auto distance = [&](const Choice& choice) {
      const Vec3d apart = choice.color - wanted;
      return apart.x * apart.x + apart.y * apart.y + apart.z * apart.z;
    };
    return std::ranges::min_element(opaque ? opaque_ : glass_, {}, distance)->state;
  }

 private:
  struct Choice {
    std::string state;
    Vec3d color;
  };

  static Vec3d oklab(Color color) {
    const Vec3d rgb(to_linear(color.r), to_linear(color.g), to_linear(color.b));
    const double l = std::cbrt(0.4122214708 * rgb.r + 0.5363325363 * rgb.g + 0.0514459929 * rgb.b);
    const double m = std::cbrt(0.2119034982 * rgb.r + 0.6806995451 * rgb.g + 0.1073969566 * rgb.b);
    const double s = std::cbrt(0.0883024619 * rgb.r + 0.2817188376 * rgb.g + 0.6299787005 * rgb.b);
    return {0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
            1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
            0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s};
  }

  static void add(std::vector<Choice>& choices, const std::string& path) {
    BlockState state{"minecraft:" + path, {}};
    modernize(state);
    choices.push_back({state.text(), oklab(traits_of(state).color)});
  }

  std::vector<Choice> opaque_;
  std::vector<Choice> glass_;
};

/// Numbers the states in order of first use, and counts what block states cannot represent.
class SchematicPalette {
 public:
  explicit SchematicPalette(std::span<const Material> materials) : materials_(materials) { number("minecraft:air"); }

  std::uint32_t add(Voxel voxel) {
    constexpr std::size_t kMostRemembered = std::size_t{1} << 18;
    if (voxel.is_air()) return 0;
    if (known_.size() == kMostRemembered) known_.clear();
    auto found = known_.find(voxel.bits());
    if (found == known_.end()) found = known_.emplace(voxel.bits(), choose(voxel)).first;
    if (found->second.lost != nullptr) ++*found->second.lost;
    return found->second.number;
  }

  const std::map<std::string, std::uint32_t>& states() const { return states_; }
  const Losses& losses() const { return losses_; }

 private:
  struct Known {
    std::uint32_t number = 0;
    std::uint64_t* lost = nullptr;
  };

  std::uint32_t number(const std::string& state) { return states_.try_emplace(state, states_.size()).first->second; }

  Known choose(Voxel voxel) {
    const Material material = voxel.is_material() ? materials_[voxel.material_id()] : Material{};
    if (const auto state = BlockState::parse(material.block)) {
      const bool is_plain = material.tint == BiomeTints().of(recorded_tint(traits_of(*state)));
      return {number(state->text()), is_plain ? nullptr : &losses_["biome_tints"]};
    }
    if (!voxel.in(Layer::visible)) return {number("minecraft:barrier[waterlogged=false]"), &losses_["colors"]};
    const Color color = voxel.color(materials_).value_or(kEarthColor);
    return {number(nearest_.to(color, voxel.opacity(materials_) == 255)), &losses_["colors"]};
  }

  std::span<const Material> materials_;
  NearestBlocks nearest_;
  std::unordered_map<std::uint32_t, Known> known_;
  std::map<std::string, std::uint32_t> states_;
  Losses losses_;
};

/// Writes one row along X.
Result<void> put_row(const Index& index, ColumnReader& columns, const Box& row, SchematicPalette& palette, Blob& out) {
  Chunk chunk;
  for (std::int64_t x = row.min.x; x <= row.max.x; ++x) {
    const Vec3i cell(x, row.min.y, row.min.z);
    if (x == row.min.x || x % kChunkSize == 0) {
      CAIRN_ASSIGN(chunk, index.chunk(chunk_of(cell)));
    }
    Voxel voxel = chunk.at(cell);
    if (voxel.is_uncolored()) {
      CAIRN_ASSIGN(voxel, columns.surface(cell));
    }
    put_varint(out, palette.add(voxel));
  }
  return {};
}

Result<Blob> schematic_nbt(const Index& index, const Box& box, Vec3l size, SchematicPalette& palette,
                           const ProgressRange& progress_range) {
  NbtWriter nbt;
  nbt.bytes().reserve(size.x * size.y * size.z + (1 << 16));
  nbt.open_compound("");
  nbt.open_compound("Schematic");
  nbt.integer(NbtType::int32, "Version", 3);
  nbt.integer(NbtType::int32, "DataVersion", kNewestDataVersion);
  for (int axis = 0; axis < 3; ++axis)
    nbt.integer(NbtType::int16, std::array{"Width", "Height", "Length"}[axis], size[axis]);
  nbt.array(NbtType::int_array, "Offset", std::array<std::int64_t, 3>{});
  nbt.open_compound("Blocks");

  nbt.open_byte_array("Data");
  ColumnReader columns(index);
  for (int y = 0; y < size.y; ++y) {
    CAIRN_TRY(progress_range.report(y, static_cast<double>(size.y)));
    for (int z = 0; z < size.z; ++z) {
      const Vec3i start = box.min + Vec3i(0, y, z);
      CAIRN_TRY(put_row(index, columns, {start, {box.max.x, start.y, start.z}}, palette, nbt.bytes()));
    }
  }
  nbt.close();

  nbt.open_compound("Palette");
  for (const auto& [state, number] : palette.states()) nbt.integer(NbtType::int32, state, number);
  for (int compounds = 0; compounds < 4; ++compounds) nbt.close();
  return std::move(nbt.bytes());
}

Buffer gzipped(Bytes plain) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> packer(
      libdeflate_alloc_compressor(6), libdeflate_free_compressor);
  if (packer == nullptr) throw std::bad_alloc();
  Buffer packed(libdeflate_gzip_compress_bound(packer.get(), plain.size()));
  packed.resize(libdeflate_gzip_compress(packer.get(), plain.data(), plain.size(), packed.data(), packed.size()));
  return packed;
}

}  // namespace

Result<Losses> write_schematic(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options) {
  CAIRN_ASSIGN(const Index* index, state.tier(options.tier));
  Box box = options.region ? options.region->at_tier(options.tier) : index->bounds();
  if (box.empty()) box = {Vec3i(0), Vec3i(0)};  // Other programs expect at least one cell.
  const Vec3l size = Vec3l(box.max) - Vec3l(box.min) + Vec3l(1);
  const std::uint64_t most_cells = std::min(kMostSchematicCells, state.memory_cap / 2);
  if (std::max({size.x, size.y, size.z}) > kLongestSide || std::cmp_greater(size.x * size.y * size.z, most_cells)) {
    return fail(ErrorCode::too_large,
                "{}: {} x {} x {} blocks pass the limits for a .schem of {} a side and, under this memory cap, {} in "
                "all; choose a smaller part with SaveOptions::region",
                path.string(), size.x, size.y, size.z, kLongestSide, most_cells);
  }
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists(options)));
  SchematicPalette palette(state.materials());
  const ProgressRange progress_range{options.progress, "writing"};
  CAIRN_ASSIGN(const Blob nbt, schematic_nbt(*index, box, size, palette, progress_range));
  Losses losses = palette.losses();
  if (box.min != Vec3i(0) && !options.region) losses["position"] = 1;
  if (state.source.camera) losses["camera"] = 1;
  if (options.metres_per_voxel.value_or(state.metres_per_voxel) != 1) losses["metres_per_voxel"] = 1;
  CAIRN_TRY(check_losses(losses, path, options));
  CAIRN_TRY(file.write(gzipped(nbt)));
  CAIRN_TRY(progress_range.report(1, 1));
  CAIRN_TRY(file.commit());
  return losses;
}

}  // namespace cairn::minecraft
