// Fits a frame into the device's memory, has a back end draw it band by band, and delivers the image.

#include <deque>
#include <glm/common.hpp>

#include "blocks/fluid_faces.hpp"
#include "gpu/coarsening.hpp"
#include "gpu/far_filter_pass.hpp"
#include "gpu/path_pass.hpp"
#include "gpu/readback.hpp"
#include "gpu/resident_light.hpp"
#include "gpu/resident_scene.hpp"
#include "view/frame_progress.hpp"
#include "world/column_reader.hpp"
#include "world/looks.hpp"

namespace cairn {
namespace gpu {
namespace {

/// Looks up the voxel that contains the eye. The host must do it, because the device has neither the colours of buried
/// voxels nor the interior of water.
Result<void> find_inside(ResidentCut& cut, const RayGenerator& camera, FrameRecord& data) {
  const Vec3l eye = camera.anchor;
  if (eye != Vec3l(Vec3i(eye))) return {};
  const Place* leaf = cut.leaf_at(eye);
  if (leaf == nullptr) return {};
  const int tier = leaf->chunk.tier;
  const Vec3i cell = Vec3i(eye) >> tier;
  const ShownWorld& world = cut.world();
  if (!world.kept(tier).contains(cell)) return {};
  CAIRN_ASSIGN(const Chunk drawn, world.chunk(leaf->chunk));
  if (Looks(drawn).is_above_top(Vec3i(eye), camera.origin.y, tier)) return {};
  Voxel voxel = drawn.at(cell);
  if (voxel.is_uncolored()) {
    CAIRN_ASSIGN(voxel, ColumnReader(Internals::state(world.snapshot).tiers[tier]).surface(cell));
  }
  if (world.render_materials->fluid(voxel, tier) != Fluid::none) {
    const Vec3i above = cell + Vec3i(0, 1, 0);
    CAIRN_ASSIGN(const Chunk chunk, world.chunk({0, chunk_of(above)}));
    const std::uint32_t level = fluid_level(*world.render_materials, voxel, chunk.at(above));
    if (level < glsl::kFullFluid && camera.origin.y >= glsl::fluid_height(level)) return {};
  }
  data.inside_tier = tier;
  if (voxel.is_material()) {
    const RenderMaterial& own = world.render_materials->of(voxel.material_id(), tier);
    const RenderMaterial* material = own.body == Body::solid ? &own : own.filling;
    if (material == nullptr) return {};
    data.inside = pack_rgba(material->color, material->opacity);
    data.inside_material = static_cast<const MaterialParameters&>(*material);
  } else {
    const Color color = voxel.color({}).value_or(kEarthColor);
    if (!voxel.is_air()) data.inside = pack_rgba(color, voxel.opacity({}));
  }
  return {};
}

void copy_to_image(VkCommandBuffer commands, VkBuffer heap, const Band& band, int width, VkImage image) {
  if (band.rows == 0) return;
  if (band.first_row == 0) {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                      .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                         nullptr, 1, &change);
  }
  const glm::uvec2 size(width, band.rows);
  const VkBufferImageCopy rows{.bufferOffset = VkDeviceSize{4} * band.pixels,
                               .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageOffset = {0, band.first_row, 0},
                               .imageExtent = {size.x, size.y, 1}};
  vkCmdCopyBufferToImage(commands, heap, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &rows);
}

}  // namespace
}  // namespace gpu

class GpuRenderer::State {
 public:
  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (device != nullptr) vkDeviceWaitIdle(device->handle);
  }

  Result<void> start(const GpuOptions& options) {
    if (options.memory < kLeastGpuMemory) {
      return fail(ErrorCode::invalid_argument, "the GPU's memory must be at least {} MiB", kLeastGpuMemory >> 20);
    }
    CAIRN_ASSIGN(device, gpu::Device::create(options));
    method = options.method;
    const bool rays = options.method == GpuMethod::rays;
    CAIRN_ASSIGN(heap_, gpu::Heap::create(*device, rays ? options.memory : options.memory / 4 * 3));
    CAIRN_ASSIGN(backend_, rays ? gpu::ray_backend(*device, *heap_) : gpu::raster_backend(*device, *heap_));
    scene_ = std::make_unique<gpu::ResidentScene>(*heap_, *backend_);
    paths_ = std::make_unique<gpu::PathPass>(*device, *heap_);
    far_filter_ = std::make_unique<gpu::FarFilterPass>(*device, *heap_);
    light_ = std::make_unique<gpu::ResidentLight>(*heap_);
    return {};
  }

  /// Draws into `image` or, if that is null, into `frame`.
  Result<void> draw(const VulkanImage* image, const Scene& scene, const RenderOptions& options, Frame& frame) {
    return measured(frame, [&]() -> Result<void> {
      CAIRN_TRY(report_drawn(options, 0));
      if (is_path_traced(options)) return trace_paths(image, scene, options, frame);
      CAIRN_TRY(fit(image, scene, options, frame));
      return image != nullptr ? deliver(*image, options.size) : deliver(options, frame);
    });
  }

  Result<void> queue(const Scene& scene, const RenderOptions& options) {
    if (is_path_traced(options))
      return fail(ErrorCode::unsupported, "a path-traced frame is finished on the host; use draw");
    if (queued_.size() == 2) return fail(ErrorCode::invalid_argument, "two frames are queued; take one first");
    Queued next{.readback =
                    spare_readback_ != nullptr ? std::move(spare_readback_) : std::make_unique<gpu::Readback>(*device)};
    Result<void> started = measured(next.frame, [&]() -> Result<void> {
      CAIRN_TRY(fit(nullptr, scene, options, next.frame));
      CAIRN_TRY(next.readback->reserve(options.size, band_, options.size.height));
      return read_back(*next.readback, options.size.height, [&](const gpu::Band&) { return heap_->submit(); });
    });
    if (!started) {
      vkDeviceWaitIdle(device->handle);
      return started;
    }
    next.batch = heap_->submitted();
    queued_.push_back(std::move(next));
    return {};
  }

  Result<void> take(Frame& frame) {
    if (failure_) return tl::unexpected(*failure_);
    if (queued_.empty()) return fail(ErrorCode::invalid_argument, "no frame is queued");
    if (Result<void> done = heap_->wait_for(queued_.front().batch); !done) {
      failure_ = done.error();
      return done;
    }
    Queued oldest = std::move(queued_.front());
    queued_.pop_front();
    spare_readback_ = std::move(oldest.readback);
    frame.pixels_by_tier = std::move(oldest.frame.pixels_by_tier);
    frame.lod = std::move(oldest.frame.lod);
    frame.complete = oldest.frame.complete;
    frame.samples = oldest.frame.samples;
    return spare_readback_->deliver(frame);
  }

  std::unique_ptr<gpu::Device> device;
  GpuMethod method = GpuMethod::rays;
  GpuStatistics statistics;

 private:
  struct Queued {
    std::unique_ptr<gpu::Readback> readback;
    Frame frame{};  ///< All but its images.
    std::uint64_t batch = 0;
  };

  /// Runs the `work` of one frame, and takes its statistics.
  Result<void> measured(const Frame& frame, const std::function<Result<void>()>& work) {
    if (failure_) return tl::unexpected(*failure_);
    const std::uint64_t uploaded = heap_->uploaded_bytes();
    Result<void> drawn = work();
    if (!drawn && drawn.error().code == ErrorCode::device) failure_ = drawn.error();
    const gpu::CutTotals shown = scene_->shown();
    statistics = {heap_->milliseconds() - std::exchange(counted_milliseconds_, heap_->milliseconds()),
                  4 * shown.words,
                  heap_->uploaded_bytes() - uploaded,
                  shown.chunks,
                  shown.faces,
                  coarsening_.factor()};
    if (drawn) coarsening_.fitted(shown.words, frame.complete);
    return drawn;
  }

  static bool is_path_traced(const RenderOptions& options) { return options.shading == Shading::path && options.color; }

  /// Returns the options for the part of a path-traced frame that the ray caster draws.
  static RenderOptions depth_only(RenderOptions options) {
    options.color = options.radiance = false;
    options.samples = 1;
    options.progress = nullptr;
    return options;
  }

  Result<void> trace_paths(const VulkanImage* image, const Scene& scene, RenderOptions options, Frame& frame) {
    if (method != GpuMethod::rays) return fail(ErrorCode::unsupported, "the rasteriser cannot trace paths");
    if (image != nullptr) return fail(ErrorCode::unsupported, "a path-traced frame is finished on the host; use draw");
    options.wait_for_data = true;
    paths::Passes passes(options);
    Result<void> drawn =
        fit(nullptr, scene, options, frame).and_then([&] { return deliver(depth_only(options), frame); }).and_then([&] {
          return paths_->draw(passes, frame);
        });
    paths_->release();
    return drawn;
  }

  /// Tries coarser detail until the frame fits.
  Result<void> fit(const VulkanImage* image, const Scene& scene, RenderOptions options, Frame& frame) {
    scene_->begin_frame();
    for (;; options.time_step = 0) {
      const RenderOptions coarser = coarsening_.applied(options, scene.world().view().tier_count());
      CAIRN_ASSIGN(FramePlan plan, plan_frame(scene, coarser, planner_, no_memory_, frame.lod));
      light_->light_by_sky(coarser, plan);
      Result<void> prepared = prepare(image, scene, plan, coarser);
      if (prepared) {
        frame.pixels_by_tier.assign(image == nullptr ? plan.tier_count : 0, 0);
        frame.complete = scene_->complete() && light_->complete();
        frame.samples = std::max(options.samples, 1);
      }
      if (prepared || !gpu::is_short_of_room(prepared.error())) return prepared;
      light_->release_volumes();
      paths_->release();
      if (coarsening_.raise(scene_->shortfall())) continue;
      coarsening_ = {};
      return prepared;
    }
  }

  /// Sizes the bands. One takes at most a fifth of the heap, and has few enough rays not to trip the driver's watchdog.
  Result<void> make_band(const RenderOptions& options, bool for_host) {
    constexpr std::int64_t kMostRays = 1 << 24;
    constexpr int kMostRows = 4096;  // Every device can rasterise this many.
    const std::int64_t width = options.size.width;
    const bool has_alpha = options.radiance && options.transparent;
    const int layers =
        (options.color ? 1 : 0) + (options.depth ? 1 : 0) + (options.radiance ? 3 : 0) + (has_alpha ? 1 : 0);
    const int scratch = backend_->scratch_words(options) + (filters_far_ ? gpu::FarFilterPass::kScratchWords : 0);
    const std::int64_t pixels = std::min<std::int64_t>(heap_->words() / 5 / std::max(layers + scratch, 1),
                                                       kMostRays / std::max(options.samples, 1));
    const std::int64_t rows =
        std::clamp<std::int64_t>(pixels / width / 8 * 8, 1, std::min(options.size.height, kMostRows));
    const auto area = static_cast<std::uint32_t>((rows + (filters_far_ ? 1 : 0)) * width);
    const std::size_t words = gpu::FreeList::rounded(glsl::kTierCounts + std::size_t{area} * layers);
    if (results_.words != words) {
      heap_->release(results_);
      CAIRN_ASSIGN(results_, heap_->allocate(words));
    }
    const std::uint32_t first = results_.at + glsl::kTierCounts;
    band_ = {.rows = static_cast<int>(rows),
             .pixels = options.color ? first : 0,
             .depths = options.depth ? first + (layers - 1) * area : 0,
             .radiances = options.radiance ? first + area : 0,
             .counts = for_host ? results_.at : 0,
             .alphas = has_alpha ? first + 4 * area : 0};
    return {};
  }

  /// Allocates the frame's large blocks.
  Result<void> reserve(const RenderOptions& options, bool for_host) {
    if (!filters_far_) far_filter_->release();
    CAIRN_TRY(make_band(options, for_host));
    if (filters_far_) CAIRN_TRY(far_filter_->reserve(options.size, band_));
    return backend_->reserve(band_, options);
  }

  Result<void> prepare(const VulkanImage* image, const Scene& scene, const FramePlan& plan,
                       const RenderOptions& wanted) {
    const RenderOptions options = is_path_traced(wanted) ? depth_only(wanted) : wanted;
    filters_far_ = plan.filters_far;
    if (Result<void> reserved = reserve(options, image == nullptr); !reserved) {
      if (!gpu::is_short_of_room(reserved.error())) return reserved;
      // The last frame's chunks leave no block large enough.
      scene_->clear();
      light_->release_volumes();
      CAIRN_TRY(reserve(options, image == nullptr));
    }
    CAIRN_ASSIGN(std::vector<gpu::ShownSpace> spaces, scene_->update(scene, plan, options));
    gpu::FrameRecord data = gpu::frame_record(plan, options);
    CAIRN_ASSIGN(data.light, light_->update(scene.lights(), plan, options, spaces));
    data.blue_first = image != nullptr && image->blue_first ? 1 : 0;
    if (!plan.ray_generator.parallel) CAIRN_TRY(gpu::find_inside(*spaces[0].cut, plan.ray_generator, data));
    CAIRN_TRY(heap_->replace<glm::vec2>(samples_, plan.samples));
    data.samples = samples_.at;
    CAIRN_TRY(heap_->replace<gpu::FrameRecord>(data_, {&data, 1}));
    CAIRN_TRY(backend_->prepare({plan, options, spaces, data, data_.at, band_}));
    return is_path_traced(wanted) ? paths_->prepare(scene, plan, wanted, spaces, backend_->ray_scene())
                                  : Result<void>();
  }

  Result<void> record(VkCommandBuffer commands, const gpu::Band& band) {
    CAIRN_TRY(backend_->record(commands, filters_far_ ? far_filter_->to_draw(band) : band));
    if (filters_far_) far_filter_->record(commands, band);
    return {};
  }

  /// Returns `band` with the rows that its pixels hold.
  gpu::Band finished(const gpu::Band& band) const { return filters_far_ ? far_filter_->finished(band) : band; }

  /// Calls `draw` for each band of an image of this height.
  Result<void> for_each_band(int height, const std::function<Result<void>(const gpu::Band&)>& draw) const {
    for (gpu::Band band = band_; band.first_row < height; band.first_row += band.rows) {
      band.rows = std::min(band.rows, height - band.first_row);
      CAIRN_TRY(draw(band));
    }
    return {};
  }

  Result<void> deliver(const VulkanImage& image, Size size) {
    return for_each_band(size.height, [&](const gpu::Band& band) -> Result<void> {
      CAIRN_TRY(heap_->timed([&](VkCommandBuffer commands) -> Result<void> {
        CAIRN_TRY(record(commands, band));
        gpu::barrier(commands);
        gpu::copy_to_image(commands, heap_->buffer(), finished(band), size.width, static_cast<VkImage>(image.image));
        return {};
      }));
      return heap_->submit(band.first_row == 0 ? static_cast<VkSemaphore>(image.wait) : nullptr);
    });
  }

  /// Records each band and its copy to the host, and calls `submit` after each.
  Result<void> read_back(gpu::Readback& readback, int height,
                         const std::function<Result<void>(const gpu::Band&)>& submit) {
    CAIRN_TRY(heap_->write(band_.counts, std::array<std::uint32_t, glsl::kTierCounts>{}));
    return for_each_band(height, [&](const gpu::Band& band) -> Result<void> {
      CAIRN_TRY(heap_->timed([&](VkCommandBuffer commands) { return record(commands, band); }));
      CAIRN_ASSIGN(VkCommandBuffer commands, heap_->commands());
      readback.record(commands, heap_->buffer(), band, finished(band));
      return submit(band);
    });
  }

  Result<void> deliver(const RenderOptions& options, Frame& frame) {
    if (spare_readback_ == nullptr) spare_readback_ = std::make_unique<gpu::Readback>(*device);
    // The far filter's last band has one more row.
    CAIRN_TRY(spare_readback_->reserve(options.size, band_, band_.rows + 1));
    return read_back(*spare_readback_, options.size.height, [&](const gpu::Band& band) -> Result<void> {
      CAIRN_TRY(heap_->finish());
      CAIRN_TRY(spare_readback_->deliver(frame));
      return report_drawn(options, static_cast<double>(band.first_row + band.rows) / options.size.height);
    });
  }

  std::unique_ptr<gpu::Heap> heap_;
  std::unique_ptr<gpu::Backend> backend_;
  std::unique_ptr<gpu::ResidentScene> scene_;
  std::unique_ptr<gpu::ResidentLight> light_;
  std::unique_ptr<gpu::PathPass> paths_;
  std::unique_ptr<gpu::FarFilterPass> far_filter_;
  bool filters_far_ = false;
  ObjectPlanner planner_;
  TierChunkSet no_memory_;  // This stays empty, because each `Place` remembers whether it was split.
  gpu::Coarsening coarsening_;
  std::optional<Error> failure_;
  gpu::Block data_;
  gpu::Block samples_;
  gpu::Block results_;
  gpu::Band band_{};
  std::unique_ptr<gpu::Readback> spare_readback_;
  std::deque<Queued> queued_;
  double counted_milliseconds_ = 0;
};

Result<GpuRenderer> GpuRenderer::create(const GpuOptions& options) {
  auto state = std::make_unique<State>();
  CAIRN_TRY(state->start(options));
  return GpuRenderer(std::move(state));
}

GpuRenderer::GpuRenderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
GpuRenderer::GpuRenderer(GpuRenderer&&) noexcept = default;
GpuRenderer& GpuRenderer::operator=(GpuRenderer&&) noexcept = default;
GpuRenderer::~GpuRenderer() = default;

Result<void> GpuRenderer::draw(const Scene& scene, const RenderOptions& options, Frame& frame) {
  return state_->draw(nullptr, scene, options, frame);
}

RendererStatus GpuRenderer::status() const {
  return {state_->method == GpuMethod::raster ? "raster" : "gpu", device(), statistics()};
}

Result<void> GpuRenderer::draw_into(const VulkanImage& image, const Scene& scene, const RenderOptions& options,
                                    Frame& frame) {
  if (image.image == nullptr) return fail(ErrorCode::invalid_argument, "there is no image to draw into");
  RenderOptions color_only = options;
  color_only.color = true;
  color_only.depth = false;
  color_only.radiance = false;
  color_only.progress = nullptr;
  return state_->draw(&image, scene, color_only, frame);
}

Result<void> GpuRenderer::queue(const Scene& scene, const RenderOptions& options) {
  return state_->queue(scene, options);
}

Result<void> GpuRenderer::take(Frame& frame) { return state_->take(frame); }

std::string GpuRenderer::device() const { return state_->device->properties.deviceName; }

VulkanHandles GpuRenderer::vulkan() const {
  const gpu::Device& own = *state_->device;
  return {own.instance, own.physical, own.handle, own.queue, own.queue_family};
}

GpuStatistics GpuRenderer::statistics() const { return state_->statistics; }

}  // namespace cairn
