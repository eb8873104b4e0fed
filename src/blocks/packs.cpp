#include "blocks/packs.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/error.hpp"
#include "base/image_decoder.hpp"
#include "base/text.hpp"
#include "blocks/biomes.hpp"
#include "cairn/block_models.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kMaxJsonBytes = 4 << 20;
constexpr std::uint64_t kMaxTextureBytes = 64 << 20;
constexpr std::int64_t kMaxTexturePixels = 1 << 25;

std::string file_name(std::string_view root, std::string_view kind, std::string_view location,
                      std::string_view extension) {
  const std::string full = full_location(location);
  const std::size_t colon = full.find(':');
  return fmt::format("{}/{}/{}/{}{}", root, full.substr(0, colon), kind, full.substr(colon + 1), extension);
}

template <typename T>
Result<T> of_file(const std::string& path, Result<T> result) {
  return result ? std::move(result) : fail(result.error().code, "{}: {}", path, result.error().message);
}

}  // namespace

std::string full_location(std::string_view location) {
  return lower_case(fmt::format("{}{}", location.find(':') == std::string_view::npos ? "minecraft:" : "", location));
}

Result<BlockModels> BlockModels::open(std::span<const std::filesystem::path> packs) {
  std::vector<PackFiles> stack;
  for (const auto& path : packs) {
    CAIRN_ASSIGN(PackFiles pack, PackFiles::open(path));
    stack.push_back(std::move(pack));
  }
  std::optional<PackFormat> game;
  for (const PackFiles& pack : stack) game = game ? game : pack.game_format();
  for (PackFiles& pack : stack) pack.apply_overlays(game);
  return Packs::models_of(std::move(stack));
}

bool BlockModels::has_client_jar() const { return packs_ != nullptr && packs_->has_client_jar(); }

std::string describe_missing_blocks(const BlockModels& models, std::span<const std::string> blocks) {
  constexpr std::size_t kNamed = 5;
  return fmt::format("the packs lack files for {}{}, which keep their built-in shapes; {}",
                     fmt::join(blocks.first(std::min(blocks.size(), kNamed)), ", "),
                     blocks.size() > kNamed ? fmt::format(" and {} more blocks", blocks.size() - kNamed) : "",
                     models.has_client_jar() ? "they may be of a mod, or of a later version of the game"
                                             : "a resource pack needs the client jar before it");
}

Packs::Packs(std::vector<PackFiles> stack) : stack_(std::move(stack)) {}

BlockModels Packs::models_of(std::vector<PackFiles> stack) {
  BlockModels models;
  if (!stack.empty()) models.packs_ = std::make_shared<const Packs>(std::move(stack));
  return models;
}

Result<std::vector<PackExcerpt>> Packs::excerpts(const BlockModels& models,
                                                 const std::function<Result<void>(const BlockModels&)>& use) {
  std::vector<PackExcerpt> parts;
  if (models.packs_ == nullptr) return parts;
  const BlockModels unread = models_of(models.packs_->stack_);
  CAIRN_TRY(use(unread));
  const Packs& packs = *unread.packs_;
  for (const PackFiles& pack : packs.stack_) parts.push_back({.format = pack.newest_format()});
  for (const auto& [file, was_read] : packs.used_) {
    const auto& [number, name] = file;
    Buffer& content = parts[number].files[name];
    if (!was_read) continue;
    CAIRN_ASSIGN(std::optional<Buffer> bytes, packs.stack_[number].read(name, kMaxTextureBytes));
    if (bytes) content = std::move(*bytes);
  }
  return parts;
}

Result<std::optional<Packs::Found>> Packs::read_topmost(const std::string& name, std::uint64_t max_bytes) const {
  for (std::size_t above = stack_.size(); above > 0; --above) {
    const PackFiles& pack = stack_[above - 1];
    CAIRN_ASSIGN(std::optional<Buffer> bytes, pack.read(name, max_bytes));
    if (!bytes) continue;
    used_[{above - 1, name}] = true;
    CAIRN_TRY(of_file(pack.path_of(name), budget_.work(bytes->size())));
    return Found{pack.path_of(name), std::move(*bytes)};
  }
  return std::nullopt;
}

Result<Packs::JsonFile> Packs::parse(const Found& file) const {
  CAIRN_TRY(of_file(file.path, budget_.parse_json(file.bytes)));
  try {
    constexpr bool kAllowComments = true;
    return JsonFile{file.path, std::make_shared<const nlohmann::json>(
                                   nlohmann::json::parse(as_text(file.bytes), nullptr, true, kAllowComments))};
  } catch (const nlohmann::json::exception& error) {
    return fail(ErrorCode::damaged, "{}: it is not JSON: {}", file.path, error.what());
  }
}

Result<const Packs::JsonFile*> Packs::json(std::string_view kind, std::string_view location) const {
  const std::string name = file_name("assets", kind, location, ".json");
  const std::scoped_lock lock(mutex_);
  if (!json_.contains(name)) {
    CAIRN_ASSIGN(const std::optional<Found> file, read_topmost(name, kMaxJsonBytes));
    std::optional<JsonFile> parsed;
    if (file) {
      CAIRN_ASSIGN(parsed, parse(*file));
    }
    json_.emplace(name, std::move(parsed));
  }
  const std::optional<JsonFile>& known = json_[name];
  return known ? &*known : nullptr;
}

Result<const Texture*> Packs::texture(std::string_view location) const {
  const std::string name = file_name("assets", "textures", location, ".png");
  const std::scoped_lock lock(mutex_);
  if (const auto known = textures_.find(name); known != textures_.end()) {
    const std::optional<Texture>& texture = known->second;
    return texture ? &*texture : nullptr;
  }
  CAIRN_ASSIGN(const std::optional<Found> file, read_topmost(name, kMaxTextureBytes));
  if (!file) {
    textures_[name].reset();
    return nullptr;
  }
  CAIRN_ASSIGN(Image image, of_file(file->path, decode_image(file->bytes, kMaxTexturePixels, budget_)));

  CAIRN_ASSIGN(const std::optional<Found> notes, read_topmost(name + ".mcmeta", kMaxJsonBytes));
  Size& size = image.size;
  if (notes && size.height > size.width && as_text(notes->bytes).find("\"animation\"") != std::string_view::npos) {
    size.height = size.width;
    image.pixels.resize(static_cast<std::size_t>(size.width) * size.height);
    image.pixels.shrink_to_fit();
  }
  return &textures_[name].emplace(full_location(location), std::move(image));
}

const PackFiles* Packs::texture_source(std::string_view location) const {
  const std::string name = file_name("assets", "textures", location, ".png");
  const std::scoped_lock lock(mutex_);
  for (std::size_t number = stack_.size(); number-- > 0;) {
    if (!stack_[number].has(name)) continue;
    used_.try_emplace({number, name}, false);
    return &stack_[number];
  }
  return nullptr;
}

Result<Color> Packs::mapped_tint(Tint kind, Color tint) const {
  if (kind != Tint::grass && kind != Tint::foliage) return tint;
  CAIRN_ASSIGN(const Texture* map, texture(kind == Tint::grass ? "colormap/grass" : "colormap/foliage"));
  const std::optional<MappedTint> source = map != nullptr ? source_of_tint(kind, tint) : std::nullopt;
  if (!source) return tint;
  const auto [x, y] = source->climate.map_pixel();
  const Image& image = map->image();
  const Pixel pixel = image.at(static_cast<int>(std::int64_t{x} * image.size.width / 256),
                               static_cast<int>(std::int64_t{y} * image.size.height / 256));
  const Color color{pixel.r, pixel.g, pixel.b};
  return source->is_dark_forest ? dark_forest_grass(color) : color;
}

Result<std::vector<std::string>> Packs::block_tag(std::string_view location) const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> blocks;
  std::set<std::string> seen;
  std::vector<std::string> tags{std::string(location)};
  const auto add = [&](const nlohmann::json& entry) {
    const auto id = (entry.is_object() ? entry.at("id") : entry).get<std::string>();
    if (!seen.insert(id).second) return;
    (id.starts_with('#') ? tags : blocks).push_back(full_location(id.substr(id.starts_with('#') ? 1 : 0)));
  };
  for (std::size_t next = 0; next < tags.size() * stack_.size(); ++next) {
    const PackFiles& pack = stack_[next % stack_.size()];
    const std::string name = file_name("data", "tags/block", tags[next / stack_.size()], ".json");
    CAIRN_ASSIGN(std::optional<Buffer> bytes, pack.read(name, kMaxJsonBytes));
    if (!bytes) continue;
    used_[{next % stack_.size(), name}] = true;
    CAIRN_ASSIGN(const JsonFile file, parse({pack.path_of(name), std::move(*bytes)}));
    try {
      std::ranges::for_each(file.value->at("values"), add);
    } catch (const nlohmann::json::exception& error) {
      return fail(ErrorCode::damaged, "{}: it is not a tag: {}", file.path, error.what());
    }
  }
  return blocks;
}

}  // namespace cairn
