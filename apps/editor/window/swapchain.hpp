#pragma once

#include <SDL.h>
#include <vulkan/vulkan.h>

#include <functional>
#include <vector>

#include "cairn/gpu.hpp"

namespace cairn::editor {

/// Turns a `VkResult` into an error. `action` is as in "show a frame".
Result<void> check(VkResult result, const char* action);

/// Owns Vulkan objects of one device, and destroys them together in reverse order.
class Owner {
 public:
  explicit Owner(VkDevice device) : device_(device) {}
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  ~Owner() { clear(); }

  template <typename Info, typename Handle>
  Result<void> make(VkResult (*construct)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                    void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info, Handle& made) {
    Result<void> done = check(construct(device_, &info, nullptr, &made), "make one of its objects");
    if (done) undo_.emplace_back([=, device = device_] { destroy(device, made, nullptr); });
    return done;
  }

  /// Waits for the device first.
  void clear();

 private:
  VkDevice device_;
  std::vector<std::function<void()>> undo_;
};

/// A window's images, which are recreated whenever its size changes.
class Swapchain {
 public:
  struct Image {
    VkImage handle = nullptr;
    VkFramebuffer framebuffer = nullptr;
    VkSemaphore drawn = nullptr;  ///< To be signalled before `present`.
  };

  explicit Swapchain(const VulkanHandles& handles);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain();

  Result<void> start(SDL_Window* window);

  /// This pass draws over an image that a transfer has just filled, and leaves it ready to present.
  VkRenderPass render_pass() const { return render_pass_; }

  /// Returns null if no image is available just now. Otherwise the caller must wait for `ready`.
  Result<const Image*> acquire(Size window, VkSemaphore ready);
  Result<void> present();

  VkExtent2D extent() const { return extent_; }

 private:
  Result<void> make_render_pass();
  Result<void> make_images(Size window);

  VulkanHandles handles_;
  VkDevice device_;
  VkPhysicalDevice physical_;
  VkSurfaceKHR surface_ = nullptr;
  VkSurfaceFormatKHR format_{};
  VkRenderPass render_pass_ = nullptr;
  VkSwapchainKHR swapchain_ = nullptr;
  VkExtent2D extent_{};
  Size made_for_;
  std::vector<Image> images_;
  std::uint32_t current_ = 0;
  Owner lasting_;
  Owner sized_;
};

}  // namespace cairn::editor
