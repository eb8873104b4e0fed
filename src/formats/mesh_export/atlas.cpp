#include "formats/mesh_export/atlas.hpp"

#include <bit>

#include "world/voxel.hpp"

namespace cairn {

Atlas::Atlas(std::size_t texels) {
  constexpr int kNarrowest = 2 * kChunkSize;
  int& width = image_.size.width = kNarrowest;
  while (static_cast<std::size_t>(width) * width * 2 < texels) width *= 2;
}

glm::ivec2 Atlas::allocate(int width, int height) {
  glm::ivec2 place = shelves_[height].value_or(glm::ivec2(image_.size.width, 0));
  if (place.x + width > image_.size.width) {
    place = {0, image_.size.height};
    image_.size.height += height;
    image_.pixels.resize(static_cast<std::size_t>(image_.size.width) * image_.size.height);
  }
  shelves_[height] = place + glm::ivec2(width, 0);
  return place;
}

void Atlas::set(glm::ivec2 place, Color color) {
  image_.pixels[static_cast<std::size_t>(place.y) * image_.size.width + place.x] = {color.r, color.g, color.b};
}

Atlas::Corners Atlas::add(Color color) {
  const auto [known, added] = plain_.try_emplace(Voxel::colored(color).bits());
  if (added) {
    const glm::ivec2 place = allocate(1, 1);
    set(place, color);
    known->second = glm::vec2(place) + 0.5f;
  }
  return {known->second, known->second, known->second, known->second};
}

Atlas::Corners Atlas::add(std::span<const Color> colors, int width) {
  if (std::ranges::count(colors, colors.front()) == std::ssize(colors)) return add(colors.front());
  const int height = static_cast<int>(colors.size()) / width;
  // Tall pieces are transposed, so that fewer tall shelves are needed.
  const glm::ivec2 along = height > width ? glm::ivec2(0, 1) : glm::ivec2(1, 0);
  const glm::ivec2 across = 1 - along;
  const glm::ivec2 first = allocate(std::max(width, height) + 2, std::min(width, height) + 2) + 1;
  for (int v = -1; v <= height; ++v) {
    for (int u = -1; u <= width; ++u) {
      set(first + u * along + v * across, colors[std::clamp(v, 0, height - 1) * width + std::clamp(u, 0, width - 1)]);
    }
  }
  return {first, first + width * along, first + height * across, first + width * along + height * across};
}

Image Atlas::finish() && {
  if (image_.pixels.empty()) return {};
  image_.size.height = static_cast<int>(std::bit_ceil(static_cast<unsigned>(image_.size.height)));
  image_.pixels.resize(static_cast<std::size_t>(image_.size.width) * image_.size.height);
  return std::move(image_);
}

}  // namespace cairn
