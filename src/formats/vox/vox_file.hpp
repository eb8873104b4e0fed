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
#include "world/cells.hpp"

namespace cairn {

inline constexpr std::string_view kVoxSignature = "VOX ";

/// A signed permutation of the axes and a translation: axis i of the result is `sign[i] * p[axis[i]] + offset[i]`.
struct AxisMap {
  Vec3i axis{0, 1, 2};
  Vec3i sign{1, 1, 1};
  Vec3l offset{0, 0, 0};

  Vec3l operator()(Vec3l p) const { return Vec3l(sign) * Vec3l(p[axis.x], p[axis.y], p[axis.z]) + offset; }

  /// The map that applies `inner` and then this one.
  AxisMap after(const AxisMap& inner) const {
    const auto pick = [&](Vec3i v) { return Vec3i(v[axis.x], v[axis.y], v[axis.z]); };
    return {pick(inner.axis), sign * pick(inner.sign), (*this)(inner.offset)};
  }
};

struct VoxModel {
  Vec3i size{};
  Bytes voxels;  ///< X, y, z and a palette index for each.
};

/// A transform, a group or a shape, at its earliest keyframe.
struct VoxNode {
  AxisMap transform;
  bool hidden = false;
  int layer = -1;
  std::vector<int> children;
  std::optional<int> model;
  std::vector<int> keyframe_models;  ///< A shape's models at all of its keyframes.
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
  Losses skipped;
};

Result<VoxFile> parse_vox(Bytes bytes);

/// Returns the content of the IMAP chunk that a world was read with: the palette index of each swatch. It is recovered
/// from the order of the world's materials, which a .cairn file does not keep. Returns nothing if the swatches are in
/// order.
std::optional<std::array<std::uint8_t, 256>> vox_swatch_order(const WorldState& state);

Result<Losses> write_vox(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options);

}  // namespace cairn
