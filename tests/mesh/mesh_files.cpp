#include "mesh_files.hpp"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <sstream>

#include "base/srgb.hpp"
#include "support/images.hpp"
#include "support/temp_dir.hpp"

namespace cairn {
namespace {

void require(bool truth, const char* what) {
  if (!truth) throw std::runtime_error(what);
}

template <typename T>
std::vector<T> values_in(const std::string& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

std::string without_escapes(const std::string& uri) {
  std::string name;
  for (std::size_t i = 0; i < uri.size(); i += uri[i] == '%' ? 3 : 1) {
    name += uri[i] == '%' ? static_cast<char>(std::stoi(uri.substr(i + 1, 2), nullptr, 16)) : uri[i];
  }
  return name;
}

double linear_of(double srgb) { return double{to_linear(static_cast<std::uint8_t>(std::lround(srgb * 255)))}; }

std::map<std::string, FileTriangle> read_mtl(const std::filesystem::path& path) {
  std::map<std::string, FileTriangle> materials;
  std::istringstream lines(file_contents(path));
  std::string name;
  for (std::string word; lines >> word;) {
    if (word == "newmtl") lines >> name;
    glm::dvec4& color = materials[name].color;
    if (word == "Kd") lines >> color.r >> color.g >> color.b;
    if (word == "d") lines >> color.a;
    if (word == "map_Kd" && lines >> word)
      materials[name].texture = std::make_shared<Image>(decode_png(file_contents(path.parent_path() / word)));
  }
  return materials;
}

}  // namespace

bool model_shows(const VoxelModel& model, Vec3i cell, Face face) {
  const auto opacity = [&](Voxel voxel) { return voxel.is_slight() ? 0 : voxel.opacity(model.materials); };
  const Voxel own = model.at(cell);
  const Voxel front = model.at(cell + normal(face));
  return opacity(own) > 0 && opacity(front) < 255 &&
         (opacity(own) != opacity(front) || own.is_material() != front.is_material());
}

Pixel FileTriangle::texel(glm::dvec2 uv) const {
  if (texture == nullptr) return {255, 255, 255};
  const glm::ivec2 at = glm::fract(uv) * glm::dvec2(texture->size.width, texture->size.height);
  return texture->at(at.x, at.y);
}

GltfAsset::GltfAsset(const std::filesystem::path& path) {
  const std::string bytes = file_contents(path);
  if (bytes.starts_with("glTF")) {
    const std::size_t length = values_in<std::uint32_t>(bytes.substr(12, 4))[0];
    json_ = nlohmann::json::parse(bytes.substr(20, length));
    data_ = bytes.substr(std::min(28 + length, bytes.size()));
  } else {
    json_ = nlohmann::json::parse(bytes);
    data_ = file_contents(path.parent_path() / without_escapes(json_["buffers"][0]["uri"]));
  }
  for (const auto& image : json_.value("images", nlohmann::json::array())) {
    images_.push_back(std::make_shared<Image>(decode_png(view(image["bufferView"]))));
  }
}

std::string GltfAsset::view(int number) const {
  const auto& view = json_["bufferViews"][number];
  if (!view.contains("extensions")) return data_.substr(view["byteOffset"], view["byteLength"]);
  const auto& packed = view["extensions"]["EXT_meshopt_compression"];
  const auto bytes = values_in<std::uint8_t>(data_.substr(packed["byteOffset"], packed["byteLength"]));
  const bool indices = packed["mode"] == "TRIANGLES";
  require(bytes[0] == (indices ? 0xE1 : 0xA0), "not the version that the extension specifies");
  std::string plain(view["byteLength"].get<std::size_t>(), 0);
  const int status = indices ? meshopt_decodeIndexBuffer(static_cast<void*>(plain.data()), packed["count"],
                                                         packed["byteStride"], bytes.data(), bytes.size())
                             : meshopt_decodeVertexBuffer(plain.data(), packed["count"], packed["byteStride"],
                                                          bytes.data(), bytes.size());
  require(status == 0, "meshoptimizer cannot decode a view");
  return plain;
}

std::vector<float> GltfAsset::floats(int accessor) const {
  return values_in<float>(view(json_["accessors"][accessor]["bufferView"]));
}

void GltfAsset::add_primitive(const nlohmann::json& primitive, const glm::dmat4& transform,
                              FileTriangles& triangles) const {
  const auto attribute = [&](const char* name) {
    return primitive["attributes"].contains(name) ? floats(primitive["attributes"][name]) : std::vector<float>();
  };
  const auto triple = [](const std::vector<float>& all, std::size_t i) {
    return Vec3d(all.at(3 * i), all.at(3 * i + 1), all.at(3 * i + 2));
  };
  const auto positions = attribute("POSITION");
  const auto normals = attribute("NORMAL");
  const auto uvs = attribute("TEXCOORD_0");
  const auto colors = attribute("COLOR_0");
  const auto indices =
      values_in<std::uint16_t>(view(json_["accessors"][primitive["indices"].get<int>()]["bufferView"]));
  const auto& surface = json_["materials"][primitive["material"].get<int>()]["pbrMetallicRoughness"];
  const std::array<double, 4> factor = surface["baseColorFactor"];
  FileTriangle triangle;
  if (surface.contains("baseColorTexture"))
    triangle.texture = images_.at(json_["textures"][surface["baseColorTexture"]["index"].get<int>()]["source"]);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::size_t vertex = indices[i];
    triangle.corners[i % 3] = transform * glm::dvec4(triple(positions, vertex), 1);
    if (!uvs.empty()) triangle.uvs[i % 3] = {uvs.at(2 * vertex), uvs.at(2 * vertex + 1)};
    triangle.normal = glm::normalize(Vec3d(transform * glm::dvec4(triple(normals, vertex), 0)));
    triangle.color = glm::dvec4(factor[0], factor[1], factor[2], factor[3]) *
                     glm::dvec4(colors.empty() ? Vec3d(1) : triple(colors, vertex), 1);
    if (i % 3 == 2) triangles.push_back(triangle);
  }
}

void GltfAsset::add_node(int number, glm::dmat4 transform, FileTriangles& triangles) const {
  const auto& node = json_["nodes"][number];
  const auto move = node.value("translation", std::array<double, 3>{});
  const auto turn = node.value("rotation", std::array<double, 4>{0, 0, 0, 1});
  const auto size = node.value("scale", std::array<double, 3>{1, 1, 1});
  transform = glm::translate(transform, {move[0], move[1], move[2]}) *
              glm::mat4_cast(glm::dquat(turn[3], turn[0], turn[1], turn[2]));
  transform = glm::scale(transform, {size[0], size[1], size[2]});
  if (node.contains("mesh")) {
    for (const auto& primitive : json_["meshes"][node["mesh"].get<int>()]["primitives"])
      add_primitive(primitive, transform, triangles);
  }
  for (const int child : node.value("children", std::vector<int>())) add_node(child, transform, triangles);
}

FileTriangles GltfAsset::triangles(std::optional<int> node) const {
  FileTriangles triangles;
  for (const int number : node ? std::vector{*node} : json_["scenes"][0]["nodes"].get<std::vector<int>>())
    add_node(number, glm::dmat4(1), triangles);
  return triangles;
}

FileTriangles read_obj(const std::filesystem::path& path) {
  std::map<std::string, std::vector<std::vector<double>>> lists;
  std::map<std::string, FileTriangle> materials;
  FileTriangle material;
  FileTriangles triangles;
  std::istringstream lines(file_contents(path));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string kind;
    words >> kind;
    if (kind == "#") continue;
    if (kind == "v" || kind == "vt" || kind == "vn") {
      lists[kind].emplace_back(std::istream_iterator<double>(words), std::istream_iterator<double>());
      continue;
    }
    const std::vector<std::string> rest{std::istream_iterator<std::string>(words), {}};
    require(kind == "f" ? rest.size() == 3 : rest.size() == 1, "a line has too many words");
    if (kind == "mtllib") materials = read_mtl(path.parent_path() / rest[0]);
    if (kind == "usemtl") material = materials.at(rest[0]);
    if (kind != "f") continue;
    FileTriangle& triangle = triangles.emplace_back(material);
    for (int i = 0; i < 3; ++i) {
      const auto item = [&](const char* list, std::size_t from) {
        return lists[list].at(std::stoul(rest[i].substr(from)) - 1);
      };
      const auto v = item("v", 0);
      const auto vn = item("vn", rest[i].rfind('/') + 1);
      triangle.corners[i] = {v[0], v[1], v[2]};
      triangle.normal = {vn[0], vn[1], vn[2]};
      if (v.size() == 6)
        triangle.color = material.color * glm::dvec4(linear_of(v[3]), linear_of(v[4]), linear_of(v[5]), 1);
      if (material.texture == nullptr) continue;
      const auto vt = item("vt", rest[i].find('/') + 1);
      triangle.uvs[i] = {vt[0], 1 - vt[1]};
    }
  }
  return triangles;
}

std::map<UnitFace, Pixel> unit_faces(const FileTriangles& triangles, double cell_size) {
  std::map<UnitFace, Pixel> faces;
  for (const FileTriangle& triangle : triangles) {
    const Vec3d a = triangle.corners[0] / cell_size;
    const Vec3d b = triangle.corners[1] / cell_size;
    const Vec3d c = triangle.corners[2] / cell_size;
    const Vec3d area = glm::cross(b - a, c - a);
    require(glm::dot(glm::normalize(area), triangle.normal) > 0.999, "a triangle is wound against its normal");
    const Vec3i facing = glm::round(triangle.normal);
    const int axis = std::abs(facing.y) + 2 * std::abs(facing.z);
    Box cells{glm::round(glm::min(a, glm::min(b, c))), glm::round(glm::max(a, glm::max(b, c))) - 1.0};
    cells.max[axis] = cells.min[axis] -= std::max(facing[axis], 0);
    for_each_cell(cells, [&](Vec3i cell) {
      // The offset is on no line between lattice points.
      const Vec3d point = Vec3d(cell) - a + Vec3d(0.4142, 0.7321, 0.2361);
      const double s = glm::dot(glm::cross(point, c - a), area) / glm::dot(area, area);
      const double t = glm::dot(glm::cross(b - a, point), area) / glm::dot(area, area);
      if (s < 0 || t < 0 || s + t > 1) return;
      const Pixel texel = triangle.texel((1 - s - t) * triangle.uvs[0] + s * triangle.uvs[1] + t * triangle.uvs[2]);
      const glm::vec4 color =
          glm::vec4(triangle.color) * glm::vec4(to_linear(texel.r), to_linear(texel.g), to_linear(texel.b), texel.a);
      const Pixel shown{to_srgb(color.r), to_srgb(color.g), to_srgb(color.b),
                        static_cast<std::uint8_t>(std::lround(color.a))};
      require(faces.insert({{cell.x, cell.y, cell.z, 2 * axis + std::max(facing[axis], 0)}, shown}).second,
              "a face is covered twice");
    });
  }
  return faces;
}

testing::AssertionResult are_valid_gltf(const std::vector<std::filesystem::path>& paths) {
  constexpr const char* kScript = R"(
    const [validator, ...files] = process.argv.slice(1);
    for (const file of files) {
      const externalResourceFunction = async (uri) => fs.readFileSync(path.join(file, "..", decodeURIComponent(uri)));
      require(validator).validateBytes(fs.readFileSync(file), {externalResourceFunction}).then(({issues}) =>
        console.log(issues.numErrors + issues.numWarnings === 0 ? "valid" : JSON.stringify([file, issues.messages])));
    })";
  const TempDir folder;
  std::string command =
      fmt::format("node -e '{}' '{}/tests/tools/node_modules/gltf-validator'", kScript, CAIRN_SOURCE_DIR);
  std::string expected;
  for (const auto& path : paths) {
    command += fmt::format(" '{}'", path.string());
    expected += "valid\n";
  }
  // NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-command-processor): tests run one at a time.
  const int status = std::system(fmt::format("{} >'{}' 2>&1", command, (folder / "report").string()).c_str());
  if (status == 0 && folder.read("report") == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the validator, which scripts/test installs, said: "
                                     << folder.read("report").substr(0, 3000);
}

}  // namespace cairn
