#include "formats/minecraft/save_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "blocks/block_state.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::string_view kAnyRegionNames = "*.mca *.mca.gz *.mcr";
constexpr std::string_view kLevelNames = "level.dat level.dat_old";

/// Bukkit's servers keep a save's Nether and End in sibling folders, whose names have these suffixes.
constexpr std::array<std::string_view, 2> kServerSuffixes{"_nether", "_the_end"};

/// The most folders that a dimension's name may span.
constexpr int kMostDimensionFolders = 3;

/// Whether a name has the form r.-1.20.mca. The game loads no others.
bool has_games_name(const FileTree::Entry& file) {
  const std::string name = lower_case(std::string(leaf_name(file.name)));
  std::string_view rest = name;
  const auto is_number = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("-0123456789") == std::string_view::npos;
  };
  return take_until(rest, '.') == "r" && is_number(take_until(rest, '.')) && is_number(take_until(rest, '.')) &&
         matches("mca mca.gz", rest);
}

/// Maps each dimension's id to its folder of region files.
using Dimensions = std::map<std::string, SaveFolder>;

void add_dimension(Dimensions& found, const std::string& name, const SaveFolder& folder) {
  for (const SaveFolder& regions : folder.folders("region")) {
    // A save that was upgraded may keep an empty folder in the old place.
    if (regions.has(kAnyRegionNames) || !found.contains(dimension_id(name))) found[dimension_id(name)] = regions;
  }
}

void add_dimensions_below(Dimensions& found, const std::string& prefix, const SaveFolder& folder, int depth) {
  for (const SaveFolder& inner : folder.folders()) {
    const std::string name = prefix + inner.leaf();
    add_dimension(found, name, inner);
    if (depth > 0 && !found.contains(dimension_id(name))) add_dimensions_below(found, name + '/', inner, depth - 1);
  }
}

Dimensions own_dimensions(const SaveFolder& save) {
  Dimensions found;
  // The folder may be one dimension of a save.
  add_dimension(found, is_named(save.leaf(), "dim-1 dim1 the_nether the_end") ? save.leaf() : "overworld", save);
  for (const SaveFolder& folder : save.folders("dim*")) {
    if (!is_named(folder.name, "dimensions")) add_dimension(found, folder.leaf(), folder);
  }
  for (const SaveFolder& all : save.folders("dimensions")) {
    for (const SaveFolder& space : all.folders())
      add_dimensions_below(found, space.leaf() + ':', space, kMostDimensionFolders);
  }
  return found;
}

bool has_regions(const Dimensions& found, const std::string& name) {
  const auto entry = found.find(name);
  return entry != found.end() && entry->second.has(kAnyRegionNames);
}

/// A folder beside the save that has an overworld is a save of its own.
void add_server_dimension(Dimensions& found, const SaveFolder& save, const std::string& name, std::string_view suffix) {
  const std::optional<SaveFolder> folder = has_regions(found, name) ? std::nullopt : save.beside(suffix);
  if (!folder) return;
  const Dimensions others = own_dimensions(*folder);
  if (has_regions(others, name) && !has_regions(others, "overworld")) found[name] = others.at(name);
}

Dimensions dimensions_of(const SaveFolder& save, const std::string& wanted) {
  Dimensions found = own_dimensions(save);
  for (const std::string_view suffix : kServerSuffixes) {
    add_server_dimension(found, save, dimension_id("the_" + std::string(suffix.substr(suffix.rfind('_') + 1))), suffix);
  }
  if (std::string suffix = '_' + wanted; suffix.find(':') != std::string::npos) {
    std::ranges::replace_if(suffix, [](char letter) { return letter == ':' || letter == '/'; }, '_');
    add_server_dimension(found, save, wanted, suffix);
  }
  const auto is_empty = [](const auto& entry) { return !entry.second.has(kAnyRegionNames); };
  if (!std::ranges::all_of(found, is_empty)) std::erase_if(found, is_empty);
  return found;
}

tl::unexpected<Error> not_a_save(const SaveFolder& folder) {
  if (folder.has("levelname.txt *.ldb") || (folder.has("db") && folder.has("level.dat")) ||
      std::ranges::any_of(folder.folders("db"), [](const SaveFolder& inner) { return inner.has("current *.ldb"); })) {
    return fail(
        ErrorCode::unsupported,
        "this is part of a Minecraft Bedrock save, but its folder db, which holds the blocks, is missing or empty");
  }
  if (folder.has("*.mcr")) {
    return fail(ErrorCode::unsupported,
                "these are McRegion files, from before Minecraft 1.2; open the world in the game once to convert it");
  }
  if (folder.has(kLevelNames)) {
    return fail(ErrorCode::unsupported, "this Minecraft save has no region files, which hold its blocks");
  }
  for (const SaveFolder& inner : folder.folders()) {
    if (inner.has("level.dat")) {
      return fail(ErrorCode::unsupported, "this is a folder of Minecraft saves; give one, such as {}",
                  (inner.tree->path() / inner.name).string());
    }
  }
  return fail(ErrorCode::unsupported, "this is a folder, and neither a Minecraft save nor one of region files");
}

void warn_of_save(const OpenOptions& options, const std::string& path, std::string_view message) {
  if (options.warn) options.warn(about_file(path, message));
}

std::uint64_t bytes_of_regions(const SaveFolder& folder) {
  std::uint64_t bytes = 0;
  for (const FileTree::Entry& file : folder.files(kRegionNames)) bytes += file.size;
  return bytes;
}

Result<SaveFolder> choose_dimension(const Dimensions& found, const SaveFolder& save, const OpenOptions& options,
                                    std::string& advice) {
  const std::string& given = options.minecraft.dimension;
  if (given.empty() && found.size() == 1) return found.begin()->second;
  const std::string wanted = given.empty() ? "overworld" : dimension_id(given);
  std::vector<std::string> others;
  std::uint64_t other_bytes = 0;
  for (const auto& [name, folder] : found) {
    if (name != wanted) others.push_back(name);
    if (name != wanted && given.empty()) other_bytes += bytes_of_regions(folder);
  }
  const auto chosen = found.find(wanted);
  if (chosen == found.end()) {
    return fail(ErrorCode::invalid_argument, "the save has no dimension \"{}\"; it has {}", wanted,
                fmt::join(others, ", "));
  }
  if (!given.empty()) return chosen->second;
  advice = fmt::format("MinecraftOptions::dimension chooses {}", fmt::join(others, " or "));
  if (const std::uint64_t own_bytes = bytes_of_regions(chosen->second); other_bytes > own_bytes) {
    warn_of_save(options, save.path(),
                 fmt::format("only the overworld is read, and {}% of the save is in other dimensions; {}",
                             100 * other_bytes / (own_bytes + other_bytes), advice));
  }
  return chosen->second;
}

bool is_home(const SaveFolder& folder) { return folder.has("level.dat level.dat_old datapacks"); }

/// Returns the main world, which has the data packs, if `save` is a server's sibling folder of it. Otherwise `save`.
SaveFolder main_world_of(const SaveFolder& save) {
  const bool may_be_beside = is_named(save.leaf(), "*_nether *_the_end") && !save.has("region");
  const std::optional<SaveFolder> server = may_be_beside ? save.parent() : std::nullopt;
  if (!server) return save;
  for (const SaveFolder& world : server->folders()) {
    const auto is_beside = [&](std::string_view suffix) { return world.leaf().append(suffix) == save.leaf(); };
    if (std::ranges::any_of(kServerSuffixes, is_beside) && is_home(world)) return world;
  }
  return save;
}

/// The save that the folder of a dimension belongs to.
std::optional<SaveFolder> home_of(const SaveFolder& dimension) {
  if (is_home(dimension)) return main_world_of(dimension);
  SaveFolder below = dimension;
  for (int step = 0; step < kMostDimensionFolders + 3; ++step) {
    const std::optional<SaveFolder> above = below.parent();
    if (!above) break;
    if (is_named(below.leaf(), step == 0 ? "dim*" : "dimensions") && is_home(*above)) return main_world_of(*above);
    below = *above;
  }
  return std::nullopt;
}

/// Finds the entities and the save around a folder of region files. Files that were taken out of a save have neither.
void add_surroundings(SaveLayout& layout, const SaveFolder& regions) {
  const std::optional<SaveFolder> dimension = is_named(regions.leaf(), "region") ? regions.parent() : std::nullopt;
  if (!dimension) return;
  // The folder of region files, or one of them, may have been given by itself.
  if (layout.dimension.empty() && is_named(dimension->leaf(), "dim-1 dim1 the_nether the_end"))
    layout.dimension = dimension_id(dimension->leaf());
  if (layout.dimension.empty() && (is_home(*dimension) || is_named(dimension->leaf(), "overworld")))
    layout.dimension = "overworld";
  for (const SaveFolder& entities : dimension->folders("entities")) layout.entities = entities;
  layout.home = home_of(*dimension);
}

void warn_of_idle_dimension(const OpenOptions& options, const std::string& path) {
  if (options.minecraft.dimension.empty()) return;
  warn_of_save(options, path, "this is not a whole save, so it has no dimensions to choose from");
}

Result<SaveLayout> layout_of(const SaveFolder& save, const OpenOptions& options) {
  SaveLayout layout;
  const Dimensions found = dimensions_of(save, dimension_id(options.minecraft.dimension));
  SaveFolder folder = save;
  if (!found.empty()) {
    CAIRN_ASSIGN(folder, choose_dimension(found, save, options, layout.other_dimensions));
  }
  for (const auto& [name, regions] : found) {
    if (regions.path() == folder.path()) layout.dimension = name;
    layout.dimensions.push_back(name);
  }
  layout.regions = folder.files(kRegionNames);
  if (layout.regions.empty()) return not_a_save(folder.has("*.mcr") ? folder : save);
  if (std::ranges::any_of(layout.regions, has_games_name)) {
    std::erase_if(layout.regions, [&](const FileTree::Entry& file) {
      if (has_games_name(file)) return false;
      warn_of_save(options, folder.tree->path_of(file.name),
                   "it is left out, as the game would not load a file of this name");
      return true;
    });
  }
  if (found.empty()) warn_of_idle_dimension(options, save.path());
  add_surroundings(layout, folder);
  layout.folder = std::move(folder);
  return layout;
}

/// Returns the root of the save that has this folder of region files.
std::string_view save_around(std::string_view regions) {
  if (!is_named(regions, "region")) return regions;
  const std::string_view dimension = parent_name(regions);
  std::string_view above = dimension;
  for (int step = 0; step < kMostDimensionFolders + 2 && !above.empty(); ++step) {
    above = parent_name(above);
    if (step > 0 && is_named(above, "dimensions")) return parent_name(above);
  }
  const std::string name = lower_case(std::string(leaf_name(dimension)));
  const bool is_numbered = name.starts_with("dim") && name.find_first_not_of("-0123456789", 3) == std::string::npos;
  return is_numbered ? parent_name(dimension) : dimension;
}

/// Returns the roots of a zip's saves. Those with only a level.dat count only if no save has region files.
std::set<std::string> saves_in(const FileTree& zip) {
  std::set<std::string> saves;
  std::set<std::string> others;
  for (const FileTree::Entry& file : zip.files("").value_or(std::vector<FileTree::Entry>())) {
    const std::string_view folder = parent_name(file.name);
    if (is_named(file.name, kAnyRegionNames) && !is_named(folder, "entities poi")) saves.emplace(save_around(folder));
    if (is_named(file.name, "level.dat levelname.txt")) others.emplace(folder);
    if (is_named(folder, "db") && is_named(file.name, "current *.ldb")) others.emplace(parent_name(folder));
  }
  return saves.empty() ? others : saves;
}

/// Whether `save` is a dimension that a server keeps beside `main`, or lies within it as a mod's dimension or a backup.
bool belongs_to(const SaveFolder& save, const SaveFolder& main) {
  if (save.name.starts_with(main.name + '_') && parent_name(save.name) == parent_name(main.name)) {
    return !has_regions(own_dimensions(save), "overworld");
  }
  return save.name != main.name && save.name.starts_with(child_name(main.name, "")) && main.has(kLevelNames);
}

}  // namespace

std::string dimension_id(const std::string& given) {
  std::string name = lower_case(given);
  if (name.starts_with("minecraft:")) name.erase(0, name.find(':') + 1);
  if (matches("0 dim0", name)) return "overworld";
  if (matches("-1 dim-1 the_nether", name)) return "nether";
  return matches("1 dim1 the_end", name) ? "end" : name;
}

std::optional<std::pair<std::filesystem::path, std::string>> split_at_zip(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::path file = path;
  while (!exists(file, ignored) && file.has_relative_path()) file = file.parent_path();
  if (!is_zip(peek_file(file, 4))) return std::nullopt;
  std::string folder = file == path ? "" : path.lexically_relative(file).generic_string();
  if (folder.ends_with('/')) folder.pop_back();
  return std::pair(file, folder);
}

bool holds_save(const FileTree& zip) { return !saves_in(zip).empty(); }

bool is_zipped_save(const std::filesystem::path& path) {
  const auto place = split_at_zip(path);
  if (!place) return false;
  const auto zip = FileTree::open(place->first);
  return zip && holds_save(**zip);
}

bool is_level_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_named(path.string(), kLevelNames) && is_regular_file(path, ignored);
}

Result<SaveLayout> SaveLayout::of_zip(const std::shared_ptr<const FileTree>& zip, const OpenOptions& options) {
  constexpr std::size_t kMostSavesNamed = 10;
  std::vector<SaveFolder> saves;
  // A save sorts before all that belongs to it.
  for (const std::string& name : saves_in(*zip)) {
    const SaveFolder save{zip, name};
    if (std::ranges::none_of(saves, [&](const SaveFolder& main) { return belongs_to(save, main); }))
      saves.push_back(save);
    if (saves.size() > kMostSavesNamed) break;
  }
  if (saves.size() < 2) return layout_of(saves.empty() ? SaveFolder{zip, ""} : saves[0], options);
  std::vector<std::string> names;
  names.reserve(saves.size());
  for (const SaveFolder& save : saves) names.push_back(names.size() < kMostSavesNamed ? save.name + '/' : "and more");
  return fail(ErrorCode::invalid_argument, "the zip holds several saves: {}; give one, as in {}",
              fmt::join(names, ", "), (zip->path() / saves[saves[0].name.empty() ? 1 : 0].name).string());
}

Result<SaveLayout> SaveLayout::of(const std::filesystem::path& path, const OpenOptions& options) {
  if (const auto place = split_at_zip(path)) {
    CAIRN_ASSIGN(const auto zip, FileTree::open(place->first));
    if (place->second.empty()) return of_zip(zip, options);
    const SaveFolder save{
        zip, std::string(is_named(place->second, kLevelNames) ? parent_name(place->second) : place->second)};
    if (!save.has("*")) return fail(ErrorCode::io, "the zip has no such folder");
    return layout_of(save, options);
  }
  std::error_code ignored;
  if (is_level_file(path) || is_directory(path, ignored)) {
    const std::filesystem::path folder = is_level_file(path) ? path.parent_path() : path;
    CAIRN_ASSIGN(auto tree, FileTree::open(folder.empty() ? "." : folder));
    return layout_of({std::move(tree), ""}, options);
  }
  SaveLayout layout{.regions = {{path.string()}}};
  warn_of_idle_dimension(options, path.string());
  if (const auto folder = SaveFolder::on_disk(path.parent_path())) add_surroundings(layout, *folder);
  return layout;
}

}  // namespace cairn::minecraft
