// Quake 2's maps, read as voxels.

#include <set>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/quake/level_painter.hpp"

namespace cairn {
namespace quake {
namespace {

Result<PaintSettings> settings_of(const VoxelizeOptions& options) {
  PaintSettings settings{.keep_sky = options.keep_sky};
  settings.voxel_size = options.voxel_size.value_or(settings.voxel_size);
  settings.wall_thickness = options.wall_thickness.value_or(settings.wall_thickness);
  CAIRN_TRY(voxelizer::check_voxel_size(settings.voxel_size));
  if (settings.wall_thickness >= 1 && settings.wall_thickness <= kMaxWallThickness) return settings;
  return fail(ErrorCode::invalid_argument, "walls must be from 1 to {} voxels thick, not {}", kMaxWallThickness,
              settings.wall_thickness);
}

Result<void> check_size(const Level& level, double voxel_size) {
  Vec3d low(std::numeric_limits<double>::max());
  Vec3d high = -low;
  double area = 0;
  const auto add = [&](Vec3d point, std::uint32_t body) {
    low = glm::min(low, level.in_voxels(point, body, voxel_size));
    high = glm::max(high, level.in_voxels(point, body, voxel_size));
  };
  for (const Patch& patch : level.patches) {
    const std::vector<Vec3d>& corners = patch.polygon.corners;
    for (const Vec3d corner : corners) add(corner, patch.body);
    for (std::size_t i = 2; i < corners.size(); ++i)
      area += glm::length(glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0])) / 2;
  }
  for (const Volume& volume : level.volumes) {
    const Vec3d size = volume.hull.bounds.high - volume.hull.bounds.low;
    if (std::min({size.x, size.y, size.z}) <= 0) continue;
    add(volume.hull.bounds.low, volume.body);
    add(volume.hull.bounds.high, volume.body);
    // A chunk within a volume costs about as much as one that a surface crosses.
    area += size.x * size.y * size.z / (kChunkSize * voxel_size);
  }
  if (area == 0) return fail(ErrorCode::unsupported, "the map has nothing that can be seen");
  return voxelizer::check_extent(low, high, area / voxel_size / voxel_size);
}

/// Charges for painting the level, with voxels no finer than the default: the cost of finer ones is the user's choice.
Result<void> budget_level(const Level& level, double voxel_size, ResourceBudget& budget) {
  const double size = std::max(voxel_size, PaintSettings{}.voxel_size);
  double steps = 0;
  for (const Patch& patch : level.patches) {
    const std::vector<Vec3d>& corners = patch.polygon.corners;
    CAIRN_TRY(budget.hold(corners.size(), 256));
    for (std::size_t i = 2; i < corners.size(); ++i) {
      const Vec3d first = (corners[i - 1] - corners[0]) / size;
      const Vec3d second = (corners[i] - corners[0]) / size;
      steps += 2000 + 20 * glm::length(glm::cross(first, second)) + 100 * (glm::length(first) + glm::length(second));
    }
  }
  for (const Volume& volume : level.volumes) {
    const Vec3d chunks = glm::max(volume.hull.bounds.high - volume.hull.bounds.low, 0.0) / (kChunkSize * size) + 1.0;
    steps += chunks.x * chunks.y * chunks.z *
             (3000 + 200 * static_cast<double>(volume.hull.planes.size() + volume.walls.size()));
  }
  return budget.work(static_cast<std::uint64_t>(std::min(0x1p60, steps)));
}

/// Counts the entities that become neither voxels nor the camera, and the models that none of them places.
void count_entities(const BspFile& map, std::span<const Entity> entities, bool has_camera, Losses& skipped) {
  std::set<std::string_view> models;
  std::uint64_t others = 0;
  for (const Entity& entity : entities) {
    if (entity.text("model").starts_with('*')) {
      if (entity.text("model") != "*0") models.insert(entity.text("model"));
    } else if (entity.kind == "light") {
      add_loss(skipped, "lights");
    } else if (entity.kind != "worldspawn") {
      ++others;
    }
  }
  add_loss(skipped, "entities", others - (has_camera && others != 0 ? 1 : 0));
  add_loss(skipped, "unused_models", map.models.size() - std::min(map.models.size(), models.size() + 1));
}

/// Counts the textures that move or give off light, and the BSPX lumps that are not read.
void count_unread(const BspFile& map, const Level& level, Losses& skipped) {
  constexpr std::uint32_t kScrolling = 0x40;
  std::set<std::string_view> moving;
  std::set<std::string_view> glowing;
  for (const Patch& patch : level.patches) {
    const Finish& finish = level.finishes[patch.finish];
    if (patch.texinfo == nullptr || finish.surface_kind <= SurfaceKind::sky) continue;
    if (patch.texinfo->next_frame > 0 || (finish.flags & kScrolling) != 0) moving.insert(finish.name);
    if ((finish.flags & kGivesLight) != 0 && finish.surface_kind != SurfaceKind::lava) glowing.insert(finish.name);
  }
  add_loss(skipped, "animations", moving.size());
  add_loss(skipped, "emission", glowing.size());
  for (const auto& [name, lump] : map.extensions) {
    const bool is_read = name == "DECOUPLED_LM" || name == "LMSHIFT" || name == "LMOFFSET" || name == "LMSTYLE";
    if (!is_read) add_loss(skipped, "unknown_extensions");
  }
}

Result<WorldState> read_map(Bytes bytes, const Reading& reading) {
  CAIRN_ASSIGN(const PaintSettings settings, settings_of(reading.options.voxelize));
  CAIRN_ASSIGN(const BspFile map, BspFile::read(bytes));
  CAIRN_ASSIGN(const std::vector<Entity> entities, read_entities(map.entities));
  CAIRN_ASSIGN(const Level level, Level::of(map, entities, settings.keep_sky));
  CAIRN_TRY(check_size(level, settings.voxel_size));
  CAIRN_TRY(budget_level(level, settings.voxel_size, reading.budget));
  CAIRN_ASSIGN(const Coatings coatings, Coatings::of(level.finishes, reading));
  const Lightmaps lightmaps(map, level, reading);
  LevelPainter painter(map, level, coatings, lightmaps, settings);
  CAIRN_ASSIGN(const std::vector<Vec3i> blocks, painter.prepare());

  WorldState state{.material_table = std::make_shared<const MaterialList>(coatings.materials),
                   .source = {.camera = start_camera(entities, settings.voxel_size), .skipped = level.skipped}};
  add_loss(state.source.skipped, "missing_textures", coatings.missing_textures);
  add_loss(state.source.skipped, "baked_light", lightmaps.unread());
  count_entities(map, entities, state.source.camera.has_value(), state.source.skipped);
  count_unread(map, level, state.source.skipped);
  return voxelizer::paint_world(
      std::move(state), blocks, [&](Vec3i chunk) { return painter.paint(chunk); }, reading.options);
}

}  // namespace
}  // namespace quake

Format quake2_format() {
  return {.name = "q2bsp",
          .recognize = [](Bytes bytes) { return as_text(bytes).starts_with(std::string_view("IBSP\x26\0\0\0", 8)); },
          .read = quake::read_map,
          .memory_per_byte = 32,
          .zipped_extensions = ".bsp"};
}

}  // namespace cairn
