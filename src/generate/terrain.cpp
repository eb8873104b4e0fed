// Turns the terrain into voxels. Only visible voxels have colours of their own. Everything beneath is one of a few
// materials, which cost one bit a voxel near the surface, and nothing deeper down.

#include "cairn/terrain.hpp"

#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "generate/ground.hpp"
#include "generate/noise.hpp"
#include "generate/trees.hpp"
#include "world/cells.hpp"
#include "world/terrain_water.hpp"

namespace cairn {
namespace {

/// The numbers are indices into `Terrain::materials`.
constexpr Substance kStone = Substance::material(0);
constexpr Substance kSandstone = Substance::material(1);
constexpr Substance kSoil = Substance::material(2);
constexpr Substance kWater = Substance::material(3);

constexpr int kSoilDepth = 3;
constexpr int kSandstoneBottom = 72;
constexpr int kTerrainHeight = 768;
static_assert(Terrain::kSeaLevel + 1 + Land::kHighest + Woods::kTallest < kTerrainHeight);

/// Writes one column of ground. The rock below `floor` has already been written.
void write_ground(const Land& land, const Site& site, int x, int z, int floor, ColumnWriter& column) {
  const int top = site.top();
  const Topsoil ground = ground_of(site);
  const int beside = land.lowest_top_beside(x, z);
  const int bare = std::min(beside + 1, top);  // The lowest voxel that can be seen.
  const int rock_top = ground == Topsoil::grass ? std::min(bare - 1, top - kSoilDepth) : bare - 1;

  const int sandstone = site.arid > 0.4f ? kSandstoneBottom : kTerrainHeight;
  column.fill_run(x, z, floor, std::min(rock_top, sandstone - 1), kStone);
  if (sandstone <= rock_top) column.fill_run(x, z, sandstone, rock_top, kSandstone);
  if (rock_top + 1 < bare) column.fill_run(x, z, rock_top + 1, bare - 1, kSoil);

  const int cover = ground == Topsoil::rock ? top : std::max(bare, top - (ground == Topsoil::snow ? 2 : 1));
  for (int y = bare; y < cover; ++y) column.set({x, y, z}, Substance::colored(strata_color(site, y)));
  column.fill_run(x, z, cover, top, Substance::colored(top_color(site, ground)));
}

void write_water(const Site& site, int x, int z, ColumnWriter& column) {
  if (site.top() >= Terrain::kSeaLevel) return;
  column.fill_run(x, z, site.top() + 1, Terrain::kSeaLevel - 1, kWater);
  Site surface = site;
  surface.height += 1;
  column.set({x, Terrain::kSeaLevel, z}, Substance::colored(water_color(surface), kTerrainWaterOpacity));
}

void write_cave(const Site& site, int x, int z, ColumnWriter& column) {
  if (site.cave_room <= 1) return;
  const float half = std::sqrt(site.cave_room);
  const float middle = site.cave_middle + (Terrain::kSeaLevel + 1);
  const bool stalactite = half > 5 && lattice_hash(0, x, z) % 29 == 0 && site.height > site.cave_middle + half + 4;
  const int floor = static_cast<int>(middle - 0.45f * half);
  const int roof = static_cast<int>(middle + (stalactite ? 0.5f : 1.0f) * half);
  column.fill_run(x, z, floor, std::min(roof, site.top()), Substance::air());
}

/// Returns the cell of a tier whose top is nearest to that of voxel `y`. The ground is always a cell thick.
int nearest_cell(int y, int tier) { return std::max(((y + 1 + (1 << (tier - 1))) >> tier) - 1, 0); }

void write_coarse_ground(const Land& land, const Woods& woods, Vec3i cell, ColumnWriter& column) {
  const int tier = column.tier();
  const int x = cell.x;
  const int z = cell.z;
  const Site site = land.at(x, z);
  const Topsoil ground = ground_of(site);
  const Woods::Canopy canopy = woods.canopy(site, ground, cell, tier);
  const int top = nearest_cell(site.top() + canopy.height, tier);
  const int beside = land.lowest_top_beside(x, z);
  const int bare = std::min(nearest_cell(beside, tier) + 1, top);
  const int cover = std::min(nearest_cell(site.top() - (ground == Topsoil::rock ? 0 : 1), tier), top);
  column.fill_run(x, z, cell.y, bare - 1, kStone);
  for (int y = bare; y < cover; ++y) column.set({x, y, z}, Substance::colored(strata_color(site, y << tier)));
  column.fill_run(x, z, std::max(cover, bare), top, Substance::colored(canopy.color));
  if (site.top() >= Terrain::kSeaLevel) return;

  const int sea = nearest_cell(Terrain::kSeaLevel, tier);
  Site surface = site;
  surface.height += 1;
  column.fill_run(x, z, top + 1, sea - 1, kWater);
  const Color water = water_color(surface);
  // Water that is shallower than a cell is mixed into the colour of its bed.
  column.set({x, sea, z},
             sea > top ? Substance::colored(water, kTerrainWaterOpacity)
                       : Substance::colored(blend_in_steps(canopy.color, water, kTerrainWaterOpacity / 255.0f, 16)));
}

/// Writes a tier above full detail straight from the noise. It has no caves.
void write_coarse_land(const Land& land, const Woods& woods, ColumnWriter& column) {
  const Box box = column.bounds();
  const int floor = nearest_cell(land.lowest_top(), column.tier()) / kChunkSize * kChunkSize;
  column.fill({box.min, {box.max.x, floor - 1, box.max.z}}, kStone);
  for_each_cell({{box.min.x, floor, box.min.z}, {box.max.x, floor, box.max.z}},
                [&](Vec3i cell) { write_coarse_ground(land, woods, cell, column); });
  if (column.tier() <= Woods::kCoarsestWithTrees) woods.plant(land, column);
}

}  // namespace

struct Terrain::State {
  int size;  ///< 0 if it is endless.
  std::uint64_t given_seed;
  std::uint32_t seed;
  Woods woods;
};

Result<Terrain> Terrain::create(const TerrainOptions& options) {
  if (options.size < 1 || options.size > kMaxWidth) {
    return fail(ErrorCode::invalid_argument, "a terrain's size must be from 1 to {}, not {}", kMaxWidth, options.size);
  }
  return Terrain(options.size, options.seed);
}

Terrain::Terrain(int size, std::uint64_t seed) {
  const std::uint32_t mixed = lattice_hash(lattice_hash(0, static_cast<int>(seed >> 32), 1), static_cast<int>(seed), 0);
  state_ = std::make_shared<const State>(State{size, seed, mixed, Woods(mixed, size == 0 ? -kEndlessReach : 0)});
}

Terrain Terrain::endless(std::uint64_t seed) { return {0, seed}; }

// Stored worlds depend on the voxels of version 1, so a different landscape needs a new version beside this one.
std::string Terrain::name() const {
  return fmt::format("cairn terrain 1, seed {}, size {}", state_->given_seed, state_->size);
}

std::optional<Terrain> Terrain::named(const std::string& name) {
  const auto read = [&](std::string_view label, auto& number) {
    const std::size_t at = name.find(label);
    if (at != std::string::npos) std::from_chars(&name[at + label.size()], &name[name.size()], number);
  };
  std::uint64_t seed = 0;
  int size = 0;
  read(", seed ", seed);
  read(", size ", size);
  Terrain terrain(std::clamp(size, 0, kMaxWidth), seed);
  return terrain.name() == name ? std::optional(std::move(terrain)) : std::nullopt;
}

Box Terrain::bounds() const {
  const int first = state_->size == 0 ? -kEndlessReach : 0;
  const int last = (state_->size == 0 ? kEndlessReach : state_->size) - 1;
  return {{first, 0, first}, {last, kTerrainHeight - 1, last}};
}

std::vector<Material> Terrain::materials() const {
  return {{.color = {88, 84, 84}},
          {.color = {134, 72, 50}},
          {.color = {112, 82, 54}},
          {.color = kTerrainWaterColor, .opacity = kTerrainWaterOpacity / 255.0f, .roughness = 0.1f}};
}

Camera Terrain::camera() const {
  const double size = state_->size;
  constexpr int kLeastToStandIn = 1024;
  if (state_->size != 0 && state_->size < kLeastToStandIn) {
    return {.eye = {-0.62 * size, kSeaLevel + 10 + 0.72 * size, 0.05 * size},
            .target = {0.4 * size, kSeaLevel - 14 + 0.08 * size, 0.45 * size},
            .fov_degrees = 50};
  }
  // The camera is over the bay, looking up the river between the cliffs and the first peak.
  return {.eye = {-20, kSeaLevel + 165, 70}, .target = {400, kSeaLevel + 85, 385}, .fov_degrees = 48};
}

Result<void> Terrain::generate(ColumnWriter& column) const {
  const Box box = column.bounds();
  const Land land(state_->seed, box.min.x, box.min.z, column.tier());
  if (column.tier() > 0) {
    write_coarse_land(land, state_->woods, column);
    return {};
  }
  int lowest = land.lowest_top();
  if (land.at(box.min.x + kChunkSize / 2, box.min.z + kChunkSize / 2).arid > 0)
    lowest = std::min(lowest, kSandstoneBottom);
  const int floor = std::max(lowest - kSoilDepth, 0) / kChunkSize * kChunkSize;
  column.fill({box.min, {box.max.x, floor - 1, box.max.z}}, kStone);

  for (int z = box.min.z; z <= box.max.z; ++z) {
    for (int x = box.min.x; x <= box.max.x; ++x) {
      const Site site = land.at(x, z);
      write_ground(land, site, x, z, floor, column);
      write_water(site, x, z, column);
      write_cave(site, x, z, column);
    }
  }
  state_->woods.plant(land, column);
  return {};
}

}  // namespace cairn
