#include "store/material_names.hpp"

#include <xxhash.h>

#include <cmath>

namespace cairn {

Blob encode_material(const Material& material) {
  Blob out;
  put(out, material.color);
  // Adding zero gives -0 the bits of 0, which it equals.
  for (const float value : {material.opacity, material.emission, material.roughness, material.metalness}) {
    put(out, value + 0.0f);
  }
  put_varint(out, material.palette_index ? *material.palette_index + 1 : 0);
  if (const Material plain; !material.block.empty() || material.form != plain.form || material.tint != plain.tint) {
    put(out, material.form);
    put(out, material.tint);
    put_text(out, material.block);
  }
  return out;
}

std::optional<Material> decode_material(Bytes definition) {
  Cursor input(definition);
  Material material{.color = input.read<Color>()};
  for (float* value : {&material.opacity, &material.emission, &material.roughness, &material.metalness}) {
    *value = input.read<float>();
    if (!std::isfinite(*value)) return std::nullopt;
  }
  const std::uint64_t index = read_varint(input);
  if (input.remaining() != 0) {
    material.form = input.read<Form>();
    material.tint = input.read<Color>();
    material.block = read_text(input);
  }
  if (index > 256 || material.form > Form::slight || !used_up(input)) return std::nullopt;
  if (index != 0) material.palette_index = static_cast<std::uint8_t>(index - 1);
  return material;
}

MaterialName name_of(Bytes definition) { return MaterialName{XXH3_64bits(definition.data(), definition.size())}; }

MaterialNames::MaterialNames(Table table) : table_(std::move(table)) {
  for (const Material& material : *table_) {
    const MaterialName name = name_of(encode_material(material));
    ids_.emplace(name, names_.size());
    names_.push_back(name);
  }
}

std::optional<Voxel> MaterialNames::voxel(MaterialName name) const {
  const auto found = ids_.find(name);
  if (found == ids_.end()) return std::nullopt;
  return Voxel::of_material(found->second, (*table_)[found->second]);
}

bool MaterialNames::extends(const MaterialNames& other) const {
  return table_ == other.table_ || std::ranges::mismatch(names_, other.names_).in2 == other.names_.end();
}

MaterialNames MaterialNames::joined(const MaterialNames& other) const {
  if (other.extends(*this)) return other;
  std::vector<Material> all = *table_;
  for (std::uint32_t id = 0; id < other.names_.size(); ++id) {
    if (!ids_.contains(other.name(id))) all.push_back((*other.table_)[id]);
  }
  return MaterialNames(std::make_shared<const std::vector<Material>>(std::move(all)));
}

}  // namespace cairn
