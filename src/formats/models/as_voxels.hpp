#pragma once

#include "base/error.hpp"
#include "formats/formats.hpp"
#include "voxelize/triangles.hpp"

namespace cairn {

/// For all the pictures of one model together: as many as four of 16,384 a side.
inline constexpr std::int64_t kMaxModelPixels = std::int64_t{1} << 30;

/// It counts in `skipped` what it leaves out.
using MeshReader = Result<TriangleMesh> (*)(Bytes, const Reading&, std::map<std::string, std::uint64_t>& skipped);

inline Result<WorldState> read_as_voxels(MeshReader read, Bytes bytes, const Reading& reading) {
  CAIRN_TRY(voxelizer::check_mesh_options(reading.options.voxelize));
  std::map<std::string, std::uint64_t> skipped;
  CAIRN_ASSIGN(TriangleMesh mesh, read(bytes, reading, skipped));
  CAIRN_ASSIGN(WorldState state, voxelizer::voxelize(std::move(mesh), reading.options));
  state.source.skipped = std::move(skipped);
  return state;
}

}  // namespace cairn
