#include "formats/common/as_voxels.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <set>

#include "base/error.hpp"
#include "base/image_decoder.hpp"
#include "base/losses.hpp"
#include "voxelize/triangles.hpp"

namespace cairn {
namespace {

/// Charges for the cells that the triangles cover, counting overlaps, at no more than the default resolution: the cost
/// of a finer one is the user's choice, not the file's.
Result<void> budget_surface(const TriangleMesh& mesh, const VoxelizeOptions& options, ResourceBudget& budget) {
  Vec3d low(std::numeric_limits<double>::max());
  Vec3d high = -low;
  double area = 0;
  double length = 0;
  for (const auto& [corners, material] : mesh.triangles) {
    const std::array at{mesh.positions[corners[0]], mesh.positions[corners[1]], mesh.positions[corners[2]]};
    low = glm::min(glm::min(low, at[0]), glm::min(at[1], at[2]));
    high = glm::max(glm::max(high, at[0]), glm::max(at[1], at[2]));
    area += glm::length(glm::cross(at[1] - at[0], at[2] - at[0])) / 2;
    length += glm::distance(at[0], at[1]) + glm::distance(at[0], at[2]);
  }
  const double side = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  const int resolution =
      std::min(options.resolution.value_or(voxelizer::kDefaultResolution), voxelizer::kDefaultResolution);
  const double size = std::max(options.voxel_size.value_or(0), side / resolution);
  const double cells = (area / size + length) / size;
  // The voxelizer reports its own error for a mesh whose size is zero or not finite.
  return cells < 0x1p60 ? budget.work(static_cast<std::uint64_t>(cells), 12) : Result<void>();
}

/// Charges for the copy of an image that each further alpha threshold needs.
Result<void> budget_copies(const TriangleMesh& mesh, ResourceBudget& budget) {
  std::vector<std::set<int>> ways(mesh.pictures.size());
  for (const TriangleMesh::Material& material : mesh.materials) {
    if (material.picture) ways[*material.picture].insert(voxelizer::least_solid_alpha(material));
  }
  for (std::size_t i = 0; i < ways.size(); ++i) {
    if (ways[i].size() > 1) CAIRN_TRY(budget_texture(ways[i].size() * mesh.pictures[i].pixels.size(), budget));
  }
  return budget.check();
}

/// Explains a model that is all or mostly points, lines and curves.
Result<void> check_has_faces(const TriangleMesh& mesh, const Losses& skipped, const Reading& reading) {
  constexpr std::string_view kAdvice = "Cairn voxelizes only faces, so export it as a mesh of polygons";
  if (mesh.triangles.empty()) return fail(ErrorCode::unsupported, "the model shows no triangles; {}", kAdvice);
  const auto others = skipped.find("primitives_without_triangles");
  if (others != skipped.end() && others->second > mesh.triangles.size() / 4) {
    reading.warn(fmt::format("it has {} parts that are points, lines or curves, beside {} triangles; {}",
                             others->second, mesh.triangles.size(), kAdvice));
  }
  return {};
}

float brightest(glm::vec3 color) { return std::max({color.r, color.g, color.b}); }

}  // namespace

void set_emission(TriangleMesh::Material& material, glm::vec3 light, Losses& skipped) {
  constexpr float kTolerance = 0.02f;
  constexpr float kDarkest = 1e-4f;
  light = glm::clamp(light, 0.0f, 1e6f);
  const float peak = brightest(light);
  if (!(peak > 0)) return;
  const glm::vec3 color = material.color;
  const float own = std::max(brightest(color), kDarkest);
  material.emission = peak / own;
  if (material.picture || brightest(glm::abs(light - material.emission * color)) <= kTolerance * peak) return;
  if (peak >= own && own + brightest(-color) <= kDarkest + kTolerance * own) {
    material.emission = std::max(peak, 1.0f);
    material.color = {light / material.emission, material.color.a};
  } else {
    add_loss(skipped, "emission");
  }
}

void report_missing_images(const std::vector<std::string>& problems, const Reading& reading, Losses& skipped) {
  if (problems.empty()) return;
  add_loss(skipped, "missing_textures", problems.size());
  const std::string more = problems.size() > 1 ? fmt::format(" (and {} more)", problems.size() - 1) : "";
  reading.warn(fmt::format("some surfaces lack their pictures: {}{}; put them beside the model, as PNG or JPEG files",
                           problems.front(), more));
}

Result<void> budget_triangles(std::uint64_t count, ResourceBudget& budget) {
  CAIRN_TRY(budget.work(count, 100));
  return budget.hold(count, 3 * sizeof(TriangleMesh::Triangle));
}

Result<void> budget_vertices(std::uint64_t count, ResourceBudget& budget) { return budget.hold(count, 72); }

Result<WorldState> read_as_voxels(MeshReader read, Bytes bytes, const Reading& reading) {
  CAIRN_TRY(voxelizer::check_mesh_options(reading.options.voxelize));
  Losses skipped;
  CAIRN_ASSIGN(TriangleMesh mesh, read(bytes, reading, skipped));
  CAIRN_TRY(check_has_faces(mesh, skipped, reading));
  CAIRN_TRY(budget_surface(mesh, reading.options.voxelize, reading.budget));
  CAIRN_TRY(budget_copies(mesh, reading.budget));
  OpenOptions options = reading.options;
  options.warn = [&](const std::string& message) { reading.warn(message); };
  CAIRN_ASSIGN(WorldState state, voxelizer::voxelize(std::move(mesh), options));
  if (state.tiers.front().voxel_count() == 0) {
    return fail(ErrorCode::unsupported,
                "none of its surfaces leaves a voxel: they are wholly transparent, or too small for the voxel size");
  }
  add_losses(state.source.skipped, skipped);
  return state;
}

}  // namespace cairn
