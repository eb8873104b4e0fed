#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <mutex>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "trace/object_planner.hpp"
#include "trace/stage.hpp"

namespace cairn {
namespace {

Result<void> check_options(const RenderOptions& options) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (options.samples < 1 || options.samples > kMaxSamples) {
    return fail(kBad, "the samples for each pixel must be from 1 to {}, not {}", kMaxSamples, options.samples);
  }
  if (!std::isnormal(glm::length(options.sun))) return fail(kBad, "the sun needs a direction, finite and not zero");
  for (const auto& [name, value] : {std::pair("haze", options.haze),
                                    {"lod_pixels", options.lod_pixels},
                                    {"fade_seconds", options.fade_seconds},
                                    {"time_step", options.time_step}}) {
    if (!std::isfinite(value) || value < 0) return fail(kBad, "{} must be 0 or more, not {}", name, value);
  }
  return {};
}

/// A Hammersley set, centred on the pixel: each sample has a column and a row of its own.
std::vector<glm::vec2> sample_points(int count) {
  std::vector<glm::vec2> points;
  float mean = 0;
  for (int i = 0; i < count; ++i) {
    float reversed = 0;
    for_each_bit(static_cast<unsigned>(i), [&](int bit) { reversed += std::ldexp(0.5f, -bit); });
    points.emplace_back((static_cast<float>(i) + 0.5f) / static_cast<float>(count), reversed);
    mean += reversed / static_cast<float>(count);
  }
  for (glm::vec2& point : points) point.y += 0.5f - mean;
  return points;
}

template <typename T>
T* resized(Raster<T>& raster, Size size, bool wanted) {
  raster.size = wanted ? size : Size{};
  raster.pixels.resize(static_cast<std::size_t>(raster.size.width) * raster.size.height);
  return wanted ? raster.pixels.data() : nullptr;
}

Result<void> draw_blocks(const Stage& stage, std::vector<std::uint64_t>& pixels_by_tier) {
  // Wide, so that rows are written in long runs; small enough to share out evenly.
  constexpr glm::ivec2 kBlock{8 * kTileSize, 2 * kTileSize};
  const glm::ivec2 size(stage.lens.size.width, stage.lens.size.height);
  const glm::ivec2 blocks = (size + kBlock - 1) / kBlock;
  std::mutex mutex;
  return parallel_for(static_cast<std::size_t>(blocks.x) * blocks.y, [&](std::size_t block) -> Result<void> {
    const glm::ivec2 first = glm::ivec2(block % blocks.x, block / blocks.x) * kBlock;
    std::array<std::uint64_t, 32> counts{};
    draw_block(stage, first, glm::min(first + kBlock, size), counts);
    const std::scoped_lock lock(mutex);
    for (std::size_t tier = 0; tier < pixels_by_tier.size(); ++tier) pixels_by_tier[tier] += counts[tier];
    return {};
  });
}

/// Lists the spaces that reach the rays' origins: the eye, or for parallel rays its plane.
void find_spaces_around_eye(Stage& stage, const Extent& world) {
  const Lens& lens = stage.lens;
  const auto reaches = [&](const Extent& box) {
    if (!lens.parallel) return box.distance_to(lens.origin) == 0;
    const auto [nearest, farthest] = box.depth_range(lens.origin, lens.forward);
    return nearest <= 0 && farthest >= 0;
  };
  if (reaches({world.low - Vec3d(lens.anchor), world.high - Vec3d(lens.anchor)}))
    stage.around_eye.push_back(&stage.world);
  for (std::size_t place = 0; place < stage.objects->spaces().size(); ++place) {
    const Planes<float>& box = stage.objects->box(place);
    if (reaches({{box[0], box[1], box[2]}, {box[3], box[4], box[5]}}))
      stage.around_eye.push_back(&stage.objects->spaces()[place]);
  }
}

}  // namespace

struct Renderer::State {
  SurfaceCache surfaces;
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
  CAIRN_TRY(check_options(options));
  CAIRN_TRY(world.tier(options.tier.value_or(0)));
  CAIRN_ASSIGN(const Camera camera, options.camera ? Result<Camera>(*options.camera)
                                                   : frame_all(named_camera(NamedView::overview), scene, options.size));
  CAIRN_TRY(check_view(camera, options.size));

  const auto items = state_->planner.plan(data_of(scene), camera, options, frame.lod);
  const Box& voxels = world.tiers[0].bounds();
  const Extent land = voxels.empty() ? Extent{camera.eye, camera.eye} : Extent::of(voxels);
  auto tier_count = static_cast<int>(world.tiers.size());
  const Cut cut = options.tier
                      ? Cut(*options.tier)
                      : Cut(viewpoint_of(camera, options.size), options.lod_pixels, land, tier_count, &state_->split);

  // Coarse cells reach a little past the voxels that they stand for.
  const Extent drawn_land = voxels.empty() ? land : Extent::of(voxels.at_tier(cut.coarsest()), cut.coarsest());
  Extent content = voxels.empty() && !items.empty() ? items.front().object->extent : land;
  Extent drawn = drawn_land;
  for (const ObjectTree::Item& item : items) {
    const double cell = 2 * std::ldexp(item.object->placement.scale, item.tier);
    content = content.joined(item.object->extent);
    drawn = drawn.joined({item.object->extent.low - cell, item.object->extent.high + cell});
    tier_count = std::max(tier_count, item.tier + 1);
  }

  const Lens lens(camera, options.size, drawn);
  ViewTree tree(world, cut, lens.anchor, state_->surfaces);
  const ObjectTree objects(items, lens.anchor, state_->surfaces);
  Stage stage{.lens = lens,
              .lighting = Lighting(options, camera, content),
              .world = {.tree = &tree, .normals = Space::normals_for(glm::mat3(1))},
              .objects = &objects,
              .shading = options.shading,
              .show_tiers = options.show_tiers,
              .samples = options.samples > 1 ? sample_points(options.samples) : std::vector<glm::vec2>{},
              .image = resized(frame.image, options.size, options.color),
              .depth = resized(frame.depth, options.size, options.depth)};
  find_spaces_around_eye(stage, drawn_land);

  frame.pixels_by_tier.assign(tier_count, 0);
  CAIRN_TRY(draw_blocks(stage, frame.pixels_by_tier));
  state_->split = tree.split_chunks();
  state_->surfaces.end_frame();
  if (const auto error = tree.error() ? tree.error() : objects.error()) return tl::unexpected(*error);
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
