#include "formats/gltf/gltf_materials.hpp"

#include <fmt/core.h>

#include "base/image_decoder.hpp"
#include "base/losses.hpp"
#include "formats/common/as_voxels.hpp"

namespace cairn::gltf {
namespace {

double real(const Json& object, std::string_view name, double fallback) {
  const Json& value = member(object, name);
  return value.is_null() ? fallback : value.get<double>();
}

float share(const Json& object, std::string_view name, double fallback) {
  return static_cast<float>(std::clamp(real(object, name, fallback), 0.0, 1.0));
}

TriangleMesh::Wrap wrap_of(std::uint64_t code) {
  if (code == 33071) return TriangleMesh::Wrap::clamp;
  return code == 33648 ? TriangleMesh::Wrap::mirror : TriangleMesh::Wrap::repeat;
}

void set_alpha(const Json& entry, TriangleMesh::Material& material) {
  // Clear glass still shows, by its reflections.
  constexpr float kClearest = 0.9f;
  material.cutoff = static_cast<float>(real(entry, "alphaCutoff", 0.5));
  if (member(entry, "alphaMode") == "MASK") material.alpha = TriangleMesh::Alpha::mask;
  if (member(entry, "alphaMode") == "BLEND") material.alpha = TriangleMesh::Alpha::blend;
  // With a texture, the factor is for only a part of the surface.
  const Json& glass = extension(entry, "KHR_materials_transmission");
  const float clearness = glass.contains("transmissionTexture") ? 0 : share(glass, "transmissionFactor", 0);
  if (clearness == 0) return;
  if (material.alpha == TriangleMesh::Alpha::opaque) material.color.a = 1;
  material.color.a *= 1 - std::min(clearness, kClearest);
  material.alpha = TriangleMesh::Alpha::blend;
}

void set_finish(const Json& surface, TriangleMesh::Material& material) {
  const float metalness = share(surface, "metallicFactor", 1);
  const float roughness = share(surface, "roughnessFactor", 1);
  // The format's default is a fully rough metal, which only means that the file sets neither value.
  if ((metalness == 1 && roughness == 1) || surface.contains("metallicRoughnessTexture")) return;
  material.metalness = metalness;
  material.roughness = roughness;
}

/// Counts the members of `owner` that refer to another texture than `used`.
std::uint64_t other_textures_in(const Json& owner, const Json& used) {
  std::uint64_t count = 0;
  for (const auto& item : owner.items()) {
    const bool is_used = item.key().starts_with("emissive") || &item.value() == &used;
    if (item.key().ends_with("Texture") && !(is_used && member(item.value(), "index") == member(used, "index")))
      ++count;
  }
  return count;
}

void count_unkept(const Json& entry, const Json& used_texture, Losses& skipped) {
  // Exporters write KHR_materials_specular whether or not the artist set it, and it changes only highlights.
  constexpr auto kNoLoss = std::to_array<std::string_view>(
      {"KHR_materials_pbrSpecularGlossiness", "KHR_materials_emissive_strength", "KHR_materials_transmission",
       "KHR_materials_unlit", "KHR_materials_specular", "KHR_materials_ior"});
  std::uint64_t textures =
      other_textures_in(entry, used_texture) + other_textures_in(member(entry, "pbrMetallicRoughness"), used_texture);
  bool has_properties = false;
  for (const auto& item : member(entry, "extensions").items()) {
    textures += other_textures_in(item.value(), used_texture);
    has_properties = has_properties || (!item.value().empty() && std::ranges::count(kNoLoss, item.key()) == 0);
  }
  add_loss(skipped, "other_textures", textures);
  if (has_properties) add_loss(skipped, "material_properties");
}

}  // namespace

const MaterialUse& Materials::use(const Json& index) {
  const Json& entry = index.is_null() ? member(index, "") : asset_.item("materials", index);
  const auto [known, added] = uses_.try_emplace(&entry);
  MaterialUse& made = known->second;
  if (!added) return made;
  const Json& older = extension(entry, "KHR_materials_pbrSpecularGlossiness");
  const bool is_older = !older.is_null();
  const Json& surface = is_older ? older : member(entry, "pbrMetallicRoughness");
  TriangleMesh::Material material{
      .color = numbers(surface, is_older ? "diffuseFactor" : "baseColorFactor", 4, glm::dvec4(1))};
  const Json* texture = &member(surface, is_older ? "diffuseTexture" : "baseColorTexture");
  const Json& glow_texture = member(entry, "emissiveTexture");
  const glm::vec3 glow = numbers(entry, "emissiveFactor", 3, glm::dvec4(0)) *
                         real(extension(entry, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
  // Scans and baked scenes are often black, with all of their colour in the emissive texture.
  if (!glow_texture.is_null() && glm::vec3(material.color) == glm::vec3(0)) {
    texture = &glow_texture;
    material.color = {glm::min(glow, 1.0f), material.color.a};
  }
  if (!texture->is_null()) add_texture(*texture, material, made);
  if (glow_texture.is_null() || member(glow_texture, "index") == member(*texture, "index"))
    set_emission(material, glow, skipped_);
  set_alpha(entry, material);
  if (is_older) {
    material.roughness = 1 - share(older, "glossinessFactor", 0);
  } else if (extension(entry, "KHR_materials_unlit").is_null()) {
    set_finish(surface, material);
  }
  // An index of 0 only marks a material that was converted from the older model.
  if (const double ior = real(extension(entry, "KHR_materials_ior"), "ior", 0); ior >= 1)
    material.ior = static_cast<float>(std::min(ior, 4.0));
  count_unkept(entry, *texture, skipped_);
  made.number = static_cast<std::uint32_t>(mesh_.materials.size());
  mesh_.materials.push_back(material);
  return made;
}

void Materials::report() { report_missing_images(problems_, reading_, skipped_); }

void Materials::add_texture(const Json& reference, TriangleMesh::Material& material, MaterialUse& made) {
  const Json& texture = asset_.item("textures", member(reference, "index"));
  if (!texture.contains("source")) {
    if (images_.try_emplace(&texture).second) problems_.emplace_back("a texture has no PNG or JPEG image");
    return;
  }
  material.picture = image_for(member(texture, "source"));
  if (texture.contains("sampler")) {
    const Json& sampler = asset_.item("samplers", member(texture, "sampler"));
    material.wrap = {wrap_of(whole(sampler, "wrapS", 0)), wrap_of(whole(sampler, "wrapT", 0))};
  }
  const Json& transform = extension(reference, "KHR_texture_transform");
  const double angle = real(transform, "rotation", 0);
  const glm::dvec2 scale = numbers(transform, "scale", 2, glm::dvec4(1));
  made.attribute = fmt::format("TEXCOORD_{}", whole(transform, "texCoord", whole(reference, "texCoord", 0)));
  made.turn = {scale.x * glm::dvec2(std::cos(angle), -std::sin(angle)),
               scale.y * glm::dvec2(std::sin(angle), std::cos(angle))};
  made.offset = numbers(transform, "offset", 2, glm::dvec4(0));
}

/// Returns nothing for a file that cannot be loaded, or whose format Cairn does not read.
std::optional<std::uint32_t> Materials::image_for(const Json& index) {
  const Json& image = asset_.item("images", index);
  const auto [known, added] = images_.try_emplace(&image);
  if (!added) return known->second;
  const Json& uri = member(image, "uri");
  const auto decode = [&](Bytes file) { return decode_image(file, kMaxImagePixels, reading_.budget); };
  Result<Image> decoded = uri.is_null() ? decode(asset_.view(member(image, "bufferView")))
                                        : asset_.load(image, SideFile::image).and_then(decode);
  if (!decoded) {
    const std::string message = fmt::format("image {}: {}", index.dump(), decoded.error().message);
    // Damage within the asset itself casts doubt on the rest of it.
    const bool embedded = uri.is_null() || uri.get_ref<const std::string&>().starts_with("data:");
    if (embedded && decoded.error().code != ErrorCode::unsupported) throw Refusal(message, decoded.error().code);
    problems_.push_back(message);
    return std::nullopt;
  }
  mesh_.pictures.push_back(std::move(*decoded));
  return known->second = static_cast<std::uint32_t>(mesh_.pictures.size() - 1);
}

}  // namespace cairn::gltf
