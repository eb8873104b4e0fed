#include "formats/vox/vox_scene.hpp"

#include <glm/common.hpp>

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

bool is_hidden_node(const VoxFile& file, const VoxNode& node) {
  return node.hidden || file.hidden_layers.contains(node.layer);
}

class SceneGraph {
 public:
  SceneGraph(const VoxFile& file, std::optional<int> frame) : file_(&file), frame_(frame) {}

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
    const VoxKeyframe now = frame_ && !node.track.keys.empty()
                                ? node.track.at(*frame_)
                                : VoxKeyframe{.model = node.model.value_or(0), .transform = node.transform};
    const AxisMap transform = node.model ? parent : parent.after(now.transform);
    for (const int child : node.children) unfold(child, transform, instances);
    if (!node.model) return;

    // A model turns about its pivot, a corner of the grid. So along a flipped axis a cell's low corner becomes its
    // high one, and the cell's number is one less.
    AxisMap cells = transform.after({.offset = -Vec3l(file_->models[now.model].size / 2)});
    cells.offset += Vec3l((cells.sign - 1) / 2);
    instances.push_back({now.model, kZUpToYUp.after(cells)});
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

  bool is_hidden(const VoxNode& node) const { return is_hidden_node(*file_, node); }

  Result<Unfolded> measure_alone(const VoxNode& node, int id) const {
    if (!node.model) return Unfolded{.depth = 1, .nodes = 1};
    if (*node.model < 0 || *node.model >= std::ssize(file_->models)) {
      return fail(ErrorCode::damaged, "node {} shows model {}, which the file does not hold", id, *node.model);
    }
    return Unfolded{.depth = 1, .nodes = 1, .instances = 1};
  }

  const VoxFile* file_;
  std::optional<int> frame_;
  std::unordered_map<int, Unfolded> measured_;
};

/// Finds what each node covers over all time, in its parent's space. A shared node is visited once.
class SweptGraph {
 public:
  /// The corners of a box, as points and not cells.
  struct Sweep {
    Vec3l low{std::numeric_limits<std::int64_t>::max()};
    Vec3l high{std::numeric_limits<std::int64_t>::min()};

    bool empty() const { return low.x > high.x; }

    void add(const Sweep& other, const AxisMap& map = {}) {
      if (other.empty()) return;
      low = glm::min(low, glm::min(map(other.low), map(other.high)));
      high = glm::max(high, glm::max(map(other.low), map(other.high)));
    }
  };

  SweptGraph(const VoxFile& file, std::span<const Box> model_bounds) : file_(&file), model_bounds_(model_bounds) {}

  Sweep of(int id) {
    if (const auto known = swept_.find(id); known != swept_.end()) return known->second;
    const VoxNode& node = file_->nodes.at(id);
    if (is_hidden_node(*file_, node)) return {};
    if (!node.track.keys.empty()) last_frame_ = std::max(last_frame_, node.track.keys.back().frame);
    const Sweep sweep = node.model ? of_models(node) : of_children(node);
    return swept_[id] = sweep;
  }

  /// The last keyframe of the nodes that have been visited.
  int last_frame() const { return last_frame_; }

 private:
  Sweep of_models(const VoxNode& node) const {
    Sweep sweep;
    for (const int model : node.keyframe_models) {
      const Box& cells = model_bounds_[model];
      const Vec3i pivot = file_->models[model].size / 2;
      if (!cells.empty()) sweep.add({cells.min - pivot, cells.max + 1 - pivot});
    }
    return sweep;
  }

  Sweep of_children(const VoxNode& node) {
    Sweep below;
    for (const int child : node.children) below.add(of(child));
    Sweep sweep;
    sweep.add(below, node.transform);
    const std::vector<VoxKeyframe>& keys = node.track.keys;
    for (std::size_t next = 1; next < keys.size(); ++next) {
      sweep.add(below, keys[next].transform);
      // Until the next key, it moves there with the earlier rotation.
      const AxisMap& from = keys[next - 1].transform;
      if (keys[next].frame > keys[next - 1].frame + 1)
        sweep.add(below, {from.axis, from.sign, keys[next].transform.offset});
    }
    return sweep;
  }

  const VoxFile* file_;
  std::span<const Box> model_bounds_;
  std::unordered_map<int, Sweep> swept_;
  int last_frame_ = 0;
};

}  // namespace

Box clamped_box(Vec3l a, Vec3l b) {
  const auto clamped = [](Vec3l cell) {
    return Vec3i(glm::clamp(cell, Vec3l(Box::everywhere().min), Vec3l(Box::everywhere().max)));
  };
  return Box::between(clamped(a), clamped(b));
}

VoxAnimationExtent measure_vox_animation(const VoxFile& file, std::span<const Box> model_bounds) {
  if (file.nodes.empty()) {
    Box cells;
    for (const Box& each : model_bounds) cells = cells.joined(each);
    return {static_cast<int>(file.models.size()),
            cells.empty() ? cells : clamped_box(kZUpToYUp(cells.min), kZUpToYUp(cells.max))};
  }
  SweptGraph graph(file, model_bounds);
  const SweptGraph::Sweep all = graph.of(0);
  return {graph.last_frame() + 1,
          all.empty() ? Box{} : clamped_box(kZUpToYUp(all.low), kZUpToYUp(all.high - Vec3l(1)))};
}

Result<VoxScene> flatten_vox(const VoxFile& file, std::optional<int> frame) {
  VoxScene scene{.skipped = file.skipped};
  // Without a graph, the models are the frames of an animation.
  if (file.nodes.empty()) {
    scene.instances = {{frame.value_or(0), kZUpToYUp}};
    add_loss(scene.skipped, "later_frames", file.models.size() - 1);
    return scene;
  }

  SceneGraph graph(file, frame);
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
