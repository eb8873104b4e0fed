#pragma once

// The parsed chunks of a MagicaVoxel file, in the file's own axes, where Z is up.

#include <array>
#include <bitset>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/bytes.hpp"
#include "formats/formats.hpp"
#include "formats/vox/vox_keyframes.hpp"
#include "world/cells.hpp"

namespace cairn {

inline constexpr std::string_view kVoxSignature = "VOX ";

struct VoxModel {
  Vec3i size{};
  Bytes voxels;  ///< X, y, z and a palette index for each.
};

/// A transform, a group or a shape. `transform` and `model` are those of its earliest keyframe.
struct VoxNode {
  AxisMap transform;
  bool hidden = false;
  int layer = -1;
  std::vector<int> children;
  std::optional<int> model;
  std::vector<int> keyframe_models;  ///< A shape's models at all of its keyframes.
  VoxTrack track;
};

/// Borrows the file's bytes.
struct VoxFile {
  int version = 0;
  std::vector<VoxModel> models;  ///< Never empty.
  std::unordered_map<int, VoxNode> nodes;
  std::unordered_set<int> hidden_layers;
  std::unordered_set<int> named_layers;
  /// In the order of MagicaVoxel's swatches, which an IMAP chunk can make different from that of their palette indices.
  std::vector<Material> materials;
  std::array<std::uint8_t, 256> swatch_of_index{};  ///< Maps a palette index to its index in `materials`.
  std::bitset<256> has_unkept_properties;           ///< For each palette index.
  std::optional<Camera> camera;                     ///< The first saved camera, in Cairn's axes.
  std::optional<StoredLighting> lighting;
  Losses skipped;
  std::string keyframe_fault;  ///< Why the tracks cannot be played, if they cannot. A still does not need them.
};

Result<VoxFile> parse_vox(Bytes bytes);

/// Returns the content of the IMAP chunk that a world was read with: the palette index of each swatch. It is recovered
/// from the order of the world's materials, which a .cairn file does not keep. Returns nothing if the swatches are in
/// order.
std::optional<std::array<std::uint8_t, 256>> vox_swatch_order(const WorldState& state);

Result<Losses> write_vox(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options);

}  // namespace cairn
