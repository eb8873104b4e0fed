#include "generate/trees.hpp"

#include <cmath>
#include <optional>

#include "generate/ground.hpp"
#include "generate/noise.hpp"

namespace cairn {
namespace {

using TreeShape = std::vector<TreeRun>;
using TreePart = TreeRun::Part;

enum class TreeKind : std::uint8_t { spruce, oak, birch, palm, cactus };

constexpr int kShapesOfKind = 8;
constexpr int kReach = Land::kMargin - 1;
/// Trees are placed on a jittered grid, with at most one in each square of this side.
constexpr int kPlot = 7;

float fraction_of(std::uint32_t bits) { return static_cast<float>(bits & 0xFF) / 256; }

void add_leaves(TreeShape& shape, int x, int z, int bottom, int top) {
  if (bottom < top) shape.push_back({x, z, bottom, top - 1, TreePart::leaves});
  shape.push_back({x, z, top, top, TreePart::sunlit_leaves});
}

/// Calls `visit(x, z, distance)` for each column that a tree may reach. The distance has a little random jitter.
template <typename Visit>
void for_each_reach(std::uint32_t seed, Visit&& visit) {
  for (int z = -kReach; z <= kReach; ++z) {
    for (int x = -kReach; x <= kReach; ++x) {
      visit(x, z, std::sqrt(static_cast<float>(x * x + z * z)) + 0.6f * fraction_of(lattice_hash(seed, x, z)) - 0.3f);
    }
  }
}

void add_crown(TreeShape& shape, std::uint32_t seed, float middle, float radius, float half_height) {
  for_each_reach(seed, [&](int x, int z, float distance) {
    if (distance > radius) return;
    const float half = half_height * std::sqrt(1 - distance * distance / (radius * radius));
    add_leaves(shape, x, z, static_cast<int>(middle - 0.7f * half), static_cast<int>(middle + half));
  });
}

/// `size` is from 0 to 1.
TreeShape spruce(std::uint32_t seed, float size) {
  const int height = 9 + static_cast<int>(9 * size);
  const float radius = 2.4f + 1.5f * size;
  TreeShape shape{{0, 0, -1, 2, TreePart::wood}};
  add_leaves(shape, 0, 0, 3, height);
  for_each_reach(seed, [&](int x, int z, float distance) {
    if ((x == 0 && z == 0) || distance > radius) return;
    const int top = 3 + static_cast<int>(static_cast<float>(height - 3) * (1 - distance / radius));
    add_leaves(shape, x, z, 3, top | 1);
  });
  return shape;
}

TreeShape oak(std::uint32_t seed, float size) {
  TreeShape shape{{0, 0, -1, 5, TreePart::wood}};
  add_crown(shape, seed, 6.5f + 2 * size, 3.2f + 1.9f * size, 2.8f + 1.5f * size);
  return shape;
}

TreeShape birch(std::uint32_t seed, float size) {
  TreeShape shape{{0, 0, -1, 7, TreePart::wood}};
  add_crown(shape, seed, 8 + 3 * size, 2.2f + 0.8f * size, 3.5f + 1.5f * size);
  return shape;
}

TreeShape palm(std::uint32_t seed, float size) {
  const int height = 8 + static_cast<int>(4 * size);
  const int lean = (seed & 1) != 0 ? 1 : -1;
  TreeShape shape{{0, 0, -1, height / 2, TreePart::wood}, {lean, 0, height / 2, height, TreePart::wood}};
  constexpr std::array kArch{1, 1, 1, 0, -1};
  for (int way = 0; way < 9; ++way) {
    const int x = way % 3 - 1;
    const int z = way / 3 - 1;
    for (int step = 1; step <= (x * z != 0 ? 3 : 4); ++step) {
      const int y = height + kArch[x * z != 0 ? step + 1 : step];
      add_leaves(shape, lean + x * step, z * step, y, y);
    }
  }
  return shape;
}

TreeShape cactus(std::uint32_t seed, float size) {
  const int height = 4 + static_cast<int>(4 * size);
  const int x = static_cast<int>(seed & 1);
  TreeShape shape;
  add_leaves(shape, 0, 0, -1, height);
  for (const int side : {-1, 1}) {
    const int elbow = side < 0 ? 2 : 3;
    add_leaves(shape, side * x, side * (1 - x), elbow, elbow);
    add_leaves(shape, 2 * side * x, 2 * side * (1 - x), elbow, elbow + height / 3);
  }
  return shape;
}

struct Species {
  TreeShape (*shape)(std::uint32_t seed, float size);
  Color wood;
  Color darkest;  ///< Each tree's leaves have a colour between these two.
  Color lightest;
};

/// Indexed by `TreeKind`.
constexpr std::array<Species, 5> kSpecies{{{spruce, {78, 56, 40}, {28, 68, 46}, {50, 94, 52}},
                                           {oak, {94, 68, 44}, {46, 98, 40}, {92, 134, 44}},
                                           {birch, {222, 218, 204}, {104, 146, 54}, {150, 170, 60}},
                                           {palm, {142, 110, 72}, {52, 124, 50}, {86, 150, 54}},
                                           {cactus, {}, {74, 116, 66}, {98, 134, 76}}}};

/// `luck` and `choice` are from 0 to 1.
std::optional<TreeKind> tree_at(const Site& site, Topsoil ground, float luck, float choice) {
  const auto with_chance = [&](float chance, TreeKind kind) {
    return luck < chance ? std::optional(kind) : std::nullopt;
  };
  const bool over_mouth = site.cave_room > -10 && site.height - site.cave_middle < 18;
  if (site.height < 1.2f || over_mouth) return std::nullopt;
  const float altitude = site.height / site.snow_line;
  switch (ground) {
    case Topsoil::sand: return with_chance(site.height > 2 ? 0.16f * site.shore : 0, TreeKind::palm);
    case Topsoil::dust: return with_chance(0.05f, TreeKind::cactus);
    case Topsoil::grass: break;
    default: return std::nullopt;
  }
  const float chance = (0.025f + 0.85f * site.woods) * smoothstep(0.85f, 0.55f, altitude) * (1 - 0.88f * site.arid);
  if (choice < smoothstep(0.12f, 0.36f, altitude) * (1 - site.arid)) return with_chance(chance, TreeKind::spruce);
  return with_chance(chance, choice > 0.8f - 0.5f * site.season ? TreeKind::birch : TreeKind::oak);
}

Color leaf_color(TreeKind kind, const Site& site, float shade) {
  const bool turns = kind == TreeKind::oak || kind == TreeKind::birch;
  if (turns && site.season + 0.3f * site.grain > 0.42f) return blend_in_steps({184, 76, 36}, {222, 172, 52}, shade, 3);
  const Species& species = kSpecies[static_cast<std::size_t>(kind)];
  return blend_in_steps(species.darkest, species.lightest, shade, 2);
}

}  // namespace

Woods::Woods(std::uint32_t seed, int first) : seed_(lattice_hash(seed, 0, 1)), first_(first) {
  for (const Species& species : kSpecies) {
    for (int i = 0; i < kShapesOfKind; ++i) {
      shapes_.push_back(species.shape(lattice_hash(seed_, i, -1), static_cast<float>(i) / (kShapesOfKind - 1)));
    }
  }
}

Woods::Canopy Woods::canopy(const Site& site, Topsoil ground, Vec3i cell, int tier) const {
  const Color bare = top_color(site, ground);
  if (tier <= kCoarsestWithTrees || ground == Topsoil::rock || ground == Topsoil::snow) return {bare};
  // A cell of the next tier is about one plot. A larger one takes the mean of several trials.
  constexpr int kMeanHeight = 8;
  const int trials = tier == kCoarsestWithTrees + 1 ? 1 : 4;
  int trees = 0;
  TreeKind last_kind{};
  std::uint32_t last = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const std::uint32_t what = lattice_hash(seed_ + trial, cell.x, cell.z);
    const auto kind = tree_at(site, ground, fraction_of(what), fraction_of(what >> 8));
    if (!kind) continue;
    ++trees;
    last_kind = *kind;
    last = what;
  }
  if (trees == 0) return {bare};
  const Color leaves = leaf_color(last_kind, site, fraction_of(last >> 16));
  return {trials == 1 ? leaves : blend_in_steps(bare, leaves, static_cast<float>(trees) / 4, 4),
          kMeanHeight * trees / trials};
}

void Woods::plant(const Land& land, ColumnWriter& column) const {
  const int tier = column.tier();
  const Box reach{(column.bounds().min << tier) - kReach, ((column.bounds().max + 1) << tier) + (kReach - 1)};
  const auto plot_of = [](int voxel) { return (voxel - (voxel < 0 ? kPlot - 1 : 0)) / kPlot; };
  for (int plot_z = plot_of(std::max(reach.min.z, first_)); plot_z <= plot_of(reach.max.z); ++plot_z) {
    for (int plot_x = plot_of(std::max(reach.min.x, first_)); plot_x <= plot_of(reach.max.x); ++plot_x)
      plant_plot(land, plot_x, plot_z, reach, column);
  }
}

void Woods::plant_plot(const Land& land, int plot_x, int plot_z, const Box& reach, ColumnWriter& column) const {
  const int tier = column.tier();
  const std::uint32_t where = lattice_hash(seed_, plot_x, plot_z);
  const std::uint32_t what = lattice_hash(where, 1, 1);
  const int x = plot_x * kPlot + static_cast<int>((where & 0xFFFF) % (kPlot - 1));
  const int z = plot_z * kPlot + static_cast<int>((where >> 16) % (kPlot - 1));
  if (!reach.contains({x, 0, z})) return;
  const Site site = land.at(x >> tier, z >> tier);
  const auto kind = tree_at(site, ground_of(site), fraction_of(what), fraction_of(what >> 8));
  if (!kind) return;

  const auto number = static_cast<std::size_t>(*kind);
  const Color leaves = leaf_color(*kind, site, fraction_of(what >> 16));
  const std::array colors{kSpecies[number].wood, leaves, blend_in_steps(leaves, {200, 220, 110}, 0.1f, 10)};
  const int foot = site.top();
  const int within = (1 << tier) - 1;
  for (const TreeRun& run : shapes_[number * kShapesOfKind + (what >> 24) % kShapesOfKind]) {
    // A coarse column takes the runs of the one column of voxels at its middle.
    if (((x + run.x) & within) != within / 2 || ((z + run.z) & within) != within / 2) continue;
    column.fill_run((x + run.x) >> tier, (z + run.z) >> tier, (foot + run.bottom) >> tier, (foot + run.top) >> tier,
                    Substance::colored(colors[static_cast<std::size_t>(run.part)]));
  }
}

}  // namespace cairn
