#pragma once

#include <volk.h>

#include <functional>
#include <span>

#include "base/error.hpp"
#include "cairn/gpu.hpp"

namespace cairn::gpu {

/// Turns a Vulkan result into an error. `action` completes the message, as in "submit a frame".
Result<void> check(VkResult result, std::string_view action);

/// Destroys Vulkan objects in the reverse order of their creation.
class Cleanup {
 public:
  Cleanup() = default;
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup() { run(); }

  void add(std::function<void()> undo) { steps_.push_back(std::move(undo)); }
  void run() {
    for (; !steps_.empty(); steps_.pop_back()) steps_.back()();
  }

 private:
  std::vector<std::function<void()>> steps_;
};

enum class Side : std::uint8_t { device, upload, download };

struct DeviceBuffer {
  VkBuffer handle = nullptr;
  void* mapped = nullptr;       ///< This is null for device-local memory.
  VkDeviceAddress address = 0;  ///< This is set only for device-local memory.
};

/// A Vulkan device with one queue. The objects that it creates live until the given `Cleanup` runs.
class Device {
 public:
  static Result<std::unique_ptr<Device>> create(const GpuOptions& options);

  /// Wraps a device that something else owns.
  static std::unique_ptr<Device> borrowed(const VulkanHandles& handles);

  /// Creates a Vulkan object, as in `make(vkCreateFence, vkDestroyFence, info, cleanup)`.
  template <typename Info, typename Handle>
  Result<Handle> make(VkResult (*construct)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                      void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info,
                      Cleanup& cleanup) const {
    Handle made = nullptr;
    CAIRN_TRY(check(construct(handle, &info, nullptr, &made), "make one of its objects"));
    cleanup.add([=, device = handle] { destroy(device, made, nullptr); });
    return made;
  }

  Result<VkImage> image(VkFormat format, Size size, VkImageUsageFlags usage, Cleanup& cleanup) const;
  Result<DeviceBuffer> buffer(VkDeviceSize bytes, Side side, Cleanup& cleanup) const;
  Result<VkShaderModule> shader(std::span<const std::uint32_t> code, Cleanup& cleanup) const;

  /// `constants` are the shader's specialisation constants, from 0.
  Result<VkPipeline> compute_pipeline(std::span<const std::uint32_t> code, VkPipelineLayout layout,
                                      std::span<const std::uint32_t> constants, Cleanup& cleanup) const;

  VkInstance instance = nullptr;
  VkPhysicalDevice physical = nullptr;
  VkDevice handle = nullptr;
  VkQueue queue = nullptr;
  std::uint32_t queue_family = 0;
  VkPhysicalDeviceProperties properties{};
  VkDeviceSize max_allocation = 1 << 30;  ///< It starts at the minimum that Vulkan guarantees.
  std::uint32_t timestamp_bits = 0;

 private:
  Result<VkDeviceMemory> allocate(const VkMemoryRequirements& needs, Side side, Cleanup& cleanup) const;
  Result<void> start_instance(const GpuOptions& options);
  Result<void> choose_physical(const GpuOptions& options);
  Result<void> start_device(const GpuOptions& options);

  Cleanup cleanup_;
};

/// Records a full barrier: later commands and the host wait for all earlier commands, and see their writes.
void barrier(VkCommandBuffer commands);

}  // namespace cairn::gpu
