#pragma once

// Reads back what Cairn exports, sharing no code with the writers. Anything malformed throws.

#include <gtest/gtest.h>

#include <filesystem>
#include <glm/mat4x4.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "cairn/image.hpp"
#include "support/voxel_model.hpp"

namespace cairn {

/// A cell's x, y and z, and the number of a `Face`.
using UnitFace = std::array<int, 4>;

/// Whether a mesh of cubes has this face, in a model with at most one translucent material.
bool model_shows(const VoxelModel& model, Vec3i cell, Face face);

struct FileTriangle {
  std::array<Vec3d, 3> corners{};
  std::array<glm::dvec2, 3> uvs{};
  Vec3d normal{};
  glm::dvec4 color{1};  ///< The material's colour times the vertices', in linear light.
  std::shared_ptr<const Image> texture;

  /// The texel at these texture coordinates, or white.
  Pixel texel(glm::dvec2 uv) const;
};
using FileTriangles = std::vector<FileTriangle>;

/// A .glb or .gltf file, compressed or not.
class GltfAsset {
 public:
  explicit GltfAsset(const std::filesystem::path& path);

  const nlohmann::json& json() const { return json_; }

  /// Returns the transformed triangles of one node and its children, or else of the whole scene.
  FileTriangles triangles(std::optional<int> node = {}) const;

  std::vector<float> floats(int accessor) const;

 private:
  std::string view(int number) const;
  void add_node(int number, glm::dmat4 transform, FileTriangles& triangles) const;
  void add_primitive(const nlohmann::json& primitive, const glm::dmat4& transform, FileTriangles& triangles) const;

  nlohmann::json json_;
  std::string data_;
  std::vector<std::shared_ptr<const Image>> images_;
};

FileTriangles read_obj(const std::filesystem::path& path);

/// The colour near the middle of each unit face that the triangles cover. Throws if one is covered twice, or if a
/// triangle's winding and its normal disagree.
std::map<UnitFace, Pixel> unit_faces(const FileTriangles& triangles, double cell_size = 1);

/// Whether the Khronos validator finds no error and no warning in any of these files.
testing::AssertionResult are_valid_gltf(const std::vector<std::filesystem::path>& paths);

}  // namespace cairn
