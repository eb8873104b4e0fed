#include <functional>
#include <glm/common.hpp>
#include <mutex>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "render/stage.hpp"
#include "view/frame_plan.hpp"

namespace cairn {
namespace {

std::vector<Block> blocks_of(Size picture, Area area) {
  // Wide, so that rows are written in long runs; small enough to share out evenly.
  constexpr glm::ivec2 kBlock{8 * kTileSize, 2 * kTileSize};
  const glm::ivec2 start = glm::max(glm::ivec2(area.left, area.top), 0) / kTileSize * kTileSize;
  const glm::ivec2 end = glm::min(glm::ivec2(area.right, area.bottom), glm::ivec2(picture.width, picture.height));
  std::vector<Block> blocks;
  for (glm::ivec2 first = start; first.y < end.y; first.y += kBlock.y) {
    for (first.x = start.x; first.x < end.x; first.x += kBlock.x)
      blocks.push_back({first, glm::min(first + kBlock, end), first});
  }
  return blocks;
}

/// Leaves in `blocks` those that were put off for want of room.
Result<void> draw_blocks(const Stage& stage, std::vector<Block>& blocks, std::vector<std::uint64_t>& pixels_by_tier) {
  std::mutex mutex;
  CAIRN_TRY(parallel_for(blocks.size(), [&](std::size_t i) -> Result<void> {
    // The first block always goes on, so that every round draws something.
    if (i > 0 && stage.short_of_room()) return {};
    std::array<std::uint64_t, 32> counts{};
    draw_block(stage, blocks[i], counts);
    const std::scoped_lock lock(mutex);
    for (std::size_t tier = 0; tier < pixels_by_tier.size(); ++tier) pixels_by_tier[tier] += counts[tier];
    return {};
  }));
  std::erase_if(blocks, std::mem_fn(&Block::done));
  return {};
}

/// Lists the spaces that reach the rays' origins: the eye, or for parallel rays its plane.
void find_spaces_around_eye(Stage& stage, const Extent& world) {
  const RayGenerator& ray_generator = stage.ray_generator;
  stage.around_eye.clear();
  const auto reaches = [&](const Extent& box) {
    if (!ray_generator.parallel) return box.distance_to(ray_generator.origin) == 0;
    const auto [nearest, farthest] = box.depth_range(ray_generator.origin, ray_generator.forward);
    return nearest <= 0 && farthest >= 0;
  };
  if (reaches({world.low - Vec3d(ray_generator.anchor), world.high - Vec3d(ray_generator.anchor)}))
    stage.around_eye.push_back(&stage.world);
  for (std::size_t place = 0; place < stage.objects->spaces().size(); ++place) {
    const Planes<float>& box = stage.objects->box(place);
    if (reaches({{box[0], box[1], box[2]}, {box[3], box[4], box[5]}}))
      stage.around_eye.push_back(&stage.objects->spaces()[place]);
  }
}

}  // namespace

struct Renderer::State {
  Residency residency;
  TierChunkSet split;
  ObjectPlanner planner;
};

Renderer::Renderer() : state_(std::make_unique<State>()) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

std::string Renderer::device() {
  return fmt::format("{} thread{}, {}", thread_count(), thread_count() == 1 ? "" : "s", vector_instructions());
}

Result<void> Renderer::draw(const Scene& scene, const RenderOptions& options, Frame& frame) {
  const WorldState& world = Internals::state(scene.world());
  CAIRN_ASSIGN(FramePlan plan, plan_frame(scene, options, state_->planner, state_->split, frame.lod));
  frame.pixels_by_tier.assign(plan.tier_count, 0);

  Residency& residency = state_->residency;
  residency.set_models(options.blocks);
  CAIRN_ASSIGN(const ShownWorld* shown, residency.use(scene.world(), options.slice));
  bool textured = shown->render_materials->has_textures();
  std::uint64_t memory_cap = world.memory_cap;
  for (ObjectBvh::Item& item : plan.items) {
    // A world that was given no cap of its own, as in a scene of objects alone, takes the lowest of theirs.
    if (world.memory_cap == kDefaultMaxMemory)
      memory_cap = std::min(memory_cap, Internals::state(item.object->model).memory_cap);
    CAIRN_ASSIGN(item.model, residency.use(item.object->model));
    textured = textured || item.model->render_materials->has_textures();
  }
  residency.set_budget(memory_cap / 2);
  const bool in_part = options.area && (!options.color || frame.image.size == options.size) &&
                       (!options.depth || frame.depth.size == options.size);
  const Area area = in_part ? *options.area : Area{0, 0, options.size.width, options.size.height};
  const Loading loading = options.wait_for_data ? Loading::wait : Loading::background;
  Stage stage{.ray_generator = plan.ray_generator,
              .lighting = plan.lighting,
              .world = {.normals = Space::normals_for(glm::mat3(1))},
              .room = options.wait_for_data ? &residency : nullptr,
              .shading = options.shading,
              .debug = options.debug,
              .textured = textured,
              .samples = plan.samples,
              .image = resized(frame.image, options.size, options.color),
              .depth = resized(frame.depth, options.size, options.depth)};

  // A picture that needs more than there is room for is drawn in rounds, with new trees for each.
  TierChunkSet split = in_part ? state_->split : TierChunkSet();
  std::optional<Error> error;
  for (std::vector<Block> blocks = blocks_of(options.size, area); !blocks.empty() && !error;) {
    if (stage.short_of_room()) residency.trim();
    ViewTree tree(*shown, plan.cut, stage.ray_generator.anchor, residency, loading);
    const ObjectBvh objects(plan.items, stage.ray_generator.anchor, residency);
    stage.world.tree = &tree;
    stage.objects = &objects;
    find_spaces_around_eye(stage, plan.reach.land);
    CAIRN_TRY(draw_blocks(stage, blocks, frame.pixels_by_tier));
    split.insert(tree.split_chunks().begin(), tree.split_chunks().end());
    error = tree.error() ? tree.error() : objects.error();
    frame.complete = !tree.has_stand_ins();
  }
  state_->split = std::move(split);
  residency.end_frame(!in_part);
  if (error) return tl::unexpected(*error);
  return {};
}

Result<void> Renderer::draw(const Snapshot& world, const RenderOptions& options, Frame& frame) {
  return draw(Scene(world), options, frame);
}

Result<Image> render(const Scene& scene, const RenderOptions& options) {
  Frame frame;
  CAIRN_TRY(Renderer().draw(scene, options, frame));
  return std::move(frame.image);
}

Result<Image> render(const Snapshot& world, const RenderOptions& options) { return render(Scene(world), options); }

}  // namespace cairn
