#include "voxelize/triangles.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <map>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "base/parallel.hpp"
#include "base/srgb.hpp"
#include "voxelize/canvas.hpp"
#include "voxelize/inside.hpp"
#include "voxelize/texture_filter.hpp"

namespace cairn::voxelizer {
namespace {

using Alpha = TriangleMesh::Alpha;

constexpr int kAlphaAsItIs = -1;
constexpr std::size_t kMaxFinishedMaterials = 1 << 16;

template <typename Vector>
bool is_finite(const Vector& vector) {
  return !glm::any(glm::isnan(vector)) && !glm::any(glm::isinf(vector));
}

Result<void> check_mesh(const TriangleMesh& mesh) {
  const auto wrong = [](std::string_view what) { return fail(ErrorCode::damaged, "the mesh has {}", what); };
  const std::size_t count = mesh.positions.size();
  if (mesh.triangles.size() > kMaxTriangles)
    return fail(ErrorCode::too_large, "the mesh passes the limit of {} triangles", kMaxTriangles);
  if (!std::ranges::all_of(mesh.positions, is_finite<Vec3d>)) return wrong("a position that is not finite");
  if (!std::ranges::all_of(mesh.uvs, is_finite<glm::vec2>)) return wrong("a texture coordinate that is not finite");
  if (!std::ranges::all_of(mesh.colors, is_finite<glm::vec4>)) return wrong("a colour that is not finite");
  if ((!mesh.uvs.empty() && mesh.uvs.size() != count) || (!mesh.colors.empty() && mesh.colors.size() != count))
    return wrong("texture coordinates or colours for only some of its positions");
  for (const auto& triangle : mesh.triangles) {
    if (std::ranges::max(triangle.corners) >= count) return wrong("a triangle whose corner is not among its positions");
    if (triangle.material >= mesh.materials.size()) return wrong("a triangle whose material is missing");
  }
  for (const auto& material : mesh.materials) {
    if (!is_finite(material.color)) return wrong("a colour that is not finite");
    if (!is_finite(glm::vec3(material.emission, material.roughness, material.metalness)) ||
        !std::isfinite(material.ior))
      return wrong("a material whose finish is not finite");
    if (material.picture && *material.picture >= mesh.pictures.size()) return wrong("a material with no such picture");
  }
  const auto is_whole = [](const Image& image) {
    return image.size.width > 0 && image.size.height > 0 &&
           std::ssize(image.pixels) == std::int64_t{image.size.width} * image.size.height;
  };
  if (!std::ranges::all_of(mesh.pictures, is_whole)) return wrong("a picture whose pixels do not match its size");
  return {};
}

/// Where a mesh lies in the grid.
struct GridPlacement {
  double voxel_size = 1;
  Box cells;                       // The bounds of the cells that it can cover.
  Box within = Box::everywhere();  // A face in a plane of the grid must stay within these cells.
  Vec3d move{0};                   // The offset, in the mesh's units, of a mesh that lay beyond the range of the grid.
};

/// Converts the mesh's positions to voxel coordinates.
Result<GridPlacement> place_in_grid(TriangleMesh& mesh, const VoxelizeOptions& options) {
  Vec3d low(std::numeric_limits<double>::max());
  Vec3d high = -low;
  double area = 0;
  for (const auto& [corners, material] : mesh.triangles) {
    const Corners at{mesh.positions[corners[0]], mesh.positions[corners[1]], mesh.positions[corners[2]]};
    low = glm::min(glm::min(low, at[0]), glm::min(at[1], at[2]));
    high = glm::max(glm::max(high, at[0]), glm::max(at[1], at[2]));
    area += glm::length(glm::cross(at[1] - at[0], at[2] - at[0])) / 2;
  }
  if (area == 0)
    return fail(ErrorCode::unsupported, "the model has no triangles with any area, so nothing to voxelize");
  const Vec3d extent = high - low;
  const double size = options.voxel_size.value_or(std::max({extent.x, extent.y, extent.z}) /
                                                  options.resolution.value_or(kDefaultResolution));

  // For a resolution to be exact, the lowest corner moves to the nearest corner of a cell.
  Vec3d first = options.voxel_size ? low / size : glm::round(low / size);
  Vec3d move(0);
  // Surveys and scans have geographic coordinates, which may be beyond the range of the grid.
  if (glm::any(glm::greaterThan(glm::max(-low, high) / size, Vec3d(kMaxDistance - 1)))) {
    first = glm::fract(first);
    move = first * size - low;
  }
  CAIRN_TRY(check_extent(first, first + extent / size, area / size / size));
  for (Vec3d& position : mesh.positions) position = first + (position - low) / size;
  const Vec3i least = glm::floor(snapped(first));
  const Vec3i end = glm::ceil(snapped(first + extent / size));
  if (options.voxel_size) return GridPlacement{size, {least - 1, end}, Box::everywhere(), move};
  const Box cells{least, glm::max(least, end - 1)};
  return GridPlacement{size, cells, cells, move};
}

void report_move(Vec3d move, const OpenOptions& options, Losses& skipped) {
  add_loss(skipped, "position");
  if (!options.warn) return;
  options.warn(
      fmt::format("it lies too far from the origin for voxels of this size, and was moved by "
                  "{:.15g},{:.15g},{:.15g} in its own units",
                  move.x, move.y, move.z));
}

/// Paints the chunks of a mesh whose positions are in voxels.
class MeshPainter {
 public:
  MeshPainter(TriangleMesh mesh, const Box& within) : mesh_(std::move(mesh)), within_(within) {}

  /// Makes a texture for each pair of an image and an alpha threshold.
  Result<void> prepare_textures() {
    std::map<std::pair<std::uint32_t, int>, std::size_t> numbers;
    std::vector<std::pair<std::uint32_t, int>> wanted;
    std::vector<int> uses(mesh_.pictures.size());
    texture_numbers_.resize(mesh_.materials.size());
    for (std::size_t i = 0; i < mesh_.materials.size() && !mesh_.uvs.empty(); ++i) {
      const auto& material = mesh_.materials[i];
      if (!material.picture) continue;
      const auto [known, added] = numbers.try_emplace({*material.picture, least_solid_alpha(material)}, wanted.size());
      texture_numbers_[i] = known->second;
      if (!added) continue;
      wanted.push_back(known->first);
      ++uses[*material.picture];
    }
    textures_.resize(wanted.size());
    return parallel_for(wanted.size(), [&](std::size_t i) -> Result<void> {
      const auto [source, least] = wanted[i];
      Image image = uses[source] == 1 ? std::move(mesh_.pictures[source]) : Image(mesh_.pictures[source]);
      if (least != kAlphaAsItIs) {
        for (Pixel& pixel : image.pixels) pixel.a = pixel.a >= least ? 255 : 0;
      }
      textures_[i] = std::make_unique<Texture>("", std::move(image));
      return {};
    });
  }

  /// Makes a world material for each mesh material that has only one colour and a *finish*: emission, roughness or
  /// metalness. One with many colours would need a material for each, so its finish is counted in `skipped`.
  std::vector<Material> prepare_materials(Losses& skipped) {
    const std::vector<bool> varied = with_varied_colors();
    std::vector<Material> table;
    std::map<std::tuple<std::uint32_t, float, float, float, float, float>, Voxel> known;
    material_voxels_.resize(mesh_.materials.size());
    for (std::size_t i = 0; i < mesh_.materials.size(); ++i) {
      const auto& own = mesh_.materials[i];
      const Material made{.color = color_of(own.color),
                          .opacity = static_cast<float>(opacity_at(own, own.color.a, 1)) / 255,
                          .emission = std::max(own.emission, 0.0f),
                          .roughness = std::clamp(own.roughness, 0.0f, 1.0f),
                          .metalness = std::clamp(own.metalness, 0.0f, 1.0f),
                          .ior = std::clamp(own.ior, 1.0f, 4.0f)};
      const bool shines = made.roughness < 1 || made.metalness > 0;
      if (varied[i] || table.size() == kMaxFinishedMaterials) {
        if (made.emission > 0) add_loss(skipped, "emission");
        if (shines) add_loss(skipped, "surface_finish");
      } else if (shines || made.emission > 0) {
        Voxel& voxel = known[{Voxel::colored(made.color).bits(), made.opacity, made.emission, made.roughness,
                              made.metalness, made.ior}];
        if (voxel.is_air()) {
          voxel = Voxel::of_material(static_cast<std::uint32_t>(table.size()), made);
          table.push_back(made);
        }
        material_voxels_[i] = voxel;
      }
    }
    return table;
  }

  Result<Bins> bins() const {
    return Bins::sort(mesh_.triangles.size(), [&](std::uint32_t triangle, std::vector<Vec3i>& chunks) {
      if (const auto facet = Facet::of(corners_of(triangle), within_)) facet->add_chunks(0, chunks);
    });
  }

  /// Returns the cells that the triangles cover, alpha holes included. It also paints them if there is a canvas.
  ChunkMask cover(Vec3i chunk, std::span<const std::uint32_t> triangles, Canvas* canvas) const {
    ChunkMask taken;
    std::vector<Column> columns;
    for (const std::uint32_t triangle : triangles) {
      const Corners corners = corners_of(triangle);
      const auto facet = Facet::of(corners, within_);
      if (!facet) continue;
      facet->cover(chunk, 0, columns);
      add_columns(taken, columns);
      if (canvas != nullptr && !columns.empty()) paint(mesh_.triangles[triangle], corners, chunk, columns, *canvas);
    }
    return taken;
  }

  /// If the whole surface is of one opaque colour or material, returns that, and no cell needs to be sampled.
  std::optional<Voxel> only_voxel() const {
    const auto& material = mesh_.materials.front();
    if (mesh_.materials.size() > 1 || material.alpha != Alpha::opaque || with_varied_colors().front())
      return std::nullopt;
    return material_voxels_.front().is_air() ? Voxel::colored(color_of(material.color)) : material_voxels_.front();
  }

  /// Returns the voxel for the interior. It is uncoloured, which is cheapest, unless it may be seen through the
  /// surface. It then has the triangles' mean colour.
  Voxel filling() const {
    glm::dvec4 sum(0);
    bool seen = false;
    bool clear = true;
    for (const auto& [corners, number] : mesh_.triangles) {
      const auto& material = mesh_.materials[number];
      seen = seen || material.alpha != Alpha::opaque;
      clear = clear && material.alpha == Alpha::blend;
      glm::vec4 color = material.color * (mesh_.colors.empty() ? glm::vec4(1) : mesh_.colors[corners[0]]);
      if (const Texture* texture = texture_of(number)) {
        const Pixel mean = texture->mean();
        color *= glm::vec4(linear_color({mean.r, mean.g, mean.b}), static_cast<float>(mean.a) / 255);
      }
      sum += color;
    }
    const glm::vec4 mean = sum / static_cast<double>(mesh_.triangles.size());
    return seen ? Voxel::colored(color_of(mean), clear ? opacity_of(mean.a) : 255) : Voxel::uncolored();
  }

 private:
  static std::uint8_t opacity_of(float alpha) {
    return static_cast<std::uint8_t>(-floor_to_int(0.499 - static_cast<double>(std::clamp(alpha, 0.0f, 1.0f)) * 255));
  }

  /// For each material, whether a texture or vertex colours make its colour vary.
  std::vector<bool> with_varied_colors() const {
    std::vector<bool> varied(mesh_.materials.size());
    for (std::size_t i = 0; i < varied.size(); ++i) varied[i] = texture_numbers_[i].has_value();
    if (mesh_.colors.empty()) return varied;
    const auto is_tinted = [&](std::uint32_t corner) { return mesh_.colors[corner] != glm::vec4(1); };
    for (const auto& [corners, material] : mesh_.triangles) {
      if (std::ranges::any_of(corners, is_tinted)) varied[material] = true;
    }
    return varied;
  }

  const Texture* texture_of(std::uint32_t material) const {
    const auto& number = texture_numbers_[material];
    return number ? textures_[*number].get() : nullptr;
  }

  Corners corners_of(std::uint32_t triangle) const {
    const auto& corners = mesh_.triangles[triangle].corners;
    return {mesh_.positions[corners[0]], mesh_.positions[corners[1]], mesh_.positions[corners[2]]};
  }

  void paint(const TriangleMesh::Triangle& triangle, const Corners& corners, Vec3i chunk,
             std::span<const Column> columns, Canvas& canvas) const {
    const auto& material = mesh_.materials[triangle.material];
    const TriangleSampler finder(corners);
    const std::array<std::uint32_t, 3>& at = triangle.corners;
    Vec3d u(0);
    Vec3d v(0);
    std::optional<TextureFilter> filter;
    if (const Texture* texture = texture_of(triangle.material)) {
      u = {mesh_.uvs[at[0]].x, mesh_.uvs[at[1]].x, mesh_.uvs[at[2]].x};
      v = {mesh_.uvs[at[0]].y, mesh_.uvs[at[1]].y, mesh_.uvs[at[2]].y};
      filter.emplace(*texture, glm::dvec2(finder.slope(u), finder.slope(v)), material.wrap);
    }
    for_each_covered(chunk, columns, [&](Vec3i cell) {
      const SamplePoint spot = finder.at(cell);
      const glm::vec3 barycentrics = spot.barycentrics;
      glm::vec4 color = material.color;
      if (!mesh_.colors.empty())
        color *= barycentrics.x * mesh_.colors[at[0]] + barycentrics.y * mesh_.colors[at[1]] +
                 barycentrics.z * mesh_.colors[at[2]];
      const glm::vec4 texel =
          filter ? filter->at({glm::dot(spot.barycentrics, u), glm::dot(spot.barycentrics, v)}) : glm::vec4(1);
      const std::uint8_t opacity = opacity_at(material, color.a, texel.a);
      if (opacity < Voxel::kFaintest / 2) return;
      canvas.add(cell, {glm::vec3(color * texel), spot.weight, static_cast<std::uint8_t>(opacity / 255), opacity,
                        material_voxels_[triangle.material]});
    });
  }

  static std::uint8_t opacity_at(const TriangleMesh::Material& material, float own, float texel) {
    if (material.alpha == Alpha::blend) return opacity_of(own * texel);
    // A mask's texture has already been thresholded, so its filtered alpha is the covered fraction.
    const bool hole = material.alpha == Alpha::mask && (own + 1e-6f < material.cutoff || texel < 0.499f);
    return hole ? 0 : 255;
  }

  TriangleMesh mesh_;
  Box within_;
  std::vector<std::unique_ptr<Texture>> textures_;
  std::vector<std::optional<std::size_t>> texture_numbers_;  // For each material.
  std::vector<Voxel> material_voxels_;  // For each material. It is air where a plain colour is enough.
};

}  // namespace

int least_solid_alpha(const TriangleMesh::Material& material) {
  if (material.alpha != Alpha::mask) return material.alpha == Alpha::blend ? kAlphaAsItIs : 0;
  const float least = material.cutoff * 255 / std::max(material.color.a, 1e-6f);
  return least > 0 ? static_cast<int>(std::ceil(std::min(least, 256.0f))) : 0;
}

Result<void> check_mesh_options(const VoxelizeOptions& options) {
  if (options.voxel_size && options.resolution)
    return fail(ErrorCode::invalid_argument, "a resolution and a voxel size both set the scale; give one of them");
  if (const int resolution = options.resolution.value_or(1); resolution < 1 || resolution > kMaxResolution) {
    return fail(resolution < 1 ? ErrorCode::invalid_argument : ErrorCode::too_large,
                "the resolution must be from 1 to the limit of {}, not {}", kMaxResolution, resolution);
  }
  return check_voxel_size(options.voxel_size.value_or(1));
}

Result<WorldState> voxelize(TriangleMesh mesh, const OpenOptions& options) {
  CAIRN_TRY(check_mesh_options(options.voxelize));
  if (mesh.materials.empty()) mesh.materials.emplace_back();
  CAIRN_TRY(check_mesh(mesh));
  CAIRN_ASSIGN(const GridPlacement placement, place_in_grid(mesh, options.voxelize));
  MeshPainter painter(std::move(mesh), placement.within);
  CAIRN_TRY(painter.prepare_textures());
  WorldState state{.metres_per_voxel = placement.voxel_size};
  state.material_table = std::make_shared<const MaterialList>(painter.prepare_materials(state.source.skipped));
  if (placement.move != Vec3d(0)) report_move(placement.move, options, state.source.skipped);
  CAIRN_ASSIGN(const Bins bins, painter.bins());

  std::optional<Inside> inside;
  if (options.voxelize.fill) {
    const auto walls = [&](Vec3i chunk) { return painter.cover(chunk, bins.parts_in(chunk), nullptr); };
    CAIRN_ASSIGN(inside, Inside::find(placement.cells, bins, walls));
  }
  const Voxel filling = inside ? painter.filling() : Voxel{};
  const std::optional<Voxel> only = painter.only_voxel();
  const auto paint = [&](Vec3i chunk) {
    const auto triangles = bins.parts_in(chunk);
    if (triangles.empty()) return inside && inside->holds(chunk) ? Chunk(filling) : Chunk();
    Canvas canvas;
    const ChunkMask walls = painter.cover(chunk, triangles, only ? nullptr : &canvas);
    ChunkDraft draft;
    if (inside) draft.fill(inside->cells_in(chunk, walls), filling);
    if (only) draft.fill(walls, *only);
    canvas.lay_on(draft);
    return draft.finish();
  };
  return paint_world(std::move(state), inside ? inside->blocks() : bins.blocks(), paint, options);
}

}  // namespace cairn::voxelizer
