#include <atomic>
#include <functional>
#include <glm/common.hpp>
#include <mutex>
#include <thread>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "path/cpu_paths.hpp"
#include "render/far_filter.hpp"
#include "render/stage.hpp"
#include "view/aligned_models.hpp"
#include "view/frame_plan.hpp"
#include "view/frame_progress.hpp"
#include "view/memory_cap.hpp"

namespace cairn {
namespace {

std::vector<Block> blocks_of(Area area) {
  // A block is wide, so that rows are written in long runs, and small enough to balance the threads' load.
  constexpr glm::ivec2 kBlock{8 * kTileSize, 2 * kTileSize};
  const glm::ivec2 start = glm::ivec2(area.left, area.top) / kTileSize * kTileSize;
  const glm::ivec2 end(area.right, area.bottom);
  std::vector<Block> blocks;
  for (glm::ivec2 first = start; first.y < end.y; first.y += kBlock.y) {
    for (first.x = start.x; first.x < end.x; first.x += kBlock.x)
      blocks.push_back({first, glm::min(first + kBlock, end), first});
  }
  return blocks;
}

/// Returns the part of `area`, widened by `margin`, that lies within the picture.
Area clipped_to(Size picture, Area area, int margin) {
  const auto within = [](int edge, int step, int size) {
    return std::clamp(std::clamp(edge, 0, size) + step, 0, size);
  };
  return {within(area.left, -margin, picture.width), within(area.top, -margin, picture.height),
          within(area.right, margin, picture.width), within(area.bottom, margin, picture.height)};
}

/// Counts the blocks that any thread finishes, and reports them only from the thread that started the frame.
class BlockProgress {
 public:
  BlockProgress(const RenderOptions& options, std::size_t total) : options_(options), total_(total) {}

  /// Fails if the caller cancels the frame.
  Result<void> finish_block() {
    if (!options_.progress) return {};
    const std::size_t done = ++done_;
    if (std::this_thread::get_id() != caller_ || done == total_) return {};
    Result<void> reported = report_drawn(options_, static_cast<double>(done) / static_cast<double>(total_));
    if (!reported) cancelled_ = true;
    return reported;
  }

  bool cancelled() const { return cancelled_; }

 private:
  const RenderOptions& options_;
  std::size_t total_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> cancelled_ = false;
};

/// Draws blocks in parallel. Those that are postponed because the cache is full stay in `blocks`.
Result<void> draw_blocks(const Stage& stage, std::vector<Block>& blocks, std::vector<std::uint64_t>& pixels_by_tier,
                         BlockProgress& progress) {
  std::mutex mutex;
  CAIRN_TRY(parallel_for(blocks.size(), [&](std::size_t i) -> Result<void> {
    // The first block is never postponed, so that every round makes progress.
    if (progress.cancelled() || (i > 0 && stage.short_of_room())) return {};
    std::array<std::uint64_t, 32> counts{};
    draw_block(stage, blocks[i], counts);
    {
      const std::scoped_lock lock(mutex);
      for (std::size_t tier = 0; tier < pixels_by_tier.size(); ++tier) pixels_by_tier[tier] += counts[tier];
    }
    return blocks[i].done() ? progress.finish_block() : Result<void>();
  }));
  std::erase_if(blocks, std::mem_fn(&Block::done));
  return {};
}

/// Lists the spaces that may contain a ray's origin: the eye, or the image plane of an orthographic view.
void find_spaces_around_eye(Stage& stage, const Extent& world) {
  const RayGenerator& camera = stage.ray_generator;
  stage.around_eye.clear();
  const auto reaches = [&](const Extent& box) {
    if (!camera.parallel) return box.distance_to(camera.origin) == 0;
    const auto [nearest, farthest] = box.depth_range(camera.origin, camera.forward);
    return nearest <= 0 && farthest >= 0;
  };
  if (reaches({world.low - Vec3d(camera.anchor), world.high - Vec3d(camera.anchor)}))
    stage.around_eye.push_back(&stage.world);
  for (std::size_t place = 0; place < stage.objects->spaces().size(); ++place) {
    const Planes<float>& box = stage.objects->box(place);
    if (reaches({{box[0], box[1], box[2]}, {box[3], box[4], box[5]}}))
      stage.around_eye.push_back(&stage.objects->spaces()[place]);
  }
}

/// Returns whether every output that `options` asks for already has the right size.
bool has_outputs_for(const Frame& frame, const RenderOptions& options) {
  return (!options.color || frame.image.size == options.size) && (!options.depth || frame.depth.size == options.size) &&
         (!options.radiance || frame.radiance.size == options.size) &&
         (!options.radiance || !options.transparent || frame.alpha.size == options.size);
}

Result<void> use_models(std::span<ObjectBvh::Item> items, Residency& residency) {
  for (ObjectBvh::Item& item : items) {
    CAIRN_ASSIGN(item.model, residency.use(item.object->model));
  }
  return {};
}

bool has_textures(const ObjectBvh::Item& item) { return item.model->render_materials->has_textures(); }

const Snapshot& model_of_item(const ObjectBvh::Item& item) { return item.object->model; }

/// Returns the address of `light`, or null if the frame has no use for it.
template <typename Light>
Light* if_used(Light& light, bool used) {
  return used ? &light : nullptr;
}

std::optional<Error> first_of(std::initializer_list<std::optional<Error>> errors) {
  for (const std::optional<Error>& error : errors) {
    if (error) return error;
  }
  return std::nullopt;
}

}  // namespace

struct Renderer::State {
  Residency residency;
  TierChunkSet split;
  ObjectPlanner planner;
  AlignedModels aligned;
  std::shared_ptr<paths::PathCache> paths;
  Lamplight lamplight;
  SkyMap sky_map;
  ContactMap contact_map;
  FarFilter far_filter;
};

Renderer::Renderer() : state_(std::make_unique<State>()) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

std::string Renderer::device() {
  return fmt::format("{} thread{}, {}", thread_count(), thread_count() == 1 ? "" : "s", vector_instructions());
}

RendererStatus Renderer::status() const { return {.backend = "cpu", .device = device()}; }

Result<void> Renderer::draw(const Scene& scene, const RenderOptions& options, Frame& frame) {
  CAIRN_TRY(report_drawn(options, 0));
  const WorldState& world = Internals::state(scene.world());
  CAIRN_ASSIGN(FramePlan plan, plan_frame(scene, options, state_->planner, state_->split, frame.lod));
  frame.pixels_by_tier.assign(plan.tier_count, 0);
  if (options.shading == Shading::path && options.color)
    return paths::draw_on_cpu(scene, plan, options, state_->paths, frame);

  Residency& residency = state_->residency;
  residency.set_models(options.blocks);
  CAIRN_ASSIGN(const ShownWorld* shown, residency.use(scene.world(), options.slice));
  CAIRN_TRY(use_models(plan.items, residency));
  const bool textured = shown->render_materials->has_textures() || std::ranges::any_of(plan.items, has_textures);
  const std::uint64_t memory_cap = scene_memory_cap(world.memory_cap, plan.items, model_of_item);
  const bool in_part = options.area && has_outputs_for(frame, options);
  const Area area = in_part ? *options.area : Area{0, 0, options.size.width, options.size.height};
  const Loading loading = options.wait_for_data ? Loading::wait : Loading::background;
  const bool lit = options.color && options.shading == Shading::lit;
  CAIRN_TRY(state_->lamplight.follow(*shown, plan.ground, memory_cap / 8));
  CAIRN_TRY(state_->contact_map.update(*shown, lit ? plan.ground : std::nullopt));
  state_->sky_map.apply(options, plan);
  FrameLamps lamps(state_->lamplight, plan.items, loading);
  residency.set_budget(memory_cap / 8 * (lamps.empty() ? 5 : 4));
  const auto is_fixed = [&](const ShownWorld& model) {
    return options.debug == DebugView::chunks || state_->lamplight.model(model) != nullptr;
  };
  CAIRN_TRY(state_->aligned.apply(plan.items, residency, is_fixed));
  const LightTree lights(scene.lights(), plan.ray_generator.anchor, static_cast<double>(plan.film.gain));
  frame.samples = std::max(options.samples, 1);
  Stage stage{.ray_generator = plan.ray_generator,
              .lighting = plan.lighting,
              .film = plan.film,
              .world = {.normals = Space::normals_for(glm::mat3(1))},
              .room = options.wait_for_data ? &residency : nullptr,
              .shading = options.shading,
              .debug = options.debug,
              .textured = textured,
              .samples = plan.samples,
              .image = resized(frame.image, options.size, options.color),
              .depth = resized(frame.depth, options.size, options.depth),
              .radiance = resized(frame.radiance, options.size, options.radiance),
              .alpha = resized(frame.alpha, options.size, options.radiance && options.transparent),
              .backdrop = backdrop_for(options, plan.ground, plan.ray_generator.anchor),
              .sky_map = if_used(state_->sky_map, state_->sky_map.view().size.x != 0),
              .contact_map = if_used(state_->contact_map, !state_->contact_map.texels().empty()),
              .lamps = if_used(lamps, !lamps.empty()),
              .lights = if_used(lights, !lights.nodes.empty())};

  FarFilter& far_filter = state_->far_filter;
  if (plan.filters_far) {
    far_filter.resize(options.size);
    stage.image = far_filter.pixels.data();
    stage.tiers = far_filter.tiers.data();
  }

  // An image that needs more chunks than the cache holds is drawn in rounds, with new trees for each.
  TierChunkSet split = in_part ? state_->split : TierChunkSet();
  std::optional<Error> error;
  std::vector<Block> blocks = blocks_of(clipped_to(options.size, area, plan.filters_far ? 1 : 0));
  BlockProgress progress(options, blocks.size());
  while (!blocks.empty() && !error) {
    if (stage.short_of_room()) residency.trim();
    ViewTree tree(*shown, plan.cut, stage.ray_generator.anchor, residency, loading);
    const ObjectBvh objects(plan.items, stage.ray_generator.anchor, residency);
    stage.world.tree = &tree;
    stage.objects = &objects;
    find_spaces_around_eye(stage, plan.reach.land);
    const Result<void> drawn = draw_blocks(stage, blocks, frame.pixels_by_tier, progress);
    split.insert(tree.split_chunks().begin(), tree.split_chunks().end());
    error = first_of({tree.error(), objects.error(), lamps.error()});
    if (!drawn) error = drawn.error();
    frame.complete = !tree.has_stand_ins() && lamps.is_complete();
  }
  // A cancelled frame has seen only part of the view, so it must not decide what is kept.
  if (!progress.cancelled()) state_->split = std::move(split);
  residency.end_frame(!in_part && !progress.cancelled());
  if (error) return tl::unexpected(*error);
  if (plan.filters_far) CAIRN_TRY(far_filter.apply(clipped_to(options.size, area, 0), frame.image));
  return report_drawn(options, 1);
}

Result<Image> render(const Scene& scene, const RenderOptions& options) {
  Frame frame;
  CAIRN_TRY(Renderer().draw(scene, options, frame));
  return std::move(frame.image);
}

Result<Image> render(const Snapshot& world, const RenderOptions& options) { return render(Scene(world), options); }

}  // namespace cairn
