// MagicaVoxel scenes. Models are cut into tiles, each placed tile is listed under the chunks that it touches, and then
// the chunks are made one by one. So only a chunk for each thread is ever unpacked, however scattered the scene is.

#include <glm/common.hpp>

#include "base/losses.hpp"
#include "base/parallel.hpp"
#include "formats/afford.hpp"
#include "formats/cursor.hpp"
#include "formats/formats.hpp"
#include "formats/vox_scene.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

constexpr int kTileShift = 4;

using VoxVoxel = std::array<std::uint8_t, 4>;  // X, y, z and a palette index, or in a tile a material's id.

/// The voxels of a model within one cube of 16 a side, in the file's order.
struct VoxTile {
  Vec3i min{255};
  Vec3i max{0};
  std::vector<VoxVoxel> voxels;
};

struct TiledModel {
  std::vector<VoxTile> tiles;
  std::uint64_t without_color = 0;  ///< Entries with index 0, which means no voxel.
  std::bitset<256> indices;         ///< Those that its voxels have.
};

struct PlacedTile {
  const AxisMap* to_world;
  const VoxTile* tile;
};

using TilesByChunk = std::unordered_map<Vec3i, std::vector<PlacedTile>, CellHash>;

Result<TiledModel> cut_into_tiles(const VoxFile& file, std::size_t number) {
  const VoxModel& model = file.models[number];
  TiledModel tiled;
  const Vec3i across = (model.size >> kTileShift) + 1;
  std::vector<std::uint16_t> slots(static_cast<std::size_t>(across.x) * across.y *
                                   across.z);  // A tile's number plus 1.
  for (Cursor input(model.voxels); input.remaining() != 0;) {
    const auto voxel = input.read<VoxVoxel>();
    const Vec3i cell(voxel[0], voxel[1], voxel[2]);
    if (cell.x >= model.size.x || cell.y >= model.size.y || cell.z >= model.size.z) {
      return fail(ErrorCode::damaged, "model {} has a voxel at ({}, {}, {}), outside its size of {} x {} x {}", number,
                  cell.x, cell.y, cell.z, model.size.x, model.size.y, model.size.z);
    }
    if (voxel[3] == 0) {
      ++tiled.without_color;
      continue;
    }
    const Vec3i place = cell >> kTileShift;
    std::uint16_t& slot = slots[(place.z * across.y + place.y) * across.x + place.x];
    if (slot == 0) {
      tiled.tiles.emplace_back();
      slot = static_cast<std::uint16_t>(tiled.tiles.size());
    }
    VoxTile& tile = tiled.tiles[slot - 1];
    tile.min = glm::min(tile.min, cell);
    tile.max = glm::max(tile.max, cell);
    tile.voxels.push_back({voxel[0], voxel[1], voxel[2], file.swatch_of_index[voxel[3]]});
    tiled.indices[voxel[3]] = true;
  }
  return tiled;
}

Result<TilesByChunk> list_by_chunk(const VoxScene& scene, std::span<const TiledModel> models, Allowance& allowance) {
  TilesByChunk lists;
  for (const VoxInstance& instance : scene.instances) {
    for (const VoxTile& tile : models[instance.model].tiles) {
      const Vec3l a = instance.to_world(tile.min);
      const Vec3l b = instance.to_world(tile.max);
      if (a != Vec3l(Vec3i(a)) || b != Vec3l(Vec3i(b))) {
        return fail(ErrorCode::too_large, "the scene puts model {} beyond 32-bit coordinates", instance.model);
      }
      const std::size_t chunks = lists.size();
      std::uint64_t placed = 0;
      for_each_cell(Box::between(a, b).at_tier(kChunkShift), [&](Vec3i place) {
        lists[place].push_back({&instance.to_world, &tile});
        ++placed;
      });
      allowance.spend(placed * (30 + tile.voxels.size()) + (lists.size() - chunks) * 1000);
      CAIRN_TRY(allowance.hold(placed, 2 * sizeof(PlacedTile)));
    }
  }
  return lists;
}

Chunk draw_tiles(Vec3i place, std::span<const PlacedTile> tiles, std::span<const Voxel> palette) {
  ChunkDraft draft;
  for (const auto& [to_world, tile] : tiles) {
    const Vec3i axis = to_world->axis;
    const Vec3i sign = to_world->sign;
    const Vec3i offset = to_world->offset - Vec3l(place * kChunkSize);
    for (const VoxVoxel& voxel : tile->voxels) {
      const Vec3i cell = sign * Vec3i(voxel[axis.x], voxel[axis.y], voxel[axis.z]) + offset;
      if ((cell.x | cell.y | cell.z) >> kChunkShift == 0) draft.set(cell, palette[voxel[3]]);
    }
  }
  return draft.finish();
}

Result<std::vector<PlacedChunk>> draw_scene(const VoxScene& scene, std::span<const TiledModel> models,
                                            std::span<const Material> materials, Allowance& allowance) {
  std::vector<Voxel> palette;
  palette.reserve(materials.size());
  for (std::uint32_t id = 0; id < materials.size(); ++id) palette.push_back(Voxel::of_material(id, materials[id]));

  CAIRN_ASSIGN(const TilesByChunk lists, list_by_chunk(scene, models, allowance));
  std::vector<PlacedChunk> chunks;
  chunks.reserve(lists.size());
  for (const auto& list : lists) chunks.push_back({list.first});
  CAIRN_TRY(parallel_for(chunks.size(), [&](std::size_t i) -> Result<void> {
    chunks[i].chunk = draw_tiles(chunks[i].index, lists.at(chunks[i].index), palette);
    return afford_chunk(chunks[i].chunk, allowance);
  }));
  return chunks;
}

/// Accounts for what the scene leaves out. It fails if that is every voxel of the file.
Result<Source> vox_source(const VoxFile& file, const VoxScene& scene, std::span<const TiledModel> models) {
  Source source{.camera = file.camera, .skipped = scene.skipped};
  std::bitset<256> indices;
  for (const TiledModel& model : models) {
    add_loss(source.skipped, "voxels_of_index_0", model.without_color);
    indices |= model.indices;
  }
  add_loss(source.skipped, "material_properties", (indices & file.has_unkept_properties).count());
  if (indices.any()) return source;
  for (const auto& [kind, cause] : {std::array{"hidden_instances", "are hidden; show them in MagicaVoxel and save it"},
                                    {"unused_models", "are in models that its scene does not place"},
                                    {"later_frames", "are in later frames, and Cairn reads only the first"},
                                    {"voxels_of_index_0", "have the palette index 0, which means no voxel"}}) {
    if (source.skipped.contains(kind)) return fail(ErrorCode::unsupported, "all of its voxels {}", cause);
  }
  return source;
}

void warn_if_mostly_hidden(const VoxScene& scene, const Reading& reading) {
  const auto hidden = scene.skipped.find("hidden_instances");
  if (hidden == scene.skipped.end() || hidden->second < scene.instances.size()) return;
  reading.warn(fmt::format("{} of its {} instances are hidden; to bring them in, show them in MagicaVoxel and save it",
                           hidden->second, hidden->second + scene.instances.size()));
}

Result<WorldState> read_vox(Bytes bytes, const Reading& reading) {
  CAIRN_ASSIGN(const VoxFile file, parse_vox(bytes));
  CAIRN_ASSIGN(const VoxScene scene, flatten_vox(file));
  CAIRN_TRY(reading.allowance.hold(scene.instances.size(), sizeof(VoxInstance)));

  std::vector<bool> shown(file.models.size());
  for (const VoxInstance& instance : scene.instances) shown[instance.model] = true;
  std::vector<TiledModel> models(file.models.size());
  CAIRN_TRY(parallel_for(models.size(), [&](std::size_t i) -> Result<void> {
    if (!shown[i]) return {};
    CAIRN_ASSIGN(models[i], cut_into_tiles(file, i));
    return {};
  }));
  CAIRN_ASSIGN(Source source, vox_source(file, scene, models));
  warn_if_mostly_hidden(scene, reading);
  CAIRN_ASSIGN(std::vector<PlacedChunk> chunks, draw_scene(scene, models, file.materials, reading.allowance));
  CAIRN_ASSIGN(WorldState state, afford_world(std::move(chunks), file.materials, reading.allowance));
  state.source = std::move(source);
  return state;
}

}  // namespace

Format vox_format() {
  return {.name = "vox",
          .recognize = [](Bytes bytes) { return as_text(bytes).starts_with(kVoxSignature); },
          .read = read_vox,
          .swelling = 8,
          .extension = ".vox",
          .write = write_vox};
}

}  // namespace cairn
