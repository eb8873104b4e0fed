// The ray-casting back end, which runs shaders/cast.comp.

#include <atomic>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "gpu/backend.hpp"
#include "gpu/ray_chunk.hpp"
#include "gpu/ray_layout-glsl.hpp"
#include "gpu/ray_tree.hpp"
#include "view/threaded_bvh.hpp"

namespace cairn::gpu {
namespace {

constexpr std::initializer_list<std::uint32_t> kCastShader{
#include "cast.comp.inc"
};

using glsl::BvhNode;
using glsl::RayArguments;
using glsl::RaySpace;

/// Orders the objects along an axis so that those nearer the eye come first.
float distance_along(const BvhNode& object, const BvhNode& parent, int axis) {
  const float place = object.low[axis] + object.high[axis];
  return parent.low[axis] + parent.high[axis] > 0 ? place : -place;
}

class RayBackend : public Backend {
 public:
  RayBackend(const Device& device, Heap& heap) : device_(device), heap_(heap) {}

  Result<void> start() {
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(RayArguments)};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
    CAIRN_ASSIGN(layout_, device_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, info, cleanup_));
    return {};
  }

  Result<PackedChunk> pack(const ShownWorld& world, const TierChunk& chunk) override {
    auto packed = pack_for_rays(world, chunk);
    if (packed && packed->notes[kNonSolidsNote] != 0) has_non_solids_ = true;
    if (chunk.tier > 0) has_coarse_ = true;
    return packed;
  }

  Result<void> prepare(const ShownFrame& frame) override {
    std::vector<RaySpace> spaces(frame.spaces.size());
    std::vector<BvhNode> objects;
    for (std::uint32_t number = 0; number < spaces.size(); ++number) {
      CAIRN_ASSIGN(spaces[number], space_for(frame.spaces[number]));
      const Planes<float>& box = frame.spaces[number].placed.box;
      if (number > 0) objects.push_back({{box[0], box[1], box[2]}, 0, {box[3], box[4], box[5]}, number});
    }
    std::vector<BvhNode> bounds;
    if (!objects.empty()) add_threaded_bvh<BvhNode>(objects, bounds, distance_along);
    CAIRN_TRY(heap_.replace<RaySpace>(spaces_, spaces));
    CAIRN_TRY(heap_.replace<BvhNode>(bounds_, bounds));
    arguments_ = {heap_.address(), heap_.address(frame.data_at), heap_.address(spaces_.at), heap_.address(bounds_.at),
                  static_cast<std::uint32_t>(bounds.size())};
    width_ = frame.options.size.width;

    // Specialisation constants remove from the shader the features that this frame does not use.
    const auto flag = [](bool value) { return value ? 1u : 0u; };
    const bool lit = frame.options.color && frame.options.shading == Shading::lit;
    has_quads_ = std::ranges::any_of(
        frame.spaces, [](const ShownSpace& space) { return space.cut->world().render_materials->has_quads(); });
    const std::array features{flag(frame.options.color),
                              flag(lit),
                              flag(has_non_solids_ || (frame.data.inside >> 24) % 255 != 0),
                              flag(!objects.empty()),
                              flag(has_quads_),
                              flag(frame.options.debug != DebugView::none),
                              flag(frame.data.light.volume_slots != 0),
                              flag(frame.data.light.light_node_count != 0),
                              flag(frame.data.sample_count == 0 && frame.data.camera.parallel == 0),
                              flag(has_coarse_)};
    VkPipeline& pipeline = pipelines_[features];
    if (pipeline == nullptr) {
      CAIRN_ASSIGN(pipeline, device_.compute_pipeline(kCastShader, layout_, features, cleanup_));
    }
    pipeline_ = pipeline;
    return {};
  }

  RayScene ray_scene() const override {
    return {arguments_, layout_, has_non_solids_, arguments_.bound_count != 0, has_quads_};
  }

  Result<void> record(VkCommandBuffer commands, const Band& band) override {
    arguments_.band = band;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof arguments_, &arguments_);
    dispatch_over(commands, width_, band);
    return {};
  }

 private:
  Result<RaySpace> space_for(const ShownSpace& shown) {
    if (shown.voxels.empty()) return RaySpace{.to_tree = glm::mat3(1)};
    const TierChunk& first = shown.cut->roots()[0].chunk;
    const int shift = first.tier + kChunkShift;
    const Vec3l corner = Vec3l(first.index) << std::int64_t{shift};
    const Vec3l last((std::int64_t{4} << shift) - 1);
    const auto within = [&](Vec3i voxel) { return Vec3i(glm::clamp(Vec3l(voxel) - corner, Vec3l(0), last)); };
    // The shader's integers cannot hold a very distant anchor, so the remainder goes into the float offset.
    constexpr std::int64_t kFarthest = 1 << 30;
    const Vec3l anchor = glm::clamp(shown.placed.anchor - corner, 1 - kFarthest, kFarthest);
    CAIRN_ASSIGN(const std::uint32_t root, update_ray_tree(*shown.cut, heap_));
    return RaySpace{.to_tree = shown.placed.to_model,
                    .offset = shown.placed.offset + glm::vec3(shown.placed.anchor - corner - anchor),
                    .anchor = anchor,
                    .low = within(shown.voxels.min),
                    .high = within(shown.voxels.max),
                    .corner = corner,
                    .root = root,
                    .root_shift = shift,
                    .materials = shown.render_materials,
                    .dither = shown.pixels,
                    .lamps = shown.lamps};
  }

  const Device& device_;
  Heap& heap_;
  std::atomic<bool> has_non_solids_ = false;
  std::atomic<bool> has_coarse_ = false;
  bool has_quads_ = false;
  Block spaces_;
  Block bounds_;
  RayArguments arguments_{};
  int width_ = 0;
  VkPipelineLayout layout_ = nullptr;
  VkPipeline pipeline_ = nullptr;
  std::map<std::array<std::uint32_t, 10>, VkPipeline> pipelines_;
  Cleanup cleanup_;
};

}  // namespace

Result<std::unique_ptr<Backend>> ray_backend(const Device& device, Heap& heap) {
  auto backend = std::make_unique<RayBackend>(device, heap);
  CAIRN_TRY(backend->start());
  return backend;
}

}  // namespace cairn::gpu
