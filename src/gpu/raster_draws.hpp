#pragma once

#include "gpu/backend.hpp"
#include "gpu/raster_view.hpp"

namespace cairn::gpu {

/// One chunk in one space, as shaders/raster.glsl has it.
struct RasterChunk {
  glm::vec3 corner{};  ///< From its space's anchor: for the world, the camera.
  std::uint32_t tier = 0;
  Vec3i first_cell{};
  std::uint32_t space = 0;
  std::uint32_t paints = 0;
};

/// The chunks of a frame, and for any view the indirect draws of them. A draw's instances are quads, by their places in
/// the heap, and its first vertex is four times its chunk's number.
class RasterDraws {
 public:
  explicit RasterDraws(std::span<const ShownSpace> spaces);

  std::span<const RasterChunk> chunks() const { return chunks_; }

  enum class Pass : std::uint8_t { shadow, opaque, clear };

  /// Appends, nearest first, the groups of the chunks in `view` that can face it.
  void add(const RasterView& view, Pass pass, std::vector<VkDrawIndirectCommand>& draws) const;

 private:
  struct Shown {
    const Place* place;
    unsigned seams;  ///< A bit for each `Face` beyond which another tier is shown.
    glm::vec3 low;   ///< Around its voxels, as `RasterChunk::corner` is.
    glm::vec3 high;
    glm::vec3 centre;  ///< Of a sphere around them, in frame space.
    float radius;
  };

  using Around = std::array<const Place*, 6>;

  void visit(const Place& place, const Around& around, std::uint32_t space);
  void add_leaf(const Place& place, const Around& around, std::uint32_t space);

  std::span<const ShownSpace> spaces_;
  glm::mat3 to_frame_{1};  // Of the space that is being visited.
  std::vector<RasterChunk> chunks_;
  std::vector<Shown> shown_;
};

}  // namespace cairn::gpu
