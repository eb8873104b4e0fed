#pragma once

#include <array>
#include <unordered_set>

#include "gpu/device.hpp"
#include "gpu/free_list.hpp"

namespace cairn::gpu {

/// All of a renderer's memory on the device, as one buffer that shaders reach by its address, and the work that is
/// submitted on it. Uploads and draws are recorded in order, in *batches*, of which one may run while the next is made.
class Heap {
 public:
  static Result<std::unique_ptr<Heap>> create(const Device& device, std::uint64_t bytes);

  Heap(const Device& device, std::uint32_t words) : device_(device), words_(words), free_(words) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  VkBuffer buffer() const { return buffer_.handle; }
  VkDeviceAddress address(std::uint32_t word = 0) const { return buffer_.address + VkDeviceAddress{4} * word; }
  std::uint32_t words() const { return words_; }
  std::uint32_t free_words() const { return free_.free_words(); }

  /// Called when there is no room, to release what can be spared.
  std::function<void()> make_room;

  /// Fails with `is_short_of_room` unless it can leave `reserve` words free.
  Result<Block> allocate(std::size_t words, std::size_t reserve = 0);

  /// It is used again only after the present batch's fence. `block` becomes empty.
  void release(Block& block);

  /// What is drawn after this call sees the new words, and what was drawn before it the old.
  Result<void> write(std::uint32_t at, std::span<const std::uint32_t> words);

  /// Writes `values` over `block`, or if they do not fit, over a new one with `spare` room, as a share of them.
  template <typename T>
  Result<void> replace(Block& block, std::span<const T> values, double spare = 0.5) {
    static_assert(sizeof(T) % 4 == 0);
    const std::span words(reinterpret_cast<const std::uint32_t*>(values.data()), values.size_bytes() / 4);
    if (block.empty() || block.words < words.size()) {
      release(block);
      CAIRN_ASSIGN(block, allocate(static_cast<std::size_t>(static_cast<double>(words.size()) * (1 + spare)) + 1));
    }
    return write(block.at, words);
  }

  /// The present batch's, after all its uploads so far. It lasts until the next call on the heap.
  Result<VkCommandBuffer> commands();

  /// Has the device's clock time the commands that `record` adds. Once in a batch.
  Result<void> timed(const std::function<Result<void>(VkCommandBuffer)>& record);

  /// Starts the present batch. Its transfers wait for `semaphore`, if that is not null.
  Result<void> submit(VkSemaphore semaphore = nullptr);

  /// The same, and waits until all batches are done.
  Result<void> finish();

  /// Totals since the start. The time is that of the batches that are known to be done.
  std::uint64_t uploaded_bytes() const { return uploaded_bytes_; }
  double milliseconds() const { return milliseconds_; }

 private:
  struct Batch {
    VkCommandBuffer commands = nullptr;
    VkFence fence = nullptr;
    VkQueryPool clock = nullptr;
    DeviceBuffer staging;
    std::size_t staged_words = 0;
    std::vector<Block> released;
    bool recording = false;
    bool running = false;
    bool timed = false;
  };

  Result<void> prepare(Batch& batch, VkCommandPool pool);
  Result<void> await(Batch& batch);
  std::optional<Block> take(std::size_t words, std::size_t reserve);

  const Device& device_;
  std::uint32_t words_;
  FreeList free_;
  DeviceBuffer buffer_;
  std::array<Batch, 2> batches_;  // The present one first.
  std::vector<VkBufferCopy> copies_;
  std::unordered_set<std::uint32_t> copied_to_;
  std::uint64_t uploaded_bytes_ = 0;
  double milliseconds_ = 0;
  Cleanup cleanup_;
};

/// Whether an error means only that the heap is full, so that coarser detail may fit.
bool is_short_of_room(const Error& error);

}  // namespace cairn::gpu
