#include "formats/minecraft/save_registries.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "blocks/biomes.hpp"
#include "blocks/block_colors.hpp"
#include "blocks/pack_files.hpp"
#include "formats/common/gzip.hpp"
#include "platform/numbers.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::uint64_t kMaxNestedPackBytes = 256 << 20;
constexpr std::uint64_t kMaxBiomeBytes = 1 << 20;

IdTable forge_ids(const Nbt& forge) {
  IdTable ids;
  const auto add = [&](const Nbt& entry, std::string_view name) {
    if (const auto id = entry["V"].integer()) ids[static_cast<std::uint32_t>(*id)] = name;
  };
  // In 1.7 blocks and items share one list, and the first character of a name tells which it is.
  for (const Nbt& entry : forge["ItemData"]) {
    if (entry["K"].text().starts_with('\1')) add(entry, entry["K"].text().substr(1));
  }
  for (const char* registry : {"fml:blocks", "minecraft:blocks"}) {
    for (const Nbt& entry : forge["Registries"][registry]["ids"]) add(entry, entry["K"].text());
  }
  return ids;
}

/// Returns the data pack format of a release, from the first with overlays on, or nothing if it is not known.
std::optional<PackFormat> data_pack_format(std::int64_t data_version) {
  constexpr auto kFirstVersions = std::to_array<std::pair<int, int>>({{0, 15},
                                                                      {3578, 18},
                                                                      {3698, 26},
                                                                      {3837, 41},
                                                                      {3953, 48},
                                                                      {4080, 57},
                                                                      {4189, 61},
                                                                      {4325, 71},
                                                                      {4435, 80},
                                                                      {4438, 81},
                                                                      {4554, 88},
                                                                      {4671, 94},
                                                                      {4786, 101}});
  if (data_version <= 0) return std::nullopt;
  PackFormat format;
  for (const auto& [first, major] : kFirstVersions) format.major = data_version >= first ? major : format.major;
  return format;
}

/// Parses a number, "#rrggbb", or a list of red, green and blue from 0 to 1.
Color biome_color(const nlohmann::json& effects, const char* key, Color otherwise) {
  if (!effects.contains(key)) return otherwise;
  const nlohmann::json& value = effects[key];
  if (value.is_array()) {
    const auto channel = [&](int i) {
      return static_cast<std::uint8_t>(255 * std::clamp(value.at(i).get<double>(), 0.0, 1.0));
    };
    return {channel(0), channel(1), channel(2)};
  }
  if (value.is_number_integer()) return hex_color(value.get<std::uint32_t>());
  const auto text = value.get<std::string>();
  std::uint32_t rgb = 0;
  const bool is_hex =
      text.starts_with('#') && read_number(std::string_view(text).substr(1), rgb, 16).error == std::errc();
  return is_hex ? hex_color(rgb) : otherwise;
}

Result<BiomeTints> parse_biome(const std::string& path, Bytes bytes) {
  try {
    constexpr bool kAllowComments = true;
    const auto biome = nlohmann::json::parse(as_text(bytes), nullptr, true, kAllowComments);
    const auto share = [&](const char* key) { return static_cast<float>(std::clamp(biome.value(key, 0.5), 0.0, 1.0)); };
    BiomeTints tints = tints_of(Climate{share("temperature"), share("downfall")});
    if (!biome.contains("effects")) return tints;
    const nlohmann::json& effects = biome["effects"];
    tints = {biome_color(effects, "grass_color", tints.grass), biome_color(effects, "foliage_color", tints.foliage),
             biome_color(effects, "water_color", tints.water)};
    const std::string modifier = effects.value("grass_color_modifier", "");
    if (modifier == "dark_forest") tints.grass = dark_forest_grass(tints.grass);
    if (modifier == "swamp") tints.grass = first_match(biome_rules(), "swamp")->tints().grass;
    return tints;
  } catch (const nlohmann::json::exception& error) {
    return fail(ErrorCode::damaged, "{}: it is not a biome: {}", path, error.what());
  }
}

/// Returns "space:name" for data/space/worldgen/biome/name.json, and otherwise an empty string.
std::string biome_name_of(std::string_view file) {
  constexpr std::string_view kFolder = "worldgen/biome/";
  constexpr std::string_view kExtension = ".json";
  const bool is_data = take_until(file, '/') == "data";
  const std::string_view space = take_until(file, '/');
  if (!is_data || !file.starts_with(kFolder) || !file.ends_with(kExtension)) return {};
  return fmt::format("{}:{}", space, file.substr(kFolder.size(), file.size() - kFolder.size() - kExtension.size()));
}

class DataPackReader {
 public:
  DataPackReader(BiomeTable& biomes, const LevelFile& level, const OpenOptions& options)
      : biomes_(biomes), level_(level), options_(options) {}

  /// Later packs replace the biomes of earlier ones. The game enables a pack that level.dat does not list, and last.
  void read_all(const SaveFolder& folder) {
    std::vector<FileTree::Entry> packs = folder.tree->list(folder.name);
    std::erase_if(packs, [&](const FileTree::Entry& pack) {
      return (!pack.is_folder && !is_named(pack.name, "*.zip")) || place_in("Disabled", pack) != kUnlisted;
    });
    std::ranges::stable_sort(packs, {}, [&](const FileTree::Entry& pack) { return place_in("Enabled", pack); });
    for (const FileTree::Entry& pack : packs) warn_unless(read_pack(folder.tree, pack));
  }

 private:
  static constexpr std::size_t kUnlisted = ~std::size_t{0};

  std::size_t place_in(std::string_view list, const FileTree::Entry& pack) const {
    const std::string wanted = child_name("file", leaf_name(pack.name));
    std::size_t place = 0;
    for (const Nbt& name : level_["Data"]["DataPacks"][list]) {
      if (name.text() == wanted) return place;
      ++place;
    }
    return kUnlisted;
  }

  void warn_unless(const Result<void>& outcome) const {
    if (!outcome && options_.warn)
      options_.warn(outcome.error().message + "; its biomes are tinted as their names suggest");
  }

  Result<void> read_pack(const std::shared_ptr<const FileTree>& save, const FileTree::Entry& entry) {
    Buffer nested;
    std::shared_ptr<const FileTree> tree = save;
    if (!entry.is_folder && save->is_zipped()) {
      CAIRN_ASSIGN(nested, save->read(entry.name, kMaxNestedPackBytes));
      CAIRN_ASSIGN(tree, FileTree::open_zip(nested, save->path_of(entry.name)));
    } else if (!entry.is_folder) {
      CAIRN_ASSIGN(tree, FileTree::open(save->path_of(entry.name)));
    }
    CAIRN_ASSIGN(PackFiles pack, PackFiles::open(tree, entry.is_folder ? entry.name : ""));
    pack.apply_overlays(data_pack_format(level_["Data"]["DataVersion"].integer().value_or(0)));
    for (const std::string& file : pack.names()) {
      const std::string name = biome_name_of(file);
      if (name.empty()) continue;
      if (++files_ > BiomeTable::kMaxDefined) {
        return fail(ErrorCode::too_large, "{}: the data packs pass the limit of {} biomes", save->path_of(entry.name),
                    BiomeTable::kMaxDefined);
      }
      warn_unless(read_biome(pack, file, name));
    }
    return {};
  }

  Result<void> read_biome(const PackFiles& pack, const std::string& file, const std::string& name) {
    CAIRN_ASSIGN(const std::optional<Buffer> bytes, pack.read(file, kMaxBiomeBytes));
    CAIRN_ASSIGN(const BiomeTints tints, parse_biome(pack.path_of(file), bytes ? Bytes(*bytes) : Bytes()));
    biomes_.define(name, tints);
    return {};
  }

  BiomeTable& biomes_;
  const LevelFile& level_;
  const OpenOptions& options_;
  std::size_t files_ = 0;
};

}  // namespace

Registries read_registries(const SaveFolder& home, const Result<LevelFile>& file, bool has_numeric_ids,
                           const OpenOptions& options) {
  if (!file && options.warn) {
    options.warn(file.error().message +
                 "; without it, the spawn is unknown, modded blocks have no names and every data pack counts");
  }
  Registries registries;
  std::vector<SaveFolder> folders = home.folders("datapacks");
  std::erase_if(folders, [](const SaveFolder& folder) { return !folder.has("*"); });
  const LevelFile empty;
  const LevelFile& level = file ? *file : empty;
  if (has_numeric_ids) registries.ids = forge_ids(level["FML"]);
  for (const SaveFolder& folder : folders) DataPackReader(registries.biomes, level, options).read_all(folder);
  return registries;
}

}  // namespace cairn::minecraft
