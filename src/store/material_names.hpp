#pragma once

#include <memory>
#include <unordered_map>

#include "base/wire.hpp"
#include "world/material_list.hpp"
#include "world/voxel.hpp"

namespace cairn {

/// A hash of a material's definition. Stored data refers to materials only by this, so it means the same in every file.
enum class MaterialName : std::uint64_t {};

Blob encode_material(const Material& material);
std::optional<Material> decode_material(Bytes definition);
MaterialName name_of(Bytes definition);

/// An immutable table of materials, which maps ids to `MaterialName`s and back.
class MaterialNames {
 public:
  using Table = std::shared_ptr<const MaterialList>;

  explicit MaterialNames(Table table = std::make_shared<const MaterialList>());

  /// If `table` starts with the materials of `earlier`, only the others are hashed.
  MaterialNames(Table table, const MaterialNames& earlier);

  const Table& table() const { return table_; }
  MaterialName name(std::uint32_t id) const;

  /// Returns nothing if the table has no such material.
  std::optional<Voxel> voxel(MaterialName name) const;

  /// Whether each id of `other` means the same here.
  bool extends(const MaterialNames& other) const;

  /// Returns the union of both tables. These materials keep their ids, and those of `other` keep theirs where possible.
  MaterialNames joined(const MaterialNames& other) const;

 private:
  /// The names of consecutive ids. Runs are shared, and each is over twice as long as the next, as in a log-structured
  /// merge tree. So a table that grows by one costs amortised logarithmic time.
  struct Run {
    std::uint32_t first_id = 0;
    std::vector<MaterialName> names;
    std::unordered_map<MaterialName, std::uint32_t> ids;
  };

  /// Hashes the materials from `first_id` on.
  void add_run(std::uint32_t first_id);

  Table table_;
  std::vector<std::shared_ptr<const Run>> runs_;
};

}  // namespace cairn
