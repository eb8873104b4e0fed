#include "world/material_list.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>

namespace cairn {
namespace {

std::size_t material_hash(const Material& material) {
  std::size_t hash = std::hash<std::string>{}(material.block);
  const auto mix = [&](std::size_t value) { hash = (hash ^ value) * 0x9E3779B1 + (hash >> 15); };
  for (const Color color : {material.color, material.tint}) mix(color.r << 16 | color.g << 8 | color.b);
  for (const float value : {material.opacity, material.emission, material.roughness, material.metalness, material.ior,
                            material.absorption, material.scattering, material.anisotropy})
    mix(std::hash<float>{}(value));
  mix(material.palette_index.value_or(0));
  mix(static_cast<std::size_t>(material.user_data));
  return hash;
}

}  // namespace

struct MaterialList::Storage {
  std::mutex mutex;
  std::vector<Material> materials;  ///< It never reallocates, so lists read their prefixes without a lock.
  std::unordered_multimap<std::size_t, std::uint32_t> ids_by_hash;  ///< It covers a prefix. `find` adds the rest.
};

MaterialList::MaterialList(std::vector<Material> materials)
    : storage_(std::make_shared<Storage>()), data_(materials.data()), size_(materials.size()) {
  storage_->materials = std::move(materials);
}

std::optional<std::uint32_t> MaterialList::find(const Material& material) const {
  const std::scoped_lock lock(storage_->mutex);
  auto& ids = storage_->ids_by_hash;
  while (ids.size() < size_) ids.emplace(material_hash(data_[ids.size()]), static_cast<std::uint32_t>(ids.size()));
  std::optional<std::uint32_t> lowest;
  for (auto [entry, last] = ids.equal_range(material_hash(material)); entry != last; ++entry) {
    if (entry->second < lowest.value_or(size_) && data_[entry->second] == material) lowest = entry->second;
  }
  return lowest;
}

MaterialList MaterialList::with(const Material& material) const {
  {
    const std::scoped_lock lock(storage_->mutex);
    std::vector<Material>& shared = storage_->materials;
    if (shared.size() == size_ && size_ < shared.capacity()) shared.push_back(material);
    // The preview of an edit may have added it already.
    if (shared.size() > size_ && shared[size_] == material) {
      MaterialList longer = *this;
      ++longer.size_;
      return longer;
    }
  }
  std::vector<Material> copy;
  copy.reserve(2 * size_ + 1);
  copy.assign(begin(), end());
  copy.push_back(material);
  return MaterialList(std::move(copy));
}

bool MaterialList::starts_with(const MaterialList& other) const {
  return other.size_ <= size_ && (storage_ == other.storage_ || std::equal(other.begin(), other.end(), begin()));
}

}  // namespace cairn
