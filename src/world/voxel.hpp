#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "cairn/substance.hpp"

namespace cairn {

/// Three sets of voxels, each within the one before: a barrier is only present, and water and stairs are not
/// opaque.
enum class Layer : std::uint8_t { present, visible, opaque };

/// The 32-bit value of one cell. The top byte is a tag, and the rest is a colour, red lowest, or a material's id. The
/// tag alone gives the layers, so building a chunk never needs the world's materials.
class Voxel {
 public:
  /// A colour's tag is its opacity. Lower tags have other meanings, so opacity is clamped to at least this.
  static constexpr std::uint8_t kFaintest = Substance::kLeastOpacity;

  /// The default value is air.
  constexpr Voxel() = default;

  /// An opaque voxel with no colour of its own, like most of a .vxl map.
  static constexpr Voxel uncolored() { return {kUncolored, 0}; }

  static constexpr Voxel colored(Color color, std::uint8_t opacity = 255) {
    return {std::max(opacity, kFaintest), pack(color)};
  }

  /// An exposed uncoloured voxel, with the colour that it takes from the top of its run. It has no stored colour.
  static constexpr Voxel derived(Color color) { return {kDerived, pack(color)}; }

  /// `material` is entry `id` of the world's table.
  static constexpr Voxel of_material(std::uint32_t id, const Material& material) {
    if (!(material.opacity > 0)) return {kInvisibleMaterial, id};
    if (material.form != Form::cube) return {material.form == Form::shaped ? kShapedMaterial : kSlightMaterial, id};
    return {material.opacity >= 1 ? kOpaqueMaterial : kTranslucentMaterial, id};
  }

  static constexpr Voxel from_bits(std::uint32_t bits) { return {bits >> 24, bits & 0xFFFFFF}; }
  constexpr std::uint32_t bits() const { return bits_; }

  /// Returns the public value, which has the same bits but for a material's layers and a derived colour.
  constexpr Substance substance() const {
    if (tag() >= kFaintest || tag() < kDerived) return std::bit_cast<Substance>(bits_);
    return is_derived() ? Substance::uncolored() : Substance::material(material_id());
  }

  /// The reverse of `substance`. It returns nothing unless `materials` has the value's material.
  static constexpr std::optional<Voxel> of(Substance value, std::span<const Material> materials) {
    if (value.is_colored() || value.is_air()) return from_bits(value.bits());
    if (value.is_uncolored()) return uncolored();
    const std::uint32_t id = value.material_number();
    return value.is_material() && id < materials.size() ? std::optional(of_material(id, materials[id])) : std::nullopt;
  }

  constexpr bool is_air() const { return bits_ == 0; }
  constexpr bool is_uncolored() const { return tag() == kUncolored; }
  constexpr bool is_derived() const { return tag() == kDerived; }
  constexpr bool is_colored() const { return tag() >= kFaintest; }
  constexpr bool is_material() const { return tag() >= kOpaqueMaterial && tag() <= kSlightMaterial; }

  /// Whether it is a visible material of that `Form`. Neither is in the opaque layer.
  constexpr bool is_shaped() const { return tag() == kShapedMaterial; }
  constexpr bool is_slight() const { return tag() == kSlightMaterial; }

  constexpr bool in(Layer layer) const {
    if (layer == Layer::opaque) return tag() == 255 || (tag() >= kUncolored && tag() <= kOpaqueMaterial);
    return !is_air() && (layer == Layer::present || tag() != kInvisibleMaterial);
  }

  /// Valid only if `is_material()`.
  constexpr std::uint32_t material_id() const { return bits_ & 0xFFFFFF; }

  /// Returns the voxel's own colour, its derived colour, or its material's.
  constexpr std::optional<Color> color(std::span<const Material> materials) const {
    if (is_material()) return materials[material_id()].color;
    if (tag() <= kUncolored) return std::nullopt;
    return Color{static_cast<std::uint8_t>(bits_), static_cast<std::uint8_t>(bits_ >> 8),
                 static_cast<std::uint8_t>(bits_ >> 16)};
  }

  /// Returns the opacity, from 0 to 255.
  constexpr std::uint8_t opacity(std::span<const Material> materials) const {
    if (in(Layer::opaque)) return 255;
    if (!in(Layer::visible)) return 0;
    if (is_colored()) return static_cast<std::uint8_t>(tag());
    const float own = materials[material_id()].opacity;
    return own >= 1 ? 255 : static_cast<std::uint8_t>(std::clamp(own * 255 + 0.5f, 1.0f, 254.0f));
  }

  friend constexpr bool operator==(Voxel, Voxel) = default;

 private:
  static constexpr std::uint32_t kUncolored = 1;
  static constexpr std::uint32_t kDerived = 2;
  static constexpr std::uint32_t kOpaqueMaterial = 3;
  static constexpr std::uint32_t kTranslucentMaterial = 4;
  static constexpr std::uint32_t kInvisibleMaterial = 5;
  static constexpr std::uint32_t kShapedMaterial = 6;
  static constexpr std::uint32_t kSlightMaterial = 7;

  constexpr Voxel(std::uint32_t tag, std::uint32_t payload) : bits_(tag << 24 | payload) {}

  static constexpr std::uint32_t pack(Color color) { return color.r | color.g << 8 | color.b << 16; }
  constexpr std::uint32_t tag() const { return bits_ >> 24; }

  std::uint32_t bits_ = 0;
};

/// Images and exports show this for a run that has no colour at all. It is the earth of Ace of Spades.
inline constexpr Color kEarthColor{103, 64, 40};

}  // namespace cairn
