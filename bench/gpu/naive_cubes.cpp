#include "naive_cubes.hpp"

#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include "../harness.hpp"
#include "gpu/heap.hpp"
#include "gpu/raster_target.hpp"
#include "gpu/visible_faces.hpp"
#include "view/ray_generator.hpp"

namespace cairn::bench {
namespace {

constexpr std::initializer_list<std::uint32_t> kNaiveVertices{
#include "naive.vert.inc"
};
constexpr std::initializer_list<std::uint32_t> kNaiveFragments{
#include "naive.frag.inc"
};

std::vector<std::array<glm::vec3, 2>> cubes_of(const Snapshot& world) {
  const ShownWorld shown{world, must(MaterialTable::make(world.materials(), {}))};
  std::vector<std::array<glm::vec3, 2>> cubes;
  for (const Vec3i place : must(Internals::state(world).tiers[0].chunks_in())) {
    const gpu::VisibleFaces own = must(gpu::VisibleFaces::of(shown, {0, place}));
    ChunkMask seen;
    for (const ChunkMask& side : own.open) seen |= side;
    seen.for_each([&](int bit) {
      const Color color = own.chunk.at(gpu::mask_cell(bit)).color(world.materials()).value_or(kEarthColor);
      cubes.push_back({place * kChunkSize + gpu::mask_cell(bit), glm::vec3(color.r, color.g, color.b) / 255.0f});
    });
  }
  return cubes;
}

glm::mat4 to_clip(const Camera& camera, Size size) {
  const glm::dmat3 axes = axes_of(camera);
  const double pixel = viewpoint_of(camera, size).pixel_per_depth;
  const auto row = [&](Vec3d axis) { return glm::vec4(axis, -glm::dot(axis, camera.eye)); };
  return glm::transpose(glm::mat4(row(axes[0] * 2.0 / (pixel * size.width)),
                                  row(axes[1] * -2.0 / (pixel * size.height)), glm::vec4(0, 0, 0, 0.1), row(axes[2])));
}

}  // namespace

NaiveFigures draw_naive_cubes(const Snapshot& world, const Camera& camera) {
  constexpr Size kSize{1920, 1080};
  const auto device = must(gpu::Device::create({}));
  gpu::Cleanup cleanup;
  gpu::RasterTarget target(*device, VK_FORMAT_R8G8B8A8_UNORM);
  const auto heap = must(gpu::Heap::create(*device, GpuOptions{}.memory));
  const auto cubes = cubes_of(world);
  gpu::Block block;
  must(heap->replace<std::array<glm::vec3, 2>>(block, cubes, 0));

  const struct {
    VkDeviceAddress cubes;
    glm::mat4 to_clip;
  } arguments{heap->address(block.at), to_clip(camera, kSize)};
  const VkPushConstantRange range{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof arguments};
  const VkPipelineLayoutCreateInfo info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &range};
  VkPipelineLayout layout = must(device->make(vkCreatePipelineLayout, vkDestroyPipelineLayout, info, cleanup));
  must(target.start());
  must(target.resize(kSize));
  VkPipeline pipeline =
      must(target.pipeline({kNaiveVertices, kNaiveFragments, 0, true, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST}, layout));

  std::vector<double> times(kFrameRounds);
  for (double& time : times) {
    const double before = heap->milliseconds();
    must(heap->timed([&](VkCommandBuffer commands) {
      target.begin(commands);
      gpu::draw_within(commands, {0, 0}, kSize);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
      vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof arguments, &arguments);
      vkCmdDraw(commands, 36, static_cast<std::uint32_t>(cubes.size()), 0, 0);
      vkCmdEndRenderPass(commands);
      return Result<void>();
    }));
    must(heap->finish());
    time = heap->milliseconds() - before;
  }
  return {median(times), std::span(cubes).size_bytes()};
}

}  // namespace cairn::bench
