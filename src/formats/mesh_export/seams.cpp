#include "formats/mesh_export/seams.hpp"

namespace cairn {

void Seams::add(Vec3i chunk, const ChunkMesh& mesh) {
  LatticePoints seen;
  for (const Quad quad : mesh.quads) {
    for (int corner = 0; corner < 4; ++corner) {
      const Vec3i point = quad.corner(corner);
      const Box touched{chunk_of(point - 1), chunk_of(point)};
      if (touched.min == touched.max || seen.has(point)) continue;
      seen.add(LatticePoints::number_of(point));
      for_each_cell(touched, [&](Vec3i step) {
        if (step != Vec3i(0)) handed_[chunk + step].push_back(LatticePoints::number_of(point - step * kChunkSize));
      });
    }
  }
}

LatticePoints Seams::corners(Vec3i chunk, const ChunkMesh& mesh) const {
  LatticePoints points;
  for (const Quad quad : mesh.quads) {
    for (int corner = 0; corner < 4; ++corner) points.add(LatticePoints::number_of(quad.corner(corner)));
  }
  if (const auto found = handed_.find(chunk); found != handed_.end()) {
    for (const std::uint16_t number : found->second) points.add(number);
  }
  return points;
}

void triangulate_outline(int count, int opposite, int first, std::vector<std::uint16_t>& indices) {
  const auto add = [&](int a, int b, int c) {
    for (const int point : {a, b, c}) indices.push_back(static_cast<std::uint16_t>(first + point));
  };
  // The two paths from one corner to the other share no side, so a triangle that joins them is not degenerate.
  int ahead = 1;
  int behind = count - 1;
  add(0, ahead, behind);
  while (behind - ahead > 2) {
    if (opposite - ahead >= behind - opposite) {
      add(ahead, ahead + 1, behind);
      ++ahead;
    } else {
      add(ahead, behind - 1, behind);
      --behind;
    }
  }
  add(ahead, opposite, behind);
}

}  // namespace cairn
