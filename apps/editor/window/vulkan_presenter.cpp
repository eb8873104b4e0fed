// The frame stays on the GPU: it is drawn into an image, which is stretched onto the window's under the interface.

#include <SDL_vulkan.h>
#include <backends/imgui_impl_vulkan.h>

#include <cstring>

#include "kit/errors.hpp"
#include "window/presenter.hpp"
#include "window/swapchain.hpp"

namespace cairn::editor {
namespace {

constexpr VkImageSubresourceRange kWholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/// Records a barrier between two transfers that also changes the image's layout.
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = kWholeImage};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                       nullptr, 1, &change);
}

class VulkanPresenter final : public Presenter {
 public:
  explicit VulkanPresenter(GpuRenderer gpu)
      : renderer_(std::move(gpu)),
        handles_(renderer_.vulkan()),
        device_(static_cast<VkDevice>(handles_.device)),
        queue_(static_cast<VkQueue>(handles_.queue)),
        swapchain_(handles_),
        lasting_(device_),
        frame_objects_(device_),
        of_fonts_(device_) {}
  VulkanPresenter(const VulkanPresenter&) = delete;
  VulkanPresenter& operator=(const VulkanPresenter&) = delete;
  ~VulkanPresenter() override { stop_interface(); }

  Result<void> start(SDL_Window* window) {
    CAIRN_TRY(swapchain_.start(window));
    VkCommandPool pool = nullptr;
    CAIRN_TRY(lasting_.make(vkCreateCommandPool, vkDestroyCommandPool,
                            {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                             .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                             .queueFamilyIndex = handles_.queue_family},
                            pool));
    const VkCommandBufferAllocateInfo one{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    CAIRN_TRY(check(vkAllocateCommandBuffers(device_, &one, &commands_), "hold its commands"));
    return lasting_.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, ready_);
  }

  Result<void> draw(const Scene& scene, const RenderOptions& options, Size /*window*/, Frame& frame) override {
    if (options.size != frame_size_) CAIRN_TRY(make_frame_image(options.size));
    frame_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
    CAIRN_TRY(renderer_.draw_into({frame_image_}, scene, options, frame));
    frame_layout_ = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    // Wait, so that the pass's time is known, and the view is never a frame behind the mouse.
    return check(vkQueueWaitIdle(queue_), "draw a frame");
  }

  Result<void> show(const Image& image, Size /*window*/) override {
    if (image.size != frame_size_) CAIRN_TRY(make_frame_image(image.size));
    const VkDeviceSize bytes = image.pixels.size() * sizeof(Pixel);
    Owner staging(device_);
    VkBuffer buffer = nullptr;
    CAIRN_TRY(staging.make(
        vkCreateBuffer, vkDestroyBuffer,
        {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT},
        buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_, buffer, &needs);
    CAIRN_ASSIGN(VkDeviceMemory memory,
                 allocate(staging, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT));
    CAIRN_TRY(check(vkBindBufferMemory(device_, buffer, memory, 0), "hold the picture"));
    void* mapped = nullptr;
    CAIRN_TRY(check(vkMapMemory(device_, memory, 0, bytes, 0, &mapped), "take the picture"));
    std::memcpy(mapped, image.pixels.data(), bytes);
    vkUnmapMemory(device_, memory);

    CAIRN_TRY(begin_commands());
    frame_layout_ = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    change_layout(commands_, frame_image_, VK_IMAGE_LAYOUT_UNDEFINED, frame_layout_);
    const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {static_cast<std::uint32_t>(image.size.width),
                                                static_cast<std::uint32_t>(image.size.height), 1}};
    vkCmdCopyBufferToImage(commands_, buffer, frame_image_, frame_layout_, 1, &all);
    return submit({});
  }

  Result<void> present(ImDrawData& interface, Size window) override {
    CAIRN_TRY(begin_commands());
    CAIRN_ASSIGN(auto image, swapchain_.acquire(window, ready_));
    if (image == nullptr) return check(vkEndCommandBuffer(commands_), "end its commands");
    const VkExtent2D extent = swapchain_.extent();
    change_layout(commands_, image->handle, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    blit_frame(image->handle, extent);
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = swapchain_.render_pass(),
                                     .framebuffer = image->framebuffer,
                                     .renderArea = {{0, 0}, extent}};
    vkCmdBeginRenderPass(commands_, &pass, VK_SUBPASS_CONTENTS_INLINE);
    interface.DisplaySize = {static_cast<float>(extent.width), static_cast<float>(extent.height)};
    ImGui_ImplVulkan_RenderDrawData(&interface, commands_);
    vkCmdEndRenderPass(commands_);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    CAIRN_TRY(submit({.waitSemaphoreCount = 1,
                      .pWaitSemaphores = &ready_,
                      .pWaitDstStageMask = &stage,
                      .signalSemaphoreCount = 1,
                      .pSignalSemaphores = &image->drawn}));
    return swapchain_.present();
  }

  /// ImGui's back end uploads fonts only once, so it is restarted.
  Result<void> take_fonts() override {
    stop_interface();
    const VkDescriptorPoolSize sampler{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
    ImGui_ImplVulkan_InitInfo info{.Instance = static_cast<VkInstance>(handles_.instance),
                                   .PhysicalDevice = static_cast<VkPhysicalDevice>(handles_.physical_device),
                                   .Device = device_,
                                   .QueueFamily = handles_.queue_family,
                                   .Queue = queue_,
                                   .MinImageCount = 2,
                                   .ImageCount = 2,
                                   .MSAASamples = VK_SAMPLE_COUNT_1_BIT};
    CAIRN_TRY(of_fonts_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                              .maxSets = 1,
                              .poolSizeCount = 1,
                              .pPoolSizes = &sampler},
                             info.DescriptorPool));
    has_interface_ = ImGui_ImplVulkan_Init(&info, swapchain_.render_pass());
    CAIRN_TRY(begin_commands());
    ImGui_ImplVulkan_CreateFontsTexture(commands_);
    return submit({});
  }

  void configure(Pacer& pacer) const override { pacer.configure(false, 0.012); }
  const FrameRenderer& renderer() const override { return renderer_; }

 private:
  void stop_interface() {
    vkDeviceWaitIdle(device_);
    if (std::exchange(has_interface_, false)) ImGui_ImplVulkan_Shutdown();
    of_fonts_.clear();
  }

  Result<void> begin_commands() {
    CAIRN_TRY(check(vkQueueWaitIdle(queue_), "finish a frame"));
    const VkCommandBufferBeginInfo once{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return check(vkBeginCommandBuffer(commands_, &once), "start its commands");
  }

  Result<void> submit(VkSubmitInfo info) {
    CAIRN_TRY(check(vkEndCommandBuffer(commands_), "end its commands"));
    info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    info.commandBufferCount = 1;
    info.pCommandBuffers = &commands_;
    return check(vkQueueSubmit(queue_, 1, &info, nullptr), "submit a frame");
  }

  /// Vulkan guarantees every image a device-local memory type, and every buffer a coherent one that the host can see.
  Result<VkDeviceMemory> allocate(Owner& owner, const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) const {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(static_cast<VkPhysicalDevice>(handles_.physical_device), &kinds);
    std::uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1) == 0 || (kinds.memoryTypes[type].propertyFlags & wanted) != wanted)
      ++type;
    VkDeviceMemory memory = nullptr;
    CAIRN_TRY(owner.make(vkAllocateMemory, vkFreeMemory,
                         {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type}, memory));
    return memory;
  }

  Result<void> make_frame_image(Size size) {
    frame_objects_.clear();
    frame_size_ = {};
    frame_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
    const VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .extent = {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    CAIRN_TRY(frame_objects_.make(vkCreateImage, vkDestroyImage, info, frame_image_));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device_, frame_image_, &needs);
    CAIRN_ASSIGN(VkDeviceMemory memory, allocate(frame_objects_, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT));
    CAIRN_TRY(check(vkBindImageMemory(device_, frame_image_, memory, 0), "hold the picture"));
    frame_size_ = size;
    return {};
  }

  void blit_frame(VkImage onto, VkExtent2D extent) {
    constexpr VkImageLayout kSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout kTarget = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    if (frame_layout_ == VK_IMAGE_LAYOUT_UNDEFINED) {
      const VkClearColorValue black{{0, 0, 0, 1}};
      vkCmdClearColorImage(commands_, onto, kTarget, &black, 1, &kWholeImage);
      return;
    }
    if (std::exchange(frame_layout_, kSource) != kSource) change_layout(commands_, frame_image_, kTarget, kSource);
    constexpr VkImageSubresourceLayers kLayer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit all{kLayer,
                          {{0, 0, 0}, {frame_size_.width, frame_size_.height, 1}},
                          kLayer,
                          {{0, 0, 0}, {static_cast<int>(extent.width), static_cast<int>(extent.height), 1}}};
    vkCmdBlitImage(commands_, frame_image_, kSource, onto, kTarget, 1, &all, VK_FILTER_LINEAR);
  }

  GpuRenderer renderer_;
  VulkanHandles handles_;
  VkDevice device_;
  VkQueue queue_;
  Swapchain swapchain_;
  Owner lasting_;
  Owner frame_objects_;
  Owner of_fonts_;
  VkCommandBuffer commands_ = nullptr;
  VkSemaphore ready_ = nullptr;
  VkImage frame_image_ = nullptr;
  Size frame_size_;
  VkImageLayout frame_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;  // It is undefined while the image is empty.
  bool has_interface_ = false;
};

}  // namespace

Result<std::unique_ptr<Presenter>> vulkan_presenter(SDL_Window* window, bool allow_software) {
  unsigned count = 0;
  if (SDL_Vulkan_GetInstanceExtensions(window, &count, nullptr) == SDL_FALSE) {
    return failure(ErrorCode::unsupported, "there is no Vulkan driver for this display");
  }
  std::vector<const char*> extensions(count);
  SDL_Vulkan_GetInstanceExtensions(window, &count, extensions.data());
  CAIRN_ASSIGN(auto renderer, GpuRenderer::create({.allow_software = allow_software,
                                                   .instance_extensions = {extensions.begin(), extensions.end()},
                                                   .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}}));
  auto presenter = std::make_unique<VulkanPresenter>(std::move(renderer));
  CAIRN_TRY(presenter->start(window));
  return presenter;
}

}  // namespace cairn::editor
