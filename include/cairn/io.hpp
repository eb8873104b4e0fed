#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cairn/generator.hpp"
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

/// Options for making a world from a file or from memory.
struct OpenOptions {
  /// The rule that builds the coarser tiers, `silhouette` by default. A .cairn world keeps its own rule, and giving a
  /// different one is an error.
  std::optional<LodRule> lod_rule{};
  /// The memory cap for work on the voxels, in bytes. It must be at least `kLeastMaxMemory`. Voxels that do not fit
  /// spill to a temporary file. The triangles and textures of a mesh or a map do not count towards the cap.
  std::uint64_t max_memory = kDefaultMaxMemory;
  /// The oldest steps are forgotten once the history passes this.
  std::uint64_t history_bytes = kDefaultHistoryBytes;
  MinecraftOptions minecraft{};
  VoxelizeOptions voxelize{};
  /// Allows the world to have no coarser tiers, which saves time if it is only to be saved as a .cairn file.
  bool full_detail_only = false;
  /// Receives warnings about damaged chunks, unknown blocks, missing textures and the like. It is called in a
  /// deterministic order, on the calling thread.
  std::function<void(const std::string&)> warn{};
  ProgressCallback progress{};
  /// The file to read from a zip, or the array to read from an .npz, if it holds several.
  std::string entry{};
  /// Is called with each file that a mesh refers to, such as a texture, as that file is read.
  std::function<void(const std::filesystem::path&)> on_named_file{};
  Saving saving = Saving::immediate;  ///< For a .cairn file.
  /// The generator that an endless .cairn world was made with, unless that is the built-in `Terrain`.
  std::shared_ptr<const TieredGenerator> generator{};
};

/// Reads a file, or the folder of a Minecraft save. The file may be gzipped or zipped, and its format is recognised by
/// its content. Error messages start with its name.
///
/// A .cairn file stays open, is loaded on demand, and stores each step of editing. The first change loads what other
/// writers have saved, and makes this `World` the file's only writer until it is destroyed. Files of other formats are
/// never written to.
Result<World> open(const std::filesystem::path& path, const OpenOptions& options = {});

/// Reads a scene file with the world and models that it names, or any file that `open` reads as a scene with no
/// objects. The frames of a .vox file become the animation of its object, or of the world.
Result<Scene> open_scene(const std::filesystem::path& path, const OpenOptions& options = {});

/// Reads the frames of a .vox file. Any other file that `open` reads has one frame.
Result<std::shared_ptr<const Animation>> open_animation(const std::filesystem::path& path,
                                                        const OpenOptions& options = {});

/// Opens any number of models, each once, under one memory cap and with few open files.
class ModelLibrary {
 public:
  explicit ModelLibrary(OpenOptions options = {});
  ModelLibrary(ModelLibrary&&) noexcept;
  ModelLibrary& operator=(ModelLibrary&&) noexcept;
  ~ModelLibrary();

  /// Works like `cairn::open`, with `entry` in place of `OpenOptions::entry`. The snapshot may outlive the library.
  Result<Snapshot> open(const std::filesystem::path& path, const std::string& entry = "");

 private:
  struct State;

  std::unique_ptr<State> state_;
};

/// Works like `open` on a file's bytes. Like the functions below, it keeps no reference to its input.
Result<World> from_file_bytes(std::span<const std::uint8_t> bytes, const OpenOptions& options = {});

/// Returns the bytes of the .cairn file that `save` would write, without using the disk. `from_file_bytes` opens them.
/// Of an endless world they hold only the edits.
Result<std::vector<std::uint8_t>> to_file_bytes(const Snapshot& snapshot);

/// The size of a .vxl map, which stores each column as a list of slabs. The default is that of Ace of Spades.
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
  std::optional<Box> region{};               ///< In full-detail voxels. The default is the tier's tight bounds.
  bool overwrite = false;                    ///< Whether an existing file may be replaced.
  std::optional<double> metres_per_voxel{};  ///< Overrides the world's scale in a .cairn file.
  ProgressCallback progress{};
  /// Overrides the world's rule for the coarser tiers of a .cairn file, which are always rebuilt.
  std::optional<LodRule> lod_rule{};
  /// Makes any loss, in reading or in writing, an error. No file is written then.
  bool strict = false;
  /// The dialect of a .vxl file. The default is that of the map that the world came from, or else Ace of Spades.
  std::optional<VxlDialect> dialect{};
  MeshExportOptions mesh{};      ///< Must keep its defaults unless the format is a mesh format.
  std::optional<Shard> shard{};  ///< Writes only this shard of a .cairn file, as a part for `merge`.
  /// Receives warnings that a count of losses cannot express, such as how far the world had to move. It is called on
  /// the calling thread.
  std::function<void(const std::string&)> warn{};
  MinecraftWriteOptions minecraft{};
};

/// A kind of file that `save` writes.
struct OutputFormat {
  std::string extension{};  ///< In lower case, as in ".vox".
  bool is_mesh = false;     ///< Whether it takes `SaveOptions::mesh`, and holds a scene's objects.
};

std::vector<OutputFormat> output_formats();

/// Returns the format for the extension of `path`, in any letter case. If there is none, the error lists all formats.
Result<OutputFormat> output_format(const std::filesystem::path& path);

/// Returns what was left out when a world, or a scene's world and models, were read. A .cairn world's `Source::skipped`
/// lists what was lost when that file was made, and is not counted again.
Losses lost_in_reading(const Snapshot& snapshot);
Losses lost_in_reading(const Scene& scene);

/// Writes the format that the extension names, and returns all that the file lacks: what was `lost_in_reading`, and
/// what the format cannot hold. The file and the files that it refers to are replaced together, or not at all.
Result<Losses> save(const Snapshot& snapshot, const std::filesystem::path& path, const SaveOptions& options = {});

/// This overload also writes a scene's objects, which only mesh formats can hold. For other formats they count as lost.
/// A .vox file from `open_scene` is written to a .vox whole, with its frames, layers, hidden instances and cameras,
/// unless the scene's world has been replaced or cropped, or the options choose a region or a tier.
Result<Losses> save(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options = {});

}  // namespace cairn
