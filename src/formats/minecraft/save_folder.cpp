#include "formats/minecraft/save_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "blocks/block_state.hpp"

namespace cairn::minecraft {
namespace {

namespace fs = std::filesystem;

std::string lower_case(std::string text) {
  for (char& letter : text) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return text;
}

bool is_named(const fs::path& path, std::string_view patterns) {
  return matches(patterns, lower_case(path.filename().string()));
}

/// In order. None if it is no folder, or cannot be read.
std::vector<fs::path> entries_of(const fs::path& folder, std::string_view patterns = "*") {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    // Macs leave ._NAME beside each file that they copy.
    if (is_named(at->path(), patterns) && !is_named(at->path(), "._*")) found.push_back(at->path());
  }
  std::ranges::sort(found);
  return found;
}

constexpr std::string_view kRegionNames = "*.mca *.mca.gz";

/// As in r.-1.20.mca, which is all that the game loads.
bool has_games_name(const fs::path& path) {
  const std::string name = lower_case(path.filename().string());
  std::string_view rest = name;
  const auto is_number = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("-0123456789") == std::string_view::npos;
  };
  return take_until(rest, '.') == "r" && is_number(take_until(rest, '.')) && is_number(take_until(rest, '.')) &&
         matches("mca mca.gz", rest);
}

std::string dimension_id(const std::string& given) {
  std::string name = lower_case(given);
  if (name.starts_with("minecraft:")) name.erase(0, name.find(':') + 1);
  if (matches("0 dim0", name)) return "overworld";
  if (matches("-1 dim-1 the_nether", name)) return "nether";
  return matches("1 dim1 the_end", name) ? "end" : name;
}

using Dimensions = std::map<std::string, fs::path>;

void add_dimension(Dimensions& found, const std::string& name, const fs::path& folder) {
  for (const fs::path& regions : entries_of(folder, "region")) {
    // A save that was upgraded may keep an empty folder in the old place.
    if (!entries_of(regions, "*.mca *.mca.gz *.mcr").empty() || !found.contains(dimension_id(name))) {
      found[dimension_id(name)] = regions;
    }
  }
}

/// A dimension's own name may have folders in it.
void add_dimensions_below(Dimensions& found, const std::string& prefix, const fs::path& folder, int depth) {
  for (const fs::path& inner : entries_of(folder)) {
    const std::string name = prefix + inner.filename().string();
    add_dimension(found, name, inner);
    if (depth > 0 && !found.contains(dimension_id(name))) add_dimensions_below(found, name + '/', inner, depth - 1);
  }
}

Dimensions dimensions_of(const fs::path& save) {
  Dimensions found;
  // The folder may be one dimension of a save.
  add_dimension(found, is_named(save, "dim-1 dim1 the_nether the_end") ? save.filename().string() : "overworld", save);
  for (const fs::path& folder : entries_of(save, "dim*")) {
    if (!is_named(folder, "dimensions")) add_dimension(found, folder.filename().string(), folder);
  }
  for (const fs::path& all : entries_of(save, "dimensions")) {
    for (const fs::path& space : entries_of(all))
      add_dimensions_below(found, space.filename().string() + ':', space, 3);
  }
  return found;
}

tl::unexpected<Error> not_a_save(const fs::path& folder) {
  const auto has = [](const fs::path& in, std::string_view patterns) { return !entries_of(in, patterns).empty(); };
  if (has(folder, "levelname.txt *.ldb") || has(folder / "db", "current *.ldb") ||
      (has(folder, "db") && has(folder, "level.dat"))) {
    return fail(ErrorCode::unsupported,
                "this is a Minecraft Bedrock save, and Cairn reads Java Edition saves; convert it to one first");
  }
  if (has(folder, "*.mcr")) {
    return fail(ErrorCode::unsupported,
                "these are McRegion files, from before Minecraft 1.2; open the world in the game once to convert it");
  }
  if (has(folder, "level.dat")) return fail(ErrorCode::unsupported, "this Minecraft save has no region files");
  for (const fs::path& inner : entries_of(folder)) {
    if (has(inner, "level.dat")) {
      return fail(ErrorCode::unsupported, "this is a folder of Minecraft saves; give one, such as {}", inner.string());
    }
  }
  return fail(ErrorCode::unsupported, "this is a folder, and neither a Minecraft save nor one of region files");
}

Result<fs::path> choose_dimension(Dimensions found, const std::string& given) {
  const auto is_empty = [](const auto& entry) { return entries_of(entry.second, "*.mca *.mca.gz *.mcr").empty(); };
  if (!std::ranges::all_of(found, is_empty)) std::erase_if(found, is_empty);
  if (given.empty() && found.size() == 1) return found.begin()->second;
  const std::string wanted = given.empty() ? "overworld" : dimension_id(given);
  if (const auto chosen = found.find(wanted); chosen != found.end()) return chosen->second;
  std::vector<std::string> names;
  for (const auto& [name, folder] : found) names.push_back(name);
  return fail(ErrorCode::invalid_argument, "the save has no dimension \"{}\"; it has {}", wanted,
              fmt::join(names, ", "));
}

}  // namespace

bool has_region_name(const fs::path& path) { return is_named(path, kRegionNames); }

Result<std::vector<fs::path>> region_paths(const fs::path& path, const OpenOptions& options) {
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  if (is_folder && fs::directory_iterator(path, error) == fs::directory_iterator() && error) {
    return fail(ErrorCode::io, "cannot read it: {}", error.message());
  }
  const Dimensions found = dimensions_of(path);
  fs::path folder = path;
  if (!found.empty()) {
    CAIRN_ASSIGN(folder, choose_dimension(found, options.minecraft.dimension));
  }
  std::vector<fs::path> files = is_folder ? entries_of(folder, kRegionNames) : std::vector{path};
  if (files.empty()) return not_a_save(entries_of(folder, "*.mcr").empty() ? path : folder);
  if (std::ranges::any_of(files, has_games_name)) {
    std::erase_if(files, [&](const fs::path& file) {
      if (has_games_name(file)) return false;
      if (options.warn)
        options.warn(fmt::format("{}: it is left out, as the game would not load a file of this name", file.string()));
      return true;
    });
  }
  if (found.empty() && !options.minecraft.dimension.empty() && options.warn) {
    options.warn(fmt::format("{}: this is not a whole save, so it has no dimensions to choose from", path.string()));
  }
  return files;
}

}  // namespace cairn::minecraft
