#pragma once

#include <glm/mat2x2.hpp>

#include "formats/formats.hpp"
#include "formats/gltf/gltf_data.hpp"

namespace cairn::gltf {

/// A material of the mesh, and how it takes its texture coordinates.
struct MaterialUse {
  std::uint32_t number = 0;
  std::string attribute;  ///< The attribute with its texture coordinates. Empty if it has no texture.
  glm::dmat2 turn{1};
  glm::dvec2 offset{0};
};

/// Adds an asset's materials and images to a mesh, each when it is first used.
class Materials {
 public:
  Materials(Asset& asset, const Reading& reading, TriangleMesh& mesh, Losses& skipped)
      : asset_(asset), reading_(reading), mesh_(mesh), skipped_(skipped) {}

  /// A null `index` gives the default material.
  const MaterialUse& use(const Json& index);

  /// Counts and warns of the images that could not be loaded.
  void report();

 private:
  void add_texture(const Json& reference, TriangleMesh::Material& material, MaterialUse& made);
  std::optional<std::uint32_t> image_for(const Json& index);

  Asset& asset_;
  const Reading& reading_;
  TriangleMesh& mesh_;
  Losses& skipped_;
  std::map<const Json*, MaterialUse> uses_;
  std::map<const Json*, std::optional<std::uint32_t>> images_;
  std::vector<std::string> problems_;
};

}  // namespace cairn::gltf
