// Draws quads: into the sun's depth maps; then the opaque ones into an image of surfaces, and the clear ones into a
// list for each pixel. A compute shader lights those and blends them in order.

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

/// There is room for this many clear faces for each pixel of a band, on average.
constexpr int kTransparentHitsPerPixel = 2;
constexpr int kTransparentHitWords = 4;
constexpr VkShaderStageFlags kRasterStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

// These two are the shaders'.

struct RasterSpace {
  glm::mat3 to_tree;
  glm::vec3 offset;
  glm::mat3 to_frame;
  std::uint32_t render_materials;
  std::uint32_t dither;
};

struct RasterArguments {
  VkDeviceAddress heap = 0;
  VkDeviceAddress frame = 0;
  VkDeviceAddress spaces = 0;
  VkDeviceAddress chunks = 0;
  VkDeviceAddress views = 0;
  std::uint32_t view = 0;
  glm::vec2 within{0.5f};
  std::uint32_t sample_number = 0;  ///< From 1, or 0 for the pixel's centre.
  std::uint32_t lit = 0;
  std::uint32_t heads = 0;  ///< A count of the veils, and then each pixel's last.
  std::uint32_t transparent_hits = 0;
  std::uint32_t transparent_room = 0;
  std::uint32_t sums = 0;
  Band band;
};

class RasterBackend : public Backend {
 public:
  RasterBackend(const Device& device, Heap& heap)
      : device_(device), heap_(heap), surfaces_(device, VK_FORMAT_R32G32B32A32_UINT), shadows_(device, std::nullopt) {}

  Result<void> start() {
    CAIRN_TRY(make_layout());
    CAIRN_TRY(surfaces_.start());
    CAIRN_TRY(shadows_.start());
    // The four maps take at most a sixth as much as the heap.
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
    // A pass gives the maps the layout in which they are read, even if no frame is lit.
    CAIRN_ASSIGN(VkCommandBuffer commands, heap_.commands());
    shadows_.begin(commands);
    vkCmdEndRenderPass(commands);
    return {};
  }

  Result<PackedChunk> pack(const ShownWorld& world, const TierChunk& chunk) override {
    return packer_.pack(world, chunk);
  }

  int scratch_words(const RenderOptions& options) const override {
    return 1 + kTransparentHitsPerPixel * kTransparentHitWords + (options.samples > 1 ? 3 : 0);
  }

  Result<void> reserve(const Band& band, const RenderOptions& options) override {
    const VkPhysicalDeviceLimits& limits = device_.properties.limits;
    const std::uint32_t widest = std::min(limits.maxFramebufferWidth, limits.maxImageDimension2D);
    if (std::cmp_greater(options.size.width, widest)) {
      return fail(ErrorCode::too_large, "this GPU rasterises pictures of at most {} pixels across; use --backend gpu",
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
    for (const auto& [cut, render_materials, voxels, placed, pixels] : frame.spaces) {
      spaces.push_back({placed.to_model, placed.offset, glm::inverse(placed.to_model), render_materials, pixels});
    }
    CAIRN_TRY(heap_.replace<VkDrawIndirectCommand>(draws_, draws));
    CAIRN_TRY(heap_.replace<RasterChunk>(chunks_, shown.chunks()));
    CAIRN_TRY(heap_.replace<RasterSpace>(spaces_, spaces));
    CAIRN_TRY(heap_.replace<RasterView>(view_block_, views_));
    arguments_.heap = heap_.address();
    arguments_.frame = heap_.address(frame.data_at);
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
    // A small picture gets the room of a larger one.
    arguments_.transparent_room =
        std::max(kTransparentHitsPerPixel * pixels, std::min(16 * pixels, heap_.words() / 32));
    const std::uint32_t sum_words = options.samples > 1 ? 3 * pixels : 0;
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
    draw_within(commands, {view.corner.x, view.corner.y}, {view.size.width, view.rows});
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
  std::vector<RasterView> views_;      // The cascades, and then the bands.
  std::vector<std::uint32_t> starts_;  // Of each view's two lists of draws.
  std::vector<glm::vec2> samples_;
  Block scratch_;
  Block draws_;
  Block chunks_;
  Block spaces_;
  Block view_block_;
  RasterArguments arguments_;
};

}  // namespace

Result<std::unique_ptr<Backend>> raster_backend(const Device& device, Heap& heap) {
  auto backend = std::make_unique<RasterBackend>(device, heap);
  CAIRN_TRY(backend->start());
  return backend;
}

}  // namespace cairn::gpu
