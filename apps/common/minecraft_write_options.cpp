#include "common/minecraft_write_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "common/text.hpp"
#include "common/text_file.hpp"

namespace cairn::cli {
namespace {

/// Splits at the separators that are not among a block's properties, and drops quotes and empty fields.
std::vector<std::string> fields_of(std::string_view line, std::string_view separators) {
  std::vector<std::string> fields(1);
  bool in_brackets = false;
  for (const char letter : line) {
    if (letter == '[' || letter == ']') in_brackets = letter == '[';
    if (!in_brackets && separators.find(letter) != std::string_view::npos) {
      fields.emplace_back();
    } else if (letter != '"' && letter != '\'') {
      fields.back() += letter;
    }
  }
  for (std::string& field : fields) field = std::string(trimmed(field));
  std::erase(fields, "");
  return fields;
}

/// Words with spaces between may be one block, as in "White Wool", or several.
Result<std::vector<std::string>> blocks_in_field(const std::string& field) {
  std::vector<std::string> words = fields_of(field, " ");
  std::string joined;
  for (const std::string& word : words) joined.append(joined.empty() || word.starts_with('[') ? "" : "_").append(word);
  const auto as_one = check_write_options({.blocks = {joined}});
  if (as_one) return std::vector{joined};
  if (check_write_options({.blocks = words})) return words;
  return as_one.error();
}

Result<std::vector<std::string>> read_block_names(const std::filesystem::path& path) {
  const auto lines = read_lines(path);
  if (!lines) return lines.error();
  std::set<std::string> names;
  for (const Line& line : *lines) {
    const std::string text = line.text.substr(0, std::min(line.text.find('#'), line.text.find("//")));
    for (const std::string& field : fields_of(text, ",;\t")) {
      const auto blocks = blocks_in_field(field);
      if (!blocks)
        return usage_error(fmt::format("{}: line {}: {}", path.string(), line.number, blocks.error().message));
      names.insert(blocks->begin(), blocks->end());
    }
  }
  if (names.empty())
    return usage_error(fmt::format("{}: it names no blocks; write one on each line, as in white_wool", path.string()));
  return std::vector(names.begin(), names.end());
}

}  // namespace

Result<MinecraftWriteOptions> read_block_set(std::string_view name_or_file) {
  MinecraftWriteOptions named{.block_set = std::string(trimmed(name_or_file))};
  if (!named.block_set.empty() && check_write_options(named)) return named;
  const std::filesystem::path path(name_or_file);
  if (std::error_code ignored; path != "-" && !exists(path, ignored)) {
    return usage_error(fmt::format("\"{}\" is neither a file nor a set of blocks; the sets are {}", name_or_file,
                                   fmt::join(block_sets(), ", ")));
  }
  auto names = read_block_names(path);
  if (!names) return names.error();
  return MinecraftWriteOptions{.blocks = std::move(*names)};
}

void declare_minecraft_write_options(Options& options, MinecraftWriteOptions& minecraft) {
  const Value<std::string> version{"VERSION", [](std::string_view text) -> Result<std::string> {
                                     // An empty version would mean the default.
                                     std::string given(text.empty() ? " " : text);
                                     const auto valid = check_write_options({.game_version = given});
                                     if (!valid) return valid.error();
                                     return given;
                                   }};
  options.add("--game-version", minecraft.game_version, version,
              "The Minecraft release to write for, as in 1.20.1; by default the one that the blocks came from");
  const Value<std::string> set{"NAME|FILE", [&minecraft](std::string_view text) -> Result<std::string> {
                                 auto chosen = read_block_set(text);
                                 if (!chosen) return chosen.error();
                                 minecraft.blocks = std::move(chosen->blocks);
                                 return std::move(chosen->block_set);
                               }};
  options.add(
      "--block-set", minecraft.block_set, set,
      fmt::format("The blocks that colours may become: a file of their names, or one of {}; by default the first",
                  fmt::join(block_sets(), ", ")));
  options.add_flag("--dither", minecraft.dither, "Mix blocks, so that an area has the right colour on average");
}

}  // namespace cairn::cli
