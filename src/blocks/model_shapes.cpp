#include "blocks/model_shapes.hpp"

#include <glm/common.hpp>

namespace cairn {
namespace {

/// Returns the fallback texture of plants: blades that fan out from the ground.
const Texture& tuft() {
  static const Texture texture = [] {
    constexpr int kSide = 16;
    struct Blade {
      int foot;
      int tip;
      int height;
    };
    Image image{{kSide, kSide}, std::vector(std::size_t{kSide} * kSide, Pixel{255, 255, 255, 0})};
    for (const Blade blade : {Blade{3, 0, 10}, {5, 4, 14}, {7, 8, 16}, {10, 11, 12}, {12, 15, 13}}) {
      for (int y = 0; y < blade.height; ++y) {
        const int x = blade.foot + (blade.tip - blade.foot) * y / blade.height;
        const int width = 4 * y < 3 * blade.height ? 2 : 1;
        std::fill_n(&image.pixels[(kSide - 1 - y) * kSide + x], width, Pixel{255, 255, 255, 255});
      }
    }
    return Texture("cairn:tuft", std::move(image));
  }();
  return texture;
}

void add_cross(float height, std::vector<ModelQuad>& quads) {
  constexpr float kNear = 0.05f;
  constexpr float kFar = 1 - kNear;
  for (const glm::vec2 from : {glm::vec2(kNear, kNear), {kFar, kNear}, {kFar, kFar}, {kNear, kFar}}) {
    const glm::vec2 to = 1.0f - from;
    // A plane's two sides must have their holes in the same places.
    const float u = from.x == kNear ? 0 : 1;
    quads.push_back(
        {.corners = {{{from.x, height, from.y}, {from.x, 0, from.y}, {to.x, 0, to.y}, {to.x, height, to.y}}},
         .uvs = {{{u, 0}, {u, 1}, {1 - u, 1}, {1 - u, 0}}},
         .texture = &tuft(),
         .shaded = false});
  }
}

/// Whether `other` lies against the whole of one side of `box`.
bool buries(const BlockBox& other, const BlockBox& box, int side) {
  const int axis = side / 2;
  const int beyond = side % 2 == 0 ? box.min[axis] - 1 : box.max[axis];
  const auto spans = [&](int along) {
    return other.min[along] <= box.min[along] && other.max[along] >= box.max[along];
  };
  return other.min[axis] <= beyond && beyond < other.max[axis] && spans(kAxisU[axis]) && spans(kAxisV[axis]);
}

}  // namespace

BlockModel built_in_model(const BlockTraits& traits, Color color, std::uint8_t opacity) {
  const auto in_cells = [](const std::array<int, 3>& at) { return glm::vec3(at[0], at[1], at[2]) / 16.0f; };
  std::vector<ModelQuad> quads;
  if (traits.cross_height > 0) add_cross(static_cast<float>(traits.cross_height) / 16, quads);
  for (const BlockBox& box : traits.boxes) {
    for (int side = 0; side < 6; ++side) {
      if (std::ranges::any_of(traits.boxes, [&](const BlockBox& other) { return buries(other, box, side); })) continue;
      quads.push_back(side_of_box(in_cells(box.min), in_cells(box.max), static_cast<Face>(side)));
    }
  }
  for (ModelQuad& quad : quads) {
    quad.color = color;
    quad.opacity = opacity;
  }
  return BlockModel(std::move(quads));
}

BlockModel textured_cube(const Texture& texture, Color tint) {
  std::vector<ModelQuad> quads(6);
  for (int side = 0; side < 6; ++side) {
    quads[side] = side_of_box(glm::vec3(0), glm::vec3(1), static_cast<Face>(side));
    quads[side].texture = &texture;
    quads[side].color = tint;
  }
  return BlockModel(std::move(quads));
}

Color model_tint(const BlockState& state, const BlockTraits& traits, Color biome) {
  struct FixedTint {
    std::string_view names;
    Color color;
  };
  constexpr auto kFixedTints = std::to_array<FixedTint>({
      {"birch_leaves", {0x80, 0xA7, 0x55}},
      {"spruce_leaves", {0x61, 0x99, 0x61}},
      {"lily_pad", {0x20, 0x80, 0x30}},
      {"attached_*", {0xE0, 0xC7, 0x1C}},
      {"leaf_litter", {0xA3, 0x75, 0x46}},
      {"pink_petals wildflowers potted_fern", BiomeTints{}.grass},
      {"water_cauldron", BiomeTints{}.water},
  });
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  if (const FixedTint* fixed = first_match(kFixedTints, state.path())) return fixed->color;
  if (state.path() == "redstone_wire") return {byte(90 + 11 * state.number("power", 0, 15)), 0, 0};
  if (matches("melon_stem pumpkin_stem", state.path())) {
    const int age = state.number("age", 0, 7);
    return {byte(32 * age), byte(255 - 8 * age), byte(4 * age)};
  }
  return traits.tint == Tint::none ? Color{255, 255, 255} : biome;
}

}  // namespace cairn
