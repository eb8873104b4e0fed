#include "blocks/block_pattern.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "blocks/block_list.hpp"
#include "blocks/block_traits.hpp"
#include "cairn/blocks.hpp"

namespace cairn {
namespace {

/// Returns the Levenshtein distance, by the Wagner-Fischer algorithm with one row.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substituted = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substituted, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

/// Matches `text` with the glob `pattern`, in which * stands for any text, and returns what each * stands for.
std::optional<std::vector<std::string_view>> wildcard_texts(std::string_view pattern, std::string_view text) {
  std::vector<std::string_view> texts;
  const std::size_t last_star = pattern.rfind('*');
  if (last_star == std::string_view::npos) return pattern == text ? std::optional(texts) : std::nullopt;
  const std::string_view ending = pattern.substr(last_star + 1);
  const std::string_view start = take_until(pattern, '*');
  if (!text.starts_with(start)) return std::nullopt;
  text.remove_prefix(start.size());
  while (pattern.size() > ending.size()) {
    const std::string_view part = take_until(pattern, '*');
    const std::size_t found = text.find(part);
    if (found == std::string_view::npos) return std::nullopt;
    texts.push_back(text.substr(0, found));
    text.remove_prefix(found + part.size());
  }
  if (!text.ends_with(ending)) return std::nullopt;
  texts.push_back(text.substr(0, text.size() - ending.size()));
  return texts;
}

tl::unexpected<Error> no_such_block(const BlockState& state) {
  const std::vector<std::string> names = block_names();
  const auto distance = [&](const std::string& name) { return edit_distance(name, state.name); };
  const std::string& nearest = *std::ranges::min_element(names, {}, distance);
  const std::string advice = distance(nearest) <= 1 + state.path().size() / 4
                                 ? fmt::format("did you mean {}?", nearest.substr(nearest.find(':') + 1))
                                 : fmt::format("a modded one needs its namespace, as in mod:{:.100}", state.path());
  return fail(ErrorCode::invalid_argument, "there is no block {:.100}; {}", state.name, advice);
}

}  // namespace

Result<BlockState> parse_partial_state(std::string_view text, std::span<const Material> known) {
  CAIRN_ASSIGN(BlockState state, BlockState::parse(text));
  BlockState modern = state;
  modernize(modern);
  CAIRN_TRY(check_properties(modern));
  const auto is_this = [&](const Material& material) { return block_name(material.block) == modern.name; };
  if (modern.is_vanilla() && !is_listed(modern) && std::ranges::none_of(known, is_this)) return no_such_block(modern);
  std::erase_if(modern.properties, [&](const auto& property) { return state.get(property.first).empty(); });
  return modern;
}

Result<BlockPattern> BlockPattern::parse(std::string_view text, std::span<const Material> known) {
  BlockPattern pattern;
  if (block_name(text).find('*') == std::string_view::npos) {
    CAIRN_ASSIGN(pattern.wanted_, parse_partial_state(text, known));
    return pattern;
  }
  CAIRN_ASSIGN(pattern.wanted_, BlockState::parse(text));
  if (block_name(text).find(':') == std::string_view::npos && pattern.wanted_.path().starts_with('*'))
    pattern.wanted_.name = std::string(pattern.wanted_.path());

  const auto could_fit = [&](const std::string& name) {
    return pattern.match(name) && check_properties({name, pattern.wanted_.properties});
  };
  const auto known_fits = [&](const Material& material) {
    return !material.block.empty() && could_fit(std::string(block_name(material.block)));
  };
  const bool is_modded = !pattern.wanted_.is_vanilla() && pattern.wanted_.name.find(':') != std::string::npos;
  if (is_modded || std::ranges::any_of(block_names(), could_fit) || std::ranges::any_of(known, known_fits))
    return pattern;
  return fail(ErrorCode::invalid_argument, "no block fits the pattern {:.100}", text);
}

std::optional<std::vector<std::string_view>> BlockPattern::match(std::string_view name) const {
  if (wanted_.name.find(':') == std::string::npos) name.remove_prefix(name.find(':') + 1);
  return wildcard_texts(wanted_.name, name);
}

std::size_t BlockPattern::wildcard_count() const { return std::ranges::count(wanted_.name, '*'); }

std::optional<BlockState> BlockPattern::counterpart(const BlockState& state, const BlockPattern& other,
                                                    std::span<const Material> known) const {
  const auto texts = match(state.name);
  if (!texts) return std::nullopt;
  std::string_view rest = other.wanted_.name;
  BlockState made{"", other.wanted_.properties};
  for (const std::string_view text : *texts) made.name.append(take_until(rest, '*')).append(text);
  made.name += rest;
  if (made.name.find(':') == std::string::npos) made.name.insert(0, state.name, 0, state.name.find(':') + 1);
  const auto is_this = [&](const Material& material) { return block_name(material.block) == made.name; };
  if (!is_listed(made) && std::ranges::none_of(known, is_this)) return std::nullopt;
  return check_properties(made) ? std::optional(made) : std::nullopt;
}

bool BlockPattern::fits(const BlockState& state) const {
  return match(state.name) && std::ranges::all_of(wanted_.properties, [&](const auto& property) {
           return state.get(property.first) == property.second;
         });
}

std::set<std::string> unlisted_properties(const BlockState& block, std::span<const Material> known) {
  std::set<std::string> keys;
  for (const Material& material : known) {
    if (!material.block.starts_with(block.name + '[')) continue;
    const Result<BlockState> state = BlockState::parse(material.block);
    if (!state) continue;
    for (const auto& [key, value] : state->properties) {
      if (likely_values(block, key).empty()) keys.insert(key);
    }
  }
  return keys;
}

BlockState inherit_properties(BlockState partial, const BlockState& replaced,
                              const std::set<std::string>& unlisted_keys) {
  for (const auto& [key, value] : replaced.properties) {
    const bool shared =
        partial.name == replaced.name || unlisted_keys.contains(key) || is_among(value, likely_values(partial, key));
    if (shared && partial.get(key).empty()) partial.set(key, value);
  }
  modernize(partial);
  return partial;
}

Result<Material> block_material(std::string_view state, std::span<const Material> known) {
  CAIRN_ASSIGN(BlockState block, parse_partial_state(state, known));
  modernize(block);
  return material_of(block, traits_of(block));
}

Result<Material> block_material(std::string_view state) { return block_material(state, {}); }

Result<void> check_block_pattern(std::string_view pattern, std::span<const Material> known) {
  CAIRN_TRY(BlockPattern::parse(pattern, known));
  return {};
}

}  // namespace cairn
