#include "gpu/heap.hpp"

#include <cstring>
#include <utility>

namespace cairn::gpu {
namespace {

constexpr std::size_t kStagingWords = 2 << 20;
constexpr std::string_view kNoRoom =
    "the picture does not fit the GPU's memory at any level of detail; raise GpuOptions::memory";

}  // namespace

bool is_short_of_room(const Error& error) { return error.message == kNoRoom; }

Result<std::unique_ptr<Heap>> Heap::create(const Device& device, std::uint64_t bytes) {
  bytes = std::min({bytes, kMostGpuMemory, device.max_allocation});
  auto heap = std::make_unique<Heap>(device, static_cast<std::uint32_t>(bytes / 4));
  CAIRN_ASSIGN(heap->buffer_, device.buffer(bytes, Side::device, heap->cleanup_));
  const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                     .queueFamilyIndex = device.queue_family};
  CAIRN_ASSIGN(VkCommandPool pool, device.make(vkCreateCommandPool, vkDestroyCommandPool, info, heap->cleanup_));
  for (Batch& batch : heap->batches_) CAIRN_TRY(heap->prepare(batch, pool));
  return heap;
}

Result<void> Heap::prepare(Batch& batch, VkCommandPool pool) {
  const VkCommandBufferAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  CAIRN_TRY(check(vkAllocateCommandBuffers(device_.handle, &one, &batch.commands), "take commands"));
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  CAIRN_ASSIGN(batch.fence, device_.make(vkCreateFence, vkDestroyFence, fence, cleanup_));
  const VkQueryPoolCreateInfo clock{
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
  CAIRN_ASSIGN(batch.clock, device_.make(vkCreateQueryPool, vkDestroyQueryPool, clock, cleanup_));
  CAIRN_ASSIGN(batch.staging, device_.buffer(4 * kStagingWords, Side::upload, cleanup_));
  return {};
}

Heap::~Heap() { vkDeviceWaitIdle(device_.handle); }

std::optional<Block> Heap::take(std::size_t words, std::size_t reserve) {
  return free_.free_words() >= words + reserve ? free_.take(words) : std::nullopt;
}

Result<Block> Heap::allocate(std::size_t words, std::size_t reserve) {
  // Each round evicts more, until nothing is left to evict.
  for (bool freed = true; freed;) {
    if (const std::optional<Block> block = take(words, reserve)) return *block;
    if (make_room) make_room();
    freed = !batches_[0].released.empty() || !batches_[1].released.empty();
    if (freed) CAIRN_TRY(finish());
  }
  return fail(ErrorCode::too_large, "{}", kNoRoom);
}

void Heap::release(Block& block) {
  if (!block.empty()) batches_[0].released.push_back(std::exchange(block, {}));
}

Result<void> Heap::write(std::uint32_t at, std::span<const std::uint32_t> words) {
  while (!words.empty()) {
    if (batches_[0].staged_words == kStagingWords) CAIRN_TRY(submit());
    // The regions of one copy command are copied in no defined order.
    if (copied_to_.contains(at)) CAIRN_TRY(commands());
    copied_to_.insert(at);
    Batch& batch = batches_[0];
    const auto piece = words.first(std::min(words.size(), kStagingWords - batch.staged_words));
    std::memcpy(static_cast<std::uint32_t*>(batch.staging.mapped) + batch.staged_words, piece.data(),
                piece.size_bytes());
    copies_.push_back({4 * batch.staged_words, VkDeviceSize{4} * at, piece.size_bytes()});
    batch.staged_words += piece.size();
    uploaded_bytes_ += piece.size_bytes();
    at += static_cast<std::uint32_t>(piece.size());
    words = words.subspan(piece.size());
  }
  return {};
}

Result<VkCommandBuffer> Heap::commands() {
  Batch& batch = batches_[0];
  if (!batch.recording) {
    const VkCommandBufferBeginInfo once{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    CAIRN_TRY(check(vkBeginCommandBuffer(batch.commands, &once), "take commands"));
    batch.recording = true;
  }
  barrier(batch.commands);
  if (!copies_.empty()) {
    vkCmdCopyBuffer(batch.commands, batch.staging.handle, buffer_.handle, static_cast<std::uint32_t>(copies_.size()),
                    copies_.data());
    barrier(batch.commands);
    copies_.clear();
    copied_to_.clear();
  }
  return batch.commands;
}

Result<void> Heap::timed(const std::function<Result<void>(VkCommandBuffer)>& record) {
  CAIRN_ASSIGN(VkCommandBuffer buffer, commands());
  if (device_.timestamp_bits == 0) return record(buffer);
  VkQueryPool clock = batches_[0].clock;
  vkCmdResetQueryPool(buffer, clock, 0, 2);
  vkCmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock, 0);
  CAIRN_TRY(record(buffer));
  vkCmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock, 1);
  batches_[0].timed = true;
  return {};
}

Result<void> Heap::submit(VkSemaphore semaphore) {
  CAIRN_ASSIGN(VkCommandBuffer buffer, commands());
  Batch& batch = batches_[0];
  CAIRN_TRY(check(vkEndCommandBuffer(buffer), "take commands"));
  batch.recording = false;
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = semaphore != nullptr ? 1u : 0u,
                          .pWaitSemaphores = &semaphore,
                          .pWaitDstStageMask = &stage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &buffer};
  CAIRN_TRY(check(vkQueueSubmit(device_.queue, 1, &info, batch.fence), "draw"));
  batch.running = true;
  ++submitted_;
  std::swap(batches_[0], batches_[1]);
  return await(batches_[0]);
}

Result<void> Heap::finish() {
  return submit().and_then([&] { return await(batches_[1]); });
}

Result<void> Heap::await(Batch& batch) {
  if (!batch.running) return {};
  CAIRN_TRY(check(vkWaitForFences(device_.handle, 1, &batch.fence, VK_TRUE, UINT64_MAX), "draw"));
  CAIRN_TRY(check(vkResetFences(device_.handle, 1, &batch.fence), "draw"));
  if (std::exchange(batch.timed, false)) {
    std::array<std::uint64_t, 2> ticks{};
    CAIRN_TRY(check(vkGetQueryPoolResults(device_.handle, batch.clock, 0, 2, sizeof ticks, ticks.data(),
                                          sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                    "read its clock"));
    const std::uint64_t passed = (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - device_.timestamp_bits));
    milliseconds_ += static_cast<double>(passed) * static_cast<double>(device_.properties.limits.timestampPeriod) / 1e6;
  }
  for (const Block block : batch.released) free_.give(block);
  batch.released.clear();
  batch.staged_words = 0;
  batch.running = false;
  return {};
}

}  // namespace cairn::gpu
