#include "views.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "cairn/framing.hpp"
#include "cairn/minecraft_info.hpp"
#include "scene/render_objects.hpp"
#include "world/world_state.hpp"

namespace cairn::web {
namespace {

const std::string& first_format_of(const Source& source) {
  return source.format == "cairn" ? source.converted_from : source.format;
}

/// Works like `pick`, without what lies above `slice`.
Result<std::optional<Hit>> pick_under(const Snapshot& world, Ray ray, int tier, std::optional<int> slice) {
  PickOptions options{.tier = tier};
  double skipped = 0;
  if (slice) {
    const double rise = *slice + 0.9999 - ray.origin.y;
    if (rise < 0 && ray.direction.y >= 0) return std::nullopt;
    if (rise < 0) skipped = rise / ray.direction.y;
    if (ray.direction.y > 0) options.max_distance = rise / ray.direction.y;
    ray.origin += skipped * ray.direction;
  }
  CAIRN_ASSIGN(std::optional<Hit> hit, pick(world, ray, options));
  if (hit) hit->distance += skipped;
  return hit;
}

Result<std::optional<Pointed>> pointed_object(const SceneData& scene, const SceneObject& object, const Ray& ray) {
  if (!object.alive || !object.model) return std::nullopt;
  const Placement placement = placement_of(scene, object);
  const Ray own{(ray.origin - placement.position) * placement.axes / placement.scale, ray.direction * placement.axes};
  CAIRN_ASSIGN(const std::optional<Hit> hit, pick(*object.model, own));
  if (!hit) return std::nullopt;
  const double distance = hit->distance * placement.scale;
  return Pointed{distance, ray.origin + distance * ray.direction, glm::floor(placement * (Vec3d(hit->cell) + 0.5)),
                 scene.objects[slot_of(object.group_id.value_or(object.id))].name};
}

}  // namespace

int overview_tier(const Snapshot& world) {
  constexpr std::int64_t kMostCells = 128;
  const std::vector<Index>& tiers = Internals::state(world).tiers;
  const auto is_small = [](const Index& tier) {
    const Vec3l size = Vec3l(tier.bounds().max) - Vec3l(tier.bounds().min);
    return std::max({size.x, size.y / 2, size.z}) < kMostCells;
  };
  return static_cast<int>(std::find_if(tiers.begin(), tiers.end() - 1, is_small) - tiers.begin());
}

Result<Camera> fitted_view(const Scene& scene, Size size, std::optional<int> slice) {
  const Snapshot& world = scene.world();
  const bool is_save = first_format_of(world.source()) == "anvil" || first_format_of(world.source()) == "bedrock";
  const Camera lens = named_camera(NamedView::overview);
  CAIRN_ASSIGN(Camera camera,
               is_save ? default_framing(lens, scene, size, slice) : frame_all(lens, scene, size, slice));
  const Box& bounds = Internals::state(world).tiers[0].bounds();
  const Vec3d extent = Vec3d(bounds.max) - Vec3d(bounds.min);
  if (!is_save && std::min(extent.x, extent.z) < extent.y) return camera;
  const Ray ahead{camera.eye, glm::normalize(camera.target - camera.eye)};
  CAIRN_ASSIGN(const std::optional<Hit> ground, pick_under(world, ahead, overview_tier(world), slice));
  if (ground && ground->distance >= 1) camera.target = ahead.origin + ground->distance * ahead.direction;
  return camera;
}

bool starts_within(const Source& source) {
  const bool has_camera = source.camera && source.camera->projection == Projection::perspective;
  return (first_format_of(source) == "q2bsp" && has_camera) || source.minecraft.dimension == "nether";
}

bool has_start(const Source& source) { return starts_within(source) || source.minecraft.spawn; }

Result<std::optional<Camera>> start_view(const Scene& scene) {
  return starts_within(scene.world().source()) ? default_viewpoint(scene) : stored_view(scene.world());
}

Result<std::optional<Pointed>> pointed_by(const Scene& scene, const Ray& ray, std::optional<int> slice) {
  const Snapshot& world = scene.world();
  std::optional<Pointed> nearest;
  CAIRN_ASSIGN(const std::optional<Hit> hit, pick_under(world, ray, 0, slice));
  if (hit) {
    CAIRN_ASSIGN(const Chunk chunk, Internals::state(world).tiers[0].chunk(chunk_of(hit->cell)));
    const Voxel voxel = chunk.at(hit->cell);
    nearest = Pointed{hit->distance, ray.origin + hit->distance * ray.direction, hit->cell,
                      voxel.is_material() ? world.materials()[voxel.material_id()].block : ""};
  }
  for (const SceneObject& object : data_of(scene).objects) {
    CAIRN_ASSIGN(std::optional<Pointed> own, pointed_object(data_of(scene), object, ray));
    if (own && (!nearest || own->distance < nearest->distance)) nearest = std::move(own);
  }
  return nearest;
}

}  // namespace cairn::web
