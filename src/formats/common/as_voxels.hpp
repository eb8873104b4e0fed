#pragma once

#include "formats/formats.hpp"

namespace cairn {

/// It counts in `skipped` what it leaves out. Its mesh's indices are all in range.
using MeshReader = Result<TriangleMesh> (*)(Bytes, const Reading&, Losses& skipped);

Result<WorldState> read_as_voxels(MeshReader read, Bytes bytes, const Reading& reading);

/// Makes a material give off `light`, which is linear. A voxel gives off only a multiple of its own colour, so a grey
/// surface takes the colour of a brighter light. Any other mismatch is counted.
void set_emission(TriangleMesh::Material& material, glm::vec3 light, Losses& skipped);

/// Counts the pictures that could not be read, each of which has its cause in `problems`, and warns of them.
void report_missing_images(const std::vector<std::string>& problems, const Reading& reading, Losses& skipped);

/// Before a reader adds them to its mesh.
Result<void> budget_triangles(std::uint64_t count, ResourceBudget& budget);
Result<void> budget_vertices(std::uint64_t count, ResourceBudget& budget);

}  // namespace cairn
