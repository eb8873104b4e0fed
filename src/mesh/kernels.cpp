// Highway compiles the kernels for each target, and picks one at run time.

#include "mesh/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/kernels.cpp"
#include <hwy/foreach_target.h>

#include "mesh/culling-inl.hpp"
#include "mesh/merging-inl.hpp"
#include "mesh/values-inl.hpp"

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(read_layer_kernel);
HWY_EXPORT(find_faces_kernel);
HWY_EXPORT(hide_side_kernel);
HWY_EXPORT(gather_bricks_kernel);
HWY_EXPORT(read_values_kernel);
HWY_EXPORT(compare_values_kernel);
HWY_EXPORT(merge_faces_kernel);
HWY_EXPORT(paint_quads_kernel);

bool read_layer(const Chunk& chunk, Layer layer, Columns& cells) {
  return HWY_DYNAMIC_DISPATCH(read_layer_kernel)(chunk, layer, cells);
}

void find_faces(const Columns& drawn, const Columns& opaque, FaceColumns& faces) {
  HWY_DYNAMIC_DISPATCH(find_faces_kernel)(drawn, opaque, faces);
}

std::uint64_t hide_side(Columns& faces, Face side, const Chunk& beyond) {
  return HWY_DYNAMIC_DISPATCH(hide_side_kernel)(faces, side, beyond);
}

void gather_bricks(std::span<const Columns> sets, BrickCells& cells) {
  HWY_DYNAMIC_DISPATCH(gather_bricks_kernel)(sets, cells);
}

std::uint64_t read_values(const Chunk& chunk, const BrickCells& cells, CellValues& values) {
  return HWY_DYNAMIC_DISPATCH(read_values_kernel)(chunk, cells, values);
}

void compare_values(const CellValues& values, const BrickCells& cells, AxisColumns& equal) {
  HWY_DYNAMIC_DISPATCH(compare_values_kernel)(values, cells, equal);
}

void paint_quads(std::span<const std::uint32_t> places, const CellValues& values, bool translucent, Quad* quads) {
  HWY_DYNAMIC_DISPATCH(paint_quads_kernel)(places, values, translucent, quads);
}

std::span<const std::uint32_t> merge_faces(const Columns& faces, Face face, const AxisColumns* mergeable,
                                           MergeScratch& scratch) {
  return HWY_DYNAMIC_DISPATCH(merge_faces_kernel)(faces, face, mergeable, scratch);
}

}  // namespace cairn
#endif
