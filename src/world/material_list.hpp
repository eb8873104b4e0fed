#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cairn/material.hpp"

namespace cairn {

/// A world's materials, by id. A list is immutable and thread-safe. The result of `with` shares the storage of the
/// shorter list, so adding a material takes amortised constant time.
class MaterialList {
 public:
  explicit MaterialList(std::vector<Material> materials = {});

  const Material* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Material* begin() const { return data_; }
  const Material* end() const { return data_ + size_; }
  const Material& operator[](std::size_t id) const { return data_[id]; }

  /// The lowest id of an equal material.
  std::optional<std::uint32_t> find(const Material& material) const;

  /// This list with one more material at its end.
  MaterialList with(const Material& material) const;

  /// Whether `other` is a prefix of this list, so that its ids mean the same here.
  bool starts_with(const MaterialList& other) const;

 private:
  struct Storage;

  std::shared_ptr<Storage> storage_;
  const Material* data_;
  std::size_t size_;
};

}  // namespace cairn
