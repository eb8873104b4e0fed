// Wavefront OBJ: its polygons, with their materials and any colours of their vertices.

#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/common/as_voxels.hpp"
#include "formats/obj/obj_materials.hpp"
#include "formats/obj/obj_reader.hpp"
#include "formats/obj/obj_text.hpp"
#include "platform/numbers.hpp"
#include "voxelize/triangles.hpp"

namespace cairn {
namespace obj {
namespace {

constexpr std::size_t kMaxFaceCorners = 4096;

/// Triangulates a polygon, which may be concave, by ear clipping. `points` has the position of each vertex of `ring`,
/// and both are consumed.
Result<void> add_polygon(std::vector<std::uint32_t>& ring, std::vector<Vec3d>& points, std::uint32_t material,
                         TriangleMesh& mesh, ResourceBudget& budget) {
  const auto at = [&](std::size_t i) { return points[i % ring.size()]; };
  Vec3d front(0);
  for (std::size_t i = 1; ring.size() > 3 && i + 1 < ring.size(); ++i)
    front += glm::cross(at(i) - at(0), at(i + 1) - at(0));
  const auto turn = [&](Vec3d a, Vec3d b, Vec3d c) { return glm::dot(glm::cross(b - a, c - a), front); };
  const auto is_ear = [&](std::size_t i) {
    const std::array ear{at(i), at(i + 1), at(i + 2)};
    for (std::size_t other = i + 3; other < i + ring.size(); ++other) {
      const Vec3d point = at(other);
      const bool within =
          turn(ear[0], ear[1], point) >= 0 && turn(ear[1], ear[2], point) >= 0 && turn(ear[2], ear[0], point) >= 0;
      if (within && std::ranges::count(ear, point) == 0) return false;
    }
    return true;
  };
  // A polygon that crosses itself may have no ear. What is left of it then becomes a fan.
  for (std::size_t i = 0, tries = 0; ring.size() > 3 && tries < ring.size(); i = (i + 1) % ring.size(), ++tries) {
    const bool convex = turn(at(i), at(i + 1), at(i + 2)) >= 0;
    CAIRN_TRY(budget.work(convex ? ring.size() : 2, 2));
    if (!convex || !is_ear(i)) continue;
    const std::size_t tip = (i + 1) % ring.size();
    mesh.triangles.push_back({{ring[i], ring[tip], ring[(i + 2) % ring.size()]}, material});
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
    points.erase(points.begin() + static_cast<std::ptrdiff_t>(tip));
    tries = 0;
  }
  for (std::size_t i = 1; i + 1 < ring.size(); ++i)
    mesh.triangles.push_back({{ring[0], ring[i], ring[i + 1]}, material});
  return {};
}

/// Resolves an OBJ index into a list of `count`. It counts from 1, or back from -1.
std::optional<std::uint32_t> place_named(std::string_view text, std::size_t count) {
  std::int64_t index = 0;
  if (!read_number(text, index).rest.empty()) return std::nullopt;
  const std::int64_t place = index < 0 ? static_cast<std::int64_t>(count) + index : index - 1;
  if (place < 0 || std::cmp_greater_equal(place, count)) return std::nullopt;
  return static_cast<std::uint32_t>(place);
}

/// Statements that only name or group faces, or say how to shade and display them.
constexpr auto kIdleStatements = std::to_array<std::string_view>(
    {"", "vn", "o", "g", "s", "mg", "bevel", "c_interp", "d_interp", "lod", "usemap", "shadow_obj", "trace_obj"});

/// Statements that describe a curve or a curved surface, which is counted once.
constexpr auto kFreeFormStatements =
    std::to_array<std::string_view>({"vp", "cstype", "deg", "bmat", "step", "curv2", "parm", "trim", "hole", "scrv",
                                     "sp", "end", "con", "ctech", "stech"});

class ObjReader {
 public:
  ObjReader(std::string_view text, const Reading& reading, Losses& skipped)
      : budget_(reading.budget), skipped_(skipped), materials_(text, reading, skipped) {}

  Result<void> take(Words words) {
    const std::string_view key = words.next();
    if (key == "v") return add_position(words);
    if (key == "f" || key == "fo") return add_face(words);
    if (key == "vt") return add_uv(words);
    if (key.empty()) return add_polypaint(words.name());
    if (key == "mtllib") {
      materials_.add_libraries(words.name());
    } else if (key == "usemtl") {
      material_name_ = words.name();
      material_.reset();
    } else if (key == "l" || key == "p" || key == "surf" || key == "curv") {
      add_loss(skipped_, "primitives_without_triangles");
    } else if (std::ranges::find(kIdleStatements, key) == kIdleStatements.end() &&
               std::ranges::count(kFreeFormStatements, key) == 0) {
      add_loss(skipped_, "unknown_statements");
    }
    return {};
  }

  TriangleMesh finish() {
    std::vector<TextureMap> maps;
    maps.reserve(material_names_.size());
    for (const std::string& name : material_names_) maps.push_back(materials_.add_to(mesh_, name));
    materials_.report();

    // Some programs write the colours of vertices as bytes.
    const bool bytes = std::ranges::any_of(colors_, [](glm::vec3 c) { return std::max({c.r, c.g, c.b}) > 2; });
    mesh_.positions.reserve(vertices_.size());
    for (const Vertex& vertex : vertices_) {
      mesh_.positions.push_back(positions_[vertex.position]);
      if (!mesh_.pictures.empty()) {
        const TextureMap& map = maps[vertex.material];
        const glm::dvec2 uv = map.offset + map.scale * (vertex.uv != kNone ? uvs_[vertex.uv] : glm::dvec2(0));
        mesh_.uvs.emplace_back(uv.x, 1 - uv.y);
      }
      if (colors_.empty()) continue;
      const bool has_color = vertex.position < colors_.size() && colors_[vertex.position].r >= 0;
      mesh_.colors.push_back(has_color ? linear_color(colors_[vertex.position] / (bytes ? 255.0f : 1.0f))
                                       : glm::vec4(1));
    }
    return std::move(mesh_);
  }

 private:
  static constexpr std::uint32_t kNone = ~0u;

  /// A vertex of the mesh. It belongs to one material, since that may move its texture coordinates.
  struct Vertex {
    std::uint32_t position = 0;
    std::uint32_t uv = kNone;
    std::uint32_t material = 0;

    friend bool operator==(const Vertex&, const Vertex&) = default;
  };

  Result<void> add_position(Words words) {
    std::array<double, 6> values{};
    std::size_t count = 0;
    for (auto value = words.number(); value && count < values.size(); value = words.number()) values[count++] = *value;
    if (count < 3) return fail(ErrorCode::damaged, "a vertex needs three finite numbers");
    if (count == values.size()) {
      colors_.resize(positions_.size(), glm::vec3(-1));
      colors_.emplace_back(std::max(values[3], 0.0), values[4], values[5]);
    }
    positions_.emplace_back(values[0], values[1], values[2]);
    last_vertices_.push_back(kNone);
    return budget_.hold(sizeof(Vec3d) + sizeof(glm::vec3) + sizeof kNone);
  }

  /// Exporters write NaN for the corners of faces that have no area in the texture, and any value will do for those.
  Result<void> add_uv(Words words) {
    const double u = words.number().value_or(0);
    uvs_.emplace_back(u, words.number().value_or(0));
    return budget_.hold(sizeof(glm::dvec2));
  }

  /// ZBrush puts the colours of vertices in comments, as a run of MMRRGGBB in which M is its mask.
  Result<void> add_polypaint(std::string_view comment) {
    constexpr std::string_view kMark = "#MRGB ";
    if (!comment.starts_with(kMark)) return {};
    for (comment.remove_prefix(kMark.size()); comment.size() >= 8; comment.remove_prefix(8)) {
      std::uint32_t value = 0;
      if (!read_number(comment.substr(0, 8), value, 16).rest.empty()) break;
      CAIRN_TRY(budget_.hold(sizeof(glm::vec3)));
      colors_.push_back(glm::vec3(value >> 16 & 255, value >> 8 & 255, value & 255) / 255.0f);
    }
    return {};
  }

  /// A material is numbered when a face first uses it.
  Result<std::uint32_t> current_material() {
    if (material_) return *material_;
    const auto [known, added] = material_numbers_.try_emplace(material_name_, material_names_.size());
    if (added) material_names_.push_back(material_name_);
    CAIRN_TRY(budget_.hold(added ? 400 : 0));
    return material_.emplace(known->second);
  }

  /// A word is a position, and after slashes perhaps a texture coordinate and a normal.
  Result<std::uint32_t> vertex_for(std::string_view word, std::uint32_t material) {
    const std::size_t slash = std::min(word.find('/'), word.size());
    const std::string_view after = word.substr(std::min(slash + 1, word.size()));
    const std::string_view uv_text = after.substr(0, after.find('/'));
    const auto position = place_named(word.substr(0, slash), positions_.size());
    const auto uv = place_named(uv_text, uvs_.size());
    if (!position || (!uv && !uv_text.empty() && uv_text != "0" && !uvs_.empty()))
      return fail(ErrorCode::damaged, "a face has the corner '{}', which the lines above do not define",
                  quotable(word));
    // Only a position's last vertex is shared. That repeats some along seams, and needs no hash table.
    const Vertex vertex{*position, uv.value_or(kNone), material};
    std::uint32_t& last = last_vertices_[*position];
    if (last != kNone && vertices_[last] == vertex) return last;
    CAIRN_TRY(budget_vertices(1, budget_));
    vertices_.push_back(vertex);
    return last = static_cast<std::uint32_t>(vertices_.size() - 1);
  }

  Result<void> add_face(Words words) {
    CAIRN_ASSIGN(const std::uint32_t material, current_material());
    ring_.clear();
    points_.clear();
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
      CAIRN_ASSIGN(ring_.emplace_back(), vertex_for(word, material));
      points_.push_back(positions_[vertices_[ring_.back()].position]);
      if (ring_.size() > kMaxFaceCorners)
        return fail(ErrorCode::too_large, "a face passes the limit of {} corners", kMaxFaceCorners);
    }
    if (ring_.size() < 3) {
      add_loss(skipped_, "primitives_without_triangles");
      return {};
    }
    CAIRN_TRY(budget_triangles(ring_.size() - 2, budget_));
    CAIRN_TRY(add_polygon(ring_, points_, material, mesh_, budget_));
    if (mesh_.triangles.size() <= voxelizer::kMaxTriangles) return {};
    return fail(ErrorCode::too_large, "the mesh passes the limit of {} triangles", voxelizer::kMaxTriangles);
  }

  ResourceBudget& budget_;
  Losses& skipped_;
  Materials materials_;
  std::vector<Vec3d> positions_;
  std::vector<std::uint32_t> last_vertices_;  // For each position.
  std::vector<glm::vec3> colors_;  // It covers a prefix of the positions. Red is negative for one with no colour.
  std::vector<glm::dvec2> uvs_;
  std::vector<Vertex> vertices_;
  std::vector<std::string> material_names_;
  std::map<std::string, std::uint32_t> material_numbers_;
  std::string material_name_;
  std::optional<std::uint32_t> material_;
  std::vector<std::uint32_t> ring_;
  std::vector<Vec3d> points_;
  TriangleMesh mesh_;
};

Result<TriangleMesh> read_mesh(Bytes bytes, const Reading& reading, Losses& skipped) {
  CAIRN_TRY(reading.budget.work(bytes.size()));
  ObjReader reader(as_text(bytes), reading, skipped);
  for (Statements statements(as_text(bytes)); !statements.done();) {
    if (const auto taken = reader.take(statements.next()); !taken)
      return fail(taken.error().code, "line {}: {}", statements.line(), taken.error().message);
  }
  return reader.finish();
}

}  // namespace
}  // namespace obj

/// OBJ has no signature. Accept text in which only statements of the format precede the first vertex.
bool is_obj(Bytes bytes) {
  constexpr auto kMayComeFirst = std::to_array<std::string_view>({"mtllib", "maplib", "usemtl", "vt", "vp", "cstype"});
  const std::string_view start = as_text(bytes).substr(0, 1 << 20);
  if (start.substr(0, 256).find('\0') != std::string_view::npos) return false;
  bool names_library = false;
  for (obj::Statements statements(start); !statements.done();) {
    obj::Words words = statements.next();
    const std::string_view key = words.next();
    names_library = names_library || key == "mtllib";
    if (key == "v") return words.next() != "=";
    if (std::ranges::count(kMayComeFirst, key) + std::ranges::count(obj::kIdleStatements, key) == 0) return false;
  }
  return names_library;
}

Result<WorldState> read_obj(Bytes bytes, const Reading& reading) {
  return read_as_voxels(obj::read_mesh, bytes, reading);
}

}  // namespace cairn
