#include "trace/surface.hpp"

namespace cairn {
namespace {

/// A brick as eight planes across each axis, each in the bit order of a patch.
using Slices = std::array<std::array<std::uint64_t, kBrickSize>, 3>;

Slices slices_of(const Brick& brick) {
  const auto across_z = brick.mask(Layer::visible).words;
  if (brick.is_uniform()) return {across_z, across_z, across_z};
  auto x_fastest = across_z;
  for (std::uint64_t& word : x_fastest) word = transpose_bits(word);
  return {transpose_bytes(across_z), transpose_bytes(x_fastest), across_z};
}

Patch make_patch(std::uint64_t faces, Face face, Vec3i corner, int slice) {
  Patch patch{.faces = faces, .face = face};
  const auto span = [&](int axis, int low, int high) {
    patch.planes[axis] = static_cast<std::uint8_t>(corner[axis] + low);
    patch.planes[axis + 3] = static_cast<std::uint8_t>(corner[axis] + high);
  };
  const int plane = slice + static_cast<int>(face) % 2;
  const std::uint8_t us = fold_bytes(faces);
  span(patch.axis(), plane, plane);
  span(kAxisU[patch.axis()], std::countr_zero(us), kBrickSize - std::countl_zero(us));
  span(kAxisV[patch.axis()], std::countr_zero(faces) / 8, kBrickSize - std::countl_zero(faces) / 8);
  return patch;
}

/// Appends the patches of one brick that look the way of `face`.
void add_patches(const std::array<Slices, kChildren>& slices, int brick, Face face, std::vector<Patch>& patches) {
  const int axis = static_cast<int>(face) / 2;
  const int step = normal(face)[axis];
  const Vec3i position = child_position(brick);
  const auto& own = slices[brick][axis];

  // The brick's slices, between the neighbours' nearest ones.
  std::array<std::uint64_t, kBrickSize + 2> cover{};
  std::ranges::copy(own, cover.begin() + 1);
  if (const int next = position[axis] + step; next >= 0 && next < 4) {
    const auto& beyond = slices[child_number(position + normal(face))][axis];
    cover.front() = beyond.back();
    cover.back() = beyond.front();
  }

  std::array<std::uint64_t, kBrickSize> faces;
  unsigned exposed = 0;
  for (int slice = 0; slice < kBrickSize; ++slice) {
    faces[slice] = own[slice] & ~cover[slice + 1 + step];
    exposed |= (faces[slice] != 0 ? 1u : 0u) << slice;
  }
  for_each_bit(exposed,
               [&](int slice) { patches.push_back(make_patch(faces[slice], face, position * kBrickSize, slice)); });
}

}  // namespace

ChunkSurface::ChunkSurface(const Chunk& chunk) {
  std::array<Slices, kChildren> slices;
  for (int brick = 0; brick < kChildren; ++brick) slices[brick] = slices_of(chunk.brick(brick));

  constexpr std::size_t kUsualPatches = 512;
  patches.reserve(kUsualPatches);
  for (int brick = 0; brick < kChildren; ++brick) {
    if (chunk.brick(brick).is_air()) continue;
    BrickPatches& own = brick_patches[brick];
    own.first = static_cast<std::uint16_t>(patches.size());
    for (int face = 0; face < 6; ++face) {
      add_patches(slices, brick, static_cast<Face>(face), patches);
      own.starts[face + 1] = static_cast<std::uint8_t>(patches.size() - own.first);
    }
    if (own.starts.back() == 0) continue;

    bricks |= std::uint64_t{1} << brick;
    Planes<std::uint8_t> around = patches.back().planes;
    for (const Patch& patch : std::span(patches).subspan(own.first)) {
      for (int axis = 0; axis < 3; ++axis) {
        around[axis] = std::min(around[axis], patch.planes[axis]);
        around[axis + 3] = std::max(around[axis + 3], patch.planes[axis + 3]);
      }
    }
    for (int plane = 0; plane < 6; ++plane) brick_planes[plane][brick] = around[plane];
  }
  patches.shrink_to_fit();
}

}  // namespace cairn
