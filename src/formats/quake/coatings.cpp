#include "formats/quake/coatings.hpp"

#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "base/srgb.hpp"
#include "formats/quake/game_files.hpp"
#include "voxelize/canvas.hpp"

namespace cairn::quake {
namespace {

using voxelizer::color_of;

/// All liquids have the same opacity, which makes them one medium with no faces inside.
constexpr std::uint8_t kLiquidOpacity = 160;
constexpr float kLavaEmission = 1.5f;

struct Hint {
  std::string_view word;
  Color color;
};

/// Fallback colours. The first entry whose word is in a texture's name applies.
constexpr auto kHints = std::to_array<Hint>({
    {"light", {240, 228, 190}}, {"lit", {240, 228, 190}},  {"grass", {104, 138, 72}},  {"green", {112, 142, 104}},
    {"moss", {104, 128, 78}},   {"wood", {158, 116, 74}},  {"plank", {166, 126, 82}},  {"crate", {176, 138, 88}},
    {"box", {170, 138, 96}},    {"brick", {168, 108, 86}}, {"brk", {160, 128, 108}},   {"roof", {150, 86, 70}},
    {"rock", {140, 128, 114}},  {"rck", {140, 128, 114}},  {"ston", {150, 146, 138}},  {"gravel", {148, 138, 120}},
    {"dirt", {132, 104, 76}},   {"drt", {132, 104, 76}},   {"sand", {204, 182, 134}},  {"snow", {228, 232, 238}},
    {"rust", {150, 96, 66}},    {"met", {138, 146, 156}},  {"grate", {112, 118, 124}}, {"water", {64, 120, 168}},
});

float brightness_of(glm::vec3 color) { return glm::dot(color, glm::vec3(0.2126f, 0.7152f, 0.0722f)); }

/// Guesses a colour from the texture's name. It uses an FNV-1a hash, so a map has the same colours everywhere.
glm::vec3 color_from_name(const Finish& finish) {
  std::uint32_t hash = 2166136261;
  for (const std::uint8_t letter : as_bytes(finish.name)) hash = (hash ^ letter) * 16777619;
  hash = (hash ^ hash >> 15) * 0x2C1B3C6D;
  const auto share = [&](int byte) { return static_cast<float>(hash >> (8 * byte) & 255) / 255; };
  const bool portal = finish.name.find("tele") != std::string::npos;
  if (finish.surface_kind == SurfaceKind::sky) return linear_color({150, 190, 235});
  if (finish.surface_kind == SurfaceKind::glass) return linear_color({180, 210, 220});
  if (finish.surface_kind == SurfaceKind::water)
    return linear_color(portal ? Color{130, 96, 190} : Color{52, 112, 168});
  if (finish.surface_kind == SurfaceKind::slime) return linear_color({96, 156, 48});
  if (finish.surface_kind == SurfaceKind::lava) return linear_color({240, 96, 20});

  const float shade = 0.75f + 0.5f * share(3);
  if ((finish.flags & kGivesLight) != 0) return linear_color(kHints.front().color) * std::min(shade, 1.0f);
  for (const auto& [word, color] : kHints) {
    if (finish.name.find(word) != std::string::npos) return linear_color(color) * shade;
  }
  // Pick any hue, muted and biased towards warm.
  const glm::vec3 hue = glm::cos(glm::two_pi<float>() * (share(2) + glm::vec3(0, 1, 2) / 3.0f));
  return shade * (glm::vec3(0.36f, 0.33f, 0.29f) + (0.04f + 0.06f * share(1)) * hue * glm::vec3(1, 0.5f, 1));
}

/// Makes emissive materials from a few of a texture's colours, evenly spread by brightness.
void add_glows(Coating& coating, std::vector<Material>& materials) {
  constexpr std::size_t kShades = 8;
  constexpr std::size_t kEnoughPixels = 4096;
  std::vector<glm::vec3> colors{coating.color};
  if (coating.texture != nullptr) {
    const auto small = [](const Image& level) { return level.pixels.size() <= kEnoughPixels; };
    colors.clear();
    for (const Pixel pixel : std::ranges::find_if(coating.texture->levels, small)->pixels)
      colors.push_back(linear_color({pixel.r, pixel.g, pixel.b}));
    std::ranges::stable_sort(colors, {}, brightness_of);
  }
  glm::vec3 last(0);
  for (std::size_t shade = 0; shade < kShades; ++shade) {
    const glm::vec3 color = colors[(2 * shade + 1) * colors.size() / (2 * kShades)];
    const Material material{.color = color_of(color), .emission = kLavaEmission};
    const auto id = static_cast<std::uint32_t>(std::ranges::find(materials, material) - materials.begin());
    if (id == materials.size()) materials.push_back(material);
    coating.glows.emplace_back(brightness_of(last + color) / 2, Voxel::of_material(id, material));
    last = color;
  }
}

/// Caches each texture, once for each way that its alpha is read.
class TextureCache {
 public:
  explicit TextureCache(GameFiles files) : files_(std::move(files)) {}

  /// Returns a coating with only its texture and its colour set.
  Coating coating_for(const Finish& finish) {
    Coating plain{.color = color_from_name(finish)};
    if (finish.name.empty() || finish.surface_kind <= SurfaceKind::sky) return plain;
    const bool has_holes = finish.surface_kind == SurfaceKind::fence || finish.surface_kind == SurfaceKind::glass;
    const auto [known, added] = loaded_.try_emplace({finish.name, has_holes});
    if (added) known->second = load(finish.name, has_holes);
    return known->second.texture != nullptr ? known->second : plain;
  }

  /// Maps each missing texture to the cause.
  std::map<std::string, std::string> missing;

 private:
  Coating load(const std::string& name, bool has_holes) {
    Result<GameImage> loaded = files_.texture(name);
    if (!loaded) {
      missing[name] = loaded.error().message;
      return {};
    }
    for (Pixel& pixel : loaded->image.pixels) pixel.a = has_holes ? pixel.a : 255;
    auto texture = std::make_shared<const Texture>(name, std::move(loaded->image));
    const Pixel mean = texture->mean();
    return {.texture = std::move(texture), .texels = loaded->size, .color = linear_color({mean.r, mean.g, mean.b})};
  }

  GameFiles files_;
  std::map<std::pair<std::string, bool>, Coating> loaded_;
};

}  // namespace

Voxel Coating::glow_for(glm::vec3 texel) const {
  Voxel found;
  for (const auto& [from, voxel] : glows) {
    if (found.is_air() || brightness_of(texel) >= from) found = voxel;
  }
  return found;
}

Result<Coatings> Coatings::of(std::span<const Finish> finishes, const Reading& reading) {
  const auto& folders = reading.options.voxelize.game_folders;
  // A zipped map lies in a folder named maps, beside the folder of its textures.
  std::optional<Folder> own;
  if (reading.tree != nullptr)
    own.emplace(*reading.tree, parent_name(parent_name(reading.path.generic_string())), reading.budget);
  CAIRN_ASSIGN(GameFiles files, GameFiles::open(folders, reading.budget, std::move(own)));
  TextureCache shelf(std::move(files));
  Coatings all;
  for (const Finish& finish : finishes) {
    Coating& coating = all.coatings.emplace_back(shelf.coating_for(finish));
    if (finish.surface_kind == SurfaceKind::water || finish.surface_kind == SurfaceKind::slime)
      coating.opacity = kLiquidOpacity;
    if (finish.surface_kind == SurfaceKind::glass) coating.opacity = (finish.flags & kTwoThirdsOpaque) != 0 ? 170 : 85;
    if (finish.surface_kind != SurfaceKind::nothing)
      coating.bulk = Voxel::colored(color_of(coating.color), coating.opacity);
    if (finish.surface_kind != SurfaceKind::lava) continue;
    CAIRN_TRY(reading.budget.work(all.materials.size() + 10'000, 8));
    add_glows(coating, all.materials);
    coating.bulk = coating.glow_for(coating.color);
  }
  CAIRN_TRY(reading.budget.check());
  all.missing_textures = shelf.missing.size();
  if (shelf.missing.empty()) return all;
  const auto& [name, cause] = *shelf.missing.begin();
  reading.warn(folders.empty() && reading.tree == nullptr
                   ? "surfaces are coloured by the names of their textures; for the real ones, give "
                     "VoxelizeOptions::game_folders"
                   : fmt::format("{} of its textures could not be read, such as {} ({}), and are coloured by name; add "
                                 "the folder that has them with VoxelizeOptions::game_folders",
                                 shelf.missing.size(), quotable(name), cause));
  return all;
}

}  // namespace cairn::quake
