#include "blocks/material_table.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <limits>

#include "cairn/blocks.hpp"
#include "gpu/frame_layout-glsl.hpp"
#include "gpu/material_words.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

std::array<float, 4> values_of(const MaterialParameters& parameters) {
  return {parameters.emission, parameters.roughness, parameters.metalness, parameters.ior};
}

TEST(MaterialTable, TheCpuAndTheGpuGetTheSameUnroundedParameters) {
  const std::array materials{Material{.emission = 123.456f, .roughness = 0.3f, .metalness = 0.7f},
                             Material{.emission = std::numeric_limits<float>::quiet_NaN(), .roughness = 9},
                             must(block_material("water"))};
  const auto table = must(MaterialTable::make(materials, {}));
  EXPECT_EQ(values_of(table->of(0)), (std::array{123.456f, 0.3f, 0.7f, 1.5f}));
  EXPECT_EQ(values_of(table->of(1)), (std::array{0.0f, 1.0f, 0.0f, 1.5f}));
  EXPECT_EQ(table->of(2).ior, 1.333f);

  const std::vector<std::uint32_t> words = gpu::material_words(*table);
  for (std::uint32_t id = 0; id < materials.size(); ++id) {
    glsl::MaterialRecord record{};
    std::memcpy(&record, &words.at(words.at(std::size_t{2} * id)), sizeof record);
    EXPECT_EQ(values_of(record.parameters), values_of(table->of(id))) << id;
  }
}

}  // namespace
}  // namespace cairn
