#include <gmock/gmock.h>

#include <cstring>

#include "cairn/edit.hpp"
#include "cairn/io.hpp"
#include "gpu/gpu_fixture.hpp"
#include "gpu/heap.hpp"
#include "render/reference_caster.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

/// Every ray of this view hits the ground of `hills_by_the_sea(256)`.
RenderOptions over_the_hills(double x = 128) {
  RenderOptions options =
      flat_options({.eye = {x + 0.3, 190, 128.2}, .target = {x, 0, 128}, .fov_degrees = 55}, {96, 96});
  options.tier.reset();
  options.lod_pixels = 0.3;
  return options;
}

TEST(FreeList, RandomBlocksNeverOverlapAndAllJoinAgain) {
  constexpr std::uint32_t kWords = 4096;
  std::mt19937 random(1);
  gpu::FreeList list(kWords);
  std::vector<int> owners(kWords);
  std::vector<gpu::Block> held;
  const auto mark = [&](gpu::Block block, int change) {
    for (int& count : std::span(owners).subspan(block.at, block.words)) ASSERT_LE(count += change, 1);
  };
  for (int step = 0; step < 3000 || !held.empty(); ++step) {
    const std::size_t words = 1 + random() % 200;
    if (const auto block = step < 3000 && random() % 5 < 3 ? list.take(words) : std::nullopt) {
      EXPECT_GE(block->words, words);
      mark(held.emplace_back(*block), 1);
    } else if (!held.empty()) {
      std::swap(held.back(), held[random() % held.size()]);
      mark(held.back(), -1);
      list.give(held.back());
      held.pop_back();
    }
  }
  EXPECT_TRUE(list.take(kWords - gpu::FreeList::kGrain).has_value());
}

TEST_P(Gpu, AReleasedBlockIsUsedAgainOnlyAfterItsFence) {
  const auto device = must(gpu::Device::create({}));
  const auto heap = must(gpu::Heap::create(*device, 1 << 20));
  gpu::Block block = must(heap->allocate(100));
  const std::uint32_t place = block.at;
  heap->release(block);
  must(heap->submit());
  EXPECT_NE(must(heap->allocate(100)).at, place);
  must(heap->finish());
  EXPECT_EQ(must(heap->allocate(100)).at, place);
}

TEST_P(Gpu, OnlyWhatChangedIsUploadedAndAnEditedChunkIsPackedTightLater) {
  GpuRenderer gpu = renderer();
  World world(hills_by_the_sea(256));
  RenderOptions options = over_the_hills();
  options.tier = 0;
  options.size = {8, 8};
  Frame frame;
  const auto draw = [&](GpuRenderer& with) {
    must(with.draw(world.snapshot(), options, frame));
    return with.statistics();
  };
  const GpuStatistics first = draw(gpu);
  EXPECT_GT(first.uploaded_bytes, first.resident_bytes * 9 / 10);
  const std::uint64_t idle = draw(gpu).uploaded_bytes;
  EXPECT_LT(idle, first.uploaded_bytes / 20);

  must(world.apply(Add{Sphere{{110, 50, 110}, 6}, Color{250, 0, 0}}));
  const GpuStatistics edited = draw(gpu);
  EXPECT_GT(edited.uploaded_bytes, idle);
  EXPECT_LT(edited.uploaded_bytes, idle + first.uploaded_bytes / 20);
  // It has room to grow where it is.
  must(world.apply(Add{Sphere{{110, 56, 110}, 2}, Color{0, 0, 250}}));
  EXPECT_EQ(draw(gpu).resident_bytes, edited.resident_bytes);

  GpuRenderer fresh = renderer();
  const std::uint64_t tight = draw(fresh).resident_bytes;
  EXPECT_GT(edited.resident_bytes, tight);
  const auto camera = std::exchange(options.camera, Camera{.eye = {0, 900, 0}, .target = {0, 999, 0}});
  for (int later = 0; later < 125; ++later) draw(gpu);
  options.camera = camera;
  EXPECT_EQ(draw(gpu).resident_bytes, tight);
}

TEST_P(Gpu, AShortBudgetGivesCoarserDetailAndNoHole) {
  const TempDir folder;
  const Snapshot world = hills_by_the_sea(384);
  for (const std::optional<int> tier : {std::optional<int>(), {0}}) {
    GpuRenderer gpu = renderer(kLeastGpuMemory);
    RenderOptions options =
        flat_options({.eye = {192.3, 330, 192.2}, .target = {192, 0, 192}, .fov_degrees = 42}, {400, 400});
    options.tier = tier;
    options.lod_pixels = 0;
    Frame frame;
    must(gpu.draw(world, options, frame));
    EXPECT_GT(gpu.statistics().coarsening, 1);
    EXPECT_LT(gpu.statistics().resident_bytes, kLeastGpuMemory);
    EXPECT_LT(frame.pixels_by_tier[0], 400 * 400);
    EXPECT_EQ(std::ranges::count(frame.image.pixels, kMagenta), 0);
  }
  must(save(world, folder / "w.cairn"));
  const Outcome run = run_cairn(folder, {"render", "w.cairn", "-o", "a.png", "--size=64x64", "--shading=flat",
                                         "--tier=0", "--backend", backend(), "--gpu-memory=1M", "--json"});
  EXPECT_GT(run.json()["gpu"]["coarsening"], 1);
  EXPECT_THAT(run.err, HasSubstr("coarser than asked"));
}

TEST_P(Gpu, AFrameThatNeedsLargerBuffersEvictsTheChunksInTheirWay) {
  const Snapshot world = hills_by_the_sea(384);
  GpuRenderer gpu = renderer(kLeastGpuMemory);
  RenderOptions options = over_the_hills();
  options.camera = {.eye = {192.3, 330, 192.2}, .target = {192, 0, 192}};
  options.size = {8, 8};
  options.lod_pixels = 0;
  Frame frame;
  must(gpu.draw(world, options, frame));
  options.size = {320, 200};
  options.shading = Shading::lit;
  must(gpu.draw(world, options, frame));
  EXPECT_EQ(frame.image.size, options.size);
  EXPECT_GT(gpu.statistics().chunks, 0);
}

TEST_P(Gpu, QueuedFramesComeBackInOrderAndEqualDrawnOnes) {
  const Scene scene(hills_by_the_sea(256));
  // So little memory makes each frame several bands.
  GpuRenderer queueing = renderer(2 * kLeastGpuMemory);
  GpuRenderer drawing = renderer(2 * kLeastGpuMemory);
  const auto options_of = [](int number) {
    return RenderOptions{.size = {200 + 8 * number, 150},
                         .camera = Camera{.eye = {-300.0 + 90 * number, 500, -200}, .target = {128, 0, 128}},
                         .depth = number != 1,
                         .radiance = number == 2};
  };
  Frame taken;
  EXPECT_THAT(queueing.take(taken).error().message, HasSubstr("no frame is queued"));
  must(queueing.queue(scene, options_of(0)));
  for (int number = 0; number < 3; ++number) {
    if (number < 2) must(queueing.queue(scene, options_of(number + 1)));
    if (number == 0) {
      EXPECT_THAT(queueing.queue(scene, options_of(2)).error().message, HasSubstr("take one first"));
    }
    must(queueing.take(taken));
    Frame drawn;
    must(drawing.draw(scene, options_of(number), drawn));
    EXPECT_EQ(taken.image.pixels, drawn.image.pixels) << number;
    EXPECT_EQ(taken.depth.pixels, drawn.depth.pixels) << number;
    EXPECT_EQ(taken.radiance.pixels.size(), drawn.radiance.pixels.size());
    EXPECT_EQ(taken.pixels_by_tier, drawn.pixels_by_tier);
    EXPECT_GT(std::ranges::max(taken.pixels_by_tier), 100);
  }
}

TEST_P(Gpu, AFlightThatNeverWaitsShowsNoHoleAndSettlesOnTheStillImage) {
  const TempDir folder;
  must(save(hills_by_the_sea(256), folder / "w.cairn"));
  World world = must(open(folder / "w.cairn"));
  GpuRenderer gpu = renderer();
  Frame frame;
  RenderOptions options;
  for (int step = 0; step < 40 || !frame.complete; ++step) {
    ASSERT_LT(step, 20'000);
    options = over_the_hills(115 + std::min(step, 25));
    options.wait_for_data = false;
    if (step % 9 == 8 && step < 40) must(world.apply(Add{Sphere{{100 + step, 55, 120}, 9}, Color{200, 9, 9}}));
    must(gpu.draw(world.snapshot(), options, frame));
    EXPECT_TRUE(step > 0 || !frame.complete);
    ASSERT_EQ(std::ranges::count(frame.image.pixels, kMagenta), 0) << step;
  }
  options.wait_for_data = true;
  Agreement agreement;
  agreement.add(frame, draw_frame(world.snapshot(), options), 1);
  EXPECT_TRUE(agreement.holds());
}

TEST_P(Gpu, ALostDeviceOrAFailedAllocationIsAnErrorAndANewRendererWorks) {
  const Snapshot world = hills_by_the_sea(16);
  const RenderOptions options = flat_options({.eye = {8, 90, 8}, .target = {8, 0, 8}}, {16, 16});
  Frame frame;
  const auto expect_failure = [&](auto& function, auto failing, const char* words) {
    GpuRenderer gpu = renderer();
    const auto working = std::exchange(function, failing);
    const Result<void> drawn = gpu.draw(world, options, frame);
    function = working;
    ASSERT_FALSE(drawn);
    EXPECT_EQ(drawn.error().code, ErrorCode::device);
    EXPECT_THAT(error_of(gpu.draw(world, options, frame)), HasSubstr(words));
  };
  expect_failure(vkQueueSubmit, static_cast<PFN_vkQueueSubmit>([](auto...) { return VK_ERROR_DEVICE_LOST; }),
                 "the GPU was lost");
  expect_failure(vkAllocateMemory,
                 static_cast<PFN_vkAllocateMemory>([](auto...) { return VK_ERROR_OUT_OF_DEVICE_MEMORY; }),
                 "too little free memory");
  must(renderer().draw(world, options, frame));
  EXPECT_NE(frame.image.at(8, 8), kMagenta);
}

TEST(Backend, ADeviceThatLacksAHostsExtensionIsPassedOverByName) {
  EXPECT_THAT(error_of(GpuRenderer::create({.device_extensions = {"VK_CAIRN_none"}})),
              HasSubstr("lacks VK_CAIRN_none"));
}

TEST_P(Gpu, AHostsImageGetsTheFrameBandByBandWithoutTheCpu) {
  constexpr int kSide = 300;
  GpuRenderer gpu = renderer(2 << 20);
  const Scene scene(hills_by_the_sea(40));
  RenderOptions options = flat_options({.eye = {20.3, 90, 20.1}, .target = {20, 0, 20}}, {kSide, kSide});
  options.depth = false;
  Frame expected;
  must(gpu.draw(scene, options, expected));

  const auto host = gpu::Device::borrowed(gpu.vulkan());
  gpu::Cleanup cleanup;
  VkImage image = must(host->image(VK_FORMAT_B8G8R8A8_UNORM, options.size,
                                   VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, cleanup));
  Frame frame;
  must(gpu.draw_into({.image = image, .blue_first = true}, scene, options, frame));
  EXPECT_TRUE(frame.image.pixels.empty());

  const gpu::DeviceBuffer readable = must(host->buffer(VkDeviceSize{4} * kSide * kSide, gpu::Side::download, cleanup));
  const auto queue = must(gpu::Heap::create(*host, kLeastGpuMemory));
  VkCommandBuffer commands = must(queue->commands());
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
                                    .oldLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    .newLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                    .image = image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                       nullptr, 1, &change);
  const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {kSide, kSide, 1}};
  vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, readable.handle, 1, &all);
  must(queue->finish());
  for (Pixel& pixel : expected.image.pixels) std::swap(pixel.r, pixel.b);
  EXPECT_EQ(std::memcmp(readable.mapped, expected.image.pixels.data(), std::span(expected.image.pixels).size_bytes()),
            0);
}

}  // namespace
}  // namespace cairn
