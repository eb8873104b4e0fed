#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <mutex>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "trace/stage.hpp"

namespace cairn {
namespace {

Result<void> check_options(const RenderOptions& options) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  if (options.samples < 1 || options.samples > kMaxSamples) {
    return fail(kBad, "the samples for each pixel must be from 1 to {}, not {}", kMaxSamples, options.samples);
  }
  if (!std::isnormal(glm::length(options.sun))) return fail(kBad, "the sun needs a direction, finite and not zero");
  if (!std::isfinite(options.haze) || options.haze < 0)
    return fail(kBad, "haze must be 0 or more, not {}", options.haze);
  if (!std::isfinite(options.lod_pixels) || options.lod_pixels < 0) {
    return fail(kBad, "the pixels that a coarse cell may span must be 0 or more, not {}", options.lod_pixels);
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

}  // namespace

struct Renderer::State {
  SurfaceCache surfaces;
  TierChunkSet split;
};

Renderer::Renderer() : state_(std::make_unique<State>()) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

std::string Renderer::device() {
  return fmt::format("{} thread{}, {}", thread_count(), thread_count() == 1 ? "" : "s", vector_instructions());
}

Result<void> Renderer::draw(const Snapshot& world, const RenderOptions& options, Frame& frame) {
  const WorldState& state = Internals::state(world);
  CAIRN_TRY(check_options(options));
  CAIRN_ASSIGN(const Index* shown, state.tier(options.tier.value_or(0)));
  const Camera camera =
      options.camera.value_or(frame_box(named_camera(NamedView::overview), state.tiers[0].bounds(), options.size));
  CAIRN_TRY(check_view(camera, options.size));

  const int tier_count = static_cast<int>(state.tiers.size());
  const Extent content = shown->bounds().empty() ? Extent{} : Extent::of(shown->bounds(), options.tier.value_or(0));
  const Cut cut =
      options.tier ? Cut(*options.tier)
                   : Cut(viewpoint_of(camera, options.size), options.lod_pixels, content, tier_count, &state_->split);
  const Lens lens(camera, options.size, content);
  ViewTree tree(state, cut, lens.anchor, state_->surfaces);
  Stage stage{.lens = lens,
              .lighting = Lighting(options, camera, content),
              .world = {.tree = &tree, .normals = Space::normals_for(glm::mat3(1))},
              .shading = options.shading,
              .show_tiers = options.show_tiers,
              .samples = options.samples > 1 ? sample_points(options.samples) : std::vector<glm::vec2>{},
              .image = resized(frame.image, options.size, options.color),
              .depth = resized(frame.depth, options.size, options.depth)};
  if (!lens.parallel || content.depth_range(camera.eye, Vec3d(lens.forward)).first <= 0)
    stage.around_eye.push_back(&stage.world);

  frame.pixels_by_tier.assign(tier_count, 0);
  CAIRN_TRY(draw_blocks(stage, frame.pixels_by_tier));
  state_->split = tree.split_chunks();
  state_->surfaces.end_frame();
  if (const auto& error = tree.error()) return tl::unexpected(*error);
  return {};
}

Result<Image> render(const Snapshot& world, const RenderOptions& options) {
  Frame frame;
  CAIRN_TRY(Renderer().draw(world, options, frame));
  return std::move(frame.image);
}

}  // namespace cairn
