// The shape of the terrain. Low-frequency noise decides where seas, ranges, plateaus and rivers lie. Near the origin it
// fades into a fixed layout with one of each, so that a small world is as varied as a large one.
//
// The loops are plain, for the compiler to vectorise. Highway compiles them for each target and picks one at run time.
// They use only operations that IEEE 754 rounds exactly, so every target gives the same bits.

#include <cmath>

#include "generate/land.hpp"
#include "generate/noise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "generate/land_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

/// The grid has one extra point before the sites and two after, because their slopes need heights, and those need the
/// slopes of the mountainsides.
constexpr int kExtraPoints = 3;

constexpr std::size_t points_in(std::size_t grid) {
  return (grid * grid + kNoiseBatch - 1) / kNoiseBatch * kNoiseBatch;
}

constexpr float kGullyDepth = 23;
constexpr float kNoCave = -40;

using Field = std::array<float, points_in(Land::kMostSites + kExtraPoints)>;

// Unlike those of the standard library, these return values, so the compiler need not branch.
HWY_INLINE float least(float a, float b) { return b < a ? b : a; }
HWY_INLINE float most(float a, float b) { return a < b ? b : a; }

HWY_INLINE float length(float x, float z) { return std::sqrt(x * x + z * z); }

/// All the noise that does not depend on the land's own slope.
struct Fields {
  Fields(std::uint32_t world_seed, int first_x, int first_z, int tier, int sites)
      : seed(world_seed), grid(sites + kExtraPoints), points(points_in(grid)), spacing(static_cast<float>(2 << tier)) {
    // A cell stands for the voxel at its middle.
    const auto voxel_of = [&](int cell) HWY_ATTR { return (static_cast<float>(cell) + 0.5f) * spacing / 2 - 0.5f; };
    for (std::size_t first = 0; first < points; first += grid) {
      const float own_z = voxel_of(first_z + 2 * (static_cast<int>(first / grid) - 1));
      for (int column = 0; column < static_cast<int>(std::min(grid, points - first)); ++column) {
        x[first + column] = voxel_of(first_x + 2 * (column - 1));
        z[first + column] = own_z;
      }
    }
    bent_x = noise({x, z}, 260, 3);
    bent_z = noise({x, z}, 260, 3);
    for (std::size_t i = 0; i < points; ++i) {
      const float reach = least(most((x[i] + z[i]) * 0.3f, -60.0f), 60.0f);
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
    // Only full detail has caves.
    tunnels = noise({x, z}, 170, tier == 0 ? 2 : 0);
  }

  /// Each call gets a different seed.
  Octaves octaves(float wavelength, int count) { return {lattice_hash(seed, ++calls, 0), wavelength, count}; }

  Field noise(PlanePoints where, float wavelength, int count) {
    Field values;
    fractal_noise(where, octaves(wavelength, count), std::span(values).first(points));
    return values;
  }

  std::uint32_t seed;
  std::size_t grid;    ///< The points in a row.
  std::size_t points;  ///< How many values of each `Field` are in use.
  float spacing;       ///< The voxels between two points.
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

HWY_INLINE Plan plan_at(const Fields& fields, std::size_t i) {
  const float x = fields.bent_x[i];
  const float z = fields.bent_z[i];
  const float from_origin = length(x, z);
  const float wide = smoothstep(3400, 900, from_origin);
  const float near = smoothstep(1300, 450, from_origin);

  const float bay = least(x - 16 - 300 * z / (800 + std::abs(z)), 900.0f);
  const float coves = fields.hills[i] * least(30.0f, from_origin * 0.15f);
  const float first_river = std::abs(z - 215 - 0.0004f * x * x + 0.16f * x) + 0.5f * most(x - 1100, 0.0f);
  const float river = least(first_river, 1000 * std::abs(fields.rivers[i]) + 420 * near);
  const float first_lake = 28 * smoothstep(85, 10, length(x - 250, z - 200));
  const float lake = 70 * smoothstep(0.15f, 0.7f, fields.lakes[i]) * (1 - near) + first_lake;
  const float plateau = most(1100 * (fields.plateaus[i] - 0.4f) - 1300 * wide, 140 - length(0.7f * (x - 370), z - 25));
  const float range = smoothstep(-0.4f, 0.4f, fields.ranges[i] + 0.75f * wide) * smoothstep(60, -520, plateau);
  return {
      .inland = mix(2400 * (fields.continent[i] + 0.25f), bay, wide) + coves,
      .dry = river - 9 - lake,
      .plateau = plateau,
      .mountain = range * (1 - near),
      .summit = mix(330 + 300 * smoothstep(-0.4f, 0.4f, fields.grandeur[i]), 250, smoothstep(2300, 500, from_origin)),
      .first_peak = most(1 - length(length(x - 415, z - 430), 22) / 330, 0.0f)};
}

/// Makes ridged noise: about 1 along the lines where `noise` is 0, falling towards 0 away from them.
HWY_INLINE float crest(float noise) { return 1.1f / (1 + 2.6f * std::sqrt(noise * noise + 0.004f)); }

/// A smooth minimum, which has no crease where the two cross. Neither may be negative.
HWY_INLINE float soft_min(float a, float b) { return a * b / (length(a, b) + 0.001f); }

HWY_INLINE float lowland_height(const Plan& plan, float hills) {
  const float sea = 33 * plan.inland / (150 - plan.inland);
  const float land =
      11 * plan.inland / (70 + plan.inland) + most(0.0f, 9 + 18 * hills) * smoothstep(15, 170, plan.inland);
  return plan.inland < 0 ? sea : land;
}

HWY_INLINE float mountain_height(const Plan& plan, const Fields& fields, std::size_t i) {
  const float main = crest(fields.crests[i]);
  const float range = plan.summit * plan.mountain * main * (0.3f + 0.3f * main + 0.45f * crest(fields.spurs[i]));
  const float peak = 275 * plan.first_peak * (0.35f + 0.65f * plan.first_peak);
  // Mountainsides start level at the water, and steepen to a limit.
  const float from_water = most(soft_min(most(plan.dry, 0.0f), 1.5f * most(plan.inland, 0.0f)) - 6, 0.0f);
  return soft_min(length(range, peak), 2.1f * from_water * from_water / (from_water + 90));
}

/// A plateau rises as scree, and then as three cliffs with terraces between them. Rivers cut canyons into it.
HWY_INLINE float plateau_height(const Plan& plan, float crags) {
  const float in = least(plan.plateau, least(plan.dry - 22, plan.inland - 6)) + 20 * crags;
  return (13 * smoothstep(-26, 6, in) + 27 * smoothstep(0, 7, in) + 22 * smoothstep(24, 30, in) +
          18 * smoothstep(58, 63, in)) *
         smoothstep(-4, 10, least(plan.dry, plan.inland));
}

/// The gradient of a height field, by forward differences. The last row and column are invalid.
struct Slopes {
  Slopes(const Field& heights, const Fields& fields) {
    // The spacing is a power of two, so this equals a division.
    const float per_voxel = 1 / fields.spacing;
    const std::size_t grid = fields.grid;
    const std::size_t end = fields.points - grid;
    for (std::size_t i = 0; i < end; ++i) {
      x[i] = (heights[i + 1] - heights[i]) * per_voxel;
      z[i] = (heights[i + grid] - heights[i]) * per_voxel;
    }
  }

  HWY_INLINE float steepness(std::size_t i) const { return length(x[i], z[i]); }

  Field x{};
  Field z{};
};

/// Returns the height offsets that imitate water erosion on the mountains.
Field gullies_of(const Field& massif, const Slopes& slopes, Fields& fields) {
  Field gullies{};
  if (std::ranges::none_of(std::span(massif).first(fields.points), [](float height) { return height > 0; }))
    return gullies;
  gully_noise({fields.x, fields.z}, {slopes.x, slopes.z}, fields.octaves(150, 5), kGullyDepth,
              std::span(gullies).first(fields.points));
  // On a level summit all the stripes are in phase, which would raise a spike.
  for (std::size_t i = 0; i < fields.points; ++i) gullies[i] *= 0.3f + 0.7f * smoothstep(0, 0.6f, slopes.steepness(i));
  return gullies;
}

/// Tunnels follow the zero contours of a noise field. They reach the surface only in cliffs, or where they meet a slope
/// head on, which makes cave mouths and never trenches.
HWY_INLINE float cave_room(const Site& site, const Fields& fields, const Slopes& ground, const Slopes& tunnels,
                           std::size_t i) {
  const float spread = length(tunnels.steepness(i), 0.004f);
  const float grazing =
      std::abs(ground.x[i] * tunnels.x[i] + ground.z[i] * tunnels.z[i]) / (spread * (ground.steepness(i) + 0.01f));
  const float radius = 8 + 7 * smoothstep(0.1f, 0.7f, fields.woods[i]) + 1.5f * fields.grain[i];
  const float buried = smoothstep(radius, radius + 14, site.height - site.cave_middle);
  const float mouth = most(smoothstep(0.4f, 0.7f, ground.steepness(i)) * smoothstep(0.95f, 0.6f, grazing), site.arid);
  const float aside = 1.1f * fields.tunnels[i] / spread;
  // One more tunnel runs straight under the fixed layout's mountain.
  const float planned = 0.9f * (fields.x[i] - fields.z[i] + 50) + 8 * fields.hills[i];
  const float planned_room = 130 * smoothstep(700, 600, fields.x[i]) - planned * planned + 25 * fields.grain[i] - 30;
  return most(radius * radius * most(buried, mouth) - aside * aside - 2, most(planned_room, kNoCave));
}

/// Holds the `Plan` of each point as a structure of arrays.
struct Plans {
  explicit Plans(const Fields& fields) {
    const std::size_t points = fields.points;
    for (std::size_t i = 0; i < points; ++i) {
      const Plan plan = plan_at(fields, i);
      inland[i] = plan.inland;
      dry[i] = plan.dry;
      plateau[i] = plan.plateau;
      summit[i] = plan.summit;
      massif[i] = mountain_height(plan, fields, i);
    }
  }

  Field inland, dry, plateau, summit;
  Field massif;  ///< The height of the mountains.
};

Field heights_of(const Fields& fields, const Plans& plans, const Field& gullies) {
  Field heights;
  const std::size_t points = fields.points;
  for (std::size_t i = 0; i < points; ++i) {
    const Plan plan{.inland = plans.inland[i], .dry = plans.dry[i], .plateau = plans.plateau[i]};
    const float massif = plans.massif[i];
    const float low = lowland_height(plan, fields.hills[i]);
    const float bed = 12 * plan.dry / (12 - plan.dry);
    const float bank = plan.dry * (0.16f + 0.003f * plan.dry);
    const float worn = smoothstep(0, 85, massif) * (0.7f + massif / 600);
    const float height = least(low, plan.dry < 0 ? bed : bank) + massif + worn * (gullies[i] + 4 * fields.crags[i]) +
                         plateau_height(plan, fields.crags[i]) +
                         1.2f * fields.crags[i] * smoothstep(0, 60, std::abs(plan.inland));
    heights[i] = least(most(height, -36.0f), Land::kHighest);
  }
  return heights;
}

}  // namespace

HWY_FLATTEN void survey_sites(std::uint32_t seed, int first_x, int first_z, int tier, int count, Land::Sites& sites) {
  Fields fields(seed, first_x, first_z, tier, count);
  const Plans plans(fields);
  const Slopes flanks(plans.massif, fields);
  const Field gullies = gullies_of(plans.massif, flanks, fields);
  const Field heights = heights_of(fields, plans, gullies);
  const Slopes slopes(heights, fields);
  const Slopes tunnels(fields.tunnels, fields);

  const std::size_t grid = fields.grid;
  const std::size_t end = fields.points - grid;
  Field slope;
  Field shore;
  Field arid;
  Field woods;
  Field gully;
  Field room;
  for (std::size_t i = grid; i < end; ++i) {
    const float massif = plans.massif[i];
    slope[i] = length(slopes.x[i] + slopes.x[i - 1], slopes.z[i] + slopes.z[i - grid]) / 2;
    shore[i] = smoothstep(70, 25, plans.inland[i]);
    arid[i] = smoothstep(-70, 10, plans.plateau[i] + 40 * fields.hills[i]);
    woods[i] = smoothstep(-0.15f, 0.3f, fields.woods[i] + 0.25f * smoothstep(10, 50, massif));
    const float worn = gullies[i] * smoothstep(0, 60, massif) / kGullyDepth;
    gully[i] = massif > 0 ? worn : 0;
  }
  const auto cave_middle = [&](std::size_t i) HWY_ATTR { return 46 + 22 * fields.spurs[i]; };
  for (std::size_t i = grid; i < end && tier == 0; ++i)
    room[i] =
        cave_room({.height = heights[i], .arid = arid[i], .cave_middle = cave_middle(i)}, fields, flanks, tunnels, i);

  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < count; ++column) {
      const std::size_t i = (row + 1) * grid + column + 1;
      sites[row][column] = {.height = heights[i],
                            .slope = slope[i],
                            .snow_line = 45 + 0.37f * plans.summit[i] + 22 * fields.hills[i],
                            .shore = shore[i],
                            .arid = arid[i],
                            .woods = woods[i],
                            .season = fields.season[i],
                            .grain = fields.grain[i],
                            .gully = gully[i],
                            .cave_middle = cave_middle(i),
                            .cave_room = tier == 0 ? room[i] : kNoCave};
    }
  }
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(survey_sites);

// The margin holds the trunks of the trees that reach into the chunks, and is even.
Land::Land(std::uint32_t seed, int x, int z, int tier)
    : margin_(std::max(kMargin - 2 * tier, 2)), first_x_(x - margin_), first_z_(z - margin_) {
  HWY_DYNAMIC_DISPATCH(survey_sites)(seed, first_x_, first_z_, tier, kChunkSize / 2 + margin_ + 1, sites_);
  lowest_top_ = std::numeric_limits<int>::max();
  for (int row = 0; row < std::ssize(tops_); ++row) {
    for (int column = 0; column < std::ssize(tops_); ++column) {
      const auto [a, b, c, d] = corners_of(x + column - 1, z + row - 1);
      tops_[row][column] = Site{((a->height + b->height) + (c->height + d->height)) / 4}.top();
      lowest_top_ = std::min(lowest_top_, tops_[row][column]);
    }
  }
}

}  // namespace cairn
#endif
