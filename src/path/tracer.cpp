#include "path/tracer.hpp"

#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "path/color.hpp"
#include "query/grid_walk.hpp"

namespace cairn::paths {
namespace {

constexpr uint kOpaqueAlpha = 0xFF000000;

constexpr std::array<std::array<float, 3>, 6> kFaceNormals{
    {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};

uint key_of(Vec3i cell) { return cell_key(cell.x, cell.y, cell.z); }

double scale_of(const SceneHit& found) { return found.instance != nullptr ? found.instance->placement.scale : 1; }

}  // namespace

Tracer::Tracer(const TracedScene& scene) : traced_(scene), scene_(*scene.scene), caster_(scene_, *scene.records) {
  for (std::uint32_t grid = 0; grid < scene_.world_grids; ++grid) {
    fields_.push_back(&caster_.field(grid, 0));
    fields_.back()->move_window(scene.centre);
  }
}

Result<void> Tracer::trace(const FrameRays& rays, const SurfaceArrays& surfaces) {
  rays_ = rays;
  surfaces_ = surfaces;
  insides_.clear();
  std::copy_n(rays.distances, rays.count, limits_.begin());
  std::fill_n(surfaces.materials, rays.count, kNoMaterial);
  std::fill_n(surfaces.media, rays.count, 0);
  std::fill_n(surfaces.sizes, rays.count, 1.0f);
  for (std::uint32_t grid = 0; grid < scene_.world_grids; ++grid) CAIRN_TRY(meet_world(grid));
  if (!scene_.instances.empty()) {
    chosen_.clear();
    for (std::uint32_t ray = 0; ray < rays.count; ++ray) {
      if (rays.distances[ray] > 0) chosen_.push_back(ray);
    }
    CAIRN_TRY(meet_objects({}, false));
  }
  return leave_media();
}

inline void Tracer::write_cube(std::uint32_t ray, Face face, uint color, uint material) const {
  for (int axis = 0; axis < 3; ++axis) surfaces_.normals[axis][ray] = kFaceNormals[static_cast<int>(face)][axis];
  surfaces_.colors[ray] = color;
  surfaces_.materials[ray] = material;
}

Result<void> Tracer::meet_world(std::uint32_t grid) {
  CAIRN_ASSIGN(const std::size_t count, cast_frame_rays(*fields_[grid], rays_, hits_));
  const Grid& own = scene_.grids[grid];
  const WorldMaterials& materials = *traced_.materials[grid];
  const auto size = static_cast<float>(own.cell_size());
  for (const FrameHit& hit : std::span(hits_).first(count)) {
    const Voxel voxel = hit.detail.voxel;
    // Most hits are on the side of a cube of one colour, and need nothing but that.
    if (hit.face && surfaces_.tiers == nullptr) {
      if (voxel.bits() >= kOpaqueAlpha || voxel.is_derived()) {
        write_cube(hit.ray, *hit.face, voxel.bits() | kOpaqueAlpha, kMatteMaterial);
        continue;
      }
      if (voxel.is_material() && !materials.of(voxel, own.tier).has_quads) {
        const WorldMaterials::Entry& entry = materials.of(voxel, own.tier);
        write_cube(hit.ray, *hit.face, entry.color, entry.filling);
        if (entry.emitter == nullptr) continue;
        surfaces_.cells[hit.ray] = key_of(hit.cell);
        surfaces_.sizes[hit.ray] = size;
        continue;
      }
    }
    CAIRN_TRY(take(hit.ray,
                   {&own, nullptr, {hit.cell, hit.face, static_cast<double>(rays_.distances[hit.ray])}, hit.detail}));
  }
  return {};
}

Result<void> Tracer::meet_objects(RayFilter passes, bool with_world) {
  std::erase_if(chosen_, [&](std::uint32_t ray) { return !is_valid(rays_.ray(ray)); });
  for (std::size_t first = 0; first < chosen_.size(); first += SceneCaster::kMostRays) {
    const auto part = std::span(chosen_).subspan(first, std::min(SceneCaster::kMostRays, chosen_.size() - first));
    wide_rays_.clear();
    wide_limits_.clear();
    for (const std::uint32_t ray : part) {
      wide_rays_.push_back(rays_.ray(ray));
      wide_limits_.push_back(static_cast<double>(rays_.distances[ray]) * (1 - 0x1p-20));
    }
    const RayOptions options{.passes = passes, .max_distances = wide_limits_};
    CAIRN_TRY(with_world ? caster_.cast(wide_rays_, options, Search::nearest)
                         : caster_.cast_past_world(wide_rays_, options));
    for (std::size_t i = 0; i < part.size(); ++i) {
      if (caster_.hit(i).grid != nullptr) CAIRN_TRY(take(part[i], caster_.hit(i)));
    }
  }
  return {};
}

Result<void> Tracer::leave_media() {
  for (const auto& [ray, inside] : insides_) {
    const Instance* instance = inside.instance;
    const Ray own = instance != nullptr ? instance->to_model(rays_.ray(ray)) : rays_.ray(ray);
    const auto grids =
        instance != nullptr ? std::span(inside.grid, 1) : std::span(scene_.grids).first(scene_.world_grids);
    // An endless sea has no end, but no light crosses this much of it.
    const double longest = inside.grid->index().is_endless() ? 1024 * inside.grid->cell_size() : HUGE_VAL;
    const double limit = std::min(static_cast<double>(limits_[ray]) / scale_of(inside), longest);
    CAIRN_ASSIGN(const SceneHit found, walker_.leave(grids, inside, own, limit));

    const WorldMaterials& materials = materials_of(*inside.grid);
    const Voxel voxel = inside.detail.voxel;
    surfaces_.media[ray] =
        voxel.is_material() ? materials.of(voxel, inside.grid->tier).filling : materials.of_translucent(voxel);
    surfaces_.materials[ray] = limit == longest ? kInteriorMaterial : kNoMaterial;
    rays_.distances[ray] = limits_[ray];
    if (found.grid != nullptr) CAIRN_TRY(write_surface(ray, found));
  }
  if (scene_.instances.empty()) return {};

  // Other grids may reach into a medium. Their own media do not count there.
  for (const bool in_object : {false, true}) {
    chosen_.clear();
    for (const Inside& inside : insides_) {
      if ((inside.hit.instance != nullptr) == in_object) chosen_.push_back(inside.ray);
    }
    CAIRN_TRY(meet_objects({.water = true, .glass = true}, in_object));
  }
  return {};
}

Result<void> Tracer::take(std::uint32_t ray, SceneHit found) {
  const Voxel voxel = found.detail.voxel;
  if (!found.hit.face) {
    rays_.distances[ray] = 0;
    surfaces_.materials[ray] = kInteriorMaterial;
    if (surfaces_.tiers != nullptr) surfaces_.tiers[ray] = static_cast<std::uint8_t>(found.grid->tier);
    if (surfaces_.media[ray] == 0 && medium_of(*found.grid, voxel) != 0) insides_.push_back({ray, found});
    return {};
  }
  if (voxel.is_shaped() && found.detail.quad == nullptr) {
    const Ray wide = rays_.ray(ray);
    CAIRN_ASSIGN(found, with_flush_quad(found, found.instance != nullptr ? found.instance->to_model(wide) : wide));
  }
  return write_surface(ray, found);
}

Result<void> Tracer::write_surface(std::uint32_t ray, const SceneHit& found) {
  const Grid& grid = *found.grid;
  const Voxel voxel = found.detail.voxel;
  const ModelQuad* quad = found.detail.quad;
  uint color = voxel.bits();
  uint material = kMatteMaterial;
  bool has_own_color = true;
  if (voxel.is_material()) {
    const WorldMaterials::Entry& entry = materials_of(grid).of(voxel, grid.tier);
    color = entry.color;
    material = quad != nullptr ? entry.material : entry.filling;
    // Water's texture is not used.
    has_own_color = quad != nullptr ? quad->texture == nullptr : !entry.has_quads || entry.filling != entry.material;
    if (quad != nullptr) color = pack_rgba(quad->color, quad->opacity);
  } else if (!voxel.in(Layer::visible)) {
    color = pack_rgba({255, 255, 255}, 0);
    material = kAirMaterial;
  } else if (!voxel.in(Layer::opaque)) {
    material = materials_of(grid).of_translucent(voxel);
  } else {
    color |= kOpaqueAlpha;
    has_own_color = !voxel.is_uncolored();
  }
  if (!has_own_color) {
    SurfaceHit surface;
    CAIRN_TRY(describe_hit(rays_.ray(ray), found, surface));
    color = std::bit_cast<uint>(surface.color);
    if (quad != nullptr && quad->coverage != Coverage::translucent) color |= kOpaqueAlpha;
  }

  Vec3d facing = quad != nullptr ? Vec3d(quad->plane.normal) : Vec3d(normal(found.hit.face.value_or(Face::positive_y)));
  if (found.instance != nullptr) facing = found.instance->placement.axes * facing;
  for (int axis = 0; axis < 3; ++axis) surfaces_.normals[axis][ray] = static_cast<float>(facing[axis]);
  rays_.distances[ray] = static_cast<float>(found.hit.distance * scale_of(found));
  surfaces_.colors[ray] = color;
  surfaces_.materials[ray] = material;
  surfaces_.cells[ray] = key_of(found.hit.cell);
  surfaces_.sizes[ray] = static_cast<float>(grid.cell_size() * scale_of(found));
  if (surfaces_.tiers != nullptr && surfaces_.media[ray] == 0)
    surfaces_.tiers[ray] = static_cast<std::uint8_t>(grid.tier);
  return {};
}

}  // namespace cairn::paths
