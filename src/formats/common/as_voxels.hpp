#pragma once

#include "formats/formats.hpp"

namespace cairn {

/// Reads a file as a mesh whose indices are all in range. It counts what it leaves out in `skipped`.
using MeshReader = Result<TriangleMesh> (*)(Bytes, const Reading&, Losses& skipped);

Result<WorldState> read_as_voxels(MeshReader read, Bytes bytes, const Reading& reading);

/// Makes a material emit `light`, which is linear. A voxel emits only a multiple of its own colour, so a grey surface
/// takes the colour of a brighter light. Any other mismatch is counted in `skipped`.
void set_emission(TriangleMesh::Material& material, glm::vec3 light, Losses& skipped);

/// Counts the images that could not be read, and warns of them. `problems` has the cause for each.
void report_missing_images(const std::vector<std::string>& problems, const Reading& reading, Losses& skipped);

/// A reader calls these to charge the budget before it adds triangles or vertices to its mesh.
Result<void> budget_triangles(std::uint64_t count, ResourceBudget& budget);
Result<void> budget_vertices(std::uint64_t count, ResourceBudget& budget);

}  // namespace cairn
