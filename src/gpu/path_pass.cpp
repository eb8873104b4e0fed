#include "gpu/path_pass.hpp"

#include "base/parallel.hpp"
#include "path/single_ray.hpp"

namespace cairn::gpu {
namespace {

constexpr std::initializer_list<std::uint32_t> kPathShader{
#include "path.comp.inc"
};

/// Windows resets a GPU whose work takes two seconds, and a desktop stutters long before that. A piece aims at this
/// time, and is at most `kPieceGrowth` times the last, in case that saw only sky.
constexpr double kPieceSeconds = 0.04;
constexpr double kPieceGrowth = 2;
constexpr double kFirstPiecePaths = 1 << 15;

/// Only a piece that covers a whole band has seen all that the next will.
constexpr double kMostPartialPiecePaths = 1 << 20;

Result<std::uint32_t> medium_around_eye(paths::PathFrame& frame) {
  const paths::PathCamera& camera = frame.scene().camera;
  std::uint32_t medium = 0;
  if (camera.parallel != 0) return medium;
  CAIRN_TRY(frame.workers().run([&](paths::Wavefront& wavefront) -> Result<void> {
    CAIRN_ASSIGN(const paths::scalar::Surface surface,
                 paths::trace_one(wavefront.tracer(), frame.traced().anchor, camera.origin, camera.forward, 1e-3f));
    medium = surface.within;
    return {};
  }));
  return medium;
}

}  // namespace

Result<void> PathPass::prepare(const Scene& scene, const FramePlan& plan, const RenderOptions& options,
                               std::span<const ShownSpace> spaces, const RayScene& rays) {
  CAIRN_ASSIGN(const auto frame, paths::PathFrame::prepare(scene, plan, options, cache_));
  std::vector<std::uint32_t> materials;
  materials.reserve(spaces.size());
  for (const ShownSpace& space : spaces) materials.push_back(frame->materials_of(space.cut->world().snapshot));
  CAIRN_TRY(heap_.replace<std::uint32_t>(tables_, frame->tables(), 0));
  CAIRN_TRY(heap_.replace<std::uint32_t>(materials_, materials, 0));
  scene_ = frame->scene();
  scene_.tables = std::bit_cast<paths::TablePointer>(heap_.address(tables_.at));
  CAIRN_TRY(heap_.replace<paths::PathScene>(record_, {&scene_, 1}, 0));
  CAIRN_TRY(make_band(options.size));

  CAIRN_ASSIGN(const std::uint32_t medium, medium_around_eye(*frame));
  arguments_ = rays.arguments;
  arguments_.piece = {.scene = record_.at,
                      .materials = materials_.at,
                      .last_word = static_cast<std::uint32_t>(frame->tables().size() - 1),
                      .medium = medium};
  layout_ = rays.layout;
  const auto flag = [](bool value) { return value ? 1u : 0u; };
  const bool has_non_solids = rays.has_non_solids || medium != 0;
  const std::array features{flag(has_non_solids), flag(rays.has_objects), flag(rays.has_quads),
                            flag(has_non_solids || frame->has_finishes()), flag(scene_.lamps.regions != 0)};
  VkPipeline& pipeline = pipelines_[features];
  if (pipeline == nullptr) {
    CAIRN_ASSIGN(pipeline, device_.compute_pipeline(kPathShader, layout_, features, cleanup_));
  }
  pipeline_ = pipeline;
  return {};
}

void PathPass::release() {
  for (Block* block : {&tables_, &record_, &materials_, &sums_}) heap_.release(*block);
}

Result<void> PathPass::make_band(Size size) {
  row_words_ = std::size_t{4} * paths::sums_per_pixel(scene_.layers) * size.width;
  const auto most_rows = std::max<std::size_t>(heap_.words() / 5 / row_words_, 1);
  const std::size_t bands = (size.height + most_rows - 1) / most_rows;
  band_rows_ = static_cast<int>((size.height + bands - 1) / bands);
  CAIRN_ASSIGN(sums_, heap_.allocate(row_words_ * band_rows_));
  if (download_words_ >= sums_.words) return {};
  download_cleanup_.run();
  CAIRN_ASSIGN(download_, device_.buffer(VkDeviceSize{4} * sums_.words, Side::download, download_cleanup_));
  download_words_ = sums_.words;
  return {};
}

Result<void> PathPass::draw(paths::Passes& passes, Frame& frame) {
  piece_paths_ = kFirstPiecePaths;
  const auto trace = [&](paths::Pass pass, paths::Film& film) -> Result<void> {
    if (pass.guides_only) {
      scene_.guides_only = 1;
      CAIRN_TRY(heap_.replace<paths::PathScene>(record_, {&scene_, 1}));
    }
    const Size size = film.size();
    for (int top = 0; top < size.height; top += band_rows_) {
      const Area band{0, top, size.width, std::min(top + band_rows_, size.height)};
      CAIRN_TRY(trace_band(band, pass, passes));
      if (passes.stopped()) break;
      CAIRN_TRY(parallel_for(band.bottom - top, [&](std::size_t row) -> Result<void> {
        const int y = top + static_cast<int>(row);
        const std::size_t count = row_words_ / 4;
        pass.add_to(film, {0, y, size.width, y + 1},
                    {static_cast<const glm::vec4*>(download_.mapped) + row * count, count});
        return {};
      }));
      passes.count(std::uint64_t{pass.samples} * size.width * (band.bottom - top));
    }
    return {};
  };
  return passes.run(scene_, trace, frame);
}

Result<void> PathPass::trace_band(Area band, paths::Pass pass, paths::Passes& passes) {
  const VkBufferCopy all{VkDeviceSize{4} * sums_.at, 0, VkDeviceSize{4} * row_words_ * (band.bottom - band.top)};
  CAIRN_ASSIGN(VkCommandBuffer commands, heap_.commands());
  vkCmdFillBuffer(commands, heap_.buffer(), all.srcOffset, all.size, 0);

  const double band_paths = static_cast<double>(band.right) * (band.bottom - band.top);
  // Mesa's lavapipe breaks off all loops of an invocation after 65,535 iterations in all.
  const bool is_software = device_.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  const std::uint32_t end = pass.first_sample + pass.samples;
  for (paths::Pass piece{pass.first_sample, 0}; piece.first_sample < end; piece.first_sample += piece.samples) {
    // The first sample of a band measures it.
    const double samples = piece.samples == 0 || is_software ? 1 : piece_paths_ / band_paths;
    piece.samples = static_cast<std::uint32_t>(std::clamp<double>(samples, 1, end - piece.first_sample));
    for (int row = band.top; row < band.bottom;) {
      const double most = piece.samples > 1 ? band_paths : std::min(piece_paths_, kMostPartialPiecePaths);
      const int rows = static_cast<int>(std::clamp<double>(most / band.right, 1, band.bottom - row));
      CAIRN_TRY(trace_piece(band, row, rows, piece));
      row += rows;
      passes.count(0);
      if (passes.stopped()) return {};
    }
  }
  CAIRN_ASSIGN(commands, heap_.commands());
  vkCmdCopyBuffer(commands, heap_.buffer(), download_.handle, 1, &all);
  return heap_.finish();
}

Result<void> PathPass::trace_piece(Area band, int first_row, int rows, paths::Pass samples) {
  arguments_.band = {.first_row = first_row,
                     .rows = rows,
                     .pixels = sums_.at + static_cast<std::uint32_t>(row_words_ * (first_row - band.top))};
  arguments_.piece.first_sample = samples.first_sample;
  arguments_.piece.samples = samples.samples;
  const auto start = paths::Passes::Clock::now();
  CAIRN_TRY(heap_.timed([&](VkCommandBuffer commands) -> Result<void> {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof arguments_, &arguments_);
    dispatch_over(commands, band.right, arguments_.band);
    return {};
  }));
  CAIRN_TRY(heap_.finish());
  const std::chrono::duration<double> taken = paths::Passes::Clock::now() - start;
  const double paths = static_cast<double>(band.right) * rows * samples.samples;
  piece_paths_ = std::min(paths * kPieceSeconds / std::max(taken.count(), 1e-6), kPieceGrowth * piece_paths_);
  return {};
}

}  // namespace cairn::gpu
