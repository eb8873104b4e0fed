#pragma once

// Writes the files that the readers are tested on, with no code of the library's.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cairn/io.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// The values' bytes, one after another.
template <typename... T>
std::string raw(const T&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

std::string octets(std::initializer_list<int> values);
std::string repeated(const std::string& bytes, int times);

/// `file` with `bytes` written over it at `offset`.
inline std::string patched(std::string file, std::size_t offset, const std::string& bytes) {
  return file.replace(offset, bytes.size(), bytes);
}

std::string gzipped(const std::string& bytes);

/// Cells in a file's own axes, each with a palette index. Formats of true colours store `shade(index)`.
using IndexedCells = std::map<Vec3i, int, CellOrder>;

constexpr Color shade(int index) {
  return {static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(index >> 8), 200};
}

/// `faces` gives a voxel's face bits.
std::string kv6_file(Vec3i size, const IndexedCells& cells, const std::function<int(Vec3i)>& faces);

/// Entry i of the palette is (i % 64, i / 64, 63).
std::string kvx_file(Vec3i size, const IndexedCells& cells, int levels = 1);

std::string voxlap_header(int width, int depth, Vec3d eye = {0, 0, 0}, Vec3d forward = {0, 0, 0});

std::string npy_file(const std::string& dict, const std::string& data, int version = 1);
std::string npy_dict(const std::string& shape, const std::string& type = "|u1", bool fortran = false);

using VoxPairs = std::map<std::string, std::string>;

std::string vox_file(const std::string& chunks, int version = 150);
std::string vox_chunk(const std::string& tag, const std::string& content);
std::string vox_dict(const VoxPairs& pairs);
std::string vox_model(Vec3i size, const IndexedCells& cells);
std::string vox_transform(int id, int child, const std::vector<VoxPairs>& frames = {{}},
                          const VoxPairs& attributes = {}, int layer = -1);
std::string vox_group(int id, const std::vector<int>& children);
std::string vox_shape(int id, int model);

Result<World> world_from(const std::string& file);
Snapshot snapshot_from(const std::string& file);

/// The full-detail voxels.
VoxelModel voxels_of(const Snapshot& snapshot);

/// The cells of a file of palette materials, in Cairn's axes.
IndexedCells indices_in(const std::string& file);

}  // namespace cairn
