#pragma once

#include <memory>
#include <unordered_map>

#include "store/wire.hpp"
#include "world/material_list.hpp"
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
  using Table = std::shared_ptr<const MaterialList>;

  explicit MaterialNames(Table table = std::make_shared<const MaterialList>());

  /// If `table` starts with the materials of `earlier`, only the others are hashed.
  MaterialNames(Table table, const MaterialNames& earlier);

  const Table& table() const { return table_; }
  MaterialName name(std::uint32_t id) const;

  /// None if the table lacks it.
  std::optional<Voxel> voxel(MaterialName name) const;

  /// Whether each id of `other` means the same here.
  bool extends(const MaterialNames& other) const;

  /// These materials under the same ids, and any others that `other` has: under its ids, where they can be.
  MaterialNames joined(const MaterialNames& other) const;

 private:
  /// The names of consecutive ids. Runs are shared, and each is over twice as long as the next, as in a log-structured
  /// merge tree. So a table that grows by one costs amortised logarithmic time.
  struct Run {
    std::uint32_t first_id = 0;
    std::vector<MaterialName> names;
    std::unordered_map<MaterialName, std::uint32_t> ids;
  };

  /// Names the materials from `first_id` on.
  void add_run(std::uint32_t first_id);

  Table table_;
  std::vector<std::shared_ptr<const Run>> runs_;
};

}  // namespace cairn
