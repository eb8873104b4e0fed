#include "window/swapchain.hpp"

#include <SDL_vulkan.h>

#include <algorithm>

#include "kit/errors.hpp"

namespace cairn::editor {

Result<void> check(VkResult result, const char* action) {
  if (result >= VK_SUCCESS) return {};
  return failure(ErrorCode::device, "the GPU could not {}: Vulkan error {}", action, static_cast<int>(result));
}

void Owner::clear() {
  vkDeviceWaitIdle(device_);
  for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
}

Swapchain::Swapchain(const VulkanHandles& handles)
    : handles_(handles),
      device_(static_cast<VkDevice>(handles.device)),
      physical_(static_cast<VkPhysicalDevice>(handles.physical_device)),
      lasting_(device_),
      sized_(device_) {}

Swapchain::~Swapchain() {
  sized_.clear();
  vkDestroySurfaceKHR(static_cast<VkInstance>(handles_.instance), surface_, nullptr);
}

Result<void> Swapchain::start(SDL_Window* window) {
  if (SDL_Vulkan_CreateSurface(window, static_cast<VkInstance>(handles_.instance), &surface_) == SDL_FALSE) {
    return failure(ErrorCode::unsupported, "Vulkan cannot draw in the window: {}", SDL_GetError());
  }
  VkBool32 supported = VK_FALSE;
  VkSurfaceCapabilitiesKHR can{.currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
  vkGetPhysicalDeviceSurfaceSupportKHR(physical_, handles_.queue_family, surface_, &supported);
  if (supported == VK_TRUE) vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical_, surface_, &can);
  if ((can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0)
    return failure(ErrorCode::unsupported, "the GPU cannot show its pictures on this display");

  std::uint32_t count = 0;
  vkGetPhysicalDeviceSurfaceFormatsKHR(physical_, surface_, &count, nullptr);
  std::vector<VkSurfaceFormatKHR> formats(count);
  vkGetPhysicalDeviceSurfaceFormatsKHR(physical_, surface_, &count, formats.data());
  // The bytes are already sRGB, so the format must not encode them again.
  const auto plain = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& each) {
    return each.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
           (each.format == VK_FORMAT_B8G8R8A8_UNORM || each.format == VK_FORMAT_R8G8B8A8_UNORM);
  });
  if (plain == formats.end()) return failure(ErrorCode::unsupported, "the display has no format of 8 bits a channel");
  format_ = *plain;
  return make_render_pass();
}

Result<void> Swapchain::make_render_pass() {
  const VkAttachmentDescription color{.format = format_.format,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                      .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                      .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                      .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                      .initialLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                      .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
  const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &reference};
  const VkSubpassDependency after_transfer{
      .srcSubpass = VK_SUBPASS_EXTERNAL,
      .srcStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
      .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = 1,
                                    .pAttachments = &color,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass,
                                    .dependencyCount = 1,
                                    .pDependencies = &after_transfer};
  return lasting_.make(vkCreateRenderPass, vkDestroyRenderPass, info, render_pass_);
}

Result<void> Swapchain::make_images(Size window) {
  sized_.clear();
  images_.clear();
  VkSurfaceCapabilitiesKHR can{.currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
  CAIRN_TRY(check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical_, surface_, &can), "find the window"));
  extent_ = {std::clamp<std::uint32_t>(window.width, can.minImageExtent.width, can.maxImageExtent.width),
             std::clamp<std::uint32_t>(window.height, can.minImageExtent.height, can.maxImageExtent.height)};
  if (extent_.width == 0 || extent_.height == 0) return {};
  const VkSwapchainCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
      .surface = surface_,
      .minImageCount = can.minImageCount,
      .imageFormat = format_.format,
      .imageColorSpace = format_.colorSpace,
      .imageExtent = extent_,
      .imageArrayLayers = 1,
      .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
      .preTransform = can.currentTransform,
      // Take the lowest supported bit, which is the opaque mode if the display has that.
      .compositeAlpha =
          static_cast<VkCompositeAlphaFlagBitsKHR>(can.supportedCompositeAlpha & -can.supportedCompositeAlpha),
      .presentMode = VK_PRESENT_MODE_FIFO_KHR,
      .clipped = VK_TRUE};
  CAIRN_TRY(sized_.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR, info, swapchain_));

  std::uint32_t count = 0;
  vkGetSwapchainImagesKHR(device_, swapchain_, &count, nullptr);
  std::vector<VkImage> handles(count);
  vkGetSwapchainImagesKHR(device_, swapchain_, &count, handles.data());
  for (VkImage handle : handles) {
    Image image{handle};
    VkImageView view = nullptr;
    const VkImageViewCreateInfo whole{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      .image = handle,
                                      .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                      .format = format_.format,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    CAIRN_TRY(sized_.make(vkCreateImageView, vkDestroyImageView, whole, view));
    const VkFramebufferCreateInfo target{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         .renderPass = render_pass_,
                                         .attachmentCount = 1,
                                         .pAttachments = &view,
                                         .width = extent_.width,
                                         .height = extent_.height,
                                         .layers = 1};
    CAIRN_TRY(sized_.make(vkCreateFramebuffer, vkDestroyFramebuffer, target, image.framebuffer));
    CAIRN_TRY(
        sized_.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, image.drawn));
    images_.push_back(image);
  }
  made_for_ = window;
  return {};
}

Result<const Swapchain::Image*> Swapchain::acquire(Size window, VkSemaphore ready) {
  // A window that is covered may hold its images indefinitely.
  constexpr std::uint64_t kPatienceNanoseconds = 200'000'000;
  for (int tries = 0; tries < 2; ++tries) {
    if (made_for_ != window) CAIRN_TRY(make_images(window));
    if (images_.empty()) break;
    const VkResult acquired =
        vkAcquireNextImageKHR(device_, swapchain_, kPatienceNanoseconds, ready, nullptr, &current_);
    if (acquired == VK_SUCCESS || acquired == VK_SUBOPTIMAL_KHR) return &images_[current_];
    if (acquired == VK_TIMEOUT || acquired == VK_NOT_READY) break;
    if (acquired != VK_ERROR_OUT_OF_DATE_KHR) CAIRN_TRY(check(acquired, "start a frame"));
    made_for_ = {};
  }
  return nullptr;
}

Result<void> Swapchain::present() {
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &images_[current_].drawn,
                              .swapchainCount = 1,
                              .pSwapchains = &swapchain_,
                              .pImageIndices = &current_};
  const VkResult shown = vkQueuePresentKHR(static_cast<VkQueue>(handles_.queue), &info);
  if (shown != VK_ERROR_OUT_OF_DATE_KHR) return check(shown, "show a frame");
  made_for_ = {};
  return {};
}

}  // namespace cairn::editor
