#include "formats/models/obj_materials.hpp"

#include "base/error.hpp"
#include "base/picture.hpp"
#include "base/text.hpp"
#include "formats/models/obj_text.hpp"
#include "voxelize/canvas.hpp"

namespace cairn::obj {
namespace {

/// The name that ends a `map_` statement, after its options.
std::string picture_name(Words words, bool& clamps) {
  for (;;) {
    Words ahead = words;
    const std::string_view option = ahead.next();
    if (!option.starts_with('-') || ahead.name().empty()) return std::string(words.name());
    if (ahead.number()) {
      while (ahead.number()) continue;
    } else if (ahead.next() == "on" && option == "-clamp") {
      clamps = true;
    }
    words = ahead;
  }
}

bool has_alpha(const Image& image) {
  return std::ranges::any_of(image.pixels, [](Pixel pixel) { return pixel.a != 255; });
}

/// From the alpha of `mask`, or from its brightness if it has none.
void take_alpha(Image& image, const Image& mask) {
  const bool own = has_alpha(mask);
  auto pixel = image.pixels.begin();
  for (std::int64_t y = 0; y < image.size.height; ++y) {
    for (std::int64_t x = 0; x < image.size.width; ++x, ++pixel) {
      const Pixel there = mask.at(static_cast<int>(x * mask.size.width / image.size.width),
                                  static_cast<int>(y * mask.size.height / image.size.height));
      pixel->a = own ? there.a : there.g;
    }
  }
}

}  // namespace

glm::vec4 linear_color(Vec3d color) {
  const auto byte = [](double value) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 1.0) * 255));
  };
  return {voxelizer::linear_of({byte(color.r), byte(color.g), byte(color.b)}), 1};
}

void Materials::add_libraries(std::string_view names) {
  Words words(names);
  const bool several = lower_case(std::string(Words(names).next())).ends_with(".mtl");
  if (!several) add_library(std::string(names));
  for (std::string_view name = words.next(); several && !name.empty(); name = words.next())
    add_library(std::string(name));
}

/// A path from the author's machine often ends in the name of a file that is beside the model.
Result<Buffer> Materials::read(std::string name) {
  const std::string last = name.substr(name.find_last_of("/\\") + 1);
  if (!folder_.find(name) && folder_.find(last)) name = last;
  return folder_.read(name);
}

void Materials::add_library(const std::string& name) {
  if (!libraries_.insert(name).second) return;
  const Result<Buffer> text = read(name);
  if (!text) {
    problems_.push_back(text.error().message);
    return;
  }
  if (!allowance_.work(text->size(), 8)) return;
  Entry nameless;
  Entry* entry = &nameless;
  for (Statements statements(as_text(*text)); !statements.done();) {
    Words words = statements.next();
    const std::string key = lower_case(std::string(words.next()));
    if (key == "newmtl") entry = &entries_[std::string(words.name())];
    if (key == "map_kd") entry->picture = picture_name(words, entry->clamps);
    if (key == "map_d") entry->alpha_picture = picture_name(words, entry->clamps);
    const std::optional<double> first = words.number();
    if (!first) continue;
    if (key == "kd") entry->color = Vec3d{*first, words.number().value_or(*first), words.number().value_or(*first)};
    if (key == "d") entry->opacity = first;
    // Programs disagree on which way Tr runs, and nobody means a material to be invisible.
    if (key == "tr" && !entry->opacity && *first < 1) entry->opacity = 1 - *first;
  }
}

std::optional<Image> Materials::picture(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const Result<Buffer> file = read(name);
  if (!file) {
    problems_.push_back(file.error().message);
    return std::nullopt;
  }
  Result<Image> image = decode_picture(*file, kMaxImagePixels, allowance_);
  if (!image) {
    problems_.push_back(fmt::format("'{}': {}", quotable(name), image.error().message));
    return std::nullopt;
  }
  return std::move(*image);
}

std::optional<std::uint32_t> Materials::add_picture(TriangleMesh& mesh, const Entry& entry) {
  const auto [known, added] = pictures_.try_emplace({entry.picture, entry.alpha_picture});
  if (!added) return known->second;
  std::optional<Image> image = picture(entry.picture);
  if (const auto mask = entry.alpha_picture != entry.picture ? picture(entry.alpha_picture) : std::nullopt) {
    if (!image) image = Image{mask->size, std::vector(mask->pixels.size(), Pixel{255, 255, 255})};
    take_alpha(*image, *mask);
  }
  if (!image) return std::nullopt;
  if (has_alpha(*image)) with_alpha_.insert(static_cast<std::uint32_t>(mesh.pictures.size()));
  mesh.pictures.push_back(std::move(*image));
  return known->second = static_cast<std::uint32_t>(mesh.pictures.size() - 1);
}

void Materials::add_to(TriangleMesh& mesh, const std::string& name) {
  const Entry& entry = entries_[name];
  TriangleMesh::Material material{.picture = add_picture(mesh, entry)};
  // Some programs write black beside a picture, to mean that the picture alone counts.
  if (entry.color && !(material.picture && *entry.color == Vec3d(0))) material.color = linear_color(*entry.color);
  material.color.a = static_cast<float>(std::clamp(entry.opacity.value_or(1), 0.0, 1.0));
  if (entry.clamps) material.wrap.fill(TriangleMesh::Wrap::clamp);
  if (material.picture && with_alpha_.contains(*material.picture)) material.alpha = TriangleMesh::Alpha::mask;
  if (material.color.a < 1) material.alpha = TriangleMesh::Alpha::blend;
  mesh.materials.push_back(material);
}

}  // namespace cairn::obj
