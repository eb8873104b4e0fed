#include "formats/vox/vox_scene.hpp"

#include "base/losses.hpp"
#include "formats/common/cursor.hpp"

namespace cairn {
namespace {

constexpr int kMaxGraphDepth = 1024;
constexpr std::uint64_t kMaxUnfoldedNodes = 1 << 22;

/// Cell (x, y, z) of the file is Cairn's (x, z, -1 - y).
constexpr AxisMap kZUpToYUp{{0, 2, 1}, {1, 1, -1}, {0, 0, -1}};

/// The totals for a node and its descendants, counting a shared node once for each path to it.
struct Unfolded {
  int depth = 0;  ///< 0 while the node is being measured.
  std::uint64_t nodes = 0;
  std::uint64_t instances = 0;
  std::uint64_t hidden_instances = 0;
};

class SceneGraph {
 public:
  explicit SceneGraph(const VoxFile& file) : file_(&file) {}

  /// This is memoised, so a graph that doubles forty times costs forty steps.
  Result<Unfolded> measure(int id, int above = 0) {
    if (const auto known = measured_.find(id); known != measured_.end()) {
      if (known->second.depth == 0) return fail(ErrorCode::damaged, "the scene graph has a cycle through node {}", id);
      return known->second;
    }
    const auto found = file_->nodes.find(id);
    if (found == file_->nodes.end()) return fail(ErrorCode::damaged, "the scene graph has no node {}", id);
    if (above == kMaxGraphDepth) return too_deep();
    const VoxNode& node = found->second;
    measured_[id] = {};

    CAIRN_ASSIGN(Unfolded total, measure_alone(node, id));
    for (const int child : node.children) {
      CAIRN_ASSIGN(const Unfolded below, measure(child, above + 1));
      total.depth = std::max(total.depth, below.depth + 1);
      add(total.nodes, below.nodes);
      add(total.instances, below.instances);
      add(total.hidden_instances, below.hidden_instances);
    }
    if (total.depth > kMaxGraphDepth) return too_deep();
    if (is_hidden(node)) {
      add(total.hidden_instances, total.instances);
      total = {.depth = total.depth, .nodes = 1, .hidden_instances = total.hidden_instances};
    }
    return measured_[id] = total;
  }

  /// The node must have been measured.
  void unfold(int id, const AxisMap& parent, std::vector<VoxInstance>& instances) const {
    const VoxNode& node = file_->nodes.at(id);
    if (is_hidden(node)) return;
    const AxisMap transform = parent.after(node.transform);
    for (const int child : node.children) unfold(child, transform, instances);
    if (!node.model) return;

    // A model turns about its pivot, a corner of the grid. So along a flipped axis a cell's low corner becomes its
    // high one, and the cell's number is one less.
    AxisMap cells = transform.after({.offset = -Vec3l(file_->models[*node.model].size / 2)});
    cells.offset += Vec3l((cells.sign - 1) / 2);
    instances.push_back({*node.model, kZUpToYUp.after(cells)});
  }

  /// Counts the models that no measured node shows at any keyframe, and the layers that the artist has put to use.
  void count_unused(Losses& skipped) const {
    std::unordered_set<int> models;
    std::unordered_set<int> layers;
    for (const auto& [id, unfolded] : measured_) {
      const VoxNode& node = file_->nodes.at(id);
      models.insert(node.keyframe_models.begin(), node.keyframe_models.end());
      if (node.layer >= 0) layers.insert(node.layer);
    }
    for (int i = 0; i < std::ssize(file_->models); ++i) {
      if (!models.contains(i) && !file_->models[i].voxels.empty()) add_loss(skipped, "unused_models");
    }
    if (layers.size() == 1) layers.clear();
    layers.insert(file_->named_layers.begin(), file_->named_layers.end());
    add_loss(skipped, "layers", layers.size());
  }

 private:
  /// Adds with saturation, far above the limits and short of overflow.
  static void add(std::uint64_t& total, std::uint64_t more) { total = std::min(total + more, std::uint64_t{1} << 62); }

  static tl::unexpected<Error> too_deep() {
    return fail(ErrorCode::too_large, "the scene graph is nested deeper than the limit of {} nodes",
                with_commas(kMaxGraphDepth));
  }

  bool is_hidden(const VoxNode& node) const { return node.hidden || file_->hidden_layers.contains(node.layer); }

  Result<Unfolded> measure_alone(const VoxNode& node, int id) const {
    if (!node.model) return Unfolded{.depth = 1, .nodes = 1};
    if (*node.model < 0 || *node.model >= std::ssize(file_->models)) {
      return fail(ErrorCode::damaged, "node {} shows model {}, which the file does not hold", id, *node.model);
    }
    return Unfolded{.depth = 1, .nodes = 1, .instances = 1};
  }

  const VoxFile* file_;
  std::unordered_map<int, Unfolded> measured_;
};

}  // namespace

Result<VoxScene> flatten_vox(const VoxFile& file) {
  VoxScene scene{.skipped = file.skipped};
  // Without a graph, the models are the frames of an animation.
  if (file.nodes.empty()) {
    scene.instances = {{0, kZUpToYUp}};
    add_loss(scene.skipped, "later_frames", file.models.size() - 1);
    return scene;
  }

  SceneGraph graph(file);
  CAIRN_ASSIGN(const Unfolded total, graph.measure(0));
  if (total.nodes > kMaxUnfoldedNodes) {
    return fail(ErrorCode::too_large, "the scene graph's instances multiply past the limit of {} nodes",
                with_commas(kMaxUnfoldedNodes));
  }
  add_loss(scene.skipped, "hidden_instances", total.hidden_instances);
  graph.count_unused(scene.skipped);
  scene.instances.reserve(total.instances);
  graph.unfold(0, {}, scene.instances);
  if (file.version >= 200) std::ranges::reverse(scene.instances);
  return scene;
}

}  // namespace cairn
