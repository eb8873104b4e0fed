#include "mesh/occlusion.hpp"

namespace cairn {

void Occlusion::read(const Neighborhood& around) {
  opaque_.fill(0);
  for (int level = -1; level <= 1; ++level) {
    const auto add = [&](int x, int z, std::uint64_t column) {
      opaque_[(z + 1) * kPitch + x + 1] |= level < 0 ? column >> 31 : column << (1 + kChunkSize * level);
    };
    read_layer(around.at({0, level, 0}), Layer::opaque, layer_);
    for (int z = 0; z < kChunkSize; ++z) {
      for (int x = 0; x < kChunkSize; ++x) add(x, z, layer_[column_number(x, z)]);
    }
    for (int z = -1; z <= kChunkSize; ++z) {
      const int step = z < 0 || z == kChunkSize ? 1 : kChunkSize + 1;
      for (int x = -1; x <= kChunkSize; x += step) {
        add(x, z, around.at({x >> kChunkShift, level, z >> kChunkShift}).column(x, z, Layer::opaque));
      }
    }
  }
}

Occlusion::Ring Occlusion::ring_of(Face face) {
  Ring ring;
  for (int i = 0; i < 9; ++i) {
    Vec3i step = normal(face) + 1;
    step[width_axis(face)] = i % 3;
    step[height_axis(face)] = i / 3;
    ring[i] = {step.z * kPitch + step.x, step.y};
  }
  return ring;
}

inline std::array<Occlusion::Shades, 4> Occlusion::corners(int column, const Ring& ring) const {
  const int first = column / kChunkSize * kPitch + column % kChunkSize;
  const auto at = [&](int i) { return static_cast<std::uint32_t>(opaque_[first + ring[i].first] >> ring[i].second); };
  // Two sides give 3, and otherwise each of the three cells gives 1.
  const auto shades = [](std::uint32_t a, std::uint32_t b, std::uint32_t between) {
    return Shades{(a & b) | (a ^ b ^ between), (a & b) | ((a | b) & between)};
  };
  return {shades(at(3), at(1), at(0)), shades(at(5), at(1), at(2)), shades(at(3), at(7), at(6)),
          shades(at(5), at(7), at(8))};
}

const AxisColumns& Occlusion::narrow(const Columns& faces, Face face, const AxisColumns* mergeable) {
  const Ring ring = ring_of(face);
  const auto differ = [](Shades a, Shades b) { return (a.low ^ b.low) | (a.high ^ b.high); };
  for (int column = 0; column < kChunkColumns; ++column) {
    if (faces[column] == 0) continue;
    const auto shades = corners(column, ring);
    mergeable_[width_axis(face)][column] = ~(differ(shades[0], shades[1]) | differ(shades[2], shades[3]));
    mergeable_[height_axis(face)][column] = ~(differ(shades[0], shades[2]) | differ(shades[1], shades[3]));
  }
  // Faces that touch share two corners, so if each is even along an axis, they are equal.
  for (const int axis : {width_axis(face), height_axis(face)}) {
    Columns& even = mergeable_[axis];
    const int step = kColumnStrides[axis];
    const int shift = axis == 1 ? 1 : 0;
    for (int column = 0; column < kChunkColumns; ++column) even[column] &= even[column + step] >> shift;
    if (mergeable == nullptr) continue;
    for (int column = 0; column < kChunkColumns; ++column) even[column] &= (*mergeable)[axis][column];
  }
  return mergeable_;
}

void Occlusion::shade(std::span<Quad> quads, Face face) const {
  const Ring ring = ring_of(face);
  for (Quad& quad : quads) {
    const Vec3i cell = quad.cell();
    int shift = 24;
    for (const Shades shades : corners(column_number(cell.x, cell.z), ring)) {
      quad.look |= ((shades.low >> cell.y & 1) | (shades.high >> cell.y & 1) << 1) << shift;
      shift += 2;
    }
  }
}

}  // namespace cairn
