#include "view/framing.hpp"

#include <bit>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "scene/render_objects.hpp"
#include "view/ray_generator.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

/// Returns boxes that bound a world tightly, by descending its index until there are enough cells. It loads no chunk.
Result<std::vector<Extent>> boxes_around(const Index& index) {
  constexpr std::size_t kEnough = 64;
  struct Cell {
    Vec3i place;
    Slot slot;
  };
  std::vector<Cell> cells;
  const auto add_children = [&](const Node& node, Vec3i first) {
    node.for_each_child([&](int number, const Slot& slot) { cells.push_back({first + child_position(number), slot}); });
  };
  add_children(*index.root().node, index.root().origin);
  int level = index.root().level;
  for (; level > 0 && cells.size() <= kEnough; --level) {
    for (const Cell& cell : std::exchange(cells, {})) {
      CAIRN_ASSIGN(const NodePtr node, index.children(cell.slot, level));
      add_children(*node, cell.place * 4);
    }
  }
  std::vector<Extent> boxes;
  boxes.reserve(cells.size());
  for (const Cell& cell : cells) boxes.push_back(Extent::of(moved(cell.slot.bounds, cell.place << level_shift(level))));
  return boxes;
}

/// Returns a box around each group of `step` by `step` columns of each chunk.
Result<std::vector<Extent>> boxes_around_columns(const Index& index, int step) {
  CAIRN_ASSIGN(const std::vector<Vec3i> places, index.chunks_in());
  std::vector<Extent> boxes;
  for (const Vec3i place : places) {
    CAIRN_ASSIGN(const Chunk chunk, index.chunk(place));
    const ChunkMask visible = chunk.mask(Layer::visible);
    for_each_cell({Vec3i(0), Vec3i(kChunkSize / step - 1, 0, kChunkSize / step - 1)}, [&](Vec3i group) {
      Box cells;
      for_each_cell({group * step, group * step + Vec3i(step - 1, 0, step - 1)}, [&](Vec3i at) {
        const std::uint32_t column = visible.words[column_number(at.x, at.z)];
        if (column != 0)
          cells = cells.joined({{at.x, std::countr_zero(column), at.z}, {at.x, 31 - std::countl_zero(column), at.z}});
      });
      if (!cells.empty()) boxes.push_back(Extent::of(moved(cells, place * kChunkSize)));
    });
  }
  return boxes;
}

/// An endless world is framed by the part that its stored camera looks at, or else the part around the origin.
Result<Snapshot> framed_part(const Snapshot& world) {
  if (!world.is_endless()) return world;
  constexpr int kReach = 256;
  const Box& all = Internals::full_detail(world).tiers[0].bounds();
  const Vec3d target = world.source().camera ? world.source().camera->target : Vec3d(0);
  const Vec3i middle = glm::clamp(target, Vec3d(all.min), Vec3d(all.max));
  const Box near{glm::max(middle, all.min + kReach) - kReach, glm::min(middle, all.max - kReach) + (kReach - 1)};
  return world.cropped({{near.min.x, all.min.y, near.min.z}, {near.max.x, all.max.y, near.max.z}});
}

Camera frame_boxes(const Camera& camera, std::span<const Extent> boxes, Size size) {
  constexpr double kFilled = 0.94;
  Extent all = boxes.front();
  for (const Extent& box : boxes) all = all.joined(box);
  const auto range_along = [&](Vec3d direction) {
    auto range = boxes.front().depth_range(all.centre(), direction);
    for (const Extent& box : boxes) {
      const auto [low, high] = box.depth_range(all.centre(), direction);
      range = {std::min(range.first, low), std::max(range.second, high)};
    }
    return range;
  };
  const glm::dmat3 axes = axes_of(camera);
  const double aspect = static_cast<double>(size.width) / size.height;
  const bool parallel = camera.projection == Projection::orthographic;

  // Each plane of the frustum moves inward until it touches a box. Each pair of opposite planes then meets at a
  // possible eye. The farther of the two is taken, and the boxes are centred on both axes.
  const double slope = parallel ? 0 : std::tan(glm::radians(camera.fov_degrees) / 2) * kFilled;
  Vec3d eye(0, 0, all.depth_range(all.centre(), axes[2]).first - 1);
  glm::dvec2 span{};
  for (int axis = 0; axis < 2; ++axis) {
    const double own_slope = axis == 0 ? slope * aspect : slope;
    const double high = range_along(axes[axis] - own_slope * axes[2]).second;
    const double low = range_along(axes[axis] + own_slope * axes[2]).first;
    span[axis] = high - low;
    eye[axis] = (high + low) / 2;
    if (!parallel) eye.z = std::min(eye.z, -span[axis] / (2 * own_slope));
  }

  Camera framed = camera;
  framed.eye = all.centre() + axes * eye;
  framed.target = framed.eye - eye.z * axes[2];
  if (parallel) framed.height = std::max(span.y, span.x / aspect) / kFilled;
  return framed;
}

/// Backs an orthographic camera that looks down away from its target, until all of its rays start above `ceiling`.
Camera raised_above(Camera camera, Size size, double ceiling) {
  const glm::dmat3 axes = axes_of(camera);
  if (camera.projection != Projection::orthographic || axes[2].y >= 0) return camera;
  const double sag = camera.height / 2 * (std::abs(axes[1].y) + std::abs(axes[0].y) * size.width / size.height);
  camera.eye += axes[2] * (std::max(ceiling + sag - camera.eye.y, 0.0) / axes[2].y);
  return camera;
}

}  // namespace

Camera named_camera(NamedView view) {
  const auto parallel = [](Vec3d from) {
    return Camera{.eye = from, .target = {0, 0, 0}, .projection = Projection::orthographic};
  };
  switch (view) {
    case NamedView::top: return parallel({0, 1, 0});
    case NamedView::front: return parallel({0, 0, 1});
    case NamedView::side: return parallel({1, 0, 0});
    case NamedView::isometric: return parallel({1, 1, 1});
    case NamedView::overview: break;
  }
  return {.eye = {0.55, 0.6, 0.85}, .target = {0, 0, 0}, .fov_degrees = 36};
}

ViewAngles angles_of(const Camera& camera) {
  const Vec3d back = camera.eye - camera.target;
  return {glm::degrees(std::atan2(back.x, back.z)), glm::degrees(std::atan2(back.y, std::hypot(back.x, back.z)))};
}

Camera angled_camera(ViewAngles angles) {
  const double azimuth = glm::radians(std::remainder(angles.azimuth, 360));
  const double elevation = glm::radians(angles.elevation);
  const Vec3d level(std::sin(azimuth), 0, std::cos(azimuth));
  Camera camera = named_camera(NamedView::overview);
  camera.eye = level * std::cos(elevation) + Vec3d(0, std::sin(elevation), 0);
  // From straight above or below, only the up vector can show the azimuth.
  if (std::abs(std::cos(elevation)) < 1e-6) camera.up = level * -std::sin(elevation);
  return camera;
}

Result<std::vector<Extent>> boxes_of_world(const Snapshot& world) {
  CAIRN_ASSIGN(const Snapshot part, framed_part(world));
  return boxes_around(Internals::full_detail(part).tiers[0]);
}

Result<Camera> frame_all(const Camera& camera, const Scene& scene, Size size, std::optional<int> slice) {
  CAIRN_ASSIGN(std::vector<Extent> boxes, boxes_of_world(scene.world()));
  return frame_world_boxes(camera, std::move(boxes), scene, size, slice);
}

Result<Camera> frame_tightly(const Camera& camera, const Scene& scene, Size size, std::optional<int> slice) {
  // In a larger world a chunk is small in the image, and reading them all would take long.
  constexpr double kMostCells = 1 << 26;
  const Index& index = Internals::full_detail(scene.world()).tiers[0];
  const Vec3d cells = Vec3d(index.bounds().max) - Vec3d(index.bounds().min) + 1.0;
  const Vec3d padded = cells + static_cast<double>(kChunkSize);
  if (scene.world().is_endless() || index.bounds().empty() || padded.x * padded.y * padded.z > kMostCells)
    return frame_all(camera, scene, size, slice);
  const auto step = std::bit_ceil(static_cast<unsigned>(std::max({cells.x, cells.y, cells.z}) / 64));
  CAIRN_ASSIGN(std::vector<Extent> boxes, boxes_around_columns(index, std::min(static_cast<int>(step), kChunkSize)));
  return frame_world_boxes(camera, std::move(boxes), scene, size, slice);
}

Result<Camera> frame_from(ViewAngles angles, const Scene& scene, Size size, std::optional<int> slice) {
  if (!std::isfinite(angles.azimuth) || !(std::abs(angles.elevation) <= 90))
    return fail(ErrorCode::invalid_argument, "the azimuth must be finite, and the elevation from -90 to 90 degrees");
  return frame_tightly(angled_camera(angles), scene, size, slice);
}

Result<Camera> frame_world_boxes(const Camera& camera, std::vector<Extent> boxes, const Scene& scene, Size size,
                                 std::optional<int> slice) {
  CAIRN_TRY(check_view(camera, size));
  const SceneData& data = data_of(scene);
  if (data.time && data.world_playing) {
    const Box played = data.world_playing->animation->bounds().clipped(data.world_region.value_or(Box::everywhere()));
    if (!played.empty()) boxes = {Extent::of(played)};
  }
  if (slice) {
    for (Extent& box : boxes) box.high.y = std::min(box.high.y, *slice + 1.0);
    std::erase_if(boxes, [](const Extent& box) { return box.high.y <= box.low.y; });
  }
  for (const SceneObject& object : data.objects) {
    if (const Box bounds = steady_bounds_of_model(data, object); !bounds.empty()) {
      boxes.push_back(placement_of(data, object) * Extent::of(bounds));
    }
  }
  if (boxes.empty()) return camera;
  const Camera framed = frame_boxes(camera, boxes, size);
  const std::optional<Endless>& endless = Internals::full_detail(data.world).endless;
  if (!endless) return framed;
  // The ground goes on in front of the part that is framed.
  return raised_above(framed, size, std::min(endless->bounds.max.y, slice.value_or(endless->bounds.max.y)) + 2.0);
}

}  // namespace cairn
