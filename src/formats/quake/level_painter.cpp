#include "formats/quake/level_painter.hpp"

#include "base/error.hpp"
#include "formats/quake/cell_sets.hpp"
#include "voxelize/texture_filter.hpp"

namespace cairn::quake {
namespace {

/// Where surfaces share a cell, a wall with its own lightmap ranks highest, and transparent surfaces lowest.
std::uint8_t rank_of(SurfaceKind surface_kind, bool is_face) {
  if (surface_kind == SurfaceKind::wall || surface_kind == SurfaceKind::fence) return is_face ? 5 : 4;
  if (surface_kind == SurfaceKind::lava) return 3;
  if (surface_kind == SurfaceKind::sky) return 2;
  return surface_kind == SurfaceKind::glass ? 1 : 0;
}

}  // namespace

int LevelPainter::reach_of(const Patch& patch) const {
  if (is_open_sky(patch)) return settings_.wall_thickness + 1;
  return surface_kind_of(patch) <= SurfaceKind::wall ? settings_.wall_thickness - 1 : 0;
}

void LevelPainter::add_triangles(const Patch& patch) {
  const auto corner = [&](std::size_t i) { return in_voxels(patch.polygon.corners[i], patch.body); };
  for (std::size_t i = 2; i < patch.polygon.corners.size(); ++i) {
    voxelizer::Corners corners{corner(0), corner(i - 1), corner(i)};
    if (glm::dot(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), to_y_up(patch.polygon.normal)) < 0)
      std::swap(corners[1], corners[2]);
    if (const auto facet = voxelizer::Facet::of(corners)) triangles_.push_back({*facet, corners, &patch});
  }
}

void LevelPainter::add_chunks(const Volume& volume, std::vector<Vec3i>& chunks) const {
  const Bounds& bounds = volume.hull.bounds;
  const Vec3d origin = to_y_up(level_.bodies[volume.body].origin);
  const auto touches = [&](const Box& cells) {
    const Vec3d middle = (Vec3d(cells.min) + Vec3d(cells.max) + 1.0) / 2.0 * settings_.voxel_size - origin;
    const Vec3d half = Vec3d(cells.max - cells.min + 1) / 2.0 * settings_.voxel_size;
    return std::ranges::all_of(volume.hull.planes, [&](const Plane& plane) {
      return glm::dot(to_y_up(plane.normal), middle) - glm::dot(glm::abs(to_y_up(plane.normal)), half) < plane.distance;
    });
  };
  const Vec3d size = bounds.high - bounds.low;
  if (std::min({size.x, size.y, size.z}) <= 0) return;
  voxelizer::add_touched_chunks(
      Box::between(glm::floor(in_voxels(bounds.low, volume.body)), glm::floor(in_voxels(bounds.high, volume.body))),
      touches, chunks);
}

Result<std::vector<Vec3i>> LevelPainter::prepare() {
  for (const Patch& patch : level_.patches) add_triangles(patch);
  std::ranges::stable_sort(triangles_, {},
                           [](const Triangle& each) { return std::pair(each.patch->body, each.patch->finish); });
  const auto sort_triangle = [&](std::uint32_t i, std::vector<Vec3i>& chunks) {
    triangles_[i].facet.add_chunks(reach_of(*triangles_[i].patch), chunks);
  };
  const auto sort_volume = [&](std::uint32_t i, std::vector<Vec3i>& chunks) { add_chunks(level_.volumes[i], chunks); };
  CAIRN_ASSIGN(triangle_bins_, voxelizer::Bins::sort(triangles_.size(), sort_triangle));
  CAIRN_ASSIGN(volume_bins_, voxelizer::Bins::sort(level_.volumes.size(), sort_volume));
  std::vector<Vec3i> blocks;
  std::ranges::set_union(triangle_bins_.blocks(), volume_bins_.blocks(), std::back_inserter(blocks), CellOrder{});
  return blocks;
}

ChunkMask LevelPainter::part_in(const Volume& volume, Vec3i chunk, const ChunkMask& cells) const {
  const ChunkFrame frame(chunk, settings_.voxel_size, level_.bodies[volume.body].origin);
  std::vector<voxelizer::Column> inside = columns_of(cells);
  frame.keep_inside(volume.hull, inside);
  ChunkMask walled;
  std::vector<voxelizer::Column> part;
  for (const std::uint32_t wall : volume.walls) {
    part = inside;
    frame.keep_inside(level_.walls[wall], part);
    voxelizer::add_columns(walled, part);
  }
  ChunkMask all;
  voxelizer::add_columns(all, inside);
  return all & ~walled;
}

ChunkMask LevelPainter::solid_among(const ChunkMask& cells, Vec3i chunk, std::uint32_t body) const {
  const Body& own = level_.bodies[body];
  ChunkMask solid = ChunkFrame(chunk, settings_.voxel_size, own.origin).solid_among(cells, map_, own.head);
  for (const std::uint32_t number : volume_bins_.parts_in(chunk)) {
    if (level_.volumes[number].body == body) solid &= ~part_in(level_.volumes[number], chunk, solid);
  }
  return solid;
}

/// Each wall gives its colour to the solid cells near it. Those beyond the sky stay air, or they would show against it.
void LevelPainter::thicken(Vec3i chunk, Parts triangles, const ChunkMask& painted, ChunkDraft& draft) const {
  std::vector<voxelizer::Column> columns;
  std::vector<std::pair<const Patch*, ChunkMask>> backings;
  ChunkMask beyond_sky;
  for (const std::uint32_t number : triangles) {
    const Patch& patch = *triangles_[number].patch;
    if (reach_of(patch) == 0) continue;
    triangles_[number].facet.cover(chunk, reach_of(patch), columns);
    if (columns.empty()) continue;
    const Patch* last = backings.empty() ? nullptr : backings.back().first;
    if (!is_open_sky(patch) && (last == nullptr || last->body != patch.body || last->finish != patch.finish))
      backings.emplace_back(&patch, ChunkMask{});
    voxelizer::add_columns(is_open_sky(patch) ? beyond_sky : backings.back().second, columns);
  }
  ChunkMask free = ~(painted | beyond_sky);
  for (auto first = backings.begin(); first != backings.end();) {
    const std::uint32_t body = first->first->body;
    const auto end = std::find_if(first, backings.end(), [&](const auto& each) { return each.first->body != body; });
    ChunkMask near;
    for (auto each = first; each != end; ++each) near |= each->second;
    const ChunkMask solid = solid_among(near & free, chunk, body);
    for (; first != end; ++first) {
      const ChunkMask cells = first->second & solid & free;
      draft.fill(cells, coatings_.coatings[first->first->finish].bulk);
      free &= ~cells;
    }
  }
}

void LevelPainter::paint_surface(const Triangle& triangle, Vec3i chunk, std::span<const voxelizer::Column> columns,
                                 voxelizer::Canvas& canvas) const {
  const Patch& patch = *triangle.patch;
  const Finish& finish = level_.finishes[patch.finish];
  const Coating& coating = coatings_.coatings[patch.finish];
  const voxelizer::TriangleSampler finder(triangle.corners);
  const auto at_corners = [&](glm::dvec4 axis) {
    const Vec3d along = to_y_up(axis);
    const double offset = axis.w - glm::dot(Vec3d(axis), level_.bodies[patch.body].origin);
    const auto at = [&](int i) { return glm::dot(along, triangle.corners[i]) * settings_.voxel_size + offset; };
    return Vec3d(at(0), at(1), at(2));
  };
  std::array<Vec3d, 2> uv{};
  std::optional<voxelizer::TextureFilter> filter;
  if (coating.texture != nullptr && patch.texinfo != nullptr) {
    uv = {at_corners(patch.texinfo->axes[0]) / coating.texels.x, at_corners(patch.texinfo->axes[1]) / coating.texels.y};
    filter.emplace(*coating.texture, glm::dvec2(finder.slope(uv[0]), finder.slope(uv[1])));
  }
  const Lightmap* lightmap = lightmaps_.of(patch);
  std::array<Vec3d, 2> st{};
  if (lightmap != nullptr) st = {at_corners(lightmap->axes[0]), at_corners(lightmap->axes[1])};
  const bool shaded = finish.surface_kind == SurfaceKind::wall || finish.surface_kind == SurfaceKind::fence;
  const glm::vec3 least(((finish.flags & kGivesLight) != 0 || !shaded) ? 1.0f : 0.0f);
  const std::uint8_t rank = rank_of(finish.surface_kind, patch.face.has_value());

  voxelizer::for_each_covered(chunk, columns, [&](Vec3i cell) {
    const voxelizer::SamplePoint spot = finder.at(cell);
    const auto place = [&](const std::array<Vec3d, 2>& values) {
      return glm::dvec2(glm::dot(spot.barycentrics, values[0]), glm::dot(spot.barycentrics, values[1]));
    };
    const glm::vec4 texel = filter ? filter->at(place(uv)) : glm::vec4(coating.color, 1);
    if (texel.a < 0.25f) return;
    glm::vec3 light(shaded ? lightmaps_.usual() : 1);
    if (lightmap != nullptr) light = lightmaps_.at(*lightmap, place(st));
    canvas.add(
        cell, {glm::vec3(texel) * glm::max(light, least), spot.weight, rank, coating.opacity, coating.glow_for(texel)});
  });
}

Chunk LevelPainter::paint(Vec3i chunk) const {
  const Parts triangles = triangle_bins_.parts_in(chunk);
  const Parts volumes = volume_bins_.parts_in(chunk);
  const bool any_seen =
      std::ranges::any_of(triangles, [&](std::uint32_t i) { return !is_open_sky(*triangles_[i].patch); });
  if (!any_seen && volumes.empty()) return {};

  ChunkDraft draft;
  // Go in reverse, so that the world's volumes are written last and win.
  for (std::size_t left = volumes.size(); left > 0; --left) {
    const Volume& volume = level_.volumes[volumes[left - 1]];
    const Voxel filling = coatings_.coatings[volume.finish].bulk;
    if (!filling.is_air()) draft.fill(part_in(volume, chunk, ChunkMask::all()), filling);
  }
  if (!any_seen) return draft.finish();

  voxelizer::Canvas canvas;
  std::vector<voxelizer::Column> columns;
  for (const std::uint32_t number : triangles) {
    const Triangle& triangle = triangles_[number];
    if (is_open_sky(*triangle.patch)) continue;
    triangle.facet.cover(chunk, 0, columns);
    if (!columns.empty()) paint_surface(triangle, chunk, columns, canvas);
  }
  thicken(chunk, triangles, canvas.painted(), draft);
  canvas.lay_on(draft);
  return draft.finish();
}

}  // namespace cairn::quake
