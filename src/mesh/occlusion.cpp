#include "mesh/occlusion.hpp"

namespace cairn {
namespace {

/// For each cell of a column, the shade of one corner of its face, as two bits.
struct CornerShades {
  std::uint32_t low;
  std::uint32_t high;

  constexpr std::uint32_t differ(CornerShades other) const { return (low ^ other.low) | (high ^ other.high); }
};

/// `at(i)` gives cell i of the 3x3 in front of the faces. A corner with both side cells opaque has shade 3. Otherwise
/// each of its three cells adds 1.
template <typename At>
constexpr std::array<CornerShades, 4> corner_shades(const At& at) {
  const auto shades = [](std::uint32_t a, std::uint32_t b, std::uint32_t between) {
    return CornerShades{(a & b) | (a ^ b ^ between), (a & b) | ((a | b) & between)};
  };
  return {shades(at(3), at(1), at(0)), shades(at(5), at(1), at(2)), shades(at(3), at(7), at(6)),
          shades(at(5), at(7), at(8))};
}

/// The top byte of `Quad::look`, for each mask of those nine cells.
constexpr auto kShadeBytes = [] {
  std::array<std::uint8_t, 512> bytes{};
  for (std::uint32_t cells = 0; cells < bytes.size(); ++cells) {
    const auto corners = corner_shades([&](int i) { return cells >> i & 1; });
    for (int i = 0; i < 4; ++i)
      bytes[cells] |= static_cast<std::uint8_t>((corners[i].low | corners[i].high << 1) << 2 * i);
  }
  return bytes;
}();

}  // namespace

void Occlusion::read(const Neighborhood& around) {
  for (const int level : {0, -1, 1}) {
    auto& words = opaque_[level + 1];
    read_layer(around.at({0, level, 0}), Layer::opaque, layer_);
    for (int z = 0; z < kChunkSize; ++z)
      std::copy_n(&layer_[column_number(0, z)], kChunkSize, &words[(z + 1) * kPitch + 1]);
    for (int z = -1; z <= kChunkSize; ++z) {
      const int step = z < 0 || z == kChunkSize ? 1 : kChunkSize + 1;
      for (int x = -1; x <= kChunkSize; x += step) {
        const Chunk& chunk = around.at({x >> kChunkShift, level, z >> kChunkShift});
        // Of the chunks below and above, only the nearest brick matters.
        const int y = level < 0 ? kChunkSize - kBrickSize : 0;
        words[(z + 1) * kPitch + x + 1] = level == 0
                                              ? chunk.column(x, z, Layer::opaque)
                                              : chunk.brick(brick_number({x, y, z})).column(x, z, Layer::opaque) << y;
      }
    }
  }
  for (std::size_t i = 0; i < opaque_[1].size(); ++i) {
    opaque_[0][i] = opaque_[1][i] << 1 | opaque_[0][i] >> 31;
    opaque_[2][i] = opaque_[1][i] >> 1 | opaque_[2][i] << 31;
  }
}

std::array<const std::uint32_t*, 9> Occlusion::ring_of(Face face) const {
  std::array<const std::uint32_t*, 9> ring{};
  for (int i = 0; i < 9; ++i) {
    Vec3i step = normal(face) + 1;
    step[width_axis(face)] = i % 3;
    step[height_axis(face)] = i / 3;
    ring[i] = &opaque_[step.y][step.z * kPitch + step.x];
  }
  return ring;
}

const AxisColumns& Occlusion::narrow(const Columns& faces, Face face, const AxisColumns* mergeable) {
  const auto ring = ring_of(face);
  for (int z = 0; z < kChunkSize; ++z) {
    std::uint32_t any = 0;
    for (int x = 0; x < kChunkSize; ++x) any |= faces[z * kChunkSize + x];
    if (any == 0) continue;
    std::array<std::array<std::uint32_t, kChunkSize>, 2> even;
    for (int x = 0; x < kChunkSize; ++x) {
      const auto shades = corner_shades([&](int i) { return ring[i][z * kPitch + x]; });
      even[0][x] = ~(shades[0].differ(shades[1]) | shades[2].differ(shades[3]));
      even[1][x] = ~(shades[0].differ(shades[2]) | shades[1].differ(shades[3]));
    }
    std::ranges::copy(even[0], &mergeable_[width_axis(face)][column_number(0, z)]);
    std::ranges::copy(even[1], &mergeable_[height_axis(face)][column_number(0, z)]);
  }
  // Adjacent faces share two corners, so if each is constant along an axis, they are equal.
  for (const int axis : {width_axis(face), height_axis(face)}) {
    Columns& even = mergeable_[axis];
    const int step = kColumnStrides[axis];
    const int shift = axis == 1 ? 1 : 0;
    const Columns& allowed = mergeable != nullptr ? (*mergeable)[axis] : faces;
    for (int column = 0; column < kChunkColumns; ++column)
      layer_[column] = even[column + step] >> shift & allowed[column];
    for (int column = 0; column < kChunkColumns; ++column) even[column] &= layer_[column];
  }
  return mergeable_;
}

void Occlusion::shade(std::span<Quad> quads, Face face) const {
  const auto ring = ring_of(face);
  for (Quad& quad : quads) {
    const Vec3i cell = quad.cell();
    const int column = cell.z * kPitch + cell.x;
    std::uint32_t cells = 0;
    for (const int i : {0, 1, 2, 3, 5, 6, 7, 8}) cells |= std::rotr(ring[i][column] & 1u << cell.y, -i);
    quad.look |= std::uint32_t{kShadeBytes[std::rotr(cells, cell.y)]} << 24;
  }
}

}  // namespace cairn
