#pragma once

#include <memory>
#include <unordered_map>

#include "store/wire.hpp"
#include "world/voxel.hpp"

namespace cairn {

/// A hash of a material's definition. Stored data knows materials only by these, so it means the same in every file.
enum class MaterialName : std::uint64_t {};

Blob encode_material(const Material& material);
std::optional<Material> decode_material(Bytes definition);
MaterialName name_of(Bytes definition);

/// A world's table of materials, with the way from ids to names and back. It never changes.
class MaterialNames {
 public:
  using Table = std::shared_ptr<const std::vector<Material>>;

  explicit MaterialNames(Table table = std::make_shared<const std::vector<Material>>());

  const Table& table() const { return table_; }
  MaterialName name(std::uint32_t id) const { return names_[id]; }

  /// None if the table lacks it.
  std::optional<Voxel> voxel(MaterialName name) const;

  /// Whether each id of `other` means the same here.
  bool extends(const MaterialNames& other) const;

  /// These materials under the same ids, and any others that `other` has: under its ids, where they can be.
  MaterialNames joined(const MaterialNames& other) const;

 private:
  Table table_;
  std::vector<MaterialName> names_;
  std::unordered_map<MaterialName, std::uint32_t> ids_;
};

}  // namespace cairn
