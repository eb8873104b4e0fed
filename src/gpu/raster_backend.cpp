// The rasterising back end is a deferred renderer. It draws quads into a cascaded shadow map, then the opaque ones into
// a G-buffer, and the transparent ones into per-pixel linked lists. A compute shader sorts, shades and blends them.

#include <glm/matrix.hpp>

#include "gpu/raster_chunk.hpp"
#include "gpu/raster_draws.hpp"
#include "gpu/raster_target.hpp"

namespace cairn::gpu {
namespace {

constexpr std::initializer_list<std::uint32_t> kQuadVertices{
#include "quads.vert.inc"
};
constexpr std::initializer_list<std::uint32_t> kQuadFragments{
#include "quads.frag.inc"
};
constexpr std::initializer_list<std::uint32_t> kShadowFragments{
#include "shadow.frag.inc"
};
constexpr std::initializer_list<std::uint32_t> kClearFragments{
#include "clear.frag.inc"
};
constexpr std::initializer_list<std::uint32_t> kResolveShader{
#include "resolve.comp.inc"
};

/// The lists have room for this many transparent hits for each pixel of a band, on average.
constexpr int kTransparentHitsPerPixel = 2;
constexpr VkShaderStageFlags kRasterStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

using glsl::kTransparentHitWords;
using glsl::RasterArguments;
using glsl::RasterSpace;

class RasterBackend : public Backend {
 public:
  RasterBackend(const Device& device, Heap& heap)
      : device_(device), heap_(heap), surfaces_(device, VK_FORMAT_R32G32B32A32_UINT), shadows_(device, std::nullopt) {}

  Result<void> start() {
    CAIRN_TRY(make_layout());
    CAIRN_TRY(surfaces_.start());
    CAIRN_TRY(shadows_.start());
    // The four cascades take at most a sixth of the heap's size.
    int side = 4096;
    while (static_cast<std::uint32_t>(6 * side * side) > heap_.words()) side /= 2;
    CAIRN_TRY(shadows_.resize({side, side}));
    const std::array fragments{kShadowFragments, kQuadFragments, kClearFragments};
    for (const Pass pass : {Pass::shadow, Pass::opaque, Pass::clear}) {
      const auto number = static_cast<std::uint32_t>(pass);
      CAIRN_ASSIGN(pipelines_[number],
                   (pass == Pass::shadow ? shadows_ : surfaces_)
                       .pipeline({kQuadVertices, fragments[number], number, pass != Pass::clear}, layout_));
    }
    CAIRN_ASSIGN(resolve_, device_.compute_pipeline(kResolveShader, layout_, {}, cleanup_));
    CAIRN_ASSIGN(draws_, heap_.allocate(heap_.words() / 32));
    CAIRN_ASSIGN(chunks_, heap_.allocate(heap_.words() / 128));
    // An empty pass puts the shadow map in the layout that shaders read, even if no frame is lit.
    CAIRN_ASSIGN(VkCommandBuffer commands, heap_.commands());
    shadows_.begin(commands);
    vkCmdEndRenderPass(commands);
    return {};
  }

  Result<PackedChunk> pack(const ShownWorld& world, const TierChunk& chunk) override {
    return packer_.pack(world, chunk);
  }

  int scratch_words(const RenderOptions& options) const override {
    return 1 + kTransparentHitsPerPixel * int{kTransparentHitWords} + (options.samples > 1 ? 4 : 0);
  }

  Result<void> reserve(const Band& band, const RenderOptions& options) override {
    const VkPhysicalDeviceLimits& limits = device_.properties.limits;
    const std::uint32_t widest = std::min(limits.maxFramebufferWidth, limits.maxImageDimension2D);
    if (std::cmp_greater(options.size.width, widest)) {
      return fail(ErrorCode::too_large, "this GPU rasterises pictures of at most {} pixels across; use GpuMethod::rays",
                  widest);
    }
    return make_scratch({options.size.width, band.rows}, options);
  }

  Result<void> prepare(const ShownFrame& frame) override {
    if (frame.options.debug > DebugView::tiers) {
      return fail(ErrorCode::unsupported, "of the debug views, the rasteriser has only that of the tiers");
    }
    const Size size = frame.options.size;
    arguments_.lit = frame.options.color && frame.options.shading == Shading::lit ? 1 : 0;
    samples_ = frame.options.color ? frame.plan.samples : std::vector<glm::vec2>{};

    const auto cascades = shadow_views(frame.plan, shadows_.size().width / 2);
    views_.assign(cascades.begin(), cascades.end());
    for (int row = 0; row < size.height; row += frame.band.rows) {
      views_.push_back(camera_view(frame.plan, row, std::min(frame.band.rows, size.height - row)));
    }
    const RasterDraws shown(frame.spaces);
    std::vector<VkDrawIndirectCommand> draws;
    starts_.assign(1, 0);
    for (std::size_t view = 0; view < views_.size(); ++view) {
      for (const Pass pass : {view < kCascades ? Pass::shadow : Pass::opaque, Pass::clear}) {
        if (view >= kCascades || (pass == Pass::shadow && arguments_.lit != 0)) shown.add(views_[view], pass, draws);
        starts_.push_back(static_cast<std::uint32_t>(draws.size()));
      }
    }
    std::vector<RasterSpace> spaces;
    spaces.reserve(frame.spaces.size());
    for (const auto& [cut, render_materials, voxels, placed, pixels, lamps] : frame.spaces) {
      spaces.push_back({placed.to_model, placed.offset, glm::inverse(placed.to_model), render_materials, pixels});
    }
    CAIRN_TRY(heap_.replace<VkDrawIndirectCommand>(draws_, draws));
    CAIRN_TRY(heap_.replace<RasterChunk>(chunks_, shown.chunks()));
    CAIRN_TRY(heap_.replace<RasterSpace>(spaces_, spaces));
    CAIRN_TRY(heap_.replace<RasterView>(view_block_, views_));
    arguments_.heap = heap_.address();
    arguments_.frames = heap_.address(frame.data_at);
    arguments_.spaces = heap_.address(spaces_.at);
    arguments_.chunks = heap_.address(chunks_.at);
    arguments_.views = heap_.address(view_block_.at);
    return {};
  }

  Result<void> record(VkCommandBuffer commands, const Band& band) override {
    arguments_.band = band;
    arguments_.within = glm::vec2(0.5f);
    if (band.first_row == 0 && arguments_.lit != 0) {
      shadows_.begin(commands);
      for (int cascade = 0; cascade < kCascades; ++cascade) draw(commands, cascade, Pass::shadow);
      vkCmdEndRenderPass(commands);
    }
    const auto [width, rows] = surfaces_.size();
    for (arguments_.sample_number = 0; arguments_.sample_number <= samples_.size(); ++arguments_.sample_number) {
      if (arguments_.sample_number > 0) arguments_.within = samples_[arguments_.sample_number - 1];
      barrier(commands);
      vkCmdFillBuffer(commands, heap_.buffer(), VkDeviceSize{4} * arguments_.heads,
                      VkDeviceSize{4} * (width * rows + 1), 0);
      surfaces_.begin(commands);
      for (const Pass pass : {Pass::opaque, Pass::clear}) draw(commands, kCascades + band.first_row / rows, pass);
      vkCmdEndRenderPass(commands);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, resolve_);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &images_, 0, nullptr);
      vkCmdPushConstants(commands, layout_, kRasterStages, 0, sizeof arguments_, &arguments_);
      dispatch_over(commands, width, band);
    }
    return {};
  }

 private:
  using Pass = RasterDraws::Pass;

  Result<void> make_layout() {
    const VkSamplerCreateInfo nearest{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    CAIRN_ASSIGN(VkSampler sampler, device_.make(vkCreateSampler, vkDestroySampler, nearest, cleanup_));
    constexpr auto kType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const std::array<VkDescriptorSetLayoutBinding, 2> bindings{
        {{0, kType, 1, VK_SHADER_STAGE_COMPUTE_BIT, &sampler}, {1, kType, 1, VK_SHADER_STAGE_COMPUTE_BIT, &sampler}}};
    const VkDescriptorSetLayoutCreateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2,
                                              bindings.data()};
    CAIRN_ASSIGN(VkDescriptorSetLayout images,
                 device_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, set, cleanup_));
    const VkDescriptorPoolSize two{kType, 2};
    const VkDescriptorPoolCreateInfo room{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &two};
    CAIRN_ASSIGN(VkDescriptorPool pool, device_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, room, cleanup_));
    const VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &images};
    CAIRN_TRY(check(vkAllocateDescriptorSets(device_.handle, &one, &images_), "hold its images"));
    const VkPushConstantRange range{kRasterStages, 0, sizeof(RasterArguments)};
    const VkPipelineLayoutCreateInfo info{
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &images, 1, &range};
    CAIRN_ASSIGN(layout_, device_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, info, cleanup_));
    return {};
  }

  Result<void> make_scratch(Size band, const RenderOptions& options) {
    if (surfaces_.size() != band) {
      CAIRN_TRY(heap_.finish());
      CAIRN_TRY(surfaces_.resize(band));
      for (std::uint32_t binding = 0; binding < 2; ++binding) {
        const VkDescriptorImageInfo image{nullptr, (binding == 0 ? surfaces_ : shadows_).view(),
                                          VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
        const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    nullptr, images_, binding, 0, 1,
                                         VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image};
        vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
      }
    }
    const auto pixels = static_cast<std::uint32_t>(band.width * band.height);
    // A small image gets more room for each pixel.
    arguments_.transparent_room =
        std::max(kTransparentHitsPerPixel * pixels, std::min(16 * pixels, heap_.words() / 32));
    const std::uint32_t sum_words = options.samples > 1 ? 4 * pixels : 0;
    const std::size_t words =
        FreeList::rounded(1 + pixels + kTransparentHitWords * arguments_.transparent_room + sum_words);
    if (scratch_.words != words) {
      heap_.release(scratch_);
      CAIRN_ASSIGN(scratch_, heap_.allocate(words));
    }
    arguments_.heads = scratch_.at;
    arguments_.sums = arguments_.heads + 1 + pixels;
    arguments_.transparent_hits = arguments_.sums + sum_words;
    return {};
  }

  void draw(VkCommandBuffer commands, std::uint32_t number, Pass pass) {
    const RasterView& view = views_[number];
    arguments_.view = number;
    draw_within(commands, {view.corner.x, view.corner.y}, {view.camera.size.x, view.rows});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_[static_cast<int>(pass)]);
    vkCmdPushConstants(commands, layout_, kRasterStages, 0, sizeof arguments_, &arguments_);
    const std::size_t list = 2 * number + (pass == Pass::clear ? 1 : 0);
    for (std::uint32_t first = starts_[list], count = 0; first < starts_[list + 1]; first += count) {
      count = std::min(starts_[list + 1] - first, device_.properties.limits.maxDrawIndirectCount);
      vkCmdDrawIndirect(commands, heap_.buffer(), VkDeviceSize{4} * draws_.at + sizeof(VkDrawIndirectCommand) * first,
                        count, sizeof(VkDrawIndirectCommand));
    }
  }

  const Device& device_;
  Heap& heap_;
  RasterPacker packer_;
  Cleanup cleanup_;
  RasterTarget surfaces_;
  RasterTarget shadows_;
  VkPipelineLayout layout_ = nullptr;
  VkDescriptorSet images_ = nullptr;
  std::array<VkPipeline, 3> pipelines_{};
  VkPipeline resolve_ = nullptr;
  std::vector<RasterView> views_;      // The cascades come first, and then the bands.
  std::vector<std::uint32_t> starts_;  // These are where each view's two lists of draws start.
  std::vector<glm::vec2> samples_;
  Block scratch_;
  Block draws_;
  Block chunks_;
  Block spaces_;
  Block view_block_;
  RasterArguments arguments_{};
};

}  // namespace

Result<std::unique_ptr<Backend>> raster_backend(const Device& device, Heap& heap) {
  auto backend = std::make_unique<RasterBackend>(device, heap);
  CAIRN_TRY(backend->start());
  return backend;
}

}  // namespace cairn::gpu
