#include "gpu/far_filter_pass.hpp"

#include "gpu/backend.hpp"

namespace cairn::gpu {
namespace {

constexpr std::initializer_list<std::uint32_t> kFarFilterShader{
#include "far_filter.comp.inc"
};

struct FarFilterArguments {
  glsl::WordPointer heap;
  glsl::FarFilterRows job;
};

}  // namespace

Result<void> FarFilterPass::reserve(Size image, const Band& band) {
  if (pipeline_ == nullptr) {
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(FarFilterArguments)};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &range};
    CAIRN_ASSIGN(layout_, device_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, info, cleanup_));
    CAIRN_ASSIGN(pipeline_, device_.compute_pipeline(kFarFilterShader, layout_, {}, cleanup_));
  }
  size_ = image;
  band_rows_ = band.rows;
  const std::size_t words = FreeList::rounded(std::size_t{kScratchWords} * (band.rows + kKeptRows) * image.width);
  if (drawn_.words == words) return {};
  release();
  CAIRN_ASSIGN(drawn_, heap_.allocate(words));
  return {};
}

std::uint32_t FarFilterPass::row_at(int layer, int row) const {
  return drawn_.at + static_cast<std::uint32_t>((layer * (band_rows_ + kKeptRows) + row) * size_.width);
}

Band FarFilterPass::to_draw(Band band) const {
  band.pixels = row_at(0, kKeptRows);
  band.tiers = row_at(1, kKeptRows);
  return band;
}

Band FarFilterPass::finished(Band band) const {
  const int end = band.first_row + band.rows;
  band.first_row = std::max(band.first_row - 1, 0);
  band.rows = (end == size_.height ? end : end - 1) - band.first_row;
  return band;
}

void FarFilterPass::record(VkCommandBuffer commands, const Band& band) const {
  const Band written = finished(band);
  const FarFilterArguments arguments{heap_.address(),
                                     {.size = {size_.width, size_.height},
                                      .first_row = written.first_row,
                                      .rows = written.rows,
                                      .filtered = band.pixels,
                                      .first_drawn_row = band.first_row - kKeptRows,
                                      .pixels = row_at(0, 0),
                                      .tiers = row_at(1, 0),
                                      .weight = kFarFilterWeight}};
  barrier(commands);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof arguments, &arguments);
  dispatch_over(commands, size_.width, written);
  for (int row = 0; row < kKeptRows && band.first_row + band.rows < size_.height; ++row) {
    const auto copy_of = [&](int layer) {
      return VkBufferCopy{VkDeviceSize{4} * row_at(layer, band.rows + row), VkDeviceSize{4} * row_at(layer, row),
                          VkDeviceSize{4} * size_.width};
    };
    const std::array copies{copy_of(0), copy_of(1)};
    barrier(commands);
    vkCmdCopyBuffer(commands, heap_.buffer(), heap_.buffer(), 2, copies.data());
  }
}

}  // namespace cairn::gpu
