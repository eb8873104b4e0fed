// The shape of the terrain. Low-frequency noise decides where seas, ranges, plateaus and rivers lie. Near the origin it
// fades into a fixed layout with one of each, so that a small world is as varied as a large one.

#include "generate/land.hpp"

#include <cmath>

#include "generate/noise.hpp"

namespace cairn {
namespace {

/// The grid has one extra point before the sites and two after, because their slopes need heights, and those need the
/// slopes of the mountainsides.
constexpr int kGrid = (kChunkSize + 2 * Land::kMargin) / 2 + 4;
constexpr std::size_t kPoints = (std::size_t{kGrid} * kGrid + kNoiseBatch - 1) / kNoiseBatch * kNoiseBatch;

constexpr float kGullyDepth = 23;

using Field = std::array<float, kPoints>;

float length(float x, float z) { return std::sqrt(x * x + z * z); }

/// All the noise that does not depend on the land's own slope.
struct Fields {
  Fields(std::uint32_t world_seed, int first_x, int first_z, int tier)
      : seed(world_seed), spacing(static_cast<float>(2 << tier)) {
    // A cell stands for the voxel at its middle.
    const auto voxel_of = [&](int cell) { return (static_cast<float>(cell) + 0.5f) * spacing / 2 - 0.5f; };
    for (int i = 0; i < std::ssize(x); ++i) {
      const int row = i / kGrid;
      x[i] = voxel_of(first_x + 2 * (i % kGrid - 1));
      z[i] = voxel_of(first_z + 2 * (row - 1));
    }
    bent_x = noise({x, z}, 260, 3);
    bent_z = noise({x, z}, 260, 3);
    for (std::size_t i = 0; i < kPoints; ++i) {
      const float reach = std::clamp((x[i] + z[i]) * 0.3f, -60.0f, 60.0f);
      bent_x[i] = x[i] + reach * bent_x[i];
      bent_z[i] = z[i] + reach * bent_z[i];
    }
    const PlanePoints bent{bent_x, bent_z};
    continent = noise(bent, 4200, 5);
    ranges = noise(bent, 3100, 2);
    grandeur = noise(bent, 5200, 1);
    plateaus = noise(bent, 2600, 3);
    rivers = noise(bent, 2700, 3);
    lakes = noise(bent, 700, 2);
    crests = noise({x, z}, 1250, 1);
    spurs = noise({x, z}, 520, 1);
    hills = noise({x, z}, 170, 3);
    crags = noise({x, z}, 64, 4);
    woods = noise({x, z}, 210, 3);
    season = noise({x, z}, 380, 3);
    grain = noise({x, z}, 13, 2);
    tunnels = noise({x, z}, 170, 2);
  }

  /// Each call gets a different seed.
  Octaves octaves(float wavelength, int count) { return {lattice_hash(seed, ++calls, 0), wavelength, count}; }

  Field noise(PlanePoints points, float wavelength, int count) {
    Field values;
    fractal_noise(points, octaves(wavelength, count), values);
    return values;
  }

  std::uint32_t seed;
  float spacing;  ///< The voxels between two points.
  int calls = 0;
  Field x, z, bent_x, bent_z;
  Field continent, ranges, grandeur, plateaus, rivers, lakes;
  Field crests, spurs, hills, crags, woods, season, grain, tunnels;
};

/// Where a point lies in the terrain's layout. Distances are signed, and roughly in voxels.
struct Plan {
  float inland;      ///< The distance from the coast. It is negative at sea.
  float dry;         ///< The distance from the edge of a river or a lake. It is negative in the water.
  float plateau;     ///< The distance from the foot of the cliffs. It is negative outside them.
  float mountain;    ///< How mountainous the point is, from 0 to 1.
  float summit;      ///< The height of the highest crests.
  float first_peak;  ///< From 0 at the foot of the fixed layout's mountain to 1 at its top.
};

Plan plan_at(const Fields& fields, std::size_t i) {
  const float x = fields.bent_x[i];
  const float z = fields.bent_z[i];
  const float from_origin = length(x, z);
  const float wide = smoothstep(3400, 900, from_origin);
  const float near = smoothstep(1300, 450, from_origin);

  const float bay = std::min(x - 16 - 300 * z / (800 + std::abs(z)), 900.0f);
  const float coves = fields.hills[i] * std::min(30.0f, from_origin * 0.15f);
  const float first_river = std::abs(z - 215 - 0.0004f * x * x + 0.16f * x) + 0.5f * std::max(x - 1100, 0.0f);
  const float river = std::min(first_river, 1000 * std::abs(fields.rivers[i]) + 420 * near);
  const float first_lake = 28 * smoothstep(85, 10, length(x - 250, z - 200));
  const float lake = 70 * smoothstep(0.15f, 0.7f, fields.lakes[i]) * (1 - near) + first_lake;
  const float plateau =
      std::max(1100 * (fields.plateaus[i] - 0.4f) - 1300 * wide, 140 - length(0.7f * (x - 370), z - 25));
  const float range = smoothstep(-0.4f, 0.4f, fields.ranges[i] + 0.75f * wide) * smoothstep(60, -520, plateau);
  return {
      .inland = mix(2400 * (fields.continent[i] + 0.25f), bay, wide) + coves,
      .dry = river - 9 - lake,
      .plateau = plateau,
      .mountain = range * (1 - near),
      .summit = mix(330 + 300 * smoothstep(-0.4f, 0.4f, fields.grandeur[i]), 250, smoothstep(2300, 500, from_origin)),
      .first_peak = std::max(1 - length(length(x - 415, z - 430), 22) / 330, 0.0f)};
}

/// Makes ridged noise: about 1 along the lines where `noise` is 0, falling towards 0 away from them.
float crest(float noise) { return 1.1f / (1 + 2.6f * std::sqrt(noise * noise + 0.004f)); }

/// A smooth minimum, which has no crease where the two cross. Neither may be negative.
float soft_min(float a, float b) { return a * b / (length(a, b) + 0.001f); }

float lowland_height(const Plan& plan, float hills) {
  if (plan.inland < 0) return 33 * plan.inland / (150 - plan.inland);
  return 11 * plan.inland / (70 + plan.inland) + std::max(0.0f, 9 + 18 * hills) * smoothstep(15, 170, plan.inland);
}

float mountain_height(const Plan& plan, const Fields& fields, std::size_t i) {
  const float main = crest(fields.crests[i]);
  const float range = plan.summit * plan.mountain * main * (0.3f + 0.3f * main + 0.45f * crest(fields.spurs[i]));
  const float peak = 275 * plan.first_peak * (0.35f + 0.65f * plan.first_peak);
  // Mountainsides start level at the water, and steepen to a limit.
  const float from_water = std::max(soft_min(std::max(plan.dry, 0.0f), 1.5f * std::max(plan.inland, 0.0f)) - 6, 0.0f);
  return soft_min(length(range, peak), 2.1f * from_water * from_water / (from_water + 90));
}

/// A plateau rises as scree, and then as three cliffs with terraces between them. Rivers cut canyons into it.
float plateau_height(const Plan& plan, float crags) {
  const float in = std::min({plan.plateau, plan.dry - 22, plan.inland - 6}) + 20 * crags;
  return (13 * smoothstep(-26, 6, in) + 27 * smoothstep(0, 7, in) + 22 * smoothstep(24, 30, in) +
          18 * smoothstep(58, 63, in)) *
         smoothstep(-4, 10, std::min(plan.dry, plan.inland));
}

/// The gradient of a height field, by forward differences. The last row and column are invalid.
struct Slopes {
  Slopes(const Field& heights, float spacing) {
    for (std::size_t i = 0; i + kGrid < kPoints; ++i) {
      x[i] = (heights[i + 1] - heights[i]) / spacing;
      z[i] = (heights[i + kGrid] - heights[i]) / spacing;
    }
  }

  float steepness(std::size_t i) const { return length(x[i], z[i]); }

  Field x{};
  Field z{};
};

/// Returns the height offsets that imitate water erosion on the mountains.
Field gullies_of(const Field& massif, const Slopes& slopes, Fields& fields) {
  Field gullies{};
  if (std::ranges::max(massif) <= 0) return gullies;
  gully_noise({fields.x, fields.z}, {slopes.x, slopes.z}, fields.octaves(150, 5), kGullyDepth, gullies);
  // On a level summit all the stripes are in phase, which would raise a spike.
  for (std::size_t i = 0; i < kPoints; ++i) gullies[i] *= 0.3f + 0.7f * smoothstep(0, 0.6f, slopes.steepness(i));
  return gullies;
}

/// Tunnels follow the zero contours of a noise field. They reach the surface only in cliffs, or where they meet a slope
/// head on, which makes cave mouths and never trenches.
void add_cave(Site& site, const Fields& fields, const Slopes& ground, const Slopes& tunnels, std::size_t i) {
  const float spread = length(tunnels.steepness(i), 0.004f);
  const float grazing =
      std::abs(ground.x[i] * tunnels.x[i] + ground.z[i] * tunnels.z[i]) / (spread * (ground.steepness(i) + 0.01f));
  const float radius = 8 + 7 * smoothstep(0.1f, 0.7f, fields.woods[i]) + 1.5f * fields.grain[i];
  site.cave_middle = 46 + 22 * fields.spurs[i];
  const float buried = smoothstep(radius, radius + 14, site.height - site.cave_middle);
  const float mouth =
      std::max(smoothstep(0.4f, 0.7f, ground.steepness(i)) * smoothstep(0.95f, 0.6f, grazing), site.arid);
  const float aside = 1.1f * fields.tunnels[i] / spread;
  // One more tunnel runs straight under the fixed layout's mountain.
  const float planned = 0.9f * (fields.x[i] - fields.z[i] + 50) + 8 * fields.hills[i];
  const float planned_room = 130 * smoothstep(700, 600, fields.x[i]) - planned * planned + 25 * fields.grain[i] - 30;
  site.cave_room = std::max({radius * radius * std::max(buried, mouth) - aside * aside - 2, planned_room, -40.0f});
}

}  // namespace

Land::Land(std::uint32_t seed, int x, int z, int tier) : first_x_(x - kMargin), first_z_(z - kMargin) {
  Fields fields(seed, first_x_, first_z_, tier);
  std::array<Plan, kPoints> plans;
  Field massif;
  for (std::size_t i = 0; i < kPoints; ++i) {
    plans[i] = plan_at(fields, i);
    massif[i] = mountain_height(plans[i], fields, i);
  }

  const Slopes flanks(massif, fields.spacing);
  const Field gullies = gullies_of(massif, flanks, fields);

  Field heights;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Plan& plan = plans[i];
    const float low = lowland_height(plan, fields.hills[i]);
    const float bank = plan.dry < 0 ? 12 * plan.dry / (12 - plan.dry) : plan.dry * (0.16f + 0.003f * plan.dry);
    const float worn = smoothstep(0, 85, massif[i]) * (0.7f + massif[i] / 600);
    const float height = std::min(low, bank) + massif[i] + worn * (gullies[i] + 4 * fields.crags[i]) +
                         plateau_height(plan, fields.crags[i]) +
                         1.2f * fields.crags[i] * smoothstep(0, 60, std::abs(plan.inland));
    heights[i] = std::clamp(height, -36.0f, kHighest);
  }

  const Slopes slopes(heights, fields.spacing);
  const Slopes tunnels(fields.tunnels, fields.spacing);
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const std::size_t i = (row + 1) * kGrid + column + 1;
      const Plan& plan = plans[i];
      Site& site = sites_[row][column];
      site = {.height = heights[i],
              .slope = length(slopes.x[i] + slopes.x[i - 1], slopes.z[i] + slopes.z[i - kGrid]) / 2,
              .snow_line = 45 + 0.37f * plan.summit + 22 * fields.hills[i],
              .shore = smoothstep(70, 25, plan.inland),
              .arid = smoothstep(-70, 10, plan.plateau + 40 * fields.hills[i]),
              .woods = smoothstep(-0.15f, 0.3f, fields.woods[i] + 0.25f * smoothstep(10, 50, massif[i])),
              .season = fields.season[i],
              .grain = fields.grain[i],
              .gully = massif[i] > 0 ? gullies[i] * smoothstep(0, 60, massif[i]) / kGullyDepth : 0};
      add_cave(site, fields, flanks, tunnels, i);
    }
  }
}

auto Land::interpolator(int x, int z) const {
  x -= first_x_;
  z -= first_z_;
  const auto& near = sites_[z / 2];
  const auto& far = sites_[(z + 1) / 2];
  return [&a = near[x / 2], &b = near[(x + 1) / 2], &c = far[x / 2], &d = far[(x + 1) / 2]](float Site::* member) {
    return ((a.*member + b.*member) + (c.*member + d.*member)) / 4;
  };
}

Site Land::at(int x, int z) const {
  const auto blend = interpolator(x, z);
  return {blend(&Site::height), blend(&Site::slope),       blend(&Site::snow_line), blend(&Site::shore),
          blend(&Site::arid),   blend(&Site::woods),       blend(&Site::season),    blend(&Site::grain),
          blend(&Site::gully),  blend(&Site::cave_middle), blend(&Site::cave_room)};
}

int Land::top(int x, int z) const { return Site{interpolator(x, z)(&Site::height)}.top(); }

}  // namespace cairn
