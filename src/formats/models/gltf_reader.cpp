// The scene of a glTF asset as one mesh, in the pose that its nodes give.

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "base/error.hpp"
#include "base/picture.hpp"
#include "formats/foreign.hpp"
#include "formats/models/as_voxels.hpp"
#include "formats/models/gltf_data.hpp"
#include "formats/models/readers.hpp"
#include "voxelize/triangles.hpp"

namespace cairn {
namespace gltf {
namespace {

using Matrix = glm::dmat4;

constexpr auto kKnownExtensions =
    std::to_array<std::string_view>({"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_mesh_quantization",
                                     "KHR_texture_transform", "MSFT_lod"});

constexpr std::uint64_t kTriangleList = 4;
constexpr std::uint64_t kTriangleStrip = 5;
constexpr std::uint64_t kTriangleFan = 6;

void check_readable(const Json& root) {
  const auto version = root.at("asset").at("version").get<std::string>();
  if (!version.starts_with("2."))
    throw Refusal(fmt::format("this is glTF {}; Cairn reads version 2", quotable(version)), ErrorCode::unsupported);
  for (const Json& required : member(root, "extensionsRequired")) {
    const auto name = required.get<std::string>();
    const bool only_shades = name.starts_with("KHR_materials_") || name.find("_lights_") != std::string::npos;
    if (only_shades || std::ranges::count(kKnownExtensions, name) != 0) continue;
    throw Refusal(
        fmt::format("it requires the extension {}, which Cairn lacks; export it without that", quotable(name)),
        ErrorCode::unsupported);
  }
}

Matrix composed(Vec3d translation, glm::dvec4 rotation, Vec3d scale) {
  const glm::dquat turn = glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  return glm::scale(glm::translate(Matrix(1), translation) * glm::mat4_cast(turn), scale);
}

Matrix own_matrix(const Json& node) {
  const Json& listed = member(node, "matrix");
  if (listed.is_null()) {
    return composed(numbers(node, "translation", 3, glm::dvec4(0)), numbers(node, "rotation", 4, {0, 0, 0, 1}),
                    numbers(node, "scale", 3, glm::dvec4(1)));
  }
  Matrix matrix(1);
  for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = listed.at(i).get<double>();
  return matrix;
}

double real(const Json& object, std::string_view name, double fallback) {
  const Json& value = member(object, name);
  return value.is_null() ? fallback : value.get<double>();
}

TriangleMesh::Wrap wrap_of(std::uint64_t code) {
  if (code == 33071) return TriangleMesh::Wrap::clamp;
  return code == 33648 ? TriangleMesh::Wrap::mirror : TriangleMesh::Wrap::repeat;
}

/// A material of the mesh, and how it takes its texture coordinates.
struct Coat {
  std::uint32_t number = 0;
  std::string attribute;  // Empty if it has no picture.
  glm::dmat2 turn{1};
  glm::dvec2 offset{0};
};

/// What moves the vertices of one use of a mesh.
struct Pose {
  Matrix matrix{1};
  std::vector<Matrix> joints;
  const Json* morph_weights = nullptr;
};

class MeshBuilder {
 public:
  MeshBuilder(Asset& asset, const Reading& reading) : asset_(asset), reading_(reading) {}

  void add_scene() {
    place_nodes();
    // Counting first refuses a small file of very many instances before it takes any memory.
    double total = 0;
    for (const Json* node : shown_) {
      require(reading_.allowance.work(instance_count(*node) * (primitives_of(*node).size() + 1), 300));
      double each = 0;
      for (const Json& primitive : primitives_of(*node))
        each += std::max(static_cast<double>(triangle_count(primitive)), 1.0);
      total += std::max(each, 1.0) * static_cast<double>(instance_count(*node));
      if (total > voxelizer::kMaxTriangles)
        throw Refusal(fmt::format("it passes the limit of {} triangles", voxelizer::kMaxTriangles),
                      ErrorCode::too_large);
    }
    require(afford_triangles(static_cast<std::uint64_t>(total), reading_.allowance));
    for (const Json* node : shown_) add_node(*node);
  }

  TriangleMesh mesh;
  std::map<std::string, std::uint64_t> skipped;

 private:
  /// Finds where each node of the scene is. With no scene, it takes all that are no node's children.
  void place_nodes() {
    std::vector<std::pair<const Json*, Matrix>> waiting;
    const Json& root = asset_.root();
    if (!member(root, "scenes").empty()) {
      for (const Json& index : member(asset_.item("scenes", whole(root, "scene", 0)), "nodes"))
        waiting.emplace_back(&asset_.item("nodes", index), Matrix(1));
    } else {
      std::map<const Json*, bool> is_child;
      for (const Json& node : member(root, "nodes")) {
        for (const Json& index : member(node, "children")) is_child[&asset_.item("nodes", index)] = true;
      }
      for (const Json& node : member(root, "nodes")) {
        if (!is_child[&node]) waiting.emplace_back(&node, Matrix(1));
      }
    }
    while (!waiting.empty()) {
      const Json& node = *waiting.back().first;
      const Matrix matrix = waiting.back().second * own_matrix(node);
      waiting.pop_back();
      if (!places_.emplace(&node, matrix).second)
        throw Refusal("its nodes are not a tree: one is in a cycle, or has two parents");
      if (node.contains("mesh")) shown_.push_back(&node);
      require(reading_.allowance.hold(member(node, "children").size() + 1, 3 * sizeof matrix));
      for (const Json& index : member(node, "children")) waiting.emplace_back(&asset_.item("nodes", index), matrix);
    }
  }

  const Json& primitives_of(const Json& node) const {
    return member(asset_.item("meshes", member(node, "mesh")), "primitives");
  }

  /// Null if there is none of that name.
  const Accessor* attribute(const Json& attributes, std::string_view name, int fewest, int most) {
    const Json& index = member(attributes, name);
    return index.is_null() ? nullptr : &asset_.accessor(index, fewest, most);
  }

  std::size_t triangle_count(const Json& primitive) {
    const std::uint64_t mode = whole(primitive, "mode", kTriangleList);
    const Accessor* positions = attribute(member(primitive, "attributes"), "POSITION", 3, 3);
    if (positions == nullptr || mode < kTriangleList || mode > kTriangleFan) return 0;
    const Accessor* indices = attribute(primitive, "indices", 1, 1);
    const std::size_t corners = (indices != nullptr ? indices : positions)->size();
    return mode == kTriangleList ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
  }

  static const Json& instancing_of(const Json& node) {
    return member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
  }

  std::size_t instance_count(const Json& node) {
    const Json& attributes = instancing_of(node);
    return attributes.empty() ? 1 : asset_.accessor(attributes.front(), 1, 16).size();
  }

  std::vector<Matrix> joints_of(const Json& node) {
    std::vector<Matrix> joints;
    if (!node.contains("skin")) return joints;
    const Json& skin = asset_.item("skins", member(node, "skin"));
    const Accessor* binds = attribute(skin, "inverseBindMatrices", 16, 16);
    require(reading_.allowance.work(member(skin, "joints").size(), 50));
    for (const Json& index : member(skin, "joints")) {
      Matrix bind(1);
      for (int i = 0; i < 4 && binds != nullptr; ++i) bind[i] = binds->at(joints.size(), 4 * i);
      const auto place = places_.find(&asset_.item("nodes", index));
      if (place == places_.end()) return {};
      joints.push_back(place->second * bind);
    }
    return joints;
  }

  void add_node(const Json& node) {
    const Json& weighted = node.contains("weights") ? node : asset_.item("meshes", member(node, "mesh"));
    Pose pose{.joints = joints_of(node), .morph_weights = &member(weighted, "weights")};
    const auto part = [&](std::string_view name, int width, std::size_t instance, glm::dvec4 fallback) {
      const Accessor* values = attribute(instancing_of(node), name, width, width);
      return values != nullptr ? values->at(instance) : fallback;
    };
    for (std::size_t i = 0, count = instance_count(node); i < count; ++i) {
      pose.matrix =
          places_.at(&node) * composed(part("TRANSLATION", 3, i, glm::dvec4(0)), part("ROTATION", 4, i, {0, 0, 0, 1}),
                                       part("SCALE", 3, i, glm::dvec4(1)));
      for (const Json& primitive : primitives_of(node)) add_primitive(primitive, pose);
    }
  }

  /// Three for each triangle, anticlockwise unless `mirrored`.
  std::vector<std::uint32_t> corners_of(const Json& primitive, bool mirrored) {
    const std::uint64_t mode = whole(primitive, "mode", kTriangleList);
    const Accessor* indices = attribute(primitive, "indices", 1, 1);
    std::vector<std::uint32_t> corners;
    for (std::size_t i = 0, count = triangle_count(primitive); i < count; ++i) {
      std::array places{3 * i, 3 * i + 1, 3 * i + 2};
      if (mode == kTriangleStrip) places = {i, i + 1 + i % 2, i + 2 - i % 2};
      if (mode == kTriangleFan) places = {0, i + 1, i + 2};
      if (mirrored) std::swap(places[1], places[2]);
      for (const std::size_t place : places) {
        const double index = indices != nullptr ? indices->at(place).x : static_cast<double>(place);
        if (!(index >= 0 && index < 0x1p32)) throw Refusal("a triangle has an index that is out of range");
        corners.push_back(static_cast<std::uint32_t>(index));
      }
    }
    return corners;
  }

  void add_primitive(const Json& primitive, const Pose& pose) {
    const Matrix& moving = pose.joints.empty() ? pose.matrix : pose.joints.front();
    std::vector<std::uint32_t> corners = corners_of(primitive, glm::determinant(moving) < 0);
    if (corners.empty()) {
      ++skipped["primitives_without_triangles"];
      return;
    }
    // Primitives may share a long list of vertices. Each takes its own stretch, or if that is thinly used, its corners.
    const auto [lowest, highest] = std::ranges::minmax(corners);
    const bool dense = highest - lowest < corners.size();
    std::vector<std::uint32_t> vertices(dense ? highest - lowest + 1 : corners.size());
    for (std::uint32_t i = 0; i < vertices.size(); ++i) vertices[i] = dense ? lowest + i : corners[i];
    require(afford_vertices(vertices.size(), reading_.allowance));
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::uint32_t i = 0; i < corners.size(); ++i) corners[i] = first + (dense ? corners[i] - lowest : i);

    const Coat& coat = coat_for(member(primitive, "material"));
    add_positions(primitive, pose, vertices);
    add_colors(member(primitive, "attributes"), coat, vertices);
    for (std::size_t i = 0; i < corners.size(); i += 3)
      mesh.triangles.push_back({{corners[i], corners[i + 1], corners[i + 2]}, coat.number});
  }

  void add_positions(const Json& primitive, const Pose& pose, std::span<const std::uint32_t> vertices) {
    const Json& attributes = member(primitive, "attributes");
    const Accessor& positions = asset_.accessor(member(attributes, "POSITION"), 3, 3);
    const Accessor* joints = attribute(attributes, "JOINTS_0", 4, 4);
    const Accessor* weights = attribute(attributes, "WEIGHTS_0", 4, 4);
    std::vector<std::pair<double, const Accessor*>> morphs;
    const Json& targets = member(primitive, "targets");
    for (std::size_t i = 0; i < std::min(targets.size(), pose.morph_weights->size()); ++i) {
      const auto weight = pose.morph_weights->at(i).get<double>();
      const Accessor* moves = weight != 0 ? attribute(targets.at(i), "POSITION", 3, 3) : nullptr;
      if (moves != nullptr) morphs.emplace_back(weight, moves);
    }
    require(reading_.allowance.work(targets.size() * 20 + morphs.size() * vertices.size() * 10));
    const bool skinned = !pose.joints.empty() && joints != nullptr && weights != nullptr;
    for (const std::uint32_t vertex : vertices) {
      glm::dvec4 point = positions.at(vertex);
      for (const auto& [weight, moves] : morphs) point += glm::dvec4(weight * Vec3d(moves->at(vertex)), 0);
      mesh.positions.emplace_back(skinned ? bent(point, pose, joints->at(vertex), weights->at(vertex))
                                          : pose.matrix * point);
    }
  }

  static glm::dvec4 bent(glm::dvec4 point, const Pose& pose, glm::dvec4 joints, glm::dvec4 weights) {
    glm::dvec4 sum(0);
    for (int i = 0; i < 4; ++i) {
      if (weights[i] == 0) continue;
      if (!(joints[i] >= 0 && joints[i] < static_cast<double>(pose.joints.size())))
        throw Refusal("a vertex has a joint that its skin lacks");
      sum += weights[i] * (pose.joints[static_cast<std::size_t>(joints[i])] * point);
    }
    return sum.w != 0 ? sum / sum.w : pose.matrix * point;
  }

  /// For the vertices whose positions came last.
  void add_colors(const Json& attributes, const Coat& coat, std::span<const std::uint32_t> vertices) {
    const std::size_t first = mesh.positions.size() - vertices.size();
    const Accessor* uvs = attribute(attributes, coat.attribute, 2, 2);
    const Accessor* colors = attribute(attributes, "COLOR_0", 3, 4);
    if (!coat.attribute.empty() || !mesh.uvs.empty()) mesh.uvs.resize(mesh.positions.size(), glm::vec2(0));
    if (colors != nullptr || !mesh.colors.empty()) mesh.colors.resize(mesh.positions.size(), glm::vec4(1));
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      if (uvs != nullptr) mesh.uvs[first + i] = coat.turn * glm::dvec2(uvs->at(vertices[i])) + coat.offset;
      if (colors != nullptr) mesh.colors[first + i] = colors->at(vertices[i]);
    }
  }

  const Coat& coat_for(const Json& index) {
    const Json& entry = index.is_null() ? member(index, "") : asset_.item("materials", index);
    const auto [known, added] = coats_.try_emplace(&entry);
    Coat& coat = known->second;
    if (!added) return coat;
    const Json& older = extension(entry, "KHR_materials_pbrSpecularGlossiness");
    const bool is_older = !older.is_null();
    const Json& surface = is_older ? older : member(entry, "pbrMetallicRoughness");
    TriangleMesh::Material material{
        .color = numbers(surface, is_older ? "diffuseFactor" : "baseColorFactor", 4, glm::dvec4(1)),
        .cutoff = static_cast<float>(real(entry, "alphaCutoff", 0.5))};
    if (member(entry, "alphaMode") == "MASK") material.alpha = TriangleMesh::Alpha::mask;
    if (member(entry, "alphaMode") == "BLEND") material.alpha = TriangleMesh::Alpha::blend;
    if (const Json& use = member(surface, is_older ? "diffuseTexture" : "baseColorTexture"); !use.is_null())
      add_texture(use, material, coat);
    coat.number = static_cast<std::uint32_t>(mesh.materials.size());
    mesh.materials.push_back(material);
    return coat;
  }

  void add_texture(const Json& use, TriangleMesh::Material& material, Coat& coat) {
    const Json& texture = asset_.item("textures", member(use, "index"));
    if (!texture.contains("source")) {
      lack_picture("a texture has no PNG or JPEG image");
      return;
    }
    material.picture = picture_for(member(texture, "source"));
    if (texture.contains("sampler")) {
      const Json& sampler = asset_.item("samplers", member(texture, "sampler"));
      material.wrap = {wrap_of(whole(sampler, "wrapS", 0)), wrap_of(whole(sampler, "wrapT", 0))};
    }
    const Json& transform = extension(use, "KHR_texture_transform");
    const double angle = real(transform, "rotation", 0);
    const glm::dvec2 scale = numbers(transform, "scale", 2, glm::dvec4(1));
    coat.attribute = fmt::format("TEXCOORD_{}", whole(transform, "texCoord", whole(use, "texCoord", 0)));
    coat.turn = {scale.x * glm::dvec2(std::cos(angle), -std::sin(angle)),
                 scale.y * glm::dvec2(std::sin(angle), std::cos(angle))};
    coat.offset = numbers(transform, "offset", 2, glm::dvec4(0));
  }

  void lack_picture(const std::string& cause) {
    reading_.warn(cause + ", so its surfaces have their plain colours");
    ++skipped["missing_textures"];
  }

  /// None, with a warning, for a file that is not there.
  std::optional<std::uint32_t> picture_for(const Json& index) {
    const Json& image = asset_.item("images", index);
    const auto [known, added] = pictures_.try_emplace(&image);
    if (!added) return known->second;
    const Json& uri = member(image, "uri");
    const auto decode = [&](Bytes file) { return decode_picture(file, kMaxImagePixels, reading_.allowance); };
    Result<Image> picture = uri.is_null() ? decode(asset_.view(member(image, "bufferView")))
                                          : asset_.load(uri.get_ref<const std::string&>()).and_then(decode);
    if (!picture) {
      const std::string message = fmt::format("image {}: {}", index.dump(), picture.error().message);
      if (picture.error().code != ErrorCode::io) throw Refusal(message, picture.error().code);
      lack_picture(message);
      return std::nullopt;
    }
    mesh.pictures.push_back(std::move(*picture));
    return known->second = static_cast<std::uint32_t>(mesh.pictures.size() - 1);
  }

  Asset& asset_;
  const Reading& reading_;
  std::map<const Json*, Matrix> places_;
  std::vector<const Json*> shown_;  // The nodes that have meshes.
  std::map<const Json*, Coat> coats_;
  std::map<const Json*, std::optional<std::uint32_t>> pictures_;
};

Result<TriangleMesh> read_mesh(Bytes bytes, const Reading& reading, std::map<std::string, std::uint64_t>& skipped) {
  try {
    Asset asset(bytes, Folder::around(reading.path, reading.allowance), reading.allowance);
    check_readable(asset.root());
    MeshBuilder builder(asset, reading);
    builder.add_scene();
    skipped = std::move(builder.skipped);
    return std::move(builder.mesh);
  } catch (const Refusal& refusal) {
    return fail(refusal.code, "{}", refusal.what());
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    return fail(ErrorCode::damaged, "its JSON is not valid glTF: {}", quotable(message.substr(message.find("] ") + 2)));
  }
}

}  // namespace
}  // namespace gltf

bool is_glb(Bytes bytes) { return as_text(bytes).starts_with("glTF"); }

bool is_gltf_text(Bytes bytes) {
  return starts_as_json(bytes) && !is_scene(bytes) && !has_json_member(bytes, "geometricError");
}

Result<WorldState> read_gltf(Bytes bytes, const Reading& reading) {
  return read_as_voxels(gltf::read_mesh, bytes, reading);
}

}  // namespace cairn
