#pragma once

#include "base/file.hpp"
#include "formats/mesh_export/plan.hpp"

namespace cairn {

/// The lengths in a .glb file have 32 bits, and readers load a .gltf file's whole buffer at once.
inline constexpr std::uint64_t kMaxGltfBytes = 0xFFFFFFFF;

tl::unexpected<Error> too_large_for_gltf(const std::filesystem::path& path);

/// Writes one glTF asset. Its binary data is streamed to disk, and only its JSON stays in memory.
class GltfFile {
 public:
  enum class Container : std::uint8_t {
    glb,
    gltf,  ///< With its data beside it, as NAME.bin.
  };

  /// A mesh, and where its origin is.
  struct Part {
    std::size_t mesh = 0;
    Vec3d origin{};
  };

  struct Level {
    std::span<const Part> parts;
    Placement placement;
  };

  static Result<GltfFile> create(const std::filesystem::path& path, Container container, IfExists if_exists,
                                 bool compress);
  GltfFile(GltfFile&& other) noexcept;
  GltfFile& operator=(GltfFile&& other) noexcept;
  ~GltfFile();

  Result<Part> add_piece(const Piece& piece);

  /// Puts a node in the scene. Its coarser levels are alternatives to it, by MSFT_lod.
  void add_node(const std::string& name, std::span<const Level> levels, std::span<const double> thresholds);

  /// Call it once, last.
  Result<void> commit();

 private:
  class Writer;
  explicit GltfFile(std::unique_ptr<Writer> writer);

  std::unique_ptr<Writer> writer_;
};

/// Streams each subject of `nodes` into `file` once, and then adds the nodes. Returns the box around them all.
Result<std::optional<Extent>> add_nodes(ExportPlan& plan, std::span<const ExportNode> nodes, Meter& meter,
                                        GltfFile& file);

/// The box around a piece's vertices.
Extent extent_of(const Piece& piece);

}  // namespace cairn
