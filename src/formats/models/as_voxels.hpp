#pragma once

#include "formats/formats.hpp"

namespace cairn {

/// It counts in `skipped` what it leaves out. Its mesh's indices are all in range.
using MeshReader = Result<TriangleMesh> (*)(Bytes, const Reading&, std::map<std::string, std::uint64_t>& skipped);

Result<WorldState> read_as_voxels(MeshReader read, Bytes bytes, const Reading& reading);

/// Before a reader adds them to its mesh.
Result<void> afford_triangles(std::uint64_t count, Allowance& allowance);
Result<void> afford_vertices(std::uint64_t count, Allowance& allowance);

}  // namespace cairn
