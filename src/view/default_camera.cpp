// Chooses a view from a world's voxels. Each method reads a bounded number of cells, whatever the world's size.

#include "view/default_camera.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>

#include "scene/scene_data.hpp"
#include "view/framing.hpp"
#include "view/ray_generator.hpp"
#include "world/cells.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

const std::string& first_format(const Source& source) {
  return source.format == "cairn" ? source.converted_from : source.format;
}

bool is_made_from(const Source& source, std::initializer_list<std::string_view> formats) {
  return std::ranges::count(formats, first_format(source)) != 0;
}

Result<Box> bounds_under(const Snapshot& world, std::optional<int> slice) {
  CAIRN_ASSIGN(Box bounds, world.view().bounds());
  bounds.max.y = std::min(bounds.max.y, slice.value_or(bounds.max.y));
  return bounds;
}

/// Returns the finest tier at which `bounds` are at most `most` cells long on each axis, or nothing if there is none.
std::optional<int> tier_that_fits(const Snapshot& world, const Box& bounds, Vec3l most) {
  for (int tier = 0; tier < world.view().tier_count(); ++tier) {
    const Box cells = bounds.at_tier(tier);
    if (glm::all(glm::lessThanEqual(Vec3l(cells.max) - Vec3l(cells.min) + Vec3l(1), most))) return tier;
  }
  return std::nullopt;
}

/// The colours of a box of cells, which are counted from its lowest corner.
class ColorGrid {
 public:
  static Result<ColorGrid> read(const Snapshot& world, const Box& cells, int tier) {
    ColorGrid grid;
    grid.box_ = {Vec3i(0), cells.max - cells.min};
    grid.materials_ = world.materials();
    grid.values_.resize(array_size(cells));
    CAIRN_TRY(world.view().read(cells, grid.values_, {.tier = tier, .surface_colors = true}));
    return grid;
  }

  const Box& box() const { return box_; }

  /// Returns nothing for a cell that is not drawn. It must lie in the box.
  std::optional<Color> at(Vec3i cell) const {
    const Substance value = values_[array_index(box_, cell)];
    if (value.is_air()) return std::nullopt;
    if (!value.is_material()) return value.is_colored() ? value.color() : Color{};
    const Material& material = materials_[value.material_number()];
    return material.opacity > 0 ? std::optional(material.color) : std::nullopt;
  }

 private:
  Box box_;
  std::span<const Material> materials_;
  std::vector<Substance> values_;
};

/// A pixel of a model's orthographic image.
struct SidePixel {
  int depth = -1;  ///< It is negative for a miss.
  Color color{};
};

/// Rates the edge between two pixels, from 0 to 765. A silhouette is the same from the opposite side, so it rates 0.
int edge_strength(const SidePixel& a, const SidePixel& b) {
  if (a.depth < 0 || b.depth < 0) return 0;
  const int contrast =
      std::abs(a.color.r - b.color.r) + std::abs(a.color.g - b.color.g) + std::abs(a.color.b - b.color.b);
  return std::min(2 * contrast, 510) + 85 * std::min(std::abs(a.depth - b.depth), 3);
}

/// Sums the edges in the image of one side. The sides are numbered by azimuth: +Z, +X, -Z and -X.
double detail_of_side(const ColorGrid& grid, int side) {
  const int along = side % 2 == 0 ? 2 : 0;
  const int across = 2 - along;
  const Vec3i last = grid.box().max;
  const auto first_hit = [&](Vec3i cell) {
    for (int depth = 0; depth <= last[along]; ++depth) {
      cell[along] = side < 2 ? last[along] - depth : depth;
      if (const auto color = grid.at(cell)) return SidePixel{depth, *color};
    }
    return SidePixel{};
  };
  std::vector<SidePixel> row(last[across] + 2);  // It starts with a miss, to the left of the image.
  std::int64_t detail = 0;
  for (Vec3i cell(0); cell.y <= last.y; ++cell.y) {
    for (cell[across] = 0; cell[across] <= last[across]; ++cell[across]) {
      const SidePixel pixel = first_hit(cell);
      SidePixel& below = row[cell[across] + 1];
      detail += edge_strength(pixel, below) + edge_strength(pixel, row[cell[across]]);
      below = pixel;
    }
  }
  return static_cast<double>(detail);
}

/// Returns the azimuth of a three-quarter view of a model's front. Artists spend their detail on what is meant to be
/// seen: a face, a door, the open side of a room.
Result<double> azimuth_of_front(const Snapshot& world, std::optional<int> slice) {
  constexpr double kConvention = 1.1;  // How much more detail it takes to depart from +Z, or from the right of a front.
  const double turn = angles_of(named_camera(NamedView::overview)).azimuth;
  CAIRN_ASSIGN(const Box bounds, bounds_under(world, slice));
  const std::optional<int> tier = bounds.empty() ? std::nullopt : tier_that_fits(world, bounds, Vec3l(128));
  if (!tier) return turn;
  CAIRN_ASSIGN(const ColorGrid grid, ColorGrid::read(world, bounds.at_tier(*tier), *tier));
  std::array<double, 4> detail{};
  for (int side = 0; side < 4; ++side) detail[side] = detail_of_side(grid, side);
  const auto best = static_cast<int>(std::ranges::max_element(detail) - detail.begin());
  const int front = detail[best] > kConvention * detail[0] ? best : 0;
  const bool turns_left = detail[(front + 3) % 4] > kConvention * detail[(front + 1) % 4];
  return 90.0 * front + (turns_left ? -turn : turn);
}

/// Returns the top cell of each column of a coarse tier.
Result<std::vector<Extent>> boxes_of_surface(const Snapshot& world, std::optional<int> slice) {
  CAIRN_ASSIGN(const Box bounds, bounds_under(world, slice));
  const std::optional<int> tier = bounds.empty() ? std::nullopt : tier_that_fits(world, bounds, {96, 1 << 30, 96});
  std::vector<Extent> boxes;
  if (!tier) return boxes;
  const Box cells = bounds.at_tier(*tier);
  const Vec3i size = cells.max - cells.min + 1;
  for (int column = 0; column < size.x * size.z; ++column) {
    Vec3i cell(cells.min.x + column % size.x, cells.max.y, cells.min.z + column / size.x);
    CAIRN_ASSIGN(const std::optional<Run> run, world.view().run_at_or_below(cell, *tier));
    if (!run) continue;
    cell.y = std::min(cell.y, run->top);
    boxes.push_back(Extent::of({cell, cell}, *tier));
  }
  if (boxes.empty()) return boxes;
  // The bottom of a shaft or a ravine is not worth framing.
  const auto low = boxes.begin() + std::ssize(boxes) / 20;
  std::ranges::nth_element(boxes, low, {}, [](const Extent& box) { return box.low.y; });
  const Extent floor = *low;
  for (Extent& box : std::span(boxes.begin(), low)) {
    box.low.y = floor.low.y;
    box.high.y = floor.high.y;
  }
  return boxes;
}

/// Moves a camera up, without turning, until `boxes` touch the bottom of its image.
Camera with_boxes_at_bottom(Camera camera, std::span<const Extent> boxes) {
  const glm::dmat3 axes = axes_of(camera);
  const bool parallel = camera.projection == Projection::orthographic;
  const Vec3d inward = axes[1] + (parallel ? 0 : std::tan(glm::radians(camera.fov_degrees) / 2)) * axes[2];
  double room = std::numeric_limits<double>::infinity();
  for (const Extent& box : boxes) room = std::min(room, box.depth_range(camera.eye, inward).first);
  const Vec3d move = axes[1] * (room + (parallel ? camera.height / 2 : 0));
  camera.eye += move;
  camera.target += move;
  return camera;
}

/// Rates a view by how far a fan of rays goes. A ray that leaves the grid sees nothing, and rates 0.
double openness(const ColorGrid& grid, Vec3d eye, Vec3d forward) {
  const Vec3d right(-forward.z, 0, forward.x);
  double sum = 0;
  for (int ray = 0; ray < 15; ++ray) {
    const Vec3d step = glm::normalize(forward + 0.4 * (ray % 5 - 2) * right + Vec3d(0, 0.35 * (ray % 3 - 1), 0));
    double length = 1;
    const auto cell = [&] { return Vec3i(glm::floor(eye + length * step)); };
    while (grid.box().contains(cell()) && !grid.at(cell())) length += 1 + length / 8;
    if (grid.box().contains(cell())) sum += std::sqrt(length);
  }
  return sum;
}

/// The Nether's surface is a flat roof of bedrock, so this looks for a wide view under it, near the world's middle.
Result<std::optional<Camera>> view_of_cavern(const Snapshot& world) {
  constexpr int kReach = 64;
  constexpr int kRoof = 127;
  constexpr int kSpacing = 10;
  CAIRN_ASSIGN(std::vector<Extent> boxes, boxes_of_world(world));
  CAIRN_ASSIGN(const Box bounds, world.view().bounds());
  if (boxes.empty() || bounds.max.y < kRoof) return std::optional<Camera>();
  const Vec3d centre = Extent::of(bounds).centre();
  const Extent nearest = std::ranges::min(boxes, {}, [&](const Extent& box) { return box.distance_to(centre); });
  const Vec3d middle = glm::clamp(centre, nearest.low, nearest.high);
  const Box window{glm::max(Vec3d(middle.x - kReach, 0, middle.z - kReach), Vec3d(bounds.min)),
                   glm::min(Vec3d(middle.x + kReach, kRoof, middle.z + kReach), Vec3d(bounds.max))};
  if (window.empty()) return std::optional<Camera>();
  CAIRN_ASSIGN(const ColorGrid grid, ColorGrid::read(world, window, 0));

  std::optional<Camera> best;
  double widest = 0;
  for_each_cell({Vec3i(0), grid.box().max / kSpacing}, [&](Vec3i place) {
    const Vec3i cell = glm::min(place * kSpacing + kSpacing / 2, grid.box().max);
    if (grid.at(cell)) return;
    for (int way = 0; way < 8; ++way) {
      const Vec3d forward = -angled_camera({.azimuth = 45.0 * way + 20, .elevation = 12}).eye;
      const double open = openness(grid, Vec3d(cell) + 0.5, forward);
      if (open <= widest) continue;
      widest = open;
      const Vec3d eye = Vec3d(window.min + cell) + 0.5;
      best = Camera{.eye = eye, .target = eye + 24.0 * forward};
    }
  });
  return best;
}

}  // namespace

Result<std::optional<Camera>> default_viewpoint(const Scene& scene, std::optional<int> slice) {
  const Source& source = scene.world().source();
  if (is_made_from(source, {"vox", "q2bsp"})) return source.camera;
  if (source.minecraft.dimension == "nether" && !slice) return view_of_cavern(scene.world());
  return std::optional<Camera>();
}

Result<Camera> default_framing(const Camera& lens, const Scene& scene, Size size, std::optional<int> slice) {
  const auto through_lens = [&](const Camera& direction) {
    Camera camera = lens;
    camera.eye = direction.eye;
    camera.target = direction.target;
    camera.up = direction.up;
    return camera;
  };
  const Snapshot& world = scene.world();
  const Source& source = world.source();
  if (is_made_from(source, {"anvil", "bedrock"})) {
    // From high up and nearly square on, the rock under the near edges is mostly below the image.
    const Camera above = through_lens(angled_camera({.azimuth = 14, .elevation = 42}));
    CAIRN_ASSIGN(const std::vector<Extent> surface, boxes_of_surface(world, slice));
    if (!surface.empty()) {
      CAIRN_ASSIGN(const Camera framed, frame_world_boxes(above, surface, scene, size, slice));
      // In an upright image, the surface would be left under a tall sky, and off the point that the camera orbits.
      return scene.object_count() > 0 || size.height > size.width ? framed : with_boxes_at_bottom(framed, surface);
    }
  }
  const Camera overview = named_camera(NamedView::overview);
  const bool is_map = is_made_from(source, {"aos-vxl", "voxlap-vxl", "q2bsp"}) || world.is_endless() ||
                      (source.camera && !is_made_from(source, {"vox"}));
  if (is_map || scene.object_count() > 0) return frame_all(through_lens(overview), scene, size, slice);
  CAIRN_ASSIGN(const double azimuth, azimuth_of_front(world, slice));
  return frame_tightly(through_lens(angled_camera({azimuth, angles_of(overview).elevation})), scene, size, slice);
}

Result<Camera> default_camera(const Scene& scene, Size size, std::optional<int> slice) {
  CAIRN_ASSIGN(const std::optional<Camera> within, default_viewpoint(scene, slice));
  return within ? *within : default_framing(named_camera(NamedView::overview), scene, size, slice);
}

Result<Camera> DefaultCameraCache::get(const Scene& scene, Size size, std::optional<int> slice) {
  // Objects and animations move the camera without a change to the world's root.
  if (scene.object_count() > 0 || data_of(scene).world_playing) return default_camera(scene, size, slice);
  const Index& voxels = Internals::full_detail(scene.world()).tiers[0];
  const Source& source = scene.world().source();
  Key key{voxels.bounds(),
          scene.world().view().tier_count(),
          first_format(source),
          source.minecraft.dimension,
          source.camera,
          size,
          slice};
  if (root_.lock() != voxels.root().node || key != key_) {
    CAIRN_ASSIGN(camera_, default_camera(scene, size, slice));
    root_ = voxels.root().node;
    key_ = std::move(key);
  }
  return camera_;
}

}  // namespace cairn
