#pragma once

#include <optional>

#include "gpu/device.hpp"

namespace cairn::gpu {

/// A render pass with its attachments: a reversed-Z depth buffer, and optionally a colour. A pass clears them to 0, and
/// leaves them ready for shaders to read.
class RasterTarget {
 public:
  struct Stages {
    std::span<const std::uint32_t> vertex;
    std::span<const std::uint32_t> fragment;
    std::uint32_t constant = 0;  ///< Both shaders' specialisation constant 0.
    bool writes = true;          ///< Whether it writes the attachments. Depth is tested either way.
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
  };

  RasterTarget(const Device& device, std::optional<VkFormat> color) : device_(device), color_(color) {}

  Result<void> start();

  /// Creates a pipeline with no vertex buffers, which lives as long as the target.
  Result<VkPipeline> pipeline(const Stages& stages, VkPipelineLayout layout);

  /// Replaces the images, which the device must have finished with.
  Result<void> resize(Size size);
  Size size() const { return size_; }

  /// Returns the colour attachment, or the depth if there is none, in the layout SHADER_READ_ONLY_OPTIMAL.
  VkImageView view() const { return views_.back(); }

  void begin(VkCommandBuffer commands) const;

 private:
  Result<VkImageView> add_image(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect);

  const Device& device_;
  std::optional<VkFormat> color_;
  Size size_;
  VkRenderPass pass_ = nullptr;
  VkFramebuffer framebuffer_ = nullptr;
  std::vector<VkImageView> views_;
  Cleanup lasting_;
  Cleanup sized_;
};

/// Sets the viewport and the scissor.
void draw_within(VkCommandBuffer commands, VkOffset2D corner, Size size);

}  // namespace cairn::gpu
