#include "gpu/raster_target.hpp"

#include <array>

namespace cairn::gpu {
namespace {

constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;

VkExtent2D extent_of(Size size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
}

}  // namespace

Result<void> RasterTarget::start() {
  const auto attachment = [](VkFormat format) {
    return VkAttachmentDescription{.format = format,
                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                   .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                   .finalLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  };
  const std::array attachments{attachment(kDepthFormat), attachment(color_.value_or(kDepthFormat))};
  const VkAttachmentReference depth{0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
  const VkAttachmentReference color{1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{
      .colorAttachmentCount = color_ ? 1u : 0u, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};
  constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  const std::array<VkSubpassDependency, 2> order{{{VK_SUBPASS_EXTERNAL, 0, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                                   VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, kAnyAccess, kAnyAccess},
                                                  {0, VK_SUBPASS_EXTERNAL, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
                                                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, kAnyAccess, kAnyAccess}}};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = 1 + subpass.colorAttachmentCount,
                                    .pAttachments = attachments.data(),
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass,
                                    .dependencyCount = order.size(),
                                    .pDependencies = order.data()};
  CAIRN_ASSIGN(pass_, device_.make(vkCreateRenderPass, vkDestroyRenderPass, info, lasting_));
  return {};
}

Result<VkPipeline> RasterTarget::pipeline(const Stages& stages, VkPipelineLayout layout) {
  const VkSpecializationMapEntry entry{0, 0, 4};
  const VkSpecializationInfo constant{1, &entry, 4, &stages.constant};
  Cleanup scratch;
  CAIRN_ASSIGN(VkShaderModule vertex, device_.shader(stages.vertex, scratch));
  CAIRN_ASSIGN(VkShaderModule fragment, device_.shader(stages.fragment, scratch));
  constexpr auto kStage = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  const std::array<VkPipelineShaderStageCreateInfo, 2> shaders{
      {{kStage, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex, "main", &constant},
       {kStage, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment, "main", &constant}}};
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = stages.topology};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .cullMode = VK_CULL_MODE_BACK_BIT,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = VK_TRUE,
                                                    .depthWriteEnable = stages.writes ? VK_TRUE : VK_FALSE,
                                                    .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
  const VkPipelineColorBlendAttachmentState channels{.colorWriteMask = stages.writes ? 15u : 0u};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = color_ ? 1u : 0u,
                                                  .pAttachments = &channels};
  constexpr std::array kDynamic{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = kDynamic.size(),
                                                 .pDynamicStates = kDynamic.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = 2,
                                          .pStages = shaders.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout,
                                          .renderPass = pass_};
  VkPipeline made = nullptr;
  CAIRN_TRY(check(vkCreateGraphicsPipelines(device_.handle, nullptr, 1, &info, nullptr, &made), "compile a shader"));
  lasting_.add([made, device = device_.handle] { vkDestroyPipeline(device, made, nullptr); });
  return made;
}

Result<VkImageView> RasterTarget::add_image(VkFormat format, VkImageUsageFlags usage, VkImageAspectFlags aspect) {
  CAIRN_ASSIGN(VkImage image, device_.image(format, size_, usage | VK_IMAGE_USAGE_SAMPLED_BIT, sized_));
  const VkImageViewCreateInfo whole{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                    .image = image,
                                    .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                    .format = format,
                                    .subresourceRange = {aspect, 0, 1, 0, 1}};
  return device_.make(vkCreateImageView, vkDestroyImageView, whole, sized_);
}

Result<void> RasterTarget::resize(Size size) {
  sized_.run();
  size_ = size;
  views_.resize(color_ ? 2 : 1);
  CAIRN_ASSIGN(views_[0],
               add_image(kDepthFormat, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_ASPECT_DEPTH_BIT));
  if (color_) {
    CAIRN_ASSIGN(views_[1], add_image(*color_, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_IMAGE_ASPECT_COLOR_BIT));
  }
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = pass_,
                                     .attachmentCount = static_cast<std::uint32_t>(views_.size()),
                                     .pAttachments = views_.data(),
                                     .width = extent_of(size).width,
                                     .height = extent_of(size).height,
                                     .layers = 1};
  CAIRN_ASSIGN(framebuffer_, device_.make(vkCreateFramebuffer, vkDestroyFramebuffer, info, sized_));
  return {};
}

void RasterTarget::begin(VkCommandBuffer commands) const {
  const std::array<VkClearValue, 2> zeros{};
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass_,
                                   .framebuffer = framebuffer_,
                                   .renderArea = {{0, 0}, extent_of(size_)},
                                   .clearValueCount = static_cast<std::uint32_t>(views_.size()),
                                   .pClearValues = zeros.data()};
  vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void draw_within(VkCommandBuffer commands, VkOffset2D corner, Size size) {
  const auto real = [](int value) { return static_cast<float>(value); };
  const VkViewport viewport{real(corner.x), real(corner.y), real(size.width), real(size.height), 0, 1};
  const VkRect2D scissor{corner, extent_of(size)};
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &scissor);
}

}  // namespace cairn::gpu
