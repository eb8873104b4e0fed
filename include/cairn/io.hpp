#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cairn/losses.hpp"
#include "cairn/mesh_export.hpp"
#include "cairn/minecraft.hpp"
#include "cairn/progress.hpp"
#include "cairn/result.hpp"
#include "cairn/scene.hpp"
#include "cairn/shard.hpp"
#include "cairn/voxelize.hpp"
#include "cairn/world.hpp"

namespace cairn {

/// How a world is made, from a file or from memory.
struct OpenOptions {
  /// For the coarser tiers: silhouette if none is given. A .cairn world keeps its own, and another is an error.
  std::optional<LodRule> lod_rule{};
  /// What work on the voxels stays under, in bytes: at least `kLeastMaxMemory`. Those that do not fit go through a
  /// temporary file. The triangles and textures of a mesh or a map are held beside it.
  std::uint64_t max_memory = kDefaultMaxMemory;
  /// The oldest steps are forgotten once the history passes this.
  std::uint64_t history_bytes = kDefaultHistoryBytes;
  MinecraftOptions minecraft{};
  VoxelizeOptions voxelize{};
  /// Allows the world to have no coarser tiers, which saves time if it is only to be saved as a .cairn file.
  bool full_detail_only = false;
  /// Told of damaged chunks, unknown blocks, missing textures and the like, in a fixed order on the calling thread.
  std::function<void(const std::string&)> warn{};
  ProgressCallback progress{};
  /// Of a zip or an .npz that holds several: the file or the array to read.
  std::string entry{};
  /// Told of each file that a mesh names, such as a texture, as it is read.
  std::function<void(const std::filesystem::path&)> on_named_file{};
};

/// Reads a file, which may be gzipped or zipped, and whose format is recognised by its content, or the folder of a
/// Minecraft save. Errors start with its name.
///
/// A .cairn file stays open, is loaded as it is needed, and takes each step. The first change makes this `World` its
/// one writer, until it is destroyed, and first catches up with what others wrote. Other formats are never written to.
Result<World> open(const std::filesystem::path& path, const OpenOptions& options = {});

/// Reads a scene file with the world and models that it names, or any file that `open` reads as a scene with no
/// objects.
Result<Scene> open_scene(const std::filesystem::path& path, const OpenOptions& options = {});

/// Opens any number of models, each once, under one memory cap and with few open files.
class ModelLibrary {
 public:
  explicit ModelLibrary(OpenOptions options = {});
  ModelLibrary(ModelLibrary&&) noexcept;
  ModelLibrary& operator=(ModelLibrary&&) noexcept;
  ~ModelLibrary();

  /// As `cairn::open`, with `entry` in place of that of the options. The snapshot may outlive the library.
  Result<Snapshot> open(const std::filesystem::path& path, const std::string& entry = "");

 private:
  struct State;

  std::unique_ptr<State> state_;
};

/// As `open`, for a file's bytes. Like the calls below, it keeps no reference to its input.
Result<World> from_file_bytes(std::span<const std::uint8_t> bytes, const OpenOptions& options = {});

/// The extent of a slab map. The default is that of Ace of Spades.
struct SlabSize {
  int width = 512;  ///< Columns in a row, along X.
  int depth = 512;  ///< Rows, along Z.
  int height = 64;  ///< Along Y, from 1 to 256.
};

/// Reads the columns of a .vxl map, with no header. They must use up `columns` exactly.
Result<World> from_slabs(std::span<const std::uint8_t> columns, SlabSize size, const OpenOptions& options = {});

/// Reads a dense array of red, green, blue and alpha, where alpha 0 is air. The voxel at `origin` + (x, y, z) starts at
/// byte 4 * ((x * size.y + y) * size.z + z), as in a NumPy array of shape (X, Y, Z, 4).
Result<World> from_rgba(std::span<const std::uint8_t> rgba, Vec3i size, Vec3i origin = {0, 0, 0},
                        const OpenOptions& options = {});

/// Voxelizes a mesh as `options.voxelize` says. Each cell that a triangle passes through is solid, so no surface leaks.
Result<World> from_triangles(TriangleMesh mesh, const OpenOptions& options = {});

/// The two kinds of .vxl map.
enum class VxlDialect : std::uint8_t { ace_of_spades, voxlap };

struct SaveOptions {
  int tier = 0;
  std::optional<Box> region{};               ///< In full-detail voxels. Without one, the tier's tight bounds.
  bool overwrite = false;                    ///< Whether an existing file may be replaced.
  std::optional<double> metres_per_voxel{};  ///< For a .cairn file, in place of the world's own.
  ProgressCallback progress{};
  /// For a .cairn file's coarser tiers, which are made anew, in place of the world's.
  std::optional<LodRule> lod_rule{};
  /// Whether any loss, in reading or in writing, is an error, which leaves no file.
  bool strict = false;
  /// For a .vxl file. By default that of the map that the world came from, or else Ace of Spades.
  std::optional<VxlDialect> dialect{};
  MeshExportOptions mesh{};      ///< For other formats than meshes, any but the defaults are an error.
  std::optional<Shard> shard{};  ///< Writes only this share of a .cairn file, as a part for `merge`.
  /// Told what a count of losses cannot say, such as how far the world had to move, on the calling thread.
  std::function<void(const std::string&)> warn{};
};

/// A kind of file that `save` writes.
struct OutputFormat {
  std::string extension{};  ///< In lower case, as in ".vox".
  bool is_mesh = false;     ///< Whether it takes `SaveOptions::mesh`, and holds a scene's objects.
};

std::vector<OutputFormat> output_formats();

/// The one that the extension of `path` chooses, in any letter case. The error lists them all.
Result<OutputFormat> output_format(const std::filesystem::path& path);

/// What was left out when a world, or a scene's world and models, were read. What a .cairn world's `Source::skipped`
/// lists was lost when that file was made, and is not counted again.
Losses lost_in_reading(const Snapshot& snapshot);
Losses lost_in_reading(const Scene& scene);

/// Writes the format that the extension names, and returns all that the file lacks: what was `lost_in_reading`, and
/// what the format cannot hold. The file and those that it refers to change as one, or not at all.
Result<Losses> save(const Snapshot& snapshot, const std::filesystem::path& path, const SaveOptions& options = {});

/// The same with a scene's objects, which only meshes can hold. For other formats they count as lost.
Result<Losses> save(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options = {});

}  // namespace cairn
