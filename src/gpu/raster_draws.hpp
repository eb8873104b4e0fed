#pragma once

#include "gpu/backend.hpp"
#include "gpu/raster_view.hpp"

namespace cairn::gpu {

using glsl::RasterChunk;

/// Lists the chunks of a frame, and builds the indirect draws for any view of them. A draw's instances are quads,
/// numbered by their addresses in the heap. Its first vertex is four times its chunk's number.
class RasterDraws {
 public:
  explicit RasterDraws(std::span<const ShownSpace> spaces);

  std::span<const RasterChunk> chunks() const { return chunks_; }

  enum class Pass : std::uint8_t { shadow, opaque, clear };

  /// Appends draws for the groups that pass frustum and back-face culling, nearest first.
  void add(const RasterView& view, Pass pass, std::vector<VkDrawIndirectCommand>& draws) const;

 private:
  struct Shown {
    const Place* place;
    unsigned seams;  ///< A bit for each `Face` beyond which another tier is shown.
    glm::vec3 low;   ///< The bounds of its voxels, in the coordinates of `RasterChunk::corner`.
    glm::vec3 high;
    glm::vec3 centre;  ///< The centre of their bounding sphere, in frame space.
    float radius;
  };

  using Around = std::array<const Place*, 6>;

  void visit(const Place& place, const Around& around, std::uint32_t space);
  void add_leaf(const Place& place, const Around& around, std::uint32_t space);

  std::span<const ShownSpace> spaces_;
  glm::mat3 to_frame_{1};  // This belongs to the space that is being visited.
  std::vector<RasterChunk> chunks_;
  std::vector<Shown> shown_;
};

}  // namespace cairn::gpu
