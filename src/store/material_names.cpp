#include "store/material_names.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cairn {

Blob encode_material(const Material& material) {
  Blob out;
  put(out, material.color);
  // Adding zero turns -0 into +0, so that equal materials have equal bytes.
  for (const float value : {material.opacity, material.emission, material.roughness, material.metalness}) {
    put(out, value + 0.0f);
  }
  put_varint(out, material.palette_index ? *material.palette_index + 1 : 0);
  const Material plain;
  const std::array optics{material.ior + 0.0f, material.absorption + 0.0f, material.scattering + 0.0f,
                          material.anisotropy + 0.0f};
  const bool has_optics = optics != std::array{plain.ior, plain.absorption, plain.scattering, plain.anisotropy};
  const bool has_user_data = has_optics || material.user_data != 0;
  if (has_user_data || !material.block.empty() || material.form != plain.form || material.tint != plain.tint) {
    put(out, material.form);
    put(out, material.tint);
    put_text(out, material.block);
  }
  if (has_user_data) put(out, material.user_data);
  if (has_optics) put(out, optics);
  return out;
}

std::optional<Material> decode_material(Bytes definition) {
  Cursor input(definition);
  Material material{.color = input.read<Color>()};
  const auto read_finite = [&](std::initializer_list<float*> values) {
    return std::ranges::all_of(values, [&](float* value) { return std::isfinite(*value = input.read<float>()); });
  };
  if (!read_finite({&material.opacity, &material.emission, &material.roughness, &material.metalness}))
    return std::nullopt;
  const std::uint64_t index = read_varint(input);
  if (input.remaining() != 0) {
    material.form = input.read<Form>();
    material.tint = input.read<Color>();
    material.block = read_text(input);
  }
  if (input.remaining() != 0) material.user_data = input.read<std::int64_t>();
  if (input.remaining() != 0 &&
      !read_finite({&material.ior, &material.absorption, &material.scattering, &material.anisotropy}))
    return std::nullopt;
  if (index > 256 || material.form > Form::slight || !used_up(input)) return std::nullopt;
  if (index != 0) material.palette_index = static_cast<std::uint8_t>(index - 1);
  return material;
}

MaterialName name_of(Bytes definition) { return MaterialName{XXH3_64bits(definition.data(), definition.size())}; }

MaterialNames::MaterialNames(Table table) : table_(std::move(table)) { add_run(0); }

MaterialNames::MaterialNames(Table table, const MaterialNames& earlier) : table_(std::move(table)) {
  if (extends(earlier)) runs_ = earlier.runs_;
  add_run(runs_.empty() ? 0 : static_cast<std::uint32_t>(earlier.table_->size()));
}

void MaterialNames::add_run(std::uint32_t first_id) {
  if (first_id == table_->size()) return;
  Run run{.first_id = first_id};
  for (std::size_t id = first_id; id < table_->size(); ++id)
    run.names.push_back(name_of(encode_material((*table_)[id])));
  for (; !runs_.empty() && runs_.back()->names.size() <= 2 * run.names.size(); runs_.pop_back()) {
    run.names.insert(run.names.begin(), runs_.back()->names.begin(), runs_.back()->names.end());
    run.first_id = runs_.back()->first_id;
  }
  for (std::uint32_t id = run.first_id; const MaterialName name : run.names) run.ids.emplace(name, id++);
  runs_.push_back(std::make_shared<const Run>(std::move(run)));
}

MaterialName MaterialNames::name(std::uint32_t id) const {
  const Run& run =
      **std::ranges::find_if(runs_, [&](const auto& each) { return id - each->first_id < each->names.size(); });
  return run.names[id - run.first_id];
}

std::optional<Voxel> MaterialNames::voxel(MaterialName name) const {
  for (const auto& run : runs_) {
    const auto found = run->ids.find(name);
    if (found != run->ids.end()) return Voxel::of_material(found->second, (*table_)[found->second]);
  }
  return std::nullopt;
}

bool MaterialNames::extends(const MaterialNames& other) const { return table_->starts_with(*other.table_); }

MaterialNames MaterialNames::joined(const MaterialNames& other) const {
  if (other.extends(*this)) return other;
  MaterialList all = *table_;
  for (std::uint32_t id = 0; id < other.table_->size(); ++id) {
    if (!voxel(other.name(id))) all = all.with((*other.table_)[id]);
  }
  return {std::make_shared<const MaterialList>(std::move(all)), *this};
}

}  // namespace cairn
