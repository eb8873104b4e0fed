#pragma once

// A glTF asset's JSON and the bytes that it points to, with every index and range checked. Like the JSON library, this
// code throws on errors; `read_gltf` catches both kinds.

#include <glm/vec4.hpp>
#include <list>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>

#include "formats/common/folder.hpp"

namespace cairn::gltf {

using Json = nlohmann::json;

struct Refusal : std::runtime_error {
  explicit Refusal(const std::string& message, ErrorCode why = ErrorCode::damaged)
      : std::runtime_error(message), code(why) {}

  ErrorCode code;
};

/// Throws the error, if there is one.
inline void require(const Result<void>& result) {
  if (!result) throw Refusal(result.error().message, result.error().code);
}

/// Returns a JSON null if `object` has no such member.
const Json& member(const Json& object, std::string_view name);
const Json& extension(const Json& object, std::string_view name);

/// Reads a member that must be a non-negative integer.
std::uint64_t whole(const Json& object, std::string_view name, std::optional<std::uint64_t> fallback = {});

/// Reads a member that is a list of `count` numbers, or returns `fallback` if it is missing.
glm::dvec4 numbers(const Json& object, std::string_view name, int count, glm::dvec4 fallback);

inline constexpr std::string_view kDracoExtension = "KHR_draco_mesh_compression";

inline bool has_draco(const Json& primitive) { return !extension(primitive, kDracoExtension).is_null(); }

enum ComponentType : std::uint16_t {
  int8 = 5120,
  uint8 = 5121,
  int16 = 5122,
  uint16 = 5123,
  uint32 = 5125,
  float32 = 5126
};

/// Reads the elements of an accessor in place. Its `Asset` must outlive it.
class Accessor {
 public:
  Accessor() = default;

  /// Wraps tightly packed elements.
  Accessor(Bytes packed, ComponentType type, int components, bool normalized);

  std::size_t size() const { return size_; }

  /// Returns four components from `first` on. Those that the element lacks are 0, or 1 for the fourth.
  glm::dvec4 at(std::size_t element, int first = 0) const;

 private:
  friend class Asset;

  Bytes bytes_;  // Empty if all elements are zero.
  std::size_t size_ = 0;
  std::size_t stride_ = 0;
  std::uint64_t type_ = 0;
  int components_ = 0;
  bool normalized_ = false;
  std::map<std::size_t, Bytes> replaced_;
};

class Asset {
 public:
  /// `file` is a .glb or a .gltf, and must outlive it.
  Asset(Bytes file, Folder folder, ResourceBudget& budget);

  const Json& root() const { return root_; }

  /// Returns the entry at `index` of one of the root's lists.
  const Json& item(std::string_view list, const Json& index) const;

  /// The accessor must have from `fewest` to `most` components.
  const Accessor& accessor(const Json& index, int fewest, int most);

  /// These return null if there is no such member. They decompress a primitive that uses Draco.
  const Accessor* optional_accessor(const Json& owner, std::string_view name, int fewest, int most);
  const Accessor* attribute(const Json& primitive, const std::string& name, int fewest, int most);
  const Accessor* indices(const Json& primitive);

  Bytes view(const Json& index);

  /// Loads the `uri` of a buffer or an image, which is a data URI or a file near the asset.
  Result<Buffer> load(const Json& entry, SideFile kind);

 private:
  struct Unpacked {
    std::list<Buffer> buffers;
    Accessor indices;
    std::map<std::string, Accessor> attributes;
  };

  const Unpacked& unpacked_draco(const Json& primitive);
  Bytes split_glb(Bytes file);
  Bytes range_of(const Json& view);
  Bytes unpacked(const Json& packing);
  Accessor make_accessor(const Json& entry);

  ResourceBudget& budget_;
  Json root_;
  Folder folder_;
  Bytes binary_chunk_;
  std::map<const Json*, Buffer> loaded_;  // Buffers, and decompressed views.
  std::map<const Json*, Accessor> accessors_;
  std::map<const Json*, Unpacked> draco_meshes_;  // Keyed by primitive.
};

}  // namespace cairn::gltf
