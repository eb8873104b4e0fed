#pragma once

#include <array>
#include <unordered_set>

#include "gpu/device.hpp"
#include "gpu/free_list.hpp"

namespace cairn::gpu {

/// Owns a renderer's device memory, as one buffer that shaders reach by its device address, and submits the work on it.
/// Uploads and draws are recorded in order into *batches*. One batch may run while the next is recorded.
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

  /// The heap calls this when it is full, to evict what can be spared.
  std::function<void()> make_room;

  /// Allocates a block. It fails with an `is_short_of_room` error unless `reserve` words stay free.
  Result<Block> allocate(std::size_t words, std::size_t reserve = 0);

  /// Frees a block, and empties `block`. The memory is reused only after the current batch's fence.
  void release(Block& block);

  /// Uploads words. Draws recorded after this call see the new words, and earlier draws see the old ones.
  Result<void> write(std::uint32_t at, std::span<const std::uint32_t> words);

  /// Writes `values` over `block`. If they do not fit, it allocates a new block that is larger by the fraction `spare`.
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

  /// Returns the current batch's command buffer, after its uploads so far. It is valid until the next call on the heap.
  Result<VkCommandBuffer> commands();

  /// Times the commands that `record` adds, with timestamp queries. Call it at most once in a batch.
  Result<void> timed(const std::function<Result<void>(VkCommandBuffer)>& record);

  /// Submits the current batch. Its transfers wait for `semaphore`, if that is not null.
  Result<void> submit(VkSemaphore semaphore = nullptr);

  /// Submits the current batch, and waits until all batches are done.
  Result<void> finish();

  /// `submitted` numbers the last batch that was submitted, and `wait_for` waits until that one is done.
  std::uint64_t submitted() const { return submitted_; }
  Result<void> wait_for(std::uint64_t batch) { return batch == submitted_ ? await(batches_[1]) : Result<void>(); }

  /// These are totals since the heap was made. The time covers only the batches that are known to be done.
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
  std::array<Batch, 2> batches_;  // The current batch comes first.
  std::vector<VkBufferCopy> copies_;
  std::unordered_set<std::uint32_t> copied_to_;
  std::uint64_t uploaded_bytes_ = 0;
  std::uint64_t submitted_ = 0;
  double milliseconds_ = 0;
  Cleanup cleanup_;
};

/// Returns whether an error means only that the heap is full, so that coarser detail may fit.
bool is_short_of_room(const Error& error);

}  // namespace cairn::gpu
