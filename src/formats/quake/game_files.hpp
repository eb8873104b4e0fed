#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <vector>

#include "base/file_tree.hpp"
#include "cairn/image.hpp"
#include "formats/common/folder.hpp"

namespace cairn::quake {

struct GameImage {
  Image image;
  glm::dvec2 size{};  ///< In the map's texels. A replacement texture may have more pixels.
};

/// The files of a game and its mods. Within a folder, loose files win, then the .pak files from last to first, and then
/// the zips from last to first.
class GameFiles {
 public:
  /// Each of `paths` is a folder, a .pak file or a zip. `own` holds the files that came with the map, and is searched
  /// first.
  static Result<GameFiles> open(std::span<const std::filesystem::path> paths, ResourceBudget& budget,
                                std::optional<Folder> own = {});

  /// `name` is the map's name for the texture, in lower case. A PNG, TGA or JPEG file takes precedence over the .wal.
  Result<GameImage> texture(std::string name);

 private:
  struct Packed {
    std::filesystem::path pak;
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
  };

  struct Place {
    Folder folder;
    std::map<std::string, Packed> packed;  // By name, in lower case.
  };

  explicit GameFiles(ResourceBudget& budget) : budget_(&budget) {}

  static Result<void> add_pak(const std::filesystem::path& path, Place& place);
  Result<void> add_folder(Folder folder);
  Result<void> add_archive(const std::filesystem::path& path);
  Result<void> add_zip(const std::filesystem::path& path);

  /// Searches the first `places` in turn. If it finds the file, it sets `places` to how many it searched.
  std::optional<Buffer> read(const std::string& name, std::size_t& places);

  Result<Image> decode_wal(Bytes file) const;

  ResourceBudget* budget_;
  std::vector<std::shared_ptr<const FileTree>> zips_;  // Keeps alive the zips that `places_` refer to.
  std::vector<Place> places_;
  std::optional<std::array<Pixel, 256>> palette_;
};

}  // namespace cairn::quake
