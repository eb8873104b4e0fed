#pragma once

#include <set>

#include "formats/common/folder.hpp"
#include "formats/formats.hpp"
#include "formats/obj/obj_library.hpp"

namespace cairn::obj {

/// Converts an sRGB colour with channels from 0 to 1 to linear light.
glm::vec4 linear_color(Vec3d color);

/// The materials of an .obj file. Images are read only if they are used.
class Materials {
 public:
  /// `model` is the .obj file's text.
  Materials(std::string_view model, const Reading& reading, Losses& skipped);

  /// `names` is what follows `mtllib`: one name, or several between spaces.
  void add_libraries(std::string_view names);

  /// Adds the material of this name to `mesh`, or a white one. Returns the map that transforms its texture.
  TextureMap add_to(TriangleMesh& mesh, const std::string& name);

  /// Counts and warns of the materials and images that could not be loaded.
  void report();

 private:
  struct LoadedImage {
    std::optional<std::uint32_t> number;  // Its index in the mesh.
    TriangleMesh::Alpha alpha = TriangleMesh::Alpha::opaque;
  };

  Result<void> add_library(const std::string& name);
  const Definition* definition_of(const std::string& name);
  std::optional<Image> read_image(const TextureMap& map, const Definition& material);
  LoadedImage add_image(TriangleMesh& mesh, const Definition& material);

  const Reading& reading_;
  Losses& skipped_;
  Folder folder_;
  Conventions conventions_;  // For a library that does not name its exporter.
  std::set<std::filesystem::path> libraries_;
  bool sought_namesake_ = false;
  std::map<std::string, Definition> definitions_;
  std::map<std::string, LoadedImage> images_;  // Keyed by everything that affects their pixels.
  std::set<std::string> library_problems_;
  std::set<std::string> image_problems_;
  std::vector<std::string> undefined_;
};

}  // namespace cairn::obj
