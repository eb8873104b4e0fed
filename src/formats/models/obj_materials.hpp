#pragma once

#include <set>

#include "cairn/voxelize.hpp"
#include "formats/folder.hpp"

namespace cairn::obj {

/// OBJ's colours are sRGB, from 0 to 1.
glm::vec4 linear_color(Vec3d color);

/// The materials of an .obj file. Files are read only from its own folder, and pictures only if they are used.
class Materials {
 public:
  Materials(Folder folder, Allowance& allowance) : folder_(std::move(folder)), allowance_(allowance) {}

  /// `names` is what follows `mtllib`: one name, or several between spaces.
  void add_libraries(std::string_view names);

  /// Adds the material of this name to `mesh`, or a white one.
  void add_to(TriangleMesh& mesh, const std::string& name);

  /// Why each file that could not be used was not.
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  struct Entry {
    std::optional<Vec3d> color;
    std::optional<double> opacity;
    std::string picture;
    std::string alpha_picture;
    bool clamps = false;
  };

  Result<Buffer> read(std::string name);
  void add_library(const std::string& name);
  std::optional<Image> picture(const std::string& name);
  std::optional<std::uint32_t> add_picture(TriangleMesh& mesh, const Entry& entry);

  Folder folder_;
  Allowance& allowance_;
  std::set<std::string> libraries_;
  std::map<std::string, Entry> entries_;
  std::map<std::pair<std::string, std::string>, std::optional<std::uint32_t>> pictures_;
  std::set<std::uint32_t> with_alpha_;  // Among the pictures of the mesh.
  std::vector<std::string> problems_;
};

}  // namespace cairn::obj
