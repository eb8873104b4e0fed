// Finds the faces of a chunk that touch nothing opaque. Compiled once for each target.

#if defined(CAIRN_MESH_CULLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_MESH_CULLING_INL
#undef CAIRN_MESH_CULLING_INL
#else
#define CAIRN_MESH_CULLING_INL
#endif

#include "mesh/words-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE::inline meshing {

/// Removes the faces on one `side` that touch `mask`, which belongs to the neighbour's brick with this number.
HWY_INLINE void hide_behind(Columns& faces, Face side, int number, const std::uint64_t* mask) {
  const int axis = static_cast<int>(side) / 2;
  const bool upper = static_cast<int>(side) % 2 == 1;
  const int own = upper ? kChunkSize - 1 : 0;
  const int theirs = upper ? 0 : kBrickSize - 1;
  const Vec3i corner = child_position(number) * kBrickSize;
  if (axis == 0) {
    for (int z = 0; z < kBrickSize; ++z) {
      faces[column_number(own, corner.z + z)] &=
          ~((static_cast<std::uint32_t>(mask[z] >> 8 * theirs) & 0xFF) << corner.y);
    }
  } else if (axis == 1) {
    for (int at = 0; at < 64; at += kLanes) {
      const Words hidden = upper ? hn::ShiftLeft<31>(widen(mask, at)) : hn::ShiftRight<7>(widen(mask, at));
      store(without(load(faces, column_of(number, at)), hidden), faces, column_of(number, at));
    }
  } else {
    for (int x = 0; x < kBrickSize; x += kLanes) {
      const int at = column_number(corner.x + x, own);
      store(without(load(faces, at), hn::ShiftLeftSame(widen(mask, 8 * theirs + x), corner.y)), faces, at);
    }
  }
}

inline bool read_layer_kernel(const Chunk& chunk, Layer layer, Columns& cells) {
  bool mixed = false;
  for (int stack = 0; stack < 16; ++stack) {
    std::array<const std::uint64_t*, 4> masks{};
    for (int y = 0; y < 4; ++y) {
      const Brick brick = chunk.brick(16 * y + stack);
      masks[y] = brick.words(layer);
      mixed |= brick.words(Layer::visible) != brick.words(Layer::opaque);
    }
    for (int at = 0; at < 64; at += kLanes) {
      store(widen(masks[0], at) | hn::ShiftLeft<8>(widen(masks[1], at)) | hn::ShiftLeft<16>(widen(masks[2], at)) |
                hn::ShiftLeft<24>(widen(masks[3], at)),
            cells, column_of(stack, at));
    }
  }
  return mixed;
}

inline void find_faces_kernel(const Columns& drawn, const Columns& opaque, FaceColumns& faces) {
  for (int row = 0; row < kChunkColumns; row += kChunkSize) {
    for (int x = 0; x < kChunkSize; x += kLanes) {
      const int at = row + x;
      const Words cells = load(drawn, at);
      store(without(cells, load(opaque, at - 1) & has_neighbor(x, -1)), faces[0], at);
      store(without(cells, load(opaque, at + 1) & has_neighbor(x, 1)), faces[1], at);
      store(without(cells, hn::ShiftLeft<1>(load(opaque, at))), faces[2], at);
      store(without(cells, hn::ShiftRight<1>(load(opaque, at))), faces[3], at);
      store(without(cells, load(opaque, at - kChunkSize)), faces[4], at);
      store(without(cells, load(opaque, at + kChunkSize)), faces[5], at);
    }
  }
}

inline std::uint64_t hide_side_kernel(Columns& faces, Face side, const Chunk& beyond) {
  std::uint64_t mixed = 0;
  for (std::uint64_t left = beyond.is_air() ? 0 : bricks_touching(side); left != 0; left &= left - 1) {
    const int number = first_set_bit(left);
    const Brick brick = beyond.brick(number);
    if (brick.is_air()) continue;
    if (brick.words(Layer::opaque) != brick.words(Layer::visible)) mixed |= left & -left;
    hide_behind(faces, side, number, brick.words(Layer::opaque));
  }
  return mixed;
}

}  // namespace cairn::HWY_NAMESPACE::inline meshing
HWY_AFTER_NAMESPACE();

#endif
