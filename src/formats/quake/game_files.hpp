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
  glm::dvec2 size{};  ///< In the map's texels, which a replacement has more pixels than.
};

/// The files of a game and its mods. Within a folder, a loose file comes first, then the .pak files from the last,
/// and then the zips from the last.
class GameFiles {
 public:
  /// Each of `paths` is a folder, a .pak file or a zip. `own` holds what came with the map, and is looked in first.
  static Result<GameFiles> open(std::span<const std::filesystem::path> paths, ResourceBudget& budget,
                                std::optional<Folder> own = {});

  /// `name` is as a map has it, in lower case. A PNG, TGA or JPEG file comes before the .wal.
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

  /// Looks in the first `places`, in turn. If it finds the file, it sets `places` to how many it looked in.
  std::optional<Buffer> read(const std::string& name, std::size_t& places);

  Result<Image> decode_wal(Bytes file) const;

  ResourceBudget* budget_;
  std::vector<std::shared_ptr<const FileTree>> zips_;  // Those that places look into.
  std::vector<Place> places_;
  std::optional<std::array<Pixel, 256>> palette_;
};

}  // namespace cairn::quake
