#include "light/chunk_lamps.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <numbers>
#include <optional>

#include "world/brick_flood.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMostLampsInChunk = 96;

/// Returns the cells that have a neighbour which is not opaque, or which lies in another chunk.
ChunkMask unburied_cells(const Chunk& chunk) {
  const ChunkMask opaque = chunk.mask(Layer::opaque);
  ChunkMask open = ChunkMask::all();
  for (int z = 1; z < kChunkSize - 1; ++z) {
    for (int x = 1; x < kChunkSize - 1; ++x) {
      const auto at = [&](int dx, int dz) { return opaque.words[column_number(x + dx, z + dz)]; };
      open.words[column_number(x, z)] = ~(at(0, 0) << 1 & at(0, 0) >> 1 & at(-1, 0) & at(1, 0) & at(0, -1) & at(0, 1));
    }
  }
  return open;
}

/// Returns the largest area that the cells cover when they are seen along an axis.
int largest_outline(const BrickMask& cells) {
  std::uint64_t along_z = 0;
  int along_x = 0;
  int along_y = 0;
  for (const std::uint64_t word : cells.words) {
    along_z |= word;
    along_x += std::popcount(fold_bytes(word));
    for (int x = 0; x < kBrickSize; ++x) along_y += (word >> (8 * x) & 0xFF) != 0 ? 1 : 0;
  }
  return std::max({along_x, along_y, std::popcount(along_z)});
}

Lamp make_lamp(const BrickMask& cells, int brick, const Emitter& emitter, int tier) {
  Lamp lamp{.cells = cells, .corner = child_position(brick) * kBrickSize, .radiance = emitter.radiance};
  if (emitter.level > 0) {
    // These follow the brightness that the game shows at each distance from a block.
    const auto level = static_cast<float>(emitter.level);
    lamp.weight = level * level / (kMaxLightLevel * kMaxLightLevel);
    lamp.spread = 5;
    lamp.reach = level + 0.5f;
    lamp.spill = 0.4f;
    return lamp;
  }
  constexpr float kFaintestLight = 0.002f;
  const float brightest = std::max({emitter.radiance.r, emitter.radiance.g, emitter.radiance.b});
  lamp.spread = static_cast<float>(largest_outline(cells) << (2 * tier)) / std::numbers::pi_v<float>;
  lamp.reach = std::min(std::sqrt(brightest * lamp.spread / kFaintestLight) + 1, float{kLampReach});
  lamp.spill = 0.3f;
  return lamp;
}

/// Makes a lamp of each connected group of equal emitters. It stops once the chunk has too many.
void add_separate_lamps(const Chunk& chunk, int number, BrickMask cells, int tier, const LampTable& table,
                        std::vector<Lamp>& lamps) {
  const Brick brick = chunk.brick(number);
  for (int cell = 0; cell < kBrickCells && lamps.size() <= kMostLampsInChunk; ++cell) {
    if (!cells.test(cell)) continue;
    const Emitter& emitter = table.emitter(brick.at(cell).material_id());
    const BrickMask alike = brick.cells_where(
        [&](Voxel voxel) { return voxel.is_material() && table.emitter(voxel.material_id()) == emitter; });
    BrickMask seed;
    seed.set(cell);
    const BrickMask group = flooded(seed, alike & cells);
    lamps.push_back(make_lamp(group, number, emitter, tier));
    cells &= ~group;
  }
}

Emitter mean_emitter(const Brick& brick, const BrickMask& cells, const LampTable& table) {
  Emitter mean;
  cells.for_each([&](int cell) {
    const Emitter& own = table.emitter(brick.at(cell).material_id());
    mean = {mean.radiance + own.radiance, std::max(mean.level, own.level)};
  });
  mean.radiance /= static_cast<float>(cells.count());
  return mean;
}

/// Shortens the longest reaches until the lamps together fill a bounded volume. A Minecraft block keeps its own.
void limit_reaches(std::vector<Lamp>& lamps) {
  constexpr float kMostVolume = 8.0f * kLampReach * kLampReach * kLampReach;
  for (int most = kLampReach - 1; most > kMaxLightLevel; --most) {
    float volume = 0;
    for (const Lamp& lamp : lamps) volume += lamp.reach * lamp.reach * lamp.reach;
    if (volume <= kMostVolume) return;
    for (Lamp& lamp : lamps) lamp.reach = std::min(lamp.reach, static_cast<float>(most));
  }
}

}  // namespace

std::vector<Lamp> find_lamps(const Chunk& chunk, int tier, const LampTable& table) {
  std::vector<std::pair<int, BrickMask>> bricks;
  std::optional<ChunkMask> unburied;
  for (int number = 0; number < kChildren; ++number) {
    BrickMask cells = chunk.brick(number).cells_where([&](Voxel voxel) { return table.emits(voxel); });
    if (cells.none()) continue;
    cells &= brick_part(unburied ? *unburied : unburied.emplace(unburied_cells(chunk)), number);
    if (!cells.none()) bricks.emplace_back(number, cells);
  }
  std::vector<Lamp> lamps;
  for (const auto& [number, cells] : bricks) add_separate_lamps(chunk, number, cells, tier, table, lamps);
  if (lamps.size() > kMostLampsInChunk) {
    lamps.clear();
    for (const auto& [number, cells] : bricks) {
      lamps.push_back(make_lamp(cells, number, mean_emitter(chunk.brick(number), cells, table), tier));
    }
  }
  limit_reaches(lamps);
  lamps.shrink_to_fit();
  return lamps;
}

}  // namespace cairn
