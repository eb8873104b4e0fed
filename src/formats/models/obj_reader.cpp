// Wavefront OBJ: its polygons, with their materials and any colours of their vertices.

#include <glm/geometric.hpp>
#include <unordered_map>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "formats/models/as_voxels.hpp"
#include "formats/models/obj_materials.hpp"
#include "formats/models/obj_text.hpp"
#include "formats/models/readers.hpp"
#include "voxelize/triangles.hpp"

namespace cairn {
namespace obj {
namespace {

constexpr std::size_t kMaxFaceCorners = 4096;

/// Cuts a polygon, which may be concave, into triangles by clipping its ears.
Result<void> add_polygon(std::vector<std::uint32_t>& ring, std::uint32_t material, TriangleMesh& mesh,
                         Allowance& allowance) {
  const auto at = [&](std::size_t i) { return mesh.positions[ring[i % ring.size()]]; };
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
    CAIRN_TRY(allowance.work(convex ? ring.size() : 2, 2));
    if (!convex || !is_ear(i)) continue;
    const std::size_t tip = (i + 1) % ring.size();
    mesh.triangles.push_back({{ring[i], ring[tip], ring[(i + 2) % ring.size()]}, material});
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
    tries = 0;
  }
  for (std::size_t i = 1; i + 1 < ring.size(); ++i)
    mesh.triangles.push_back({{ring[0], ring[i], ring[i + 1]}, material});
  return {};
}

/// The place that an index names in a list of `count`: from 1, or back from -1.
std::optional<std::uint32_t> place_named(std::string_view text, std::size_t count) {
  std::int64_t index = 0;
  if (!read_number(text, index).rest.empty()) return std::nullopt;
  const std::int64_t place = index < 0 ? static_cast<std::int64_t>(count) + index : index - 1;
  if (place < 0 || std::cmp_greater_equal(place, count)) return std::nullopt;
  return static_cast<std::uint32_t>(place);
}

class ObjReader {
 public:
  explicit ObjReader(const Reading& reading)
      : reading_(reading), materials_(Folder::around(reading.path, reading.allowance), reading.allowance) {}

  Result<void> take(Words words) {
    const std::string_view key = words.next();
    if (key == "v" || key == "vt") CAIRN_TRY(afford_vertices(1, reading_.allowance));
    if (key == "usemtl") CAIRN_TRY(reading_.allowance.work(300));
    if (key == "v") return add_position(words);
    if (key == "f") return add_face(words);
    if (key == "vt") {
      const std::optional<double> u = words.number();
      const std::optional<double> v = words.number();
      if (!u || (!v && !words.next().empty())) return fail(ErrorCode::damaged, "a texture coordinate is not finite");
      uvs_.emplace_back(*u, 1 - v.value_or(0));
    }
    if (key == "mtllib") materials_.add_libraries(words.name());
    if (key == "usemtl") use_material(std::string(words.name()));
    if (key == "l" || key == "p" || key == "surf" || key == "curv") ++skipped["primitives_without_triangles"];
    return {};
  }

  TriangleMesh finish() {
    for (const std::string& name : material_names_) materials_.add_to(mesh_, name);
    if (const auto& problems = materials_.problems(); !problems.empty()) {
      const std::string more = problems.size() > 1 ? fmt::format(" (and {} more)", problems.size() - 1) : "";
      reading_.warn(fmt::format("some surfaces lack their colours: {}{}", problems.front(), more));
      skipped["missing_textures"] = problems.size();
    }
    if (!colors_.empty()) mesh_.colors.resize(mesh_.positions.size(), glm::vec4(1));
    // Some programs write the colours of vertices as bytes.
    const bool bytes = std::ranges::any_of(colors_, [](glm::vec3 c) { return std::max({c.r, c.g, c.b}) > 2; });
    for (const auto& [key, vertex] : vertices_) {
      const std::size_t position = key >> 32;
      if (position < colors_.size() && colors_[position].r >= 0)
        mesh_.colors[vertex] = linear_color(colors_[position] / (bytes ? 255.0f : 1.0f));
    }
    return std::move(mesh_);
  }

  std::map<std::string, std::uint64_t> skipped;

 private:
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
    return {};
  }

  void use_material(const std::string& name) {
    const auto [known, added] = material_numbers_.try_emplace(name, material_names_.size());
    if (added) material_names_.push_back(name);
    material_ = known->second;
  }

  /// A word is a position, and after slashes perhaps a texture coordinate and a normal.
  Result<std::uint32_t> vertex_for(std::string_view word) {
    const std::size_t slash = std::min(word.find('/'), word.size());
    const std::string_view after = word.substr(std::min(slash + 1, word.size()));
    const std::string_view uv_text = after.substr(0, after.find('/'));
    const auto position = place_named(word.substr(0, slash), positions_.size());
    const auto uv = place_named(uv_text, uvs_.size());
    if (!position || (!uv && !uv_text.empty() && !uvs_.empty()))
      return fail(ErrorCode::damaged, "a face has the corner '{}', which the lines above do not define",
                  quotable(word));
    const auto [known, added] = vertices_.try_emplace(std::uint64_t{*position} << 32 | uv.value_or(~0u),
                                                      static_cast<std::uint32_t>(mesh_.positions.size()));
    if (added) {
      CAIRN_TRY(afford_vertices(2, reading_.allowance));
      mesh_.positions.push_back(positions_[*position]);
      mesh_.uvs.push_back(uv ? uvs_[*uv] : glm::vec2(0));
    }
    return known->second;
  }

  Result<void> add_face(Words words) {
    ring_.clear();
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
      CAIRN_ASSIGN(ring_.emplace_back(), vertex_for(word));
      if (ring_.size() > kMaxFaceCorners)
        return fail(ErrorCode::too_large, "a face passes the limit of {} corners", kMaxFaceCorners);
    }
    if (ring_.size() < 3) return fail(ErrorCode::damaged, "a face needs at least three corners");
    CAIRN_TRY(afford_triangles(ring_.size() - 2, reading_.allowance));
    CAIRN_TRY(add_polygon(ring_, material_, mesh_, reading_.allowance));
    if (mesh_.triangles.size() <= voxelizer::kMaxTriangles) return {};
    return fail(ErrorCode::too_large, "the mesh passes the limit of {} triangles", voxelizer::kMaxTriangles);
  }

  const Reading& reading_;
  Materials materials_;
  std::vector<Vec3d> positions_;
  std::vector<glm::vec3> colors_;  // Of the first positions. Red is negative where there is none.
  std::vector<glm::vec2> uvs_;
  std::unordered_map<std::uint64_t, std::uint32_t> vertices_;  // Of the mesh, by position and texture coordinate.
  std::vector<std::string> material_names_{""};
  std::map<std::string, std::uint32_t> material_numbers_;
  std::uint32_t material_ = 0;
  std::vector<std::uint32_t> ring_;
  TriangleMesh mesh_;
};

Result<TriangleMesh> read_mesh(Bytes bytes, const Reading& reading, std::map<std::string, std::uint64_t>& skipped) {
  CAIRN_TRY(reading.allowance.work(bytes.size(), 3));
  ObjReader reader(reading);
  for (Statements statements(as_text(bytes)); !statements.done();) {
    if (const auto taken = reader.take(statements.next()); !taken)
      return fail(taken.error().code, "line {}: {}", statements.line(), taken.error().message);
  }
  TriangleMesh mesh = reader.finish();
  skipped = std::move(reader.skipped);
  return mesh;
}

}  // namespace
}  // namespace obj

/// It has no signature, so it is text whose first vertex comes after nothing but statements of the format.
bool is_obj(Bytes bytes) {
  constexpr auto kMayComeFirst = std::to_array<std::string_view>({"", "mtllib", "usemtl", "o", "g", "s", "vt", "vn"});
  const std::string_view start = as_text(bytes).substr(0, 1 << 20);
  if (start.substr(0, 256).find('\0') != std::string_view::npos) return false;
  for (obj::Statements statements(start); !statements.done();) {
    obj::Words words = statements.next();
    const std::string_view key = words.next();
    if (key == "v") return words.next() != "=";
    if (std::ranges::count(kMayComeFirst, key) == 0) break;
  }
  return false;
}

Result<WorldState> read_obj(Bytes bytes, const Reading& reading) {
  return read_as_voxels(obj::read_mesh, bytes, reading);
}

}  // namespace cairn
