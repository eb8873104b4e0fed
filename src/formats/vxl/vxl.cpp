// The two dialects of slab map: Ace of Spades, which has no header, and Voxlap.

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "formats/formats.hpp"
#include "formats/vxl/slabs.hpp"

namespace cairn {
namespace {

/// Returns nothing if the stored numbers are not a valid view.
std::optional<Camera> read_voxlap_camera(Cursor& input) {
  const auto read_vector = [&] {
    const auto stored = input.read<std::array<double, 3>>();
    return Vec3d(stored[0], -stored[2], stored[1]);
  };
  const Vec3d eye = read_vector() + Vec3d(0, kVoxlapHeight, 0);
  read_vector();  // Skip the right vector, which follows from the other two.
  const Vec3d up = -glm::normalize(read_vector());
  const Vec3d forward = glm::normalize(read_vector());

  // Both tests fail for numbers that are not finite.
  const bool in_reach = glm::length(eye) < std::numeric_limits<int>::max();
  const bool has_frame = glm::length(glm::cross(forward, up)) > 1e-3;
  if (!in_reach || !has_frame) return std::nullopt;
  // Voxlap's field of view is 90 degrees across a 4:3 image.
  return Camera{.eye = eye, .target = eye + forward, .up = up, .fov_degrees = glm::degrees(2 * std::atan(0.75))};
}

Result<WorldState> read_voxlap(Bytes bytes, const Reading& reading) {
  Cursor input(bytes);
  input.skip(sizeof kVoxlapSignature);
  const auto width = input.read<std::int32_t>();
  const auto depth = input.read<std::int32_t>();
  const std::optional<Camera> camera = read_voxlap_camera(input);
  if (input.overran()) return ends_inside("its Voxlap header", input);
  if (width < 1 || depth < 1)
    return fail(ErrorCode::damaged, "the Voxlap header gives a size of {} x {}", width, depth);
  CAIRN_ASSIGN(WorldState state, read_slabs(input, {.width = width, .depth = depth, .height = kVoxlapHeight}, reading));
  state.source.camera = camera;
  return state;
}

}  // namespace

Format voxlap_vxl_format() {
  return {.name = "voxlap-vxl",
          .recognize = [](Bytes bytes) { return Cursor(bytes).read<std::uint32_t>() == kVoxlapSignature; },
          .read = read_voxlap};
}

Format aos_vxl_format() {
  return {.name = "aos-vxl",
          .recognize = [](Bytes bytes) { return starts_with_slabs(bytes, SlabSize{}.height); },
          .read = [](Bytes bytes, const Reading& reading) { return read_slabs(Cursor(bytes), {}, reading); },
          .extension = ".vxl",
          .write = write_vxl,
          .zipped_extensions = ".vxl",
          .size_limit = [](Bytes /*start*/) { return kMaxBytesWithoutSignature; }};
}

}  // namespace cairn
