// Flattens the scene of a glTF asset into one mesh, in the pose that its nodes give.

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "formats/common/as_voxels.hpp"
#include "formats/foreign.hpp"
#include "formats/gltf/gltf_losses.hpp"
#include "formats/gltf/gltf_materials.hpp"
#include "formats/gltf/gltf_reader.hpp"
#include "voxelize/triangles.hpp"

namespace cairn {
namespace gltf {
namespace {

using Matrix = glm::dmat4;

constexpr std::uint64_t kTriangleList = 4;
constexpr std::uint64_t kTriangleStrip = 5;
constexpr std::uint64_t kTriangleFan = 6;

/// Draco decodes a triangle strip as a list.
std::uint64_t mode_of(const Json& primitive) {
  const std::uint64_t mode = whole(primitive, "mode", kTriangleList);
  return mode == kTriangleStrip && has_draco(primitive) ? kTriangleList : mode;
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

/// The transform, skin and morph weights of one instance of a mesh.
struct Pose {
  Matrix matrix{1};
  std::vector<Matrix> joints;
  const Json* morph_weights = nullptr;
};

class MeshBuilder {
 public:
  MeshBuilder(Asset& asset, const Reading& reading, Losses& skipped)
      : asset_(asset), reading_(reading), skipped_(skipped), materials_(asset, reading, mesh, skipped) {}

  void add_scene() {
    place_nodes();
    // Counting first refuses a small file of very many instances before it takes any memory.
    double total = 0;
    for (const Json* node : shown_) {
      require(reading_.budget.work(instance_count(*node) * (primitives_of(*node).size() + 1), 300));
      double each = 0;
      for (const Json& primitive : primitives_of(*node))
        each += std::max(static_cast<double>(triangle_count(primitive)), 1.0);
      total += std::max(each, 1.0) * static_cast<double>(instance_count(*node));
      if (total > voxelizer::kMaxTriangles)
        throw Refusal(fmt::format("it passes the limit of {} triangles", voxelizer::kMaxTriangles),
                      ErrorCode::too_large);
    }
    require(budget_triangles(static_cast<std::uint64_t>(total), reading_.budget));
    mesh.triangles.reserve(static_cast<std::size_t>(total));
    for (const Json* node : shown_) add_node(*node);
    materials_.report();
    count_unread(asset_, placed_, skipped_);
  }

  TriangleMesh mesh;

 private:
  struct Waiting {
    const Json* node = nullptr;
    Matrix parent{1};
    bool hidden = false;
  };

  /// Returns the root nodes of the default scene. With no scene, they are all the nodes that have no parent.
  std::vector<Waiting> top_nodes() const {
    std::vector<Waiting> waiting;
    const Json& root = asset_.root();
    if (!member(root, "scenes").empty()) {
      for (const Json& index : member(asset_.item("scenes", whole(root, "scene", 0)), "nodes"))
        waiting.push_back({&asset_.item("nodes", index)});
    } else {
      std::map<const Json*, bool> is_child;
      for (const Json& node : member(root, "nodes")) {
        for (const Json& index : member(node, "children")) is_child[&asset_.item("nodes", index)] = true;
      }
      for (const Json& node : member(root, "nodes")) {
        if (!is_child[&node]) waiting.push_back({&node});
      }
    }
    return waiting;
  }

  /// Computes the world matrix of each node of the scene.
  void place_nodes() {
    for (std::vector<Waiting> waiting = top_nodes(); !waiting.empty();) {
      const Json& node = *waiting.back().node;
      const Matrix matrix = waiting.back().parent * own_matrix(node);
      const bool hidden = waiting.back().hidden || member(extension(node, "KHR_node_visibility"), "visible") == false;
      waiting.pop_back();
      if (!places_.emplace(&node, matrix).second)
        throw Refusal("its nodes are not a tree: one is in a cycle, or has two parents");
      placed_.push_back(&node);
      if (node.contains("mesh") && hidden) add_loss(skipped_, "hidden_instances");
      if (node.contains("mesh") && !hidden) shown_.push_back(&node);
      require(reading_.budget.hold(member(node, "children").size() + 1, 3 * sizeof matrix));
      for (const Json& index : member(node, "children"))
        waiting.push_back({&asset_.item("nodes", index), matrix, hidden});
    }
  }

  const Json& primitives_of(const Json& node) const {
    return member(asset_.item("meshes", member(node, "mesh")), "primitives");
  }

  std::size_t triangle_count(const Json& primitive) {
    const std::uint64_t mode = mode_of(primitive);
    if (mode < kTriangleList || mode > kTriangleFan) return 0;
    const Accessor* positions = asset_.attribute(primitive, "POSITION", 3, 3);
    if (positions == nullptr) return 0;
    const Accessor* indices = asset_.indices(primitive);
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
    const Accessor* binds = asset_.optional_accessor(skin, "inverseBindMatrices", 16, 16);
    require(reading_.budget.work(member(skin, "joints").size(), 50));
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
      const Accessor* values = asset_.optional_accessor(instancing_of(node), name, width, width);
      return values != nullptr ? values->at(instance) : fallback;
    };
    for (std::size_t i = 0, count = instance_count(node); i < count; ++i) {
      pose.matrix =
          places_.at(&node) * composed(part("TRANSLATION", 3, i, glm::dvec4(0)), part("ROTATION", 4, i, {0, 0, 0, 1}),
                                       part("SCALE", 3, i, glm::dvec4(1)));
      for (const Json& primitive : primitives_of(node)) add_primitive(primitive, pose);
    }
  }

  /// Returns three vertex indices for each triangle, anticlockwise unless `mirrored`.
  std::vector<std::uint32_t> corners_of(const Json& primitive, bool mirrored) {
    const std::uint64_t mode = mode_of(primitive);
    const std::size_t count = triangle_count(primitive);
    const Accessor* indices = count != 0 ? asset_.indices(primitive) : nullptr;
    std::vector<std::uint32_t> corners;
    corners.reserve(3 * count);
    for (std::size_t i = 0; i < count; ++i) {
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
      add_loss(skipped_, "primitives_without_triangles");
      return;
    }
    // Primitives may share a long list of vertices. Each copies the range that it uses or, if it uses that range
    // sparsely, only its corners.
    const auto [lowest, highest] = std::ranges::minmax(corners);
    const bool dense = highest - lowest < corners.size();
    std::vector<std::uint32_t> vertices(dense ? highest - lowest + 1 : corners.size());
    for (std::uint32_t i = 0; i < vertices.size(); ++i) vertices[i] = dense ? lowest + i : corners[i];
    require(budget_vertices(vertices.size(), reading_.budget));
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::uint32_t i = 0; i < corners.size(); ++i) corners[i] = first + (dense ? corners[i] - lowest : i);

    const MaterialUse& material = materials_.use(member(primitive, "material"));
    add_positions(primitive, pose, vertices);
    add_colors(primitive, material, vertices);
    for (std::size_t i = 0; i < corners.size(); i += 3)
      mesh.triangles.push_back({{corners[i], corners[i + 1], corners[i + 2]}, material.number});
  }

  void add_positions(const Json& primitive, const Pose& pose, std::span<const std::uint32_t> vertices) {
    const Accessor& positions = *asset_.attribute(primitive, "POSITION", 3, 3);
    const Influences influences = pose.joints.empty() ? Influences() : influences_of(primitive);
    std::vector<std::pair<double, const Accessor*>> morphs;
    const Json& targets = member(primitive, "targets");
    for (std::size_t i = 0; i < std::min(targets.size(), pose.morph_weights->size()); ++i) {
      const auto weight = pose.morph_weights->at(i).get<double>();
      const Accessor* moves = weight != 0 ? asset_.optional_accessor(targets.at(i), "POSITION", 3, 3) : nullptr;
      if (moves != nullptr) morphs.emplace_back(weight, moves);
    }
    require(reading_.budget.work(targets.size() * 20 + morphs.size() * vertices.size() * 10));
    for (const std::uint32_t vertex : vertices) {
      glm::dvec4 point = positions.at(vertex);
      for (const auto& [weight, moves] : morphs) point += glm::dvec4(weight * Vec3d(moves->at(vertex)), 0);
      mesh.positions.emplace_back(posed(point, vertex, pose, influences));
    }
  }

  /// The accessors for the joints and the weights of each set of four skinning influences.
  using Influences = std::vector<std::array<const Accessor*, 2>>;

  Influences influences_of(const Json& primitive) {
    constexpr int kMostSets = 8;
    Influences sets;
    for (int set = 0; set < kMostSets; ++set) {
      const Accessor* joints = asset_.attribute(primitive, fmt::format("JOINTS_{}", set), 4, 4);
      const Accessor* weights = asset_.attribute(primitive, fmt::format("WEIGHTS_{}", set), 4, 4);
      if (joints == nullptr || weights == nullptr) break;
      sets.push_back({joints, weights});
    }
    return sets;
  }

  static glm::dvec4 posed(glm::dvec4 point, std::uint32_t vertex, const Pose& pose, const Influences& influences) {
    glm::dvec4 sum(0);
    for (const auto& set : influences) {
      const glm::dvec4 joints = set[0]->at(vertex);
      const glm::dvec4 weights = set[1]->at(vertex);
      for (int i = 0; i < 4; ++i) {
        if (weights[i] == 0) continue;
        if (!(joints[i] >= 0 && joints[i] < static_cast<double>(pose.joints.size())))
          throw Refusal("a vertex has a joint that its skin lacks");
        sum += weights[i] * (pose.joints[static_cast<std::size_t>(joints[i])] * point);
      }
    }
    return sum.w != 0 ? sum / sum.w : pose.matrix * point;
  }

  /// Adds colours and texture coordinates for the vertices whose positions were added last.
  void add_colors(const Json& primitive, const MaterialUse& material, std::span<const std::uint32_t> vertices) {
    const std::size_t first = mesh.positions.size() - vertices.size();
    const Accessor* uvs = asset_.attribute(primitive, material.attribute, 2, 2);
    const Accessor* colors = asset_.attribute(primitive, "COLOR_0", 3, 4);
    if (!material.attribute.empty() || !mesh.uvs.empty()) mesh.uvs.resize(mesh.positions.size(), glm::vec2(0));
    if (colors != nullptr || !mesh.colors.empty()) mesh.colors.resize(mesh.positions.size(), glm::vec4(1));
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      if (uvs != nullptr) mesh.uvs[first + i] = material.turn * glm::dvec2(uvs->at(vertices[i])) + material.offset;
      if (colors != nullptr) mesh.colors[first + i] = colors->at(vertices[i]);
    }
  }

  Asset& asset_;
  const Reading& reading_;
  Losses& skipped_;
  Materials materials_;
  std::map<const Json*, Matrix> places_;
  std::vector<const Json*> placed_;
  std::vector<const Json*> shown_;  // The visible nodes that have meshes.
};

Result<TriangleMesh> read_mesh(Bytes bytes, const Reading& reading, Losses& skipped) {
  try {
    Asset asset(bytes, Folder::around(reading), reading.budget);
    check_readable(asset.root());
    MeshBuilder builder(asset, reading, skipped);
    builder.add_scene();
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
