#include "formats/obj/obj_materials.hpp"

#include <glm/common.hpp>

#include "base/error.hpp"
#include "base/image_decoder.hpp"
#include "base/losses.hpp"
#include "base/srgb.hpp"
#include "base/text.hpp"
#include "formats/common/as_voxels.hpp"
#include "formats/obj/obj_text.hpp"
#include "voxelize/canvas.hpp"

namespace cairn::obj {
namespace {

std::uint8_t byte_of(double value) { return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 1.0) * 255)); }

/// Converts a material's colour to linear light. It may be above 1.
glm::vec3 light_of(Vec3d color, Conventions conventions) {
  color = glm::clamp(color, 0.0, 1e6);
  if (conventions.linear) return color;
  const double peak = std::max({color.r, color.g, color.b, 1.0});
  return glm::vec3(linear_color(color / peak)) * static_cast<float>(std::pow(peak, 2.2));
}

/// The format does not say what alpha means. Treat it as a cutout, unless most visible texels are translucent.
TriangleMesh::Alpha use_of_alpha(const Image& image) {
  constexpr int kNearlyOpaque = 240;
  const auto count = [&](int least) {
    return std::ranges::count_if(image.pixels, [&](Pixel pixel) { return pixel.a >= least; });
  };
  if (count(255) == std::ssize(image.pixels)) return TriangleMesh::Alpha::opaque;
  return count(1) > 4 * count(kNearlyOpaque) ? TriangleMesh::Alpha::blend : TriangleMesh::Alpha::mask;
}

void apply_range(Image& image, const TextureMap& map) {
  if (map.base == 0 && map.gain == 1) return;
  for (Pixel& pixel : image.pixels) {
    for (std::uint8_t* value : {&pixel.r, &pixel.g, &pixel.b}) *value = byte_of(map.base + map.gain * *value / 255);
  }
}

/// Sets the alpha of `image` from the named channel of `mask`, or else its alpha, or its brightness if it is opaque.
void take_alpha(Image& image, const Image& mask, char channel) {
  std::uint8_t Pixel::* value = use_of_alpha(mask) != TriangleMesh::Alpha::opaque ? &Pixel::a : &Pixel::g;
  if (channel == 'r') value = &Pixel::r;
  if (channel == 'g' || channel == 'l') value = &Pixel::g;
  if (channel == 'b') value = &Pixel::b;
  auto pixel = image.pixels.begin();
  for (std::int64_t y = 0; y < image.size.height; ++y) {
    for (std::int64_t x = 0; x < image.size.width; ++x, ++pixel) {
      const Pixel there = mask.at(static_cast<int>(x * mask.size.width / image.size.width),
                                  static_cast<int>(y * mask.size.height / image.size.height));
      pixel->a = there.*value;
    }
  }
}

/// Where the first of several names of libraries ends. A name may have spaces.
std::size_t end_of_library_name(std::string_view names) {
  for (std::size_t end = names.find_first_of(" \t"); end != std::string_view::npos;
       end = names.find_first_of(" \t", end + 1)) {
    const std::size_t kept = std::min<std::size_t>(end, 5);
    const std::string tail = lower_case(std::string(names.substr(end - kept, kept)));
    if (tail.ends_with(".mtl") || tail == ".mtl\"") return end;
  }
  return names.size();
}

}  // namespace

glm::vec4 linear_color(Vec3d color) {
  return {cairn::linear_color({byte_of(color.r), byte_of(color.g), byte_of(color.b)}), 1};
}

Materials::Materials(std::string_view model, const Reading& reading, Losses& skipped)
    : reading_(reading),
      skipped_(skipped),
      folder_(Folder::around(reading)),
      conventions_(Conventions::of(model).value_or(Conventions{})) {}

void Materials::add_libraries(std::string_view names) {
  while (!Words(names).next().empty() && reading_.budget.check()) {
    const std::size_t end = end_of_library_name(names);
    const Result<void> added = add_library(std::string(Words(names.substr(0, end)).name()));
    if (!added) library_problems_.insert(added.error().message);
    names.remove_prefix(end);
  }
}

Result<void> Materials::add_library(const std::string& name) {
  CAIRN_ASSIGN(const std::filesystem::path path, folder_.search(name, SideFile::materials));
  if (!libraries_.insert(path).second) return {};
  CAIRN_ASSIGN(const Buffer file, folder_.read(path));
  const std::string_view text = as_text(file);
  constexpr std::size_t kShortestDefinition = std::string_view("newmtl a\n").size();
  CAIRN_TRY(reading_.budget.work(text.size(), 8));
  CAIRN_TRY(reading_.budget.hold(text.size() / kShortestDefinition, 2 * sizeof(Definition)));
  read_library(text, {.library = path, .conventions = Conventions::of(text).value_or(conventions_)}, definitions_);
  return {};
}

const Definition* Materials::definition_of(const std::string& name) {
  // A model and its library are often renamed together, which leaves the old name in the model.
  if (libraries_.empty() && !std::exchange(sought_namesake_, true) &&
      add_library(reading_.path.stem().string() + ".mtl")) {
    library_problems_.clear();
  }
  if (const auto found = definitions_.find(name); found != definitions_.end()) return &found->second;
  constexpr auto kNoMaterial = std::to_array<std::string_view>({"", "none", "(null)", "default"});
  if (std::ranges::count(kNoMaterial, lower_case(name)) == 0) undefined_.push_back(name);
  return nullptr;
}

std::optional<Image> Materials::read_image(const TextureMap& map, const Definition& material) {
  if (map.name.empty()) return std::nullopt;
  const Result<Buffer> file =
      folder_.search(map.name, SideFile::image, material.library).and_then([&](const std::filesystem::path& path) {
        return folder_.read(path);
      });
  if (!file) {
    image_problems_.insert(file.error().message);
    return std::nullopt;
  }
  Result<Image> image = decode_image(*file, kMaxImagePixels, reading_.budget);
  reading_.budget.release(file->size());
  if (!image) {
    image_problems_.insert(fmt::format("'{}': {}", quotable(map.name), image.error().message));
    return std::nullopt;
  }
  apply_range(*image, map);
  return std::move(*image);
}

Materials::LoadedImage Materials::add_image(TriangleMesh& mesh, const Definition& material) {
  const TextureMap& colors = material.color_map;
  const TextureMap& alpha = material.alpha_map;
  const auto key = [](const TextureMap& map) {
    return fmt::format("\n{}\n{} {} {}", map.name, map.base, map.gain, int{map.channel});
  };
  const auto [known, added] = images_.try_emplace(material.library.string() + key(colors) + key(alpha));
  if (!added) return known->second;
  std::optional<Image> image = read_image(colors, material);
  const bool has_mask = alpha.name != colors.name || (alpha.channel != 0 && alpha.channel != 'm');
  if (const auto mask = has_mask ? read_image(alpha, material) : std::nullopt) {
    if (!image) image = Image{mask->size, std::vector(mask->pixels.size(), Pixel{255, 255, 255})};
    take_alpha(*image, *mask, alpha.channel);
  }
  if (!image) return {};
  known->second = {static_cast<std::uint32_t>(mesh.pictures.size()), use_of_alpha(*image)};
  mesh.pictures.push_back(std::move(*image));
  return known->second;
}

TextureMap Materials::add_to(TriangleMesh& mesh, const std::string& name) {
  const Definition* found = definition_of(name);
  TriangleMesh::Material& material = mesh.materials.emplace_back();
  if (found == nullptr) return {};
  const Definition& own = *found;
  const TextureMap& map = own.color_map.name.empty() ? own.alpha_map : own.color_map;
  const LoadedImage loaded = add_image(mesh, own);
  material.picture = loaded.number;
  material.alpha = loaded.alpha;
  if (map.clamps) material.wrap.fill(TriangleMesh::Wrap::clamp);

  // Maya writes a black colour beside a texture, to mean that only the texture counts.
  const bool replaced =
      loaded.number && !own.color_map.name.empty() && (own.conventions.texture_replaces_color || own.color == Vec3d(0));
  if (own.color && !replaced) material.color = {light_of(glm::min(*own.color, 1.0), own.conventions), 1};
  material.color.a = static_cast<float>(std::clamp(own.opacity.value_or(1), 0.0, 1.0));
  if (material.color.a < 1) material.alpha = TriangleMesh::Alpha::blend;
  material.roughness = static_cast<float>(std::clamp(own.roughness, 0.0, 1.0));
  material.metalness = static_cast<float>(std::clamp(own.metalness, 0.0, 1.0));

  const bool glows_apart = !own.emission_map.name.empty() && own.emission_map.name != own.color_map.name;
  if (!glows_apart) set_emission(material, light_of(own.emission, own.conventions), skipped_);
  add_loss(skipped_, "other_textures", own.other_maps + (glows_apart ? 1 : 0));
  const bool mask_lies_apart =
      !own.alpha_map.name.empty() && (own.alpha_map.scale != map.scale || own.alpha_map.offset != map.offset);
  if (own.has_unkept_properties || (own.filters_light && !own.opacity) || mask_lies_apart)
    add_loss(skipped_, "material_properties");
  return map;
}

void Materials::report() {
  report_missing_images({image_problems_.begin(), image_problems_.end()}, reading_, skipped_);
  if (undefined_.empty() && library_problems_.empty()) return;
  add_loss(skipped_, "missing_materials", std::max(undefined_.size(), library_problems_.size()));
  const std::string cause = library_problems_.empty()
                                ? fmt::format("no .mtl file defines '{}'", quotable(undefined_.front()))
                                : *library_problems_.begin();
  reading_.warn(
      fmt::format("{} of its materials are missing, so their surfaces are white: {}; put the model's .mtl "
                  "file beside it",
                  skipped_["missing_materials"], cause));
}

}  // namespace cairn::obj
